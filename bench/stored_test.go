//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

// BenchmarkStored compares a daemon on ten million jobs with one on a hundredth of them.
func BenchmarkStored(b *testing.B) {
	site, now := newLargeSite(b), time.Now()
	var daemons [2]*rig.Daemon
	for i, jobs := range []int{scaled(100_000), scaled(10_000_000)} {
		db := newStore(b)
		site.load(db, history(jobs, now))
		daemons[i] = site.serve(unlimited, "--db", db)
	}
	// One more job, which the search for incidents can place only by going through the recent past.
	began := time.Now()
	site.Append("lsb.acct", job{id: 1, nodes: 1, start: began.Add(-time.Minute), end: began, ending: model.EndingFailed}.inLSF().Record())
	for _, daemon := range daemons {
		awaitIdle(b, daemon)
	}
	b.ReportMetric(time.Since(began).Seconds(), "warm-up-s")

	b.ReportMetric(worstRatio(b, daemons, usualRequests()), "worst-ratio")
	b.ReportMetric(worstRatio(b, daemons, rareRequests(b, daemons[1])), "worst-rare-ratio")
	b.ReportMetric(daemons[1].PeakMegabytes(), "peak-MB")
}

const unlimited = "access: {rate_limit: 0}"

func usualRequests() []string {
	return []string{
		fmt.Sprint("/api/v1/jobs/", firstJob+scaled(50_000)), "/api/v1/verdicts", "/api/v1/verdicts?all=true", "/api/v1/verdicts?cause=time-limit",
		"/api/v1/verdicts?blame=system", "/api/v1/verdicts?limit=5&user=user7", "/api/v1/nodes", "/api/v1/incidents", "/api/v1/alerts", "/", "/jobs", "/nodes", "/metrics",
	}
}

// rareRequests search the whole history for the rare jobs, and for a state that no job has.
func rareRequests(b *testing.B, daemon *rig.Daemon) (paths []string) {
	for filter, want := range map[string]int{"account=rare": rareJobs, "partition=rare": rareJobs, "name=rare": rareJobs, "state=ZOMBI": 0} {
		path := "/api/v1/verdicts?all=true&since=2020-01-01&" + filter
		if _, body, err := daemon.Get(path); err != nil || strings.Count(body, `"exit_code"`) != want {
			b.Fatalf("%s: want %d jobs: %v %.300s", path, want, err, body)
		}
		paths = append(paths, path)
	}
	return paths
}

// worstRatio returns how many times as long the second daemon takes as the first, where that is most.
func worstRatio(b *testing.B, daemons [2]*rig.Daemon, paths []string) (worst float64) {
	for _, path := range paths {
		first, second := medianCosts(b, daemons, path)
		worst = max(worst, second.Seconds()/first.Seconds())
		fmt.Printf("%-60s %8.1f ms, and %8.1f ms\n", path, 1000*first.Seconds(), 1000*second.Seconds())
	}
	return worst
}

// BenchmarkTakeOver starts a daemon on an imported store of two million jobs, and takes ten nodes down.
func BenchmarkTakeOver(b *testing.B) {
	site, db := newLargeSite(b), newStore(b)
	site.load(db, history(scaled(2_000_000), time.Now().Add(-time.Minute)))
	site.loseNodes(10)
	began := time.Now()
	daemon := site.serve(unlimited, "--db", db)
	waiting := 0.0
	for time.Since(began) < 2*poll {
		waiting = max(waiting, sum(b, daemon, "inquest_queued_attempts"))
		time.Sleep(poll / 50)
	}
	awaitIdle(b, daemon)
	b.ReportMetric(waiting, "most-queued")
	b.ReportMetric(sum(b, daemon, "process_cpu_seconds_total"), "cpu-s-until-idle")
}

// BenchmarkMariaDB imports a million jobs into each database, and then asks a daemon on each.
func BenchmarkMariaDB(b *testing.B) {
	site, now := newLargeSite(b), time.Now()
	var daemons [2]*rig.Daemon
	var took [2]time.Duration
	for i, db := range []string{filepath.Join(rig.Dir(b), "inquest.db"), newMariaDB(b)} {
		began := time.Now()
		site.load(db, history(scaled(1_000_000), now))
		took[i], daemons[i] = time.Since(began), site.serve(unlimited, "--db", db)
		awaitIdle(b, daemons[i])
	}
	b.Logf("the imports took %v", took)
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "import-times-sqlite")
	b.ReportMetric(worstRatio(b, daemons, append(usualRequests(), rareRequests(b, daemons[1])...)), "worst-times-sqlite")
}

// awaitIdle waits until a poll period has passed in which the daemon hardly used the processor.
func awaitIdle(b *testing.B, daemon *rig.Daemon) {
	time.Sleep(poll) // for it to hear of what has just happened
	for before := -1.0; ; time.Sleep(poll) {
		used := sum(b, daemon, "process_cpu_seconds_total")
		if before >= 0 && used-before < poll.Seconds()/5 {
			return
		}
		before = used
	}
}

// medianCosts asks the daemons in turn, so that whatever else the host does slows both alike.
func medianCosts(b *testing.B, daemons [2]*rig.Daemon, path string) (few, many time.Duration) {
	const rounds = 101
	var costs [2][rounds]time.Duration
	for i := range 2 * rounds {
		var err error
		if costs[i%2][i/2], err = fetch(daemons[i%2], path); err != nil {
			b.Fatal(err)
		}
	}
	slices.Sort(costs[0][:])
	slices.Sort(costs[1][:])
	return costs[0][rounds/2], costs[1][rounds/2]
}

// BenchmarkRetention stores the same number of successful jobs twice over, with the first lot expired in between.
func BenchmarkRetention(b *testing.B) {
	jobs, site, db := scaled(1_000_000), newLargeSite(b), filepath.Join(rig.Dir(b), "inquest.db")
	store := func(offset int) float64 {
		site.load(db, func(yield func(job) bool) {
			for j := range history(jobs, time.Now().Add(-48*time.Hour)) {
				j.id, j.ending = j.id+offset, model.EndingCompleted
				yield(j)
			}
		})
		info, err := os.Stat(db)
		if err != nil {
			b.Fatal(err)
		}
		return float64(info.Size())
	}
	first := store(0)
	b.ReportMetric(first/float64(jobs), "bytes/successful-job")

	rig.Host(b).MustRun("sqlite3", db, "UPDATE attempts SET stored_at = stored_at - 2 * 86400")
	daemon := site.serve("retention: 1d", "--db", db)
	for !strings.Contains(daemon.Log(), "past their retention") {
		time.Sleep(time.Second)
	}
	b.ReportMetric(sum(b, daemon, "inquest_source_poll_duration_seconds_sum")/sum(b, daemon, "inquest_source_poll_duration_seconds_count"), "s/poll-while-pruning")
	daemon.Stop()
	b.ReportMetric(store(jobs)/first, "times-the-size")
}
