package direct

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

type ruleBook map[model.RuleID]*model.Rule

func (b ruleBook) Rule(id model.RuleID) (*model.Rule, bool) { return b[id], b[id] != nil }

func TestFromNodeLogs(t *testing.T) {
	rules := ruleBook{
		"ecc":    {Incident: model.IncidentNode, Cause: model.CauseHardware, Confidence: model.ConfidenceHigh},
		"down":   {Incident: model.IncidentLink, Cause: model.CauseFabric, Confidence: model.ConfidenceHigh},
		"parked": {Incident: model.IncidentSwitch, Cause: model.CauseFabric, Confidence: model.ConfidenceHigh},
		"oom":    {Cause: model.CauseMemoryLimit},
	}
	at := func(minutes int) time.Time { return time.Date(2026, 3, 9, 12, minutes, 0, 0, time.UTC) }
	logs := []model.NodeLog{
		{Node: "n09", Time: at(21), Rule: "parked", Peer: "64"},
		{Node: "n01", Time: at(1), Rule: "oom"},
		{Node: "n01", Time: at(1), Rule: "removed"},
		{Node: "n02", Time: at(2), Last: at(4), Rule: "ecc"},
		{Node: "n03", Time: at(3), Rule: "down", Device: "cxi0", Count: 8, Bursts: 2},
		{Node: "n04", Time: at(5), Last: at(7), Rule: "down", Device: "cxi0", Bursts: 3},
		// One node that parks every switch, and then the same one again, is itself cut off.
		{Node: "n05", Time: at(8), Rule: "parked", Peer: "64"},
		{Node: "n05", Time: at(8), Rule: "parked", Peer: "128"},
		{Node: "n05", Time: at(10), Rule: "parked", Peer: "64"},
		{Node: "n08", Time: at(20), Rule: "parked", Peer: "64"},
		{Node: "n10", Time: at(22), Rule: "parked", Peer: "64"},
	}
	var got []string
	for _, s := range FromNodeLogs(logs, rules) {
		got = append(got, fmt.Sprintf("%s %s %s on %q: %s, %s", s.Time.Format("15:04"), s.Kind, s.Name, s.Nodes, s.Cause, s.Confidence))
	}
	want := []string{
		`12:02 node n02 on "n02": hardware, high`,
		`12:07 link n04:cxi0 on "n04": fabric, high`,
		`12:21 switch switch-64 on "": fabric, medium`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
