package alerts

import (
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

func TestAnIncidentsAlertSaysWhatWasDrained(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentNode, "n7", "n7")
	s.wait(0)
	s.drains = []model.Drain{{ID: 1, Incident: 1, Nodes: "n7", Status: model.DrainDryRun}}
	s.wait(time.Minute)
	s.expect("all #1 [warning] lab: Incident 1 (node): n7")
	s.drains = append(s.drains, model.Drain{ID: 2, Incident: 1, Nodes: "n7", Status: model.DrainDone})
	s.wait(time.Hour)
	s.expect("all #1 [warning, update] lab: Incident 1 (node): n7")
	if text := Body(s.last(), time.UTC); s.last().Event != model.EventDrained || !strings.Contains(text, "Drained n7.") || strings.Contains(text, "drain n7 '") {
		t.Errorf("event %s:\n%s", s.last().Event, text)
	}
}

func TestAStopOfAllDrainingFiresUntilItIsReset(t *testing.T) {
	s := newSite(t, "")
	s.drainState = model.DrainState{Enabled: true, Stop: &model.DrainStop{At: s.now, Incident: 4, Detail: "too many"}}
	s.wait(time.Hour)
	s.drainState.Stop = nil
	s.wait(time.Minute)
	s.expect("all #1 [critical] lab: Automatic draining has stopped", "all #1 [resolved] lab: Automatic draining has stopped")
}
