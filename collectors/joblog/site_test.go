package joblog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"inquest/config"
	"inquest/internal/accounts"
	"inquest/internal/model"
	"inquest/internal/scan"
)

var (
	noon      = time.Date(2026, 9, 3, 12, 0, 0, 0, time.Local)
	testRules = sync.OnceValues(func() (*scan.Catalogue, error) { return scan.LoadOnly("testdata") })
	self      = uint32(os.Getuid())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func minutes(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

// failed is the test's own job, which ran for ten minutes from a minute after noon.
func failed(job int64, start int, paths ...string) model.OutputRequest {
	return model.OutputRequest{Number: 1, Attempt: model.Attempt{
		ID: model.AttemptID{Raw: job}, Job: strconv.FormatInt(job, 10), Family: job, Scheduler: model.Slurm,
		User: model.Actor{Name: "alice", UID: self, HasUID: true}, Ending: model.EndingFailed,
		Start: minutes(start), End: minutes(start + 10), Output: model.OutputPaths{Files: paths},
	}}
}

// write adds to a file, or replaces it, at a minute after noon.
func write(t *testing.T, path string, mode, minute int, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600))
	defer file.Close()
	must(file.WriteString(text))
	check(t, os.Chtimes(path, minutes(minute), minutes(minute)))
	return path
}

// expect compares an output with a list of "said:DETAIL" for what was found,
// a part of the reason for what was not checked, and "retry".
func expect(t *testing.T, output model.Output, want ...string) {
	t.Helper()
	var got []string
	for _, file := range output.Files {
		for _, finding := range file.Findings {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s:%s %s", finding.Rule, finding.First.Detail, finding.Last.Detail)))
		}
	}
	found := len(got)
	for _, unchecked := range output.Unchecked {
		got = append(got, unchecked.Reason)
	}
	if output.Retry {
		got = append(got, "retry")
	}
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = got[i] == want[i] || i >= found && strings.Contains(got[i], want[i])
	}
	if !same {
		t.Errorf("got %q; want %q", got, want)
	}
}

// people knows everyone but uid 999, and gives each the same home.
type people struct{ home string }

func (p people) ByUID(_ context.Context, uid uint32) (accounts.User, error) {
	if uid == 999 {
		return accounts.User{}, accounts.ErrUnknown
	}
	return accounts.User{UID: uid, GID: uid, Groups: []uint32{uid, 27}, Home: p.home}, nil
}

func (p people) ByName(ctx context.Context, name string) (accounts.User, error) {
	if name != "alice" {
		return accounts.User{}, accounts.ErrUnknown
	}
	return p.ByUID(ctx, self)
}

// readerFunc stands in for a child process that ends when told to.
type readerFunc func(ctx context.Context, t task) (outcome, error)

func (f readerFunc) run(ctx context.Context, t task) (outcome, error) { return f(ctx, t) }
func (readerFunc) stop()                                              {}

// inProcess returns a pool whose readers are the test itself.
func inProcess(t *testing.T) *Pool {
	pool := NewPool(config.Default().JobOutput, must(testRules()), people{})
	pool.changesUser = false
	pool.workers.start = func(setup) (reader, error) {
		return readerFunc(func(_ context.Context, t task) (outcome, error) {
			return t.run(Loaded(must(testRules())), time.Local), nil
		}), nil
	}
	t.Cleanup(pool.Close)
	return pool
}
