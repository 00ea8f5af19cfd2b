package pipeline_test

import (
	"slices"
	"testing"
	"time"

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
