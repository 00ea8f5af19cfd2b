package query_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/golden"
	"inquest/internal/model"
)

// troubledNodes has 20 days of one job a day on each of n01 to n07, and a different record on most.
func troubledNodes(t *testing.T) *site {
	s := newSite(t)
	ago := func(days float64) time.Time { return noon.Add(-time.Duration(days * float64(day))) }
	xid := func(at time.Time, device string, count int) model.NodeLog {
		return model.NodeLog{
			Node: "n01", Time: at, Last: at.Add(time.Minute), Count: count, Rule: "node-xid-contained", Device: device,
			Text: "kernel: NVRM: Xid (PCI:" + device + "): 94, pid=7, name=secret-model, Contained: SM (0x1)",
		}
	}
	drained := out("n01", model.ReasonOther, ago(2.5), time.Hour)
	drained.Availability, drained.Reason, drained.By = model.NodeDrained, "alice's job died, see /home/alice/x; ask opal", "opal"
	down := out("n03", model.ReasonNotResponding, ago(0.2), 0)
	down.End = time.Time{}
	facts := model.Facts{
		Attempts: []model.Attempt{lost(1, "n01", 2, ago(15.5)), lost(2, "n02", 3, ago(6.5)), lost(3, "n03", 4, ago(0.2)), lost(4, "n03", 1, ago(0.9))},
		NodeEvents: []model.NodeEvent{
			out("n01", model.ReasonNotResponding, ago(15.5), time.Hour), out("n01", model.ReasonHealthCheck, ago(8.5), time.Hour), drained,
			out("n02", model.ReasonRebooted, ago(6.5), time.Hour), out("n02", model.ReasonHealthCheck, ago(6.4), time.Hour),
			out("n03", model.ReasonRebooted, ago(0.9), time.Hour), down, out("n04", model.ReasonMaintenance, ago(3.5), time.Hour),
		},
		NodeLogs: []model.NodeLog{xid(ago(8.6), "0000:3b:00", 3), xid(ago(2.6), "0000:3b:00", 2), xid(ago(2.7), "0000:5e:00", 1)},
	}
	for i := range 10 { // an admin's work on many at once
		facts.NodeEvents = append(facts.NodeEvents, out(fmt.Sprintf("n%02d", 5+i), model.ReasonOther, ago(11.5), time.Hour))
	}
	for i := range 7 * 20 {
		facts.Attempts = append(facts.Attempts, ran(int64(100+i), fmt.Sprintf("n%02d", 1+i%7), 1, ago(float64(i/7)+0.25)))
	}
	s.add(facts)
	return s
}

func (s *site) node(caller, name string) query.NodeHistory {
	s.t.Helper()
	histories, err := s.Node(s.as(caller), "", name)
	must(s.t, err)
	return histories[0]
}

func TestNodesAreRankedByTheirRecords(t *testing.T) {
	s := troubledNodes(t)
	page, err := s.SuspectNodes(s.as("bob"), "", query.Paging{})
	must(t, err)
	var got []string
	for _, n := range page.Items {
		got = append(got, fmt.Sprint(n.Name, " ", n.Record.Standing, " ", n.Record.Faults, " ", n.Availability))
		if alone := s.node("bob", n.Name).Record; alone.Standing != n.Record.Standing || alone.Killed != n.Record.Killed || alone.ExpectedKilled != n.Record.ExpectedKilled {
			t.Errorf("%s is %+v in the ranking, and %+v alone", n.Name, n.Record, alone)
		}
	}
	if want := []string{"n01 bad 3 in-service", "n03 suspect 2 down", "n02 recovered 1 in-service"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, line := range s.report(query.ReportRequest{}).WorstNodes {
		if killed := s.node("root", line.Name).Record.Killed; killed != line.Loss {
			t.Errorf("%s cost %+v in its record, and %+v in the report", line.Name, killed, line.Loss)
		}
	}
	for name, want := range map[string]query.Standing{"n04": query.StandingGood, "n05": query.StandingGood, "n12": query.StandingUnknown} {
		if got := s.node("root", name).Record; got.Standing != want {
			t.Errorf("%s: %+v", name, got)
		}
	}
	// The others ran 127 hours and killed 3 jobs. It ran 23, and 7 jobs since it came back.
	if r := s.node("root", "n02").Record; r.ExpectedKilled != 0.543 || !r.Repair.Clean || *r.Repair.Jobs != 7 {
		t.Errorf("%+v, %+v", r, r.Repair)
	}
	if n := s.node("root", "n03"); !slices.Equal(n.Jobs, []string{"3"}) {
		t.Errorf("its present outage is charged with %q, but it came back after job 4", n.Jobs)
	}
}

func TestANodeUnderABrokenSwitchIsNotBad(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	if n := s.node("root", "n01"); n.Record.Standing != query.StandingGood || len(n.Incidents) != 1 || !strings.Contains(n.Record.Reasons[1], "Incident 1") {
		t.Errorf("%+v", n.Record)
	}
}

func TestANodesRecordAsText(t *testing.T) {
	s, text := troubledNodes(t), new(bytes.Buffer)
	history := s.node("root", "n01")
	must(t, export.Node(text, &history, false, time.UTC))
	golden.Check(t, "node.txt", text.String())
	if seen := fmt.Sprint(s.node("bob", "n01").Hardware, s.node("bob", "n01").Timeline); strings.Contains(seen, "secret-model") || strings.Contains(seen, "job 1 ") {
		t.Errorf("another user sees %s", seen)
	}
}

func TestABundleNamesNobody(t *testing.T) {
	s, text := troubledNodes(t), new(bytes.Buffer)
	if _, err := s.NodeBundle(s.as("bob"), "", "n01"); refusedFor(err) != query.Forbidden {
		t.Errorf("a user's bundle: %v", err)
	}
	bundle, err := s.NodeBundle(s.as("hank"), "", "n01")
	must(t, err)
	must(t, export.NodeBundle(text, &bundle))
	for _, private := range []string{"alice", "opal", "secret-model"} {
		if strings.Contains(fmt.Sprint(text, bundle.Events, bundle.Hardware), private) {
			t.Errorf("it names %s:\n%s", private, text)
		}
	}
	if want := "2026-08-25T21:36:00Z kernel: NVRM: Xid (PCI:0000:3b:00): 94, pid=7, name=[program], Contained: SM (0x1)  [3 times"; !strings.Contains(text.String(), want) {
		t.Errorf("it lacks the raw line:\n%s", text)
	}
}
