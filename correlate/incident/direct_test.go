package incident_test

import (
	"fmt"
	"testing"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const linkDown = "NHC: check_hw_link: interface is down"

func TestNodesThatLeaveTogether(t *testing.T) {
	for _, c := range []struct {
		nodes    string
		class    model.ReasonClass
		reason   string
		unmapped bool
		want     []string
	}{
		{"n[16-31]", model.ReasonNotResponding, "", false, []string{"open switch leaf1: 0"}},
		{"n[16-47]", model.ReasonNotResponding, "", false, []string{"open outage n[16-47]: 0"}},
		{"n[16-31]", model.ReasonNotResponding, "", true, []string{"open outage n[16-31]: 0"}},
		{"n[16-31]", model.ReasonHealthCheck, linkDown, true, []string{"open switch n[16-31]: 0"}},
		{"n[00,02,04,06,08,10,12,14,16,18]", model.ReasonNotResponding, "", true, []string{"open switch even nodes of n[00-18]: 0"}},
		{"n[16-18]", model.ReasonNotResponding, "", false, nil},
		{"n[16-19]", model.ReasonNotResponding, "", false, []string{"open outage n[16-19]: 0"}},
		{"n[16-47]", model.ReasonMaintenance, "switch firmware", false, nil},
		{"n[16-47]", model.ReasonPowerSaving, "", false, nil},
		{"n[16-47]", model.ReasonOther, "kept for a course", false, nil},
	} {
		t.Run(fmt.Sprint(c.nodes, " ", c.class, " ", c.unmapped), func(t *testing.T) {
			s := newSite(t)
			if c.unmapped {
				s.topologies = nil
			}
			s.leave(c.nodes, c.class, c.reason, 0)
			s.expect(c.want...)
		})
	}
}

func TestAnOutageThatIsRecordedAndObservedIsOne(t *testing.T) {
	s := newSite(t)
	s.ends("alice", "n[17-18]", model.CauseNodeFailure)
	s.leave("n[16-47]", model.ReasonNotResponding, "Not responding", time.Hour)
	s.leave("n[16-47]", model.ReasonNotResponding, "Not responding", time.Hour)
	s.ends("bob", "n[40-50]", model.CauseNodeFailure)
	s.expect("open outage n[16-47]: 2")
	s.wait(2 * time.Hour)
	s.expect("resolved outage n[16-47]: 2")
}

func TestDrainsJoinTheIncidentThatJobsOpened(t *testing.T) {
	s := newSite(t)
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]")
	s.leave("n[16-31]", model.ReasonHealthCheck, linkDown, 24*time.Hour)
	s.wait(23 * time.Hour)
	s.expect("open switch leaf1: 3")
	s.wait(2 * time.Hour)
	s.expect("resolved switch leaf1: 3")
}

func TestTheFabricOpensAndHealsWhatJobsCannot(t *testing.T) {
	s := newSite(t)
	s.signal(model.SourceFabric, model.IncidentLink, "leaf1:7 - spine:1", "n[16-31]")
	s.signal(model.SourceFabric, model.IncidentLink, "leaf1:8 - spine:2", "n[16-31]")
	s.wait(24 * time.Hour)
	s.healthy("n[16-31]", 20)
	s.expect("open link leaf1:7 - spine:1: 0", "open link leaf1:8 - spine:2: 0")
	s.signal(model.SourceFabric, model.IncidentLink, "leaf1:7 - spine:1", "").Healed = true
	s.expect("resolved link leaf1:7 - spine:1: 0", "open link leaf1:8 - spine:2: 0")
}

func TestAllEvidenceOfALostSwitchIsOneIncident(t *testing.T) {
	steps := []func(*site){
		func(s *site) { s.cutOff("n[16-17]", "n[20-23]", "n[26-27]") },
		func(s *site) { s.signal(model.SourceFabric, model.IncidentSwitch, "MF0;ib-7", "n[16-31]") },
		func(s *site) { s.leave("n[16-31]", model.ReasonHealthCheck, linkDown, 0) },
		func(s *site) {
			for _, node := range hostlist.Names("n[16-31]") {
				s.signal(model.SourceNodeLogs, model.IncidentLink, node+":cxi0", node)
			}
		},
		func(s *site) { s.signal(model.SourceNodeLogs, model.IncidentSwitch, "switch-6272", "") },
	}
	for first := range steps {
		t.Run(fmt.Sprint("from step ", first), func(t *testing.T) {
			s := newSite(t)
			for i := range steps {
				steps[(first+i)%len(steps)](s)
			}
			s.expect("open switch leaf1: 3")
			s.signal(model.SourceFabric, model.IncidentSwitch, "MF0;ib-7", "").Healed = true
			s.expect("resolved switch leaf1: 3")
		})
	}
}

func TestANodeThatLoggedAFaultIsClearedByJobs(t *testing.T) {
	s := newSite(t)
	s.signal(model.SourceNodeLogs, model.IncidentNode, "n07", "n07").Cause = model.CauseGPUFault
	s.ends("alice", "n07", model.CauseAppCrash)
	s.runs("bob", "lab", "n07", "KeyError: 'x'") // a program's own error is none of its doing
	s.wait(48 * time.Hour)
	s.expect("open node n07: 1")
	s.healthy("n07", 100)
	s.expect("resolved node n07: 1")
}
