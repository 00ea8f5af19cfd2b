package pipeline_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"inquest/correlate/incident"
	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/internal/model"
	"inquest/internal/store"
)

// smallSite has a switch that is dead from five hours to two hours before its history ends.
func smallSite(seed uint64, scheduler model.Scheduler) sim.Site {
	site := sim.Typical(seed, time.Date(2026, 9, 4, 0, 0, 0, 0, time.UTC))
	site.Start, site.Length = site.End().Add(-8*time.Hour), 8*time.Hour
	site.Scheduler, site.Nodes, site.LeafSize, site.LargestJob, site.TypicalRun = scheduler, 48, 8, 4, 15*time.Minute
	site.Wiring, site.Load = sim.Consecutive, .9
	site.Faults, site.Staged = nil, []sim.Staged{{Style: sim.DeadSwitch, From: -5 * time.Hour, Span: 2 * time.Hour}}
	if scheduler == model.LSF {
		site.Fabric, site.Naming = sim.InfiniBand, sim.Racked
	}
	return site
}

// midIncident returns a watch an hour into the fault, and its one incident.
func midIncident(t *testing.T) (*simtest.Watch, model.Incident) {
	t.Helper()
	w := simtest.New(t, smallSite(1, model.Slurm))
	w.RunUntil(w.Site.End().Add(-4 * time.Hour))
	incident := onlyIncident(t, w)
	if incident.Status != model.IncidentOpen {
		t.Fatalf("got %+v", incident)
	}
	return w, incident
}

func onlyIncident(t *testing.T, w *simtest.Watch) model.Incident {
	t.Helper()
	incidents := w.Incidents()
	if len(incidents) != 1 {
		t.Fatalf("want one incident, got %+v", incidents)
	}
	return incidents[0]
}

// claimed counts the verdicts that name an incident and blame the system.
func claimed(t *testing.T, w *simtest.Watch, ids []model.AttemptID, incident model.IncidentID) (n int) {
	t.Helper()
	verdicts, err := w.Cluster.Verdicts(t.Context(), ids)
	if err != nil {
		t.Fatal(err)
	}
	for _, verdict := range verdicts {
		if verdict.Incident != nil && *verdict.Incident == incident && verdict.Blame == model.BlameSystem {
			n++
		}
	}
	return n
}

func TestFaultsAreNamedAndTheirVictimsCleared(t *testing.T) {
	for seed, scheduler := range []model.Scheduler{model.Slurm, model.LSF, model.Slurm, model.LSF} {
		site := smallSite(uint64(seed), scheduler)
		site.Staged = append(site.Staged, sim.Staged{Style: sim.BlackHole, From: -3 * time.Hour, Span: 2 * time.Hour})
		w := simtest.New(t, site)
		w.RunUntil(site.End())
		score := w.Score()
		if len(score.Found) != 2 || len(score.False) > 0 || 10*score.Right < 8*max(score.Victims, score.Linked) {
			t.Errorf("seed %d: %d found, missed %+v, false %+v; %d right of %d victims and %d linked",
				seed, len(score.Found), score.Missed, score.False, score.Right, score.Victims, score.Linked)
		}
		for _, match := range score.Found {
			incident := match.Incident
			if incident.Name != match.Fault.Name || claimed(t, w, incident.VerdictIDs, incident.ID) != incident.JobCount {
				t.Errorf("seed %d: %s was found as %+v", seed, match.Fault.Name, incident)
			}
		}
	}
}

func TestPollsAndRestartsChangeNothing(t *testing.T) {
	for seed, scheduler := range []model.Scheduler{model.Slurm, model.LSF} {
		site := smallSite(uint64(seed), scheduler)
		atOnce, live := simtest.New(t, site), simtest.New(t, site)
		atOnce.RunUntil(site.End())
		for at := site.Start; !at.After(site.End()); at = at.Add(20 * time.Minute) {
			if live.RunUntil(at); site.End().Sub(at) == 4*time.Hour {
				live.Restart()
			}
		}
		if diff := cmp.Diff(onlyIncident(t, atOnce), onlyIncident(t, live), cmpopts.IgnoreFields(model.Incident{}, "Revision", "UpdatedAt")); diff != "" {
			t.Errorf("%s (-at once +live):\n%s", scheduler, diff)
		}
	}
}

func TestAHistoryCutOffAtDetectionOpensTheIncident(t *testing.T) {
	_, incident := midIncident(t)
	w := simtest.New(t, smallSite(1, model.Slurm))
	if w.RunUntil(incident.DetectedAt); len(w.Incidents()) > 0 {
		t.Error("it opened before its time")
	}
	if w.RunUntil(incident.DetectedAt.Add(time.Second)); !onlyIncident(t, w).DetectedAt.Equal(incident.DetectedAt) {
		t.Errorf("got %+v", w.Incidents())
	}
}

func TestMaintenanceDeclaredAfterwardsWithdrawsAnIncident(t *testing.T) {
	w, incident := midIncident(t)
	window := model.Maintenance{Name: "recabling", Nodes: incident.Nodes, Start: incident.FirstSeen.Add(-time.Hour), End: w.Now()}
	if _, err := w.Pipeline.Ingest(t.Context(), "admin", model.Facts{Maintenance: []model.Maintenance{window}}); err != nil {
		t.Fatal(err)
	}
	w.RunUntil(w.Now())
	stored, err := w.Cluster.Incident(t.Context(), incident.ID)
	if err != nil || stored.Status != model.IncidentWithdrawn || len(w.Incidents()) > 0 || claimed(t, w, incident.VerdictIDs, incident.ID) > 0 {
		t.Errorf("got %+v, %v", stored, err)
	}
}

func act(t *testing.T, w *simtest.Watch, id model.IncidentID, action model.Action) error {
	return w.Pipeline.Examiner.Act(t.Context(), w.Cluster, id, model.IncidentAction{Action: action, By: "root"})
}

func TestAnAdminsWordSurvivesReplaysAndRestarts(t *testing.T) {
	for action, want := range map[model.Action]model.IncidentStatus{
		model.ActionAcknowledge: model.IncidentAcknowledged, model.ActionResolve: model.IncidentResolved, model.ActionDismiss: model.IncidentDismissed,
	} {
		w, before := midIncident(t)
		if err := act(t, w, before.ID, action); err != nil {
			t.Fatal(err)
		}
		w.Restart()
		w.RunUntil(w.Now().Add(45 * time.Minute))
		incidents := w.Incidents()
		after := incidents[0]
		if after.ID != before.ID || after.Status != want || len(after.Actions) != 1 || after.Actions[0].By != "root" {
			t.Errorf("after %s: %+v", action, after)
		}
		if kept := claimed(t, w, before.VerdictIDs, before.ID); (kept == 0) != (action == model.ActionDismiss) {
			t.Errorf("after %s, %d of %d victims are still claimed", action, kept, before.JobCount)
		}
		// The switch is in truth still dead, so new failures accuse it anew.
		if (len(incidents) == 1) != (action == model.ActionAcknowledge) {
			t.Errorf("after %s there are %d incidents", action, len(incidents))
		}
		if err := act(t, w, before.ID, model.ActionAcknowledge); errors.Is(err, incident.ErrTooLate) == after.Open() {
			t.Errorf("acknowledging after %s: %v", action, err)
		}
	}
}

func TestAnOverruledVictimLeavesItsIncident(t *testing.T) {
	w, before := midIncident(t)
	victim := before.VerdictIDs[0]
	for _, word := range []*store.StoredOverruling{{Overruling: model.Overruling{Cause: model.CauseAppError, By: "root"}}, nil} {
		if err := w.Pipeline.Examiner.OverruleAll(t.Context(), w.Cluster, map[model.AttemptID]*store.StoredOverruling{victim: word}); err != nil {
			t.Fatal(err)
		}
		after := onlyIncident(t, w)
		if slices.Contains(after.VerdictIDs, victim) != (word == nil) || after.JobCount != len(after.VerdictIDs) {
			t.Errorf("with the word %v: %+v", word, after)
		}
	}
}

func TestAMergeKeepsTheIDAndTheAcknowledgement(t *testing.T) {
	site := smallSite(1, model.Slurm)
	site.Staged = nil
	w := simtest.New(t, site)
	w.RunUntil(site.Start.Add(time.Hour))
	lose := func(leaf int, ago time.Duration) {
		var facts model.Facts
		for i := range site.LeafSize {
			facts.NodeEvents = append(facts.NodeEvents, model.NodeEvent{
				Node: fmt.Sprintf("nid%06d", 1000+leaf*site.LeafSize+i), Start: w.Now().Add(-ago), Availability: model.NodeDown, Class: model.ReasonNotResponding,
			})
		}
		if _, err := w.Pipeline.Ingest(t.Context(), "events", facts); err != nil {
			t.Fatal(err)
		}
		w.RunUntil(w.Now())
	}
	lose(0, 20*time.Minute)
	lose(4, 2*time.Minute)
	if err := act(t, w, 2, model.ActionAcknowledge); err != nil || len(w.Incidents()) != 2 {
		t.Fatalf("got %+v, %v", w.Incidents(), err)
	}
	lose(2, 11*time.Minute) // reported late, it ties the other two together
	merged := onlyIncident(t, w)
	withdrawn, err := w.Cluster.Incident(t.Context(), 2)
	if merged.ID != 1 || merged.Kind != model.IncidentOutage || merged.Status != model.IncidentAcknowledged {
		t.Errorf("got %+v", merged)
	}
	if err != nil || withdrawn.MergedInto == nil || *withdrawn.MergedInto != 1 {
		t.Errorf("got %+v, %v", withdrawn, err)
	}
}

func TestAnIncidentOlderThanAReplayGoesOn(t *testing.T) {
	site := smallSite(1, model.Slurm)
	site.Staged, site.Load = nil, 0
	w := simtest.New(t, site)
	signal := model.Signal{Kind: model.IncidentLink, Name: "a - b", Evidence: model.Evidence{Source: model.SourceFabric, Text: "errors"}}
	for _, healed := range []bool{false, true} {
		signal.Time, signal.Healed = w.Now(), healed
		if _, err := w.Pipeline.Ingest(t.Context(), "fabric", model.Facts{Signals: []model.Signal{signal}}); err != nil {
			t.Fatal(err)
		}
		w.Skip(30 * 24 * time.Hour)
		w.Restart()
		if incident := onlyIncident(t, w); incident.ID != 1 || incident.Open() == healed || !incident.FirstSeen.Equal(site.Start) {
			t.Errorf("got %+v", incident)
		}
	}
}
