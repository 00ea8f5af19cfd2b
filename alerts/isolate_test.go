package alerts

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"inquest/internal/model"
)

func TestAnAlertThatCannotBeStoredHoldsUpNoOther(t *testing.T) {
	s := newSite(t, "")
	s.down("n[1-4]")
	s.drain("n9", "fan")
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.detect(2, model.IncidentNode, "n7", "n7")
	s.amend(2, func(i *model.Incident) { i.Evidence = []model.Evidence{{Time: s.now.AddDate(9000, 0, 0)}} })
	s.wait(time.Minute)
	s.expect("all #1 [critical] "+leafHeadline, "all #2 [warning] lab: n9 is drained: fan")
	if !slices.Equal(s.setAside, []string{"the alert of incident 2"}) {
		t.Errorf("set aside: %q", s.setAside)
	}
	s.amend(2, func(i *model.Incident) { i.Evidence = nil })
	s.wait(0)
	if s.expect("all #3 [warning] lab: Incident 2 (node): n7"); len(s.setAside) != 0 {
		t.Errorf("still set aside: %q", s.setAside)
	}
}

func TestAVerdictThatCausesAPanicHoldsUpNoOther(t *testing.T) {
	s, stub := newSite(t, ""), &scriptedSender{}
	s.service.Rules = nil // so that looking up a rule panics
	for job, evidence := range [][]model.Evidence{nil, {{Source: model.SourceOutput, Rule: "x"}}, nil} {
		id := model.NewAttemptID("lab", int64(job), s.now)
		s.verdicts[id] = model.Verdict{ID: id, Job: fmt.Sprint(job), Revision: 1, Judgement: model.Judgement{Cause: model.CauseHang, Evidence: evidence}}
		s.change(model.ChangeVerdict, id.String(), 1)
	}
	c := newVerdictDispatcher(s.service, s.service.Config.Destinations[0])
	c.client.sender = stub
	s.sendPending(c)
	if stub.expect(t, "0:1 hang []", "2:1 hang []"); len(s.setAside) != 1 {
		t.Errorf("set aside: %q", s.setAside)
	}
}
