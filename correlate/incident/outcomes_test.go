package incident_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/correlate/incident"
	"inquest/internal/model"
)

func TestADeadSwitchOpensOnceGrowsAndResolves(t *testing.T) {
	s := newSite(t)
	s.cutOff("n[16-17]", "n[20-23]")
	s.expect()
	s.ends("carol", "n[30-33]", model.CauseFabric)
	opened := s.now
	s.expect("open switch leaf1: 3")

	s.ends("dave", "n[14-18]", model.CauseUnknown)
	s.ends("erin", "n[24-25]", model.CauseAppError) // it said what it did wrong
	s.ends("fred", "n19", model.CauseUnknown)       // one node needs no switch
	s.healthy("n[32-63]", 1)
	s.wait(72 * time.Hour)
	incident := s.expect("open switch leaf1: 4")[0] // silence resolves nothing
	if !incident.DetectedAt.Equal(opened) || incident.Nodes != "n[16-31]" || incident.Cause != model.CauseFabric {
		t.Errorf("got %+v", incident)
	}
	if text := incident.Evidence[0].Text; !strings.HasPrefix(text, "4 of 4 multi-node jobs on leaf1 failed since 2026-09-03 00:42 UTC, from 4 accounts; the same programs failed 0 of") {
		t.Errorf("evidence %q", text)
	}

	s.healthy("n[16-31]", 1)
	s.expect("resolved switch leaf1: 4")
}

func TestARunOfBadLuckIsTakenBack(t *testing.T) {
	s := newSite(t)
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]")
	s.expect("open switch leaf1: 3")
	s.healthy("n[16-31]", 1) // these jobs ran all through it
	s.expect()
}

func TestAVictimThatHungIsClaimedAfterTheRepair(t *testing.T) {
	s := newSite(t)
	began := s.now
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]", "n[28-29]")
	s.healthy("n[16-31]", 1)
	s.wait(5 * time.Hour)
	hung := s.ends("late", "n[18-19]", model.CauseFabric)
	hung.Start = began.Add(-time.Hour)
	s.ends("later", "n[18-19]", model.CauseFabric)
	s.expect("resolved switch leaf1: 5")
}

func TestEveryKindOfFaultIsNamed(t *testing.T) {
	for want, happen := range map[string]func(*site){
		"open node n07: 6": func(s *site) { // a black hole
			for i := range 200 {
				s.ends(fmt.Sprint("user", i%20), node(10+i%50), model.CauseNone)
			}
			for i := range 6 {
				s.diesAtOnce(fmt.Sprint("user", i%3), "n07")
			}
		},
		"open node n40: 12": func(s *site) { // a lemon, whose neighbours are cleared by their successes
			for i := range 12 {
				s.ends(fmt.Sprint("user", i), fmt.Sprintf("n[40,%d]", 41+i%3), model.CauseAppCrash)
				s.ends("user19", "n40", model.CauseNone)
				s.ends("user18", "n[41-43]", model.CauseNone)
				s.wait(time.Hour)
			}
		},
		"open service filesystem: 5": func(s *site) {
			for i := range 5 {
				s.ends(fmt.Sprint("user", i), fmt.Sprint("n", 10+11*i), model.CauseFilesystem)
				s.ends("user19", "n05", model.CauseNone)
			}
		},
		"open switch spine: 8": func(s *site) {
			for i := range 8 {
				s.ends(fmt.Sprint("user", i), fmt.Sprintf("n[%02d,%02d]", i%4*16+i, (i+1)%4*16+i), model.CauseFabric)
				s.healthy(fmt.Sprintf("n[%02d-%02d]", i%4*16, i%4*16+3), 1)
			}
		},
		"open outage n[16-47]: 32": func(s *site) { // known from its jobs alone
			for i := range 32 {
				s.ends(fmt.Sprint("user", i), fmt.Sprint("n", 16+i*7%32), model.CauseNodeFailure)
			}
			s.healthy("n[00-15,48-63]", 1)
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			happen(s)
			s.expect(want)
		})
	}
}

func TestWhatIsNoFaultOpensNothing(t *testing.T) {
	for name, happen := range map[string]func(*site){
		"one user's broken array": func(s *site) {
			for range 300 {
				s.diesAtOnce("alice", "n07")
			}
		},
		"two users debugging on the same nodes": func(s *site) {
			for i := range 40 {
				s.ends(fmt.Sprint("user", i%2), "n[16-19]", model.CauseFabric)
				s.ends(fmt.Sprint("user", i%2), "n[50-51]", model.CauseNone)
			}
		},
		"users who always fail": func(s *site) {
			for i := range 60 {
				s.diesAtOnce(fmt.Sprint("user", i%4), fmt.Sprint("n", 10+i%50)).Symptom.Signature += strings.Repeat("!", i%4)
			}
			for i := range 8 {
				s.diesAtOnce(fmt.Sprint("user", i%4), "n07").Symptom.Signature += strings.Repeat("!", i%4)
			}
		},
		"a debug partition, where every other job fails": func(s *site) {
			for i := range 400 {
				cause := model.CauseNone
				if i%2 == 0 || i > 390 {
					cause = model.CauseUnknown
				}
				s.ends(fmt.Sprint("student", i), fmt.Sprint("n", 60+i/2%4), cause).Partition = "debug"
				s.healthy("n[00-15]", 1)
			}
		},
		"one crash of a shared node": func(s *site) {
			for i := range 8 {
				s.ends(fmt.Sprint("user", i), "n07", model.CauseNodeFailure)
			}
		},
		"failures on a switch that passes most jobs": func(s *site) {
			for i := range 4 {
				s.ends(fmt.Sprint("user", i), "n[16-17]", model.CauseFabric)
				s.healthy("n[16-31]", 12)
			}
		},
		"failures in maintenance": func(s *site) {
			s.facts.Maintenance = []model.Maintenance{{Nodes: "n[16-31]", Start: s.now, End: s.now.Add(time.Hour)}}
			s.cutOff("n[16-17]", "n[20-23]", "n[26-27]", "n[28-29]")
			s.leave("n[16-31]", model.ReasonNotResponding, "Not responding", time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			happen(s)
			s.expect()
		})
	}
}

func TestAnExplainedFailureAccusesNothingElse(t *testing.T) {
	s := newSite(t)
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]")
	for i := range 10 {
		s.ends(fmt.Sprint("other", i), fmt.Sprintf("n[%d,40]", 16+i), model.CauseFabric)
	}
	s.expect("open switch leaf1: 13")
}

func TestATieIsToldAsOneUntilAJobBreaksIt(t *testing.T) {
	s := newSite(t)
	s.topologies[0].Switches = s.topologies[0].Switches[:4]
	s.cutOff("n[16,33]", "n[20,37]", "n[26,40]")
	if incident := s.expect("open switch leaf1 or leaf2: 3")[0]; incident.Confidence != model.ConfidenceLow || incident.Nodes != "n[16-47]" {
		t.Errorf("got %+v", incident)
	}
	s.ends("dave", "n[15-16]", model.CauseNone)
	s.ends("erin", "n[03,21]", model.CauseNone)
	s.expect("open switch leaf2: 3")
}

func TestASwitchIsInferredFromNames(t *testing.T) {
	s := newSite(t)
	s.topologies = nil
	for i := range 16 {
		s.ends(fmt.Sprint("user", i), fmt.Sprintf("n[%d,%d]", 33+2*i, 33+2*((i+5)%16)), model.CauseFabric)
		s.ends("user19", fmt.Sprintf("n[%d,%02d]", 32+2*i, 2*i+1), model.CauseNone)
	}
	s.expect("open switch odd nodes of n[33-63]: 16")
}

func TestARunningJobCountsOnceAndCanBeTakenBack(t *testing.T) {
	s := newSite(t)
	first := len(s.facts.Observations)
	s.cutOff("n[16-19]", "n[16-19]", "n[16-19]", "n[24-27]")
	for i := range 4 {
		s.facts.Observations[first+i].Running = true
	}
	s.expect("open switch leaf1: 4")
	s.ends("user0", "n[16-19]", model.CauseFabric).ID = s.facts.Observations[first].ID
	s.ends("user3", "n[24-27]", model.CauseNone).ID = s.facts.Observations[first+3].ID
	s.expect("open switch leaf1: 3")
}

func TestAfterAnAdminsWordOnlyNewEvidenceCounts(t *testing.T) {
	s := newSite(t)
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]", "n[28-29]")
	s.facts.Closures = []incident.Closure{{At: s.now, Kind: model.IncidentSwitch, Name: "leaf1", Nodes: "n[16-31]"}}
	s.wait(time.Hour)
	s.ends("alice", "n[16-17]", model.CauseFabric)
	s.expect("resolved switch leaf1: 4")
	s.ends("bob", "n[20-21]", model.CauseFabric)
	s.ends("carol", "n[30-31]", model.CauseFabric)
	s.expect("resolved switch leaf1: 4", "open switch leaf1: 3")
}

func TestATopologyThatLoopsIsHarmless(t *testing.T) {
	s := newSite(t)
	s.topologies = append(s.topologies, model.Topology{Switches: []model.Switch{
		{Name: "a", Switches: []string{"b", "missing"}}, {Name: "b", Switches: []string{"a", "twin"}}, {Name: "twin", Nodes: "n[16-31]"},
	}})
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]")
	s.expect("open switch leaf1: 3")
}
