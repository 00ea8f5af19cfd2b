//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

// backfillWay is a way to fetch history, and the share of a bare dump's time that it may take.
type backfillWay struct {
	name   string
	args   func(lab *rig.Lab) []string
	target float64
}

func backfillWays() []backfillWay {
	return []backfillWay{
		{name: "sacct", target: 0.4, args: func(*rig.Lab) []string { return nil }},
		{name: "slurmdb", target: 0.15, args: func(lab *rig.Lab) []string { return []string{"--slurmdb", lab.ReadOnlyAccount()} }},
	}
}

// BenchmarkBackfill compares the first backfill of a running daemon, a month stored and judged, with a bare dump of the same jobs.
func BenchmarkBackfill(b *testing.B) {
	const slurmdbdTargetMB, lastHourTarget = 200, 10 * time.Second
	jobs := scaled(300_000)
	lab := rig.StartLab(b)
	rig.Host(b).WithEnv("FILL_UNTIL=61 minutes ago").MustRun(rig.Path(b, "e2e/lab/fill-accounting"), lab.Dir, strconv.Itoa(jobs))
	rig.Binary(b)

	const dump = "sacct -a -D -P -S now-33days -E now -o JobID,JobIDRaw,User,Account,Partition,State,ExitCode," +
		"DerivedExitCode,Submit,Start,End,NodeList,ReqMem,MaxRSS,WorkDir,JobName >/dev/null"
	dumpTook, dumpMB := withFreshSlurmdbd(b, lab, func() { lab.MustRun("sh", "-c", dump) })
	b.Logf("the bare dump of %d jobs took %.1f s, and slurmdbd %.0f MB", jobs, dumpTook.Seconds(), dumpMB)

	for _, way := range backfillWays() {
		b.Run(way.name, func(b *testing.B) {
			since := time.Now().Add(-time.Hour).UTC().Truncate(time.Second)
			lastHour := strings.TrimSpace(lab.SQL(fmt.Sprintf("SELECT COUNT(*) FROM lab_job_table WHERE state = 5 AND time_end >= %d", since.Unix())))
			args := append([]string{"--backfill", "33d", "--poll", "10s"}, way.args(lab)...)
			var daemon *rig.Daemon
			var answered time.Duration
			took, megabytes := withFreshSlurmdbd(b, lab, func() {
				began := time.Now()
				daemon = lab.For(b).Serve(args...)
				rig.Eventually(b, "the last hour's failures", func() error { return judgedSince(daemon, since, lastHour) })
				answered = time.Since(began)
				awaitBackfill(b, daemon)
			})
			if way.name == "slurmdb" {
				compareWhy(b, lab, daemon)
			}
			daemon.Stop()
			requireJudged(b, daemon.DB, jobs)
			ratio := took.Seconds() / dumpTook.Seconds()
			b.ReportMetric(float64(took), "ns/op")
			b.ReportMetric(ratio, "of-dump")
			b.ReportMetric(answered.Seconds(), "last-hour-s")
			b.ReportMetric(megabytes, "slurmdbd-MB")
			if ratio > way.target || megabytes > slurmdbdTargetMB || answered > lastHourTarget {
				b.Logf("misses the target, which is %.2f of the dump's time, %d MB, and the last hour within %v", way.target, slurmdbdTargetMB, lastHourTarget)
			}
		})
	}
}

// judgedSince wants that many failed jobs listed, none of them still waiting for its output to be read.
func judgedSince(daemon *rig.Daemon, since time.Time, want string) error {
	listed := daemon.Inquest("jobs", "--since", since.Format(time.RFC3339), "--state", "FAILED", "--json").Stdout
	if got := strconv.Itoa(strings.Count(listed, "\n")); got != want || strings.Contains(listed, "not been read yet") {
		return fmt.Errorf("%s of %s are listed", got, want)
	}
	return nil
}

var (
	fetched = regexp.MustCompile(`(?m)^inquest_source_backfill_ratio\{.*slurm-jobs.*\} 1$`)
	queued  = regexp.MustCompile(`(?m)^inquest_queued_attempts\{.*\} [1-9]`)
)

// awaitBackfill returns once every job is fetched, read and judged.
func awaitBackfill(b *testing.B, daemon *rig.Daemon) {
	for deadline := time.Now().Add(15 * time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		if _, metrics, err := daemon.Get("/metrics"); err == nil && fetched.MatchString(metrics) && !queued.MatchString(metrics) {
			return
		}
	}
	b.Fatal("the backfill does not end")
}

// compareWhy times `why` through the daemon, beside the three commands that it replaces.
func compareWhy(b *testing.B, lab *rig.Lab, daemon *rig.Daemon) {
	v := rig.MustDecode[model.Verdict](b, daemon.Inquest("jobs", "--since", "3d", "--state", "FAILED", "--json"))[0]
	const layout = "2006-01-02T15:04:05"
	results := filepath.Join(rig.Dir(b), "results.json")
	byHand := fmt.Sprintf("sacct -D -j %s -o JobID,State,ExitCode,Start,End,NodeList,MaxRSS,ReqMem; sacctmgr list event nodes=%q start=%s end=%s; scontrol show node %[2]q",
		v.Job, v.Nodes, v.Start.Format(layout), v.End.Format(layout))
	lab.For(b).MustRun("hyperfine", "--warmup=3", "--runs=30", "--ignore-failure", "--export-json", results,
		fmt.Sprintf("%s why %s --socket %s", rig.Binary(b), v.Job, daemon.Socket), byHand)
	var timed struct{ Results [2]struct{ Median float64 } }
	if text, err := os.ReadFile(results); err != nil || json.Unmarshal(text, &timed) != nil {
		b.Fatalf("%s cannot be read: %v", results, err)
	}
	b.ReportMetric(1000*timed.Results[0].Median, "why-ms")
	b.ReportMetric(timed.Results[1].Median/timed.Results[0].Median, "why-times-as-fast")
}

// withFreshSlurmdbd times some work, and returns slurmdbd's peak memory under it.
func withFreshSlurmdbd(b *testing.B, lab *rig.Lab, work func()) (took time.Duration, megabytes float64) {
	b.Helper()
	lab.Stop("slurmdbd")
	lab.Start("slurmdbd")
	began := time.Now()
	work()
	took = time.Since(began)
	return took, lab.For(b).PeakMegabytes(filepath.Join(lab.Dir, "run", "slurmdbd.pid"))
}

// requireJudged fails unless the store lists a verdict for each job.
func requireJudged(b *testing.B, db string, jobs int) {
	b.Helper()
	listed := rig.Host(b).MustRun("sh", "-c", `"$0" jobs --all --json --db "$1" | grep -c '"cause":"[a-z]'`, rig.Binary(b), db)
	if strings.TrimSpace(listed) != strconv.Itoa(jobs) {
		b.Fatalf("%s of %d jobs have a verdict", listed, jobs)
	}
}
