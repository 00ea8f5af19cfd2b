package daemon_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/internal/golden"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store/storetest"
)

// accounting is a source that can be down or hang. Once up, it delivers one job
// that completed and one that ran out of time.
type accounting struct {
	down, hangs atomic.Bool
	polls       atomic.Int64
}

func (*accounting) Name() string { return "jobs" }

func (a *accounting) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	a.polls.Add(1)
	switch {
	case a.hangs.Load():
		<-ctx.Done()
		return model.Progress{}, ctx.Err()
	case a.down.Load():
		return model.Progress{}, errors.New("connection refused")
	case poll.Cursor != nil:
		return model.Progress{}, nil
	}
	late := storetest.Failed("lab", 2, poll.Now)
	late.State, late.Ending, late.GPUs = "TIMEOUT", model.EndingTimeLimit, 2
	return model.Progress{}, poll.Emit(model.Facts{
		Attempts: []model.Attempt{storetest.Completed("lab", 1, poll.Now), late}, Cursor: []byte("done"),
		Nodes:   &model.NodeSnapshot{At: poll.Now, Nodes: []model.Node{{Name: "n09", Availability: model.NodeDown, Class: model.ReasonNotResponding}}},
		Skipped: []model.Skipped{{File: "sacct", Reason: "odd"}},
	})
}

// watch runs a daemon on the fake clock of the test's bubble, and returns a way to ask it.
func watch(t *testing.T, source model.Source) func(path string) (int, string) {
	t.Helper()
	rules, err := scan.LoadOnly(t.TempDir())
	storetest.Must(t, err)
	s := storetest.Open(t, filepath.Join(t.TempDir(), "inquest.db"), nil)
	watch := daemon.Watch{
		Cluster: storetest.Cluster(t, s, "lab"), Sources: []pipeline.Source{{Source: source}},
		Pipeline: pipeline.Options{Examiner: &pipeline.Examiner{Rules: rules}},
	}
	plan := &daemon.Plan{Config: config.Default(), Discover: func(context.Context) ([]daemon.Watch, error) { return []daemon.Watch{watch}, nil }}
	plan.Config.Settle = config.Duration(30 * time.Second)
	d, stopped := daemon.New(s, slog.New(slog.DiscardHandler), "1.0"), make(chan error)
	go func() { stopped <- d.Run(t.Context(), plan, nil) }()
	t.Cleanup(func() { storetest.Must(t, <-stopped) })
	return func(path string) (int, string) {
		synctest.Wait()
		recorder := httptest.NewRecorder()
		d.Handler().ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
		return recorder.Code, recorder.Body.String()
	}
}

func TestASourceThatIsDownOrHangsShowsAndIsLeftInPeace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := new(accounting)
		source.down.Store(true)
		get := watch(t, source)
		expect := func(wantStatus int, want string) {
			t.Helper()
			if status, body := get("/readyz"); status != wantStatus || !strings.Contains(body, want) {
				t.Errorf("/readyz says %d %q; want %d %q", status, body, wantStatus, want)
			}
		}
		time.Sleep(100 * time.Second)
		expect(http.StatusServiceUnavailable, "lab jobs: connection refused")
		if polls := source.polls.Load(); polls != 4 {
			t.Errorf("asked %d times in ten periods; want 4", polls)
		}

		source.down.Store(false)
		time.Sleep(time.Minute)
		expect(http.StatusOK, "ready")

		source.hangs.Store(true)
		time.Sleep(45 * time.Second)
		expect(http.StatusServiceUnavailable, "lab jobs: no answer for")
		if _, metrics := get("/metrics"); !strings.Contains(metrics, `inquest_source_up{cluster="lab",source="jobs"} 0`) {
			t.Error("the metrics do not show the source as down")
		}
	})
}

func TestMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		get := watch(t, new(accounting))
		time.Sleep(45 * time.Second)
		_, metrics := get("/metrics")
		var kept strings.Builder
		ours, idle := regexp.MustCompile(`^(# TYPE )?inquest_`), regexp.MustCompile(`\} 0\n|_bucket\{`)
		for line := range strings.Lines(metrics) {
			if line[0] != '#' && !strings.Contains(line, `cluster="lab"`) {
				t.Errorf("no cluster label: %s", line)
			}
			if ours.MatchString(line) && !idle.MatchString(line) {
				kept.WriteString(line)
			}
		}
		golden.Check(t, "metrics.txt", kept.String())
	})
}
