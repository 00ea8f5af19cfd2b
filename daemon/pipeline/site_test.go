package pipeline_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

var (
	noon         = storetest.Noon
	builtInRules = sync.OnceValues(func() (*scan.Catalogue, error) { return scan.Load("") })
)

// site is a watched cluster, with a clock that the test moves and files that it writes.
type site struct {
	*pipeline.Pipeline
	t        *testing.T
	rules    *scan.Catalogue
	location string

	mu       sync.Mutex
	now      time.Time
	files    map[string]string
	hanging  bool
	requests []model.OutputRequest
}

func newSite(t *testing.T) *site {
	t.Helper()
	rules, err := builtInRules()
	storetest.Must(t, err)
	s := &site{t: t, rules: rules, now: noon, files: map[string]string{}, location: storetest.Location(t)}
	s.startOn(storetest.Cluster(t, storetest.Open(t, s.location, s.clock), "lab"))
	return s
}

// startOn begins a new pipeline, as a restart does.
func (s *site) startOn(cluster *store.Cluster) {
	s.Pipeline = pipeline.New(cluster, pipeline.Options{
		Examiner: &pipeline.Examiner{Rules: s.rules, Dialects: map[model.Scheduler]model.Dialect{model.Slurm: slurm.Dialect{}}},
		Reader:   s, Live: true, Settle: 5 * time.Minute, CountFrom: s.clock(), Now: s.clock,
	})
}

func (s *site) clock() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

func (s *site) Read(_ context.Context, request model.OutputRequest) (output model.Output) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	for _, path := range request.Attempt.Output.Files {
		if text, exists := s.files[path]; exists && !s.hanging {
			file, _ := s.rules.Scan(strings.NewReader(text), scan.Options{})
			file.Path = path
			output.Files = append(output.Files, file)
		} else {
			output.Retry = s.hanging
			output.Unchecked = append(output.Unchecked, model.Unchecked{Source: model.SourceOutput, Reason: "cannot be read"})
		}
	}
	return output
}

// learn stores facts, and does all the work that follows.
func (s *site) learn(facts model.Facts) pipeline.Ingested {
	s.t.Helper()
	ingested, err := s.Ingest(s.t.Context(), "test", facts)
	storetest.Must(s.t, err)
	s.wait(0)
	return ingested
}

func (s *site) wait(d time.Duration) {
	s.t.Helper()
	s.mu.Lock()
	s.now = s.now.Add(d)
	s.mu.Unlock()
	storetest.Must(s.t, s.Drain(s.t.Context()))
}

func (s *site) verdict(a model.Attempt) *model.Verdict {
	s.t.Helper()
	entry, err := s.Cluster().Entry(s.t.Context(), a.ID)
	if err != nil || entry.Verdict == nil {
		s.t.Fatalf("job %s has no verdict: %v", a.Job, err)
	}
	return entry.Verdict
}

func (s *site) expect(a model.Attempt, cause model.Cause, revision int) {
	s.t.Helper()
	if got := s.verdict(a); got.Cause != cause || got.Revision != revision {
		s.t.Errorf("job %s: got %s at revision %d; want %s at %d", a.Job, got.Cause, got.Revision, cause, revision)
	}
}

func ended(attempts ...model.Attempt) model.Facts { return model.Facts{Attempts: attempts} }

func nodesAt(at time.Time, nodes ...model.Node) model.Facts {
	return model.Facts{Nodes: &model.NodeSnapshot{At: at, Nodes: nodes}}
}

func lostNode(job int64, end time.Time) model.Attempt {
	a := storetest.Failed("lab", job, end)
	a.State, a.Ending, a.Exit, a.Nodes, a.NodeCount = "NODE_FAIL", model.EndingNodeLost, model.Exit{Known: true}, "n[01-02]", 2
	return a
}

const missingLibrary = "./solver: error while loading shared libraries: libhdf5.so.200: cannot open shared object file: No such file or directory\n"
