package actions

import (
	"context"
	"errors"
	"testing"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

const enabled, drainN1 = "enabled: true", "drain n1 inquest: incident 1"

func are(drains ...string) []string { return drains }

func TestByDefaultItOnlyRecordsAndCountsTheJobsThatDiedAfterwards(t *testing.T) {
	s := newSite(t, "")
	s.hook = func(string) error { t.Error("it called the scheduler"); return nil }
	s.detect(1, "n1")
	s.wait(time.Minute)
	s.fail(1, "n1", "alice", "bob", "carol")
	s.fail(1, "n2", "alice")
	s.detect(2, "n[2-9]")
	s.wait(time.Minute)
	s.expect(are("1 n1 would-drain", "2 n[2-9] capped"))
	if drains, _ := s.cluster.IncidentDrains(t.Context(), 1); drains[0].JobsLostSince != 3 || s.stopped() {
		t.Errorf("%d jobs were lost since; stopped is %v", drains[0].JobsLostSince, s.stopped())
	}
}

func TestItDrainsOnceAndReturnsOnlyItsOwnOnDismissal(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n[1-3]")
	s.wait(time.Minute)
	s.fail(1, "n1", "alice", "bob")
	s.restart(enabled)
	s.wait(time.Minute)
	s.expect(are("1 n[1-3] drained"), "drain n[1-3] inquest: incident 1")
	s.amend(1, dismiss)
	s.set("n2", model.NodeDrained, "bad DIMM")
	storetest.Must(t, s.drainer.Step(t.Context(), s.cluster)) // before the next poll
	s.expect(are("1 n2 overridden", "1 n[1,3] returned"), "undrain n[1,3]")
}

func TestWhatIsNeverDrained(t *testing.T) {
	for name, test := range map[string]struct {
		edit    func(*model.Incident)
		skipped bool
	}{
		"a service":         {edit: func(i *model.Incident) { i.Kind = model.IncidentService }},
		"an outage":         {edit: func(i *model.Incident) { i.Kind = model.IncidentOutage }},
		"medium confidence": {edit: func(i *model.Incident) { i.Confidence = model.ConfidenceMedium }},
		"a declared one":    {edit: func(i *model.Incident) { i.Declared = true }},
		"what is over":      {edit: func(i *model.Incident) { i.Status, i.ResolvedAt = model.IncidentResolved, &i.UpdatedAt }},
		"one account":       {edit: func(i *model.Incident) { i.AccountCount = 1 }, skipped: true},
		"an uplink that has killed no job": {skipped: true, edit: func(i *model.Incident) {
			i.Kind, i.Nodes, i.AccountCount, i.Evidence = model.IncidentLink, "n1,unknown", 0, []model.Evidence{{Source: model.SourceFabric}}
		}},
		"one account and a log line": {skipped: true, edit: func(i *model.Incident) {
			i.AccountCount, i.Evidence = 1, []model.Evidence{{Source: model.SourceNodeLogs}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, enabled)
			s.detect(1, "n1", test.edit)
			s.wait(2 * time.Minute)
			s.expect(map[bool][]string{true: {"1 n1 skipped"}}[test.skipped])
		})
	}
}

func TestTheFabricsOwnEvidenceNeedsNoSecondAccount(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n1", func(i *model.Incident) {
		i.AccountCount, i.Evidence = 0, []model.Evidence{{Source: model.SourceFabric}}
	})
	s.wait(time.Minute)
	s.expect(are("1 n1 drained"), drainN1)
}

func TestHistoryIsNotActedOn(t *testing.T) {
	s := newSite(t, enabled)
	s.now = s.now.Add(-10 * time.Minute) // before the daemon watched
	s.detect(1, "n1")
	s.now = s.now.Add(11 * time.Minute)
	s.detect(2, "n2")
	s.now = s.now.Add(time.Hour) // while it was stopped
	s.amend(2, func(i *model.Incident) { i.Summary = "found in the backlog" })
	s.wait(time.Minute)
	s.detect(3, "n3")
	s.update(func(ctx context.Context, tx *store.Tx) error {
		return tx.PutSource(ctx, model.SourceHealth{Name: "jobs", Backfilled: 0.5})
	})
	s.wait(time.Minute)
	s.expect(nil)
	s.update(func(ctx context.Context, tx *store.Tx) error { return tx.DeleteSource(ctx, "jobs") })
	s.wait(time.Minute)
	s.expect(are("3 n3 drained"), "drain n3 inquest: incident 3")

	s = newSite(t, enabled)
	s.now = s.now.Add(-10 * time.Minute)
	s.detect(1, "n1")
	s.now = s.now.Add(10 * time.Minute)
	s.wait(time.Minute)
	s.expect(nil)
}

func TestOtherReasonsAndOptOutsAreLeftAlone(t *testing.T) {
	s := newSite(t, enabled+", exclude_nodes: ['n[5-6]'], exclude_partitions: [gpu]")
	s.set("n2", model.NodeDrained, "bad DIMM")
	s.nodes["n4"].Class = model.ReasonPowerSaving
	s.detect(1, "n[1-6,19],unknown")
	s.hook = func(string) error { s.set("n3", model.NodeDrained, "set since the last poll"); return nil }
	s.wait(0)
	s.expect(are("1 n[2,4] skipped", "1 n[5-6,19] skipped", "1 n3 aborted", "1 n1 drained"), drainN1)
}

func TestAResumeWinsUntilTwoAccountsFailAgain(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n1")
	s.wait(time.Minute)
	s.set("n1", model.NodeInService, "")
	s.wait(time.Minute)
	s.fail(1, "n1", "alice", "alice")
	s.restart(enabled)
	s.wait(time.Minute)
	s.expect(are("1 n1 resumed"), drainN1)
	s.fail(1, "n1", "bob")
	s.wait(time.Minute)
	s.expect(are("1 n1 resumed", "1 n1 drained"), drainN1)
}

func TestANodeThatAnAdminRepairedIsNotDrained(t *testing.T) {
	s := newSite(t, enabled)
	s.set("n1", model.NodeDrained, "bad DIMM")
	s.detect(1, "n1")
	s.wait(time.Minute)
	s.set("n1", model.NodeInService, "")
	s.event("bad DIMM")
	s.wait(2 * time.Minute)
	s.expect(are("1 n1 skipped"))
}

// event records that n1 was out of service until now.
func (s *site) event(reason string) {
	s.update(func(ctx context.Context, tx *store.Tx) error {
		_, _, err := tx.PutNodeEvents(ctx, []model.NodeEvent{{Node: "n1", Start: s.now, End: s.now, Reason: reason}})
		return err
	})
}

func TestPassingACapStopsAllDrainingUntilAReset(t *testing.T) {
	for limit, nodes := range map[string]string{"max_per_incident: 2": "n[2-4]", "max_per_hour: 2": "n[2-3]", "max_partition_percent: 50": "n[19-20]"} {
		t.Run(limit, func(t *testing.T) {
			s := newSite(t, enabled+", "+limit)
			s.detect(1, "n1")
			s.wait(time.Minute)
			s.detect(2, nodes)
			s.wait(time.Minute)
			s.restart(enabled + ", " + limit)
			s.detect(3, "n9")
			s.wait(time.Minute)
			before := are("1 n1 drained", "2 "+nodes+" capped", "3 n9 skipped")
			if s.expect(before, drainN1); !s.stopped() {
				t.Error("it has not stopped")
			}
			s.now = s.now.Add(time.Hour)
			s.reset()
			s.fail(3, "n9", "bob")
			s.wait(time.Minute)
			s.fail(2, nodes, "bob")
			s.wait(time.Minute)
			if s.expect(append(before, "3 n9 drained"), "drain n9 inquest: incident 3"); s.stopped() {
				t.Error("the same incident stopped it again")
			}
		})
	}
}

func TestNothingIsDoneAfterAFailedRead(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n1")
	s.hook = func(moment string) error { return map[string]error{"read": errDown}[moment] }
	s.wait(time.Minute)
	s.expect(are("1 n1 pending"))
	s.hook = func(string) error { delete(s.nodes, "n1"); return nil } // an empty answer
	s.wait(time.Minute)
	s.expect(are("1 n1 pending"))
}

func TestADrainThatKeepsFailingIsGivenUp(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n1")
	s.hook = func(moment string) error { return map[string]error{"drain": errDown}[moment] }
	s.wait(time.Minute)
	s.expect(are("1 n1 pending"))
	s.wait(pendingFor)
	s.wait(time.Minute)
	s.expect(are("1 n1 failed"))
	if drains, _ := s.cluster.IncidentDrains(t.Context(), 1); drains[0].Detail != errDown.Error() {
		t.Errorf("the cause is %q", drains[0].Detail)
	}
}

func TestADrainHappensOnceThroughAKill(t *testing.T) {
	kill := func(t *testing.T, at string) *site {
		s := newSite(t, enabled)
		s.detect(1, "n1")
		ctx, die := context.WithCancel(t.Context())
		defer die()
		s.hook = func(moment string) error {
			if moment == at {
				die()
			}
			return ctx.Err()
		}
		if err := s.drainer.Step(ctx, s.cluster); !errors.Is(err, context.Canceled) {
			t.Fatalf("it outlived the kill: %v", err)
		}
		s.hook = func(string) error { return nil }
		s.restart(enabled)
		return s
	}
	for _, moment := range []string{"read", "drain", "drained"} {
		s := kill(t, moment)
		s.wait(time.Minute)
		s.expect(are("1 n1 drained"), drainN1)
	}

	// An admin resumes the node while the daemon is dead, which only its events show.
	s := kill(t, "drained")
	polled := func() {
		s.update(func(ctx context.Context, tx *store.Tx) error {
			return tx.PutSource(ctx, model.SourceHealth{Name: "events", Gives: model.SourceNodeEvents, Backfilled: 1, LastSuccess: s.now})
		})
	}
	polled()
	s.set("n1", model.NodeInService, "")
	s.wait(time.Minute)
	s.event("inquest: incident 1")
	polled()
	s.wait(time.Minute)
	s.expect(are("1 n1 resumed"), drainN1)
}

func TestADrainFollowsItsIncidentIntoAMerge(t *testing.T) {
	s := newSite(t, enabled)
	s.detect(1, "n1")
	s.wait(time.Minute)
	s.detect(2, "n[1-2]")
	s.amend(1, func(i *model.Incident) {
		i.Status, i.ResolvedAt, i.MergedInto = model.IncidentWithdrawn, &i.UpdatedAt, new(model.IncidentID(2))
	})
	s.wait(time.Minute)
	s.amend(2, dismiss)
	s.wait(time.Minute)
	s.expect(are("2 n1 returned", "2 n2 returned"), drainN1, "drain n2 inquest: incident 2", "undrain n1", "undrain n2")
}
