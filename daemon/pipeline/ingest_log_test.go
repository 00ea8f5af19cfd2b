package pipeline_test

import (
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

// asLogged is what the scheduler's log knows of an attempt whose submission it lacks.
func asLogged(a model.Attempt) model.Attempt {
	return model.Attempt{
		ID: model.NewAttemptID(a.Cluster, a.ID.Raw, a.Start.Add(time.Second)), Scheduler: a.Scheduler, Job: a.Job, Family: a.Family,
		State: a.State, Ending: a.Ending, Start: a.Start.Add(time.Second), End: a.End, Nodes: a.Nodes, FromLog: true,
	}
}

func TestTheLogAndAccountingGiveOneAttemptInEitherOrder(t *testing.T) {
	recorded := lostNode(7, noon)
	event := model.JobEvent{Job: "7", Family: 7, Time: noon, Kind: model.JobLostNode, Node: "n02", Text: "Killing JobId=7 on failed node n02"}
	log := func() model.Facts {
		return model.Facts{Attempts: []model.Attempt{asLogged(recorded)}, JobEvents: []model.JobEvent{event}}
	}
	for name, batches := range map[string][]model.Facts{
		"the log first":    {log(), ended(recorded), log(), ended(recorded)},
		"accounting first": {ended(recorded), log(), ended(recorded)},
	} {
		s := newSite(t)
		for _, facts := range batches {
			s.learn(facts)
		}
		runs, err := s.Cluster().Family(t.Context(), 7, "")
		storetest.Must(t, err)
		if len(runs) != 1 {
			t.Fatalf("%s: stored %+v", name, runs)
		}
		if v := s.verdict(model.Attempt{ID: runs[0].ID}); v.User != "alice" || v.Suspects != "n02" || v.Evidence[0].Source != model.SourceSchedulerLog {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestAJobEventBelongsOnlyToTheAttemptOfItsTime(t *testing.T) {
	s := newSite(t)
	first, second := storetest.Failed("lab", 7, noon.Add(-2*time.Hour)), storetest.Failed("lab", 7, noon)
	first.State, first.Ending, first.Exit = "REQUEUED", model.EndingRequeued, model.Exit{}
	s.learn(ended(first, second))
	preempted := func(at time.Time) model.JobEvent {
		return model.JobEvent{Job: "7", Family: 7, Time: at, Kind: model.JobPreempted, By: "9"}
	}
	s.learn(model.Facts{JobEvents: []model.JobEvent{preempted(first.End), preempted(second.End)}})
	if v := s.verdict(first); v.Cause != model.CausePreempted || !strings.Contains(v.Summary, "job 9") {
		t.Errorf("the requeued attempt: %+v", v)
	}
	if v := s.verdict(second); v.Cause == model.CausePreempted {
		t.Errorf("a line of the log overruled a job's own failure: %+v", v)
	}
}

func TestALogInAnotherZoneIsReportedAndDoublesNothing(t *testing.T) {
	s := newSite(t)
	s.learn(ended(lostNode(7, noon)))
	got := s.learn(ended(asLogged(lostNode(7, noon.Add(-2*time.Hour)))))
	if got.Added != 0 || len(got.Skipped) != 1 || !strings.Contains(got.Skipped[0].Reason, "--timezone") {
		t.Errorf("got %+v", got)
	}
}

func TestASitesPatternDoesNotExcuseARebootThatTimedOut(t *testing.T) {
	s := newSite(t)
	storetest.Must(t, s.DeclareMaintenance(t.Context(), config.Default().Maintenance))
	job := lostNode(7, noon)
	s.learn(model.Facts{Attempts: []model.Attempt{job}, NodeEvents: []model.NodeEvent{{
		Node: "n01", Start: noon, Availability: model.NodeDown, Reason: "kernel update : reboot timed out", Class: model.ReasonNotResponding,
	}}})
	if v := s.verdict(job); v.Blame != model.BlameSystem {
		t.Errorf("got %+v", v)
	}
}
