package pipeline_test

import (
	"testing"
	"time"

	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

const crashed = "job.sh: line 9: 4411 Segmentation fault      (core dumped) ./solver\n"

// completed ends now, and has printed the text.
func (s *site) completed(job int64, ran time.Duration, nodes, text string) model.Attempt {
	a := storetest.Failed("lab", job, s.clock())
	a.State, a.Ending, a.Exit, a.Steps, a.WorstStep = "COMPLETED", model.EndingCompleted, model.Exit{Known: true}, nil, model.Exit{}
	a.Start, a.Nodes, a.NodeCount, a.Output = a.End.Add(-ran), nodes, 1, model.OutputPaths{Files: []string{"/out/" + a.Job}}
	s.files[a.Output.Files[0]] = text
	s.learn(ended(a))
	return a
}

func (s *site) isCompact(a model.Attempt) bool {
	entry, err := s.Cluster().Entry(s.t.Context(), a.ID)
	storetest.Must(s.t, err)
	return entry.Clean
}

func TestACompletedJobIsReadIfItWasFarShorterThanItsLike(t *testing.T) {
	s := newSite(t)
	s.completed(1, time.Hour, "n01", "")
	s.wait(2 * time.Hour)
	if s.completed(2, 50*time.Minute, "n01", crashed); len(s.requests) > 0 {
		t.Errorf("read jobs of the usual length: %+v", s.requests)
	}
	s.expect(s.completed(3, 4*time.Second, "n01", crashed), model.CauseAppCrash, 2)
	if short := s.completed(4, 4*time.Second, "n01", "nothing to do\n"); !s.isCompact(short) {
		t.Error("a short job that did not fail is no longer stored compactly")
	}
}

func TestACompletedJobIsReadIfItRanDuringAnIncident(t *testing.T) {
	s := newSite(t)
	before, elsewhere := s.completed(1, time.Hour, "n01", crashed), s.completed(2, time.Hour, "n02", crashed)
	incident := &store.StoredIncident{Incident: model.Incident{
		ID: 900, Kind: model.IncidentNode, Name: "n01", Nodes: "n01", Status: model.IncidentOpen, FirstSeen: noon.Add(-time.Minute),
	}}
	storetest.Must(t, s.Cluster().Update(t.Context(), func(tx *store.Tx) error { return tx.PutIncident(t.Context(), incident, false) }))
	s.now = s.now.Add(time.Minute)
	storetest.Must(t, pipeline.Stage(s.ReadOutputs).Exhaust(t.Context()))
	if s.isCompact(before) || !s.isCompact(elsewhere) {
		t.Errorf("compact: %t on its node, %t elsewhere", s.isCompact(before), s.isCompact(elsewhere))
	}
	if later := s.completed(3, time.Hour, "n01", crashed); s.isCompact(later) {
		t.Error("a job that ended during the open incident was not read")
	}
	s.wait(7 * time.Hour)
	if kept, err := s.Cluster().UnreadClean(t.Context(), time.Time{}); err != nil || len(kept) > 0 {
		t.Errorf("paths are still kept: %v, %v", kept, err)
	}
}
