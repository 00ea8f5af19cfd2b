package incident_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/correlate/incident"
	"inquest/internal/model"
)

// runs adds a run of a user's program, which succeeds unless it is given an error line.
func (s *site) runs(user, account, nodes, line string) *model.Observation {
	o := s.ends(user, nodes, model.CauseNone)
	o.Account, o.Name, o.Start = account, "solve", o.At.Add(-5*time.Second)
	if o.ID.Submit = o.Start.Unix(); line != "" {
		o.Symptom = model.Symptom{Cause: model.CauseEnvironment, OutputRead: true, Exit: 1, Signature: line}
	}
	return o
}

func node(i int) string { return fmt.Sprintf("n%02d", i) }

func TestOneUserIsTheirOwnControl(t *testing.T) {
	s := newSite(t)
	for i := range 10 {
		s.runs("alice", "lab", "n07", "libz.so.1: cannot open shared object file")
		s.runs("alice", "lab", node(20+i), "")
		s.runs("alice", "lab", node(40+i), "")
	}
	found := s.expect("open node n07: 10")[0]
	if found.AccountCount != 1 || !strings.Contains(found.Evidence[0].Text, "10 of 10 jobs on n07 failed") ||
		!strings.Contains(found.Evidence[0].Text, "the same programs failed 0 of their") {
		t.Errorf("got %+v", found)
	}
}

func TestANodeThatFailsEveryJobIsNamedOnANewSite(t *testing.T) {
	s := &site{t: t, now: dawn}
	for i, user := range []string{"alice", "bob", "carol"} {
		for _, n := range []string{"n07", "n05", "n07", "n06", "n08"} {
			if o := s.runs(user, fmt.Sprint("account", i/2), n, ""); n == "n07" {
				o.Symptom = model.Symptom{Cause: model.CauseUnknown, Weak: true, OutputRead: true, Exit: 1}
			}
		}
	}
	if found := s.expect("open node n07: 6")[0]; found.Confidence != model.ConfidenceHigh || found.AccountCount != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestASignatureAcrossAccountsIsAServiceAndWithinOneIsNot(t *testing.T) {
	const line = "error while loading shared libraries: libhdf5.so.200"
	for accounts, want := range map[int][]string{1: nil, 2: nil, 8: {"open service " + line + ": 8"}} {
		s := newSite(t)
		for i := range 8 {
			s.runs(fmt.Sprint("user", i), fmt.Sprint("account", i%accounts), node(i*8), line).Name = string(rune('a' + i))
		}
		s.runs("zoe", "other", "n09", "KeyError: 'x'")
		if found := s.expect(want...); len(found) > 0 && (found[0].Signature != line || found[0].Cause != model.CauseEnvironment) {
			t.Errorf("got %+v", found[0])
		}
	}
}

func TestSharedCausesAreOneWitness(t *testing.T) {
	for name, happen := range map[string]func(*site){
		"a lab breaks its environment on its own node": func(s *site) {
			for i := range 200 {
				line := ""
				if i >= 50 {
					line = "ImportError: undefined symbol"
				}
				s.runs(fmt.Sprint("member", i%5), "lab", "n63", line)
				s.wait(10 * time.Minute)
			}
		},
		"a failure follows its job from node to node": func(s *site) {
			for i := range 60 {
				s.runs("alice", "lab", node(i/10), "KeyError: 'x'")
				s.healthy("n[32-35]", 1)
			}
		},
		"one rank of a large job crashes at the same point of each run": func(s *site) {
			for range 40 {
				o := s.ends("alice", "n[00-63]", model.CauseAppCrash)
				o.Symptom.Reporter, o.Symptom.Exit = "n17", 139
				s.wait(10 * time.Minute)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			happen(s)
			s.expect()
		})
	}
}

func TestTheNodeThatEachAttemptNamesIsFoundUnderOneHugeJob(t *testing.T) {
	s := newSite(t)
	for _, ran := range []time.Duration{10, 200, 45, 400, 90, 20} {
		s.wait(ran * time.Minute)
		o := s.ends("alice", "n[00-63]", model.CauseAppCrash)
		o.Start, o.Symptom.Reporter, o.Symptom.Exit = o.At.Add(-ran*time.Minute), "n17", 1
	}
	s.expect("open node n17: 6")
}

func TestASlowNodeIsFoundAndOnlyItsTimeoutsAreVictims(t *testing.T) {
	s := newSite(t)
	run := func(user int, nodes string, cause model.Cause, took time.Duration) {
		s.wait(time.Hour)
		o := s.ends(fmt.Sprint("user", user), nodes, cause)
		o.Start = o.At.Add(-took)
	}
	for i := range 32 {
		run(i%8, node(20+i), model.CauseNone, 20*time.Minute)
	}
	for user := range 7 {
		run(user, "n07", model.CauseNone, time.Hour)
	}
	run(7, "n07", model.CauseTimeLimit, 50*time.Minute)
	if found := s.expect("open node n07: 1")[0]; !strings.Contains(found.Summary, "more slowly") {
		t.Errorf("got %+v", found)
	}
}

func TestLosses(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*site)
		want   []string
	}{
		"one node is lost again and again": {func(s *site) {
			for range 5 {
				s.leave("n07", model.ReasonNotResponding, "Not responding", 4*time.Minute)
				s.wait(30 * time.Hour)
			}
		}, []string{"open node n07: 0"}},
		"epilogs fail one after another, on any switch": {func(s *site) {
			for i := range 12 {
				s.ends(fmt.Sprint("user", i), node(10+i), model.CauseNone)
				s.leave(node(10+i), model.ReasonCleanup, "Epilog error", 0)
				s.wait(20 * time.Minute)
			}
		}, []string{"open outage n[10-21]: 0"}},
		"a node that leaves for another reason is no part of an outage": {func(s *site) {
			s.leave("n[16-47]", model.ReasonNotResponding, "Not responding", 0)
			s.leave("n03", model.ReasonHealthCheck, "NHC: check_fs_free: /tmp is full", 0)
		}, []string{"open outage n[16-47]: 0"}},
		"nor is one that went down far from it, some minutes before or after": {func(s *site) {
			s.leave("n03", model.ReasonNotResponding, "Not responding", 0)
			s.wait(8 * time.Minute)
			s.leave("n[16-47]", model.ReasonNotResponding, "Not responding", 0)
			s.wait(6 * time.Minute)
			s.leave("n60", model.ReasonNotResponding, "Not responding", 0)
		}, []string{"open outage n[16-47]: 0"}},
		"one failed job cannot be killed on any of its nodes": {func(s *site) {
			s.ends("alice", "n[16-31]", model.CauseTimeLimit)
			s.leave("n[16-31]", model.ReasonCleanup, "Kill task failed", 0)
		}, nil},
		"nodes do not wake from power saving": {func(s *site) {
			s.leave("n[16-47]", model.ReasonResumeTimeout, "ResumeTimeout reached", time.Hour)
		}, nil},
		"inquest drains them": {func(s *site) {
			s.leave("n[16-31]", model.ReasonHealthCheck, model.OwnReasonPrefix+" incident 3, switch leaf1", 0)
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			c.happen(s)
			s.expect(c.want...)
		})
	}
}

func TestHistoryWhoseFactsAreGoneIsFrozen(t *testing.T) {
	old := model.Incident{ID: 1, Kind: model.IncidentNode, Name: "n07", Nodes: "n07", Status: model.IncidentResolved, FirstSeen: dawn, DetectedAt: dawn, ResolvedAt: new(dawn.Add(time.Hour))}
	other := model.Incident{Kind: model.IncidentNode, Name: "n40", Nodes: "n40", FirstSeen: dawn.Add(time.Minute), DetectedAt: dawn.Add(time.Minute)}
	replay := incident.Replay{Incidents: []model.Incident{other}, Horizon: dawn.Add(24 * time.Hour)}
	for expired, want := range map[bool]int{false: 2, true: 0} {
		stored := incident.Stored{Incidents: []model.Incident{old}, NextID: 2, Expired: func(_, _ time.Time) bool { return expired }}
		if got := incident.Reconcile(&replay, &stored, dawn); len(got) != want {
			t.Errorf("with expired %t: %+v", expired, got)
		}
	}
}

// BenchmarkBlackout takes every node of a site down and brings it back.
func BenchmarkBlackout(b *testing.B) {
	for _, nodes := range []int{2000, 20_000} {
		var facts incident.Facts
		for i := range nodes {
			start := dawn.Add(time.Duration(i%60) * time.Second)
			facts.Events = append(facts.Events, model.NodeEvent{Node: fmt.Sprint("n", i), Start: start, End: start.Add(time.Hour), Class: model.ReasonNotResponding})
		}
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				d := incident.New(dawn, nil, nil)
				if d.Advance(dawn.Add(2*time.Hour), facts); len(d.Incidents()) != 1 {
					b.Fatal(d.Incidents())
				}
			}
		})
	}
}

// A site that runs more jobs meets longer runs of bad luck.
func TestACommonMistakeMustSurgeForLongerOnABusierSite(t *testing.T) {
	failuresNeeded := func(jobs int) int {
		const outage = 40
		s := &site{t: t, now: dawn}
		for i := range jobs + outage {
			s.wait(-9 * time.Second)
			if o := s.ends(fmt.Sprint("user", i%4999), node(i%61), model.CauseNone); i%10 == 0 || i >= jobs {
				o.Symptom = model.Symptom{Cause: model.CauseUnknown, Exit: 1}
			}
		}
		found := s.incidents()
		if len(found) != 1 || found[0].Kind != model.IncidentService {
			t.Fatalf("after %d jobs: got %+v", jobs, found)
		}
		return outage - int(s.now.Sub(found[0].DetectedAt).Seconds())
	}
	if quiet, busy := failuresNeeded(10_000), failuresNeeded(150_000); busy <= quiet || busy > 2*quiet {
		t.Errorf("it takes %d failures on the quiet site, and %d on the busy one", quiet, busy)
	}
}
