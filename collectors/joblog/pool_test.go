package joblog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/config"
	"inquest/internal/model"
)

const openTime = 200 * time.Millisecond

// servers stands in for the filesystems: /hung never answers, and lets no
// reader die until it is mended; /denied refuses; /purged is empty; any other takes openTime.
type servers struct {
	mended         chan struct{}
	alive, started atomic.Int32
	bytesPerRead   int64
	lastSetup      atomic.Pointer[setup]
}

type fakeReader struct {
	*servers
	stuck bool
}

func (r *fakeReader) run(ctx context.Context, t task) (outcome, error) {
	path := t.Files[0].Path
	if strings.HasPrefix(path, "/hung/") {
		select {
		case <-r.mended:
		case <-ctx.Done():
			r.stuck = true
			return outcome{}, ctx.Err()
		}
	}
	if strings.HasPrefix(path, "/unmounted/") {
		time.Sleep(openTime)
		return outcome{Missing: 1, MissingFolder: "/unmounted"}, nil
	}
	if strings.HasPrefix(path, "/purged/") {
		return outcome{Output: unread("it does not exist"), Missing: 1}, nil
	}
	time.Sleep(openTime)
	if strings.HasPrefix(path, "/denied/") {
		return outcome{Output: unread("permission denied")}, nil
	}
	return outcome{Output: model.Output{Files: []model.OutputFile{{Path: path}}}, BytesRead: r.bytesPerRead}, nil
}

func (r *fakeReader) stop() {
	if r.stuck {
		<-r.mended
	}
	r.alive.Add(-1)
}

// withPool runs a test on a fake clock.
func withPool(t *testing.T, limits config.JobOutput, test func(*testing.T, *Pool, *servers)) {
	synctest.Test(t, func(t *testing.T) {
		pool, s := NewPool(limits, must(testRules()), people{}), &servers{mended: make(chan struct{})}
		pool.changesUser = true
		pool.workers.start = func(first setup) (reader, error) {
			s.alive.Add(1)
			s.started.Add(1)
			s.lastSetup.Store(&first)
			return &fakeReader{servers: s}, nil
		}
		defer pool.Close()
		test(t, pool, s)
	})
}

func jobOf(uid int, folder string) model.OutputRequest {
	request := failed(4117, 0, fmt.Sprintf("%s/%d/out", folder, uid))
	request.Attempt.User.UID = uint32(uid)
	return request
}

// readAll reads side by side, and returns how many were read and how long it took.
func readAll(t *testing.T, pool *Pool, count int, job func(i int) model.OutputRequest) (int, time.Duration) {
	var read atomic.Int32
	var reads sync.WaitGroup
	began := time.Now()
	for i := range count {
		reads.Go(func() {
			output := pool.Read(t.Context(), job(i))
			if read.Add(int32(len(output.Files))); len(output.Files) == 0 && !output.Retry {
				t.Errorf("gave up for good: %+v", output)
			}
		})
	}
	reads.Wait()
	return int(read.Load()), time.Since(began)
}

func TestReadersRunAsTheOwnerAndNeverAsRoot(t *testing.T) {
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, s *servers) {
		for uid, want := range map[int]identity{
			1001: {Change: true, UID: 1001, GID: 1001, Groups: []uint32{1001, 27}},
			999:  {Change: true, UID: 999, GID: nogroup},
		} {
			for range 3 {
				expect(t, pool.Read(t.Context(), jobOf(uid, "/work")))
			}
			if diff := cmp.Diff(want, s.lastSetup.Load().As); diff != "" {
				t.Error(diff)
			}
		}
		expect(t, pool.Read(t.Context(), jobOf(0, "/work")), "never reads output as root")
		time.Sleep(2 * idleTimeout)
		if s.started.Load() != 2 || s.alive.Load() != 0 {
			t.Errorf("started %d readers for two users, and %d live on", s.started.Load(), s.alive.Load())
		}
	})
}

func TestSlowFilesOfManyUsersAreKeptUpWith(t *testing.T) {
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, s *servers) {
		read, took := readAll(t, pool, 300, func(i int) model.OutputRequest { return jobOf(1000+i, "/work") })
		if synctest.Wait(); read != 300 || took != 300/4*openTime || s.alive.Load() > maxIdle {
			t.Errorf("read %d in %s, and kept %d readers", read, took, s.alive.Load())
		}
	})
}

func TestAHungMountHoldsUpNothingElse(t *testing.T) {
	limits := config.Default().JobOutput
	withPool(t, limits, func(t *testing.T, pool *Pool, s *servers) {
		hung := func(i int) model.OutputRequest { return jobOf(1000+i, "/hung") }
		go readAll(t, pool, 50, hung)
		synctest.Wait()
		if read, took := readAll(t, pool, 1, func(int) model.OutputRequest { return jobOf(1000, "/work") }); read != 1 || took != openTime {
			t.Errorf("another mount gave %d files in %s", read, took)
		}
		time.Sleep(time.Hour)
		if read, took := readAll(t, pool, 50, hung); read != 0 || took != 0 || int(s.alive.Load()) != limits.ReadersPerMount {
			t.Errorf("read %d in %s, with %d readers stuck", read, took, s.alive.Load())
		}
		close(s.mended)
		time.Sleep(cooldown + time.Second)
		if read, _ := readAll(t, pool, 50, hung); read != 50 {
			t.Errorf("read %d once it was mended", read)
		}
	})
}

func TestOneUserCannotFillAMount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newMountLimiter(4)
		for i, want := range []error{nil, nil, errStuck} {
			if _, err := g.acquire(t.Context(), "/home", 1001); !errors.Is(err, want) {
				t.Errorf("reader %d got %v", i, err)
			}
		}
		if _, err := g.acquire(t.Context(), "/home", 1002); err != nil {
			t.Errorf("another user got %v", err)
		}
	})
}

func TestTheBudgetsHold(t *testing.T) {
	limits := config.Default().JobOutput
	limits.FilesPerSecond = 2
	spread := func(i int) model.OutputRequest { return jobOf(1000+i, fmt.Sprint("/work", i)) }
	withPool(t, limits, func(t *testing.T, pool *Pool, _ *servers) {
		if read, took := readAll(t, pool, 100, spread); read > 42 || read < 40 || took > limits.Timeout.Std()+openTime {
			t.Errorf("read %d files in %s", read, took)
		}
	})
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, s *servers) {
		s.bytesPerRead = 5 * int64(limits.BytesPerSecond)
		readAll(t, pool, 1, spread)
		if _, took := readAll(t, pool, 1, spread); took < 4*time.Second {
			t.Errorf("the read after five seconds' worth of bytes took %s", took)
		}
	})
}

func TestFilesThatAreGoneCostLittleOfTheBudget(t *testing.T) {
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, _ *servers) {
		began := time.Now()
		for range 2000 {
			pool.Read(t.Context(), jobOf(1000, "/purged"))
		}
		if took := time.Since(began); took > time.Second {
			t.Errorf("2,000 looks took %s of a fake clock", took)
		}
	})
}

func TestAFolderThatIsGoneIsNotLookedForAgainAtOnce(t *testing.T) {
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, _ *servers) {
		asked := func(folder string) bool {
			began := time.Now()
			request := jobOf(1000, folder)
			request.Attempt.End = began.Add(-time.Hour)
			pool.Read(t.Context(), request)
			return time.Since(began) >= openTime
		}
		first, second, elsewhere := asked("/unmounted/a"), asked("/unmounted/b"), asked("/work")
		time.Sleep(missingTTL)
		if later := asked("/unmounted/b"); !first || second || !elsewhere || !later {
			t.Errorf("a reader was asked: %t, %t, %t, %t", first, second, elsewhere, later)
		}
	})
}

func TestCheckGivesEachFilesystemsShare(t *testing.T) {
	withPool(t, config.Default().JobOutput, func(t *testing.T, pool *Pool, _ *servers) {
		var attempts []model.Attempt
		for i := range 30 {
			attempts = append(attempts, jobOf(1000+i, "/project").Attempt, jobOf(1000, "/denied").Attempt)
		}
		var got []string
		for _, result := range pool.Check(t.Context(), attempts) {
			got = append(got, fmt.Sprintf("%s: %s: %s", result.Status, result.Name, result.Detail))
		}
		if diff := cmp.Diff([]string{
			"ok: job output: it is read as each job's owner",
			"warning: job output in /denied: read for 0 of 20 jobs (0%); for example, permission denied",
			"ok: job output in /project: read for 20 of 20 jobs (100%)",
		}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestMountOf(t *testing.T) {
	points := map[string]bool{"/": true, "/lus/my data": true}
	for path, want := range map[string]string{
		"/lus/my data/a/out": "/lus/my data", "/lus/my database/out": "/lus", "/scratch/a/b/out": "/scratch", "/out": "/", "~/a/out": "~",
	} {
		if got := mountOf(path, points); got != want {
			t.Errorf("%s is on %s; want %s", path, got, want)
		}
	}
}
