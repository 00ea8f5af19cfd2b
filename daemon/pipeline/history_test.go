package pipeline_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func (s *site) jobsInTotals() (jobs int64) {
	totals, err := s.Cluster().Totals(s.t.Context(), store.Hourly, time.Time{}, time.Time{})
	storetest.Must(s.t, err)
	for _, total := range totals {
		jobs += total.Jobs
	}
	return jobs
}

func (s *site) prune() {
	s.wait(100 * 24 * time.Hour)
	_, err := s.Cluster().Prune(s.t.Context(), s.clock().Add(-90*24*time.Hour))
	storetest.Must(s.t, err)
}

func TestJobsThatRetentionRemovedAreNotCountedAgain(t *testing.T) {
	s := newSite(t)
	history := []model.Attempt{storetest.Failed("lab", 1, noon), storetest.Completed("lab", 2, noon.Add(-3*time.Hour))}
	s.learn(ended(slices.Clone(history)...))
	s.prune()
	neverSeen := storetest.Failed("lab", 3, noon.AddDate(-1, 0, 0))
	if got := s.learn(ended(append(history, neverSeen)...)); got.PastRetention != 2 || got.Added != 1 || s.jobsInTotals() != 3 {
		t.Errorf("got %+v, and %d jobs in the totals; want 3", got, s.jobsInTotals())
	}
}

func TestADaemonThatTakesOverAnImportKeepsItsVerdicts(t *testing.T) {
	s := newSite(t)
	s.Live = false
	job := storetest.Failed("lab", 1, noon)
	s.learn(model.Facts{Attempts: []model.Attempt{job}, NodeLogs: []model.NodeLog{
		{Node: "n01", Time: noon.Add(-time.Second), Count: 1, Rule: "node-gpu-lost", Text: "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus."},
	}})

	s.startOn(s.Cluster())
	storetest.Must(t, s.Uncover(t.Context(), model.Unchecked{Source: model.SourceNodeLogs, Reason: "none are configured"}))
	storetest.Must(t, s.Cover(t.Context(), model.SourceNodeEvents))
	if queued, err := s.Cluster().Queued(t.Context(), store.TaskJudge); queued > 0 || err != nil {
		t.Errorf("%d are judged again though no fact is new: %v", queued, err)
	}
	later := storetest.Failed("lab", 2, noon.Add(24*time.Hour))
	s.learn(ended(later))
	storetest.Must(t, s.Cluster().Update(t.Context(), func(tx *store.Tx) error {
		return s.Examiner.Rejudge(t.Context(), tx, []model.AttemptID{job.ID}, false)
	}))
	lacksLogs := func(a model.Attempt) bool {
		return slices.ContainsFunc(s.verdict(a).Unchecked, func(u model.Unchecked) bool { return u.Source == model.SourceNodeLogs })
	}
	if s.verdict(job).Cause != model.CauseGPUFault || lacksLogs(job) || !lacksLogs(later) {
		t.Errorf("the imported job has %+v, and the later one %+v", s.verdict(job), s.verdict(later))
	}
}

func TestAFurtherRunOfARequeuedJobRevisesOnlyTheRunBefore(t *testing.T) {
	s := newSite(t)
	var runs []model.Attempt
	for i := range 50 {
		runs = append(runs, lostNode(7, noon.Add(time.Duration(i-50)*time.Hour)))
	}
	s.learn(ended(slices.Clone(runs[:49])...))
	_, err := s.Ingest(t.Context(), "test", ended(runs[49]))
	storetest.Must(t, err)
	if queued, _ := s.Cluster().Queued(t.Context(), store.TaskJudge); queued != 2 {
		t.Errorf("%d runs are judged; want the new one and the one before", queued)
	}
	if s.wait(time.Minute); s.verdict(runs[49]).Attempt != 50 {
		t.Errorf("it is attempt %d", s.verdict(runs[49]).Attempt)
	}
}

func TestRetentionTakesNamesFromAnIncidentAndFreezesIt(t *testing.T) {
	s := newSite(t)
	s.Live = false
	history := func() model.Facts {
		var facts model.Facts
		for i, user := range []string{"ana", "ben", "cho", "dev"} {
			job := lostNode(int64(i+1), noon)
			job.User, job.Account, job.Nodes, job.NodeCount = model.Actor{Name: user, UID: uint32(1000 + i), HasUID: true}, "project"+job.Job, "n0"+job.Job, 1
			facts.Attempts = append(facts.Attempts, job)
		}
		for node := range 8 {
			facts.NodeEvents = append(facts.NodeEvents, model.NodeEvent{
				Node: fmt.Sprint("n0", node+1), Start: noon, End: noon.Add(time.Hour), Availability: model.NodeDown, Reason: "Not responding", Class: model.ReasonNotResponding,
			})
		}
		return facts
	}
	incidents := func() []model.Incident {
		all, err := s.Cluster().Incidents(t.Context(), time.Time{}, time.Time{})
		storetest.Must(t, err)
		return all
	}
	s.wait(48 * time.Hour)
	s.learn(history())
	before := incidents()
	if len(before) != 1 || before[0].UserCount != 4 {
		t.Fatalf("the outage gave %+v", before)
	}

	s.prune()
	s.learn(ended(storetest.Failed("lab", 9, noon.Add(-2*time.Hour))))
	s.learn(history())
	if diff := cmp.Diff(before, incidents()); diff != "" {
		t.Error(diff)
	}
	storetest.Must(t, s.Examiner.Act(t.Context(), s.Cluster(), before[0].ID, model.IncidentAction{Action: model.ActionResolve, Note: "a breaker"}))
	victims, err := s.Cluster().Victims(t.Context(), before[0].ID)
	named := slices.ContainsFunc(victims, func(v model.Victim) bool { return v.User != model.Actor{} })
	if after := incidents()[0]; err != nil || named || len(victims) != 4 || after.UserCount != 4 || after.AccountCount != before[0].AccountCount {
		t.Errorf("got %+v with the victims %+v, %v", after, victims, err)
	}
}
