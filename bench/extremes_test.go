//go:build bench

package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
)

const sacctTime = "2006-01-02T15:04:05"

var extremesBegin = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

// cpuOf runs the binary, and returns the processor time that it took.
func cpuOf(b *testing.B, args ...string) time.Duration {
	b.Helper()
	cmd := rig.Host(b).Command(b.Context(), append([]string{rig.Binary(b)}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%.2000s", err, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func importCPU(b *testing.B, db string, files ...string) time.Duration {
	b.Helper()
	args := []string{"import", "--db", db, "--timezone", "UTC"}
	for i, text := range files {
		args = append(args, rig.WriteFile(b, fmt.Sprint("export", i), text))
	}
	return cpuOf(b, args...)
}

// requeues is the runs of one job, from one number up to another.
func requeues(from, until int) string {
	var text strings.Builder
	text.WriteString("JobID|JobIDRaw|User|State|ExitCode|Submit|Start|End|NodeList\n")
	for run := from; run < until; run++ {
		at := func(minute int) string {
			return extremesBegin.Add(time.Duration(5*run+minute) * time.Minute).Format(sacctTime)
		}
		fmt.Fprintf(&text, "580|580|ana|REQUEUED|0:0|%s|%s|%s|%s\n", at(0), at(1), at(4), nodeName(run%16))
	}
	return text.String()
}

// BenchmarkRequeues imports a job of 2,000 runs, adds one more and asks why; and the same for 20,000.
func BenchmarkRequeues(b *testing.B) {
	var costs [2][3]time.Duration
	for i, runs := range []int{scaled(2000), scaled(20_000)} {
		db := filepath.Join(b.TempDir(), "inquest.db")
		costs[i] = [3]time.Duration{importCPU(b, db, requeues(0, runs)), importCPU(b, db, requeues(runs, runs+1)), cpuOf(b, "why", "580", "--db", db)}
		b.Logf("%d runs: import %v, one more run %v, why %v", runs, costs[i][0], costs[i][1], costs[i][2])
	}
	for i, name := range []string{"import", "next-run", "why"} {
		b.ReportMetric(costs[1][i].Seconds()/costs[0][i].Seconds(), name+"-times-a-tenth")
	}
}

// wideJobs is failures of that many nodes each. In every third, a hundredth of those nodes go down.
func wideJobs(jobs, nodes int) (sacct, events string) {
	var rows, downs strings.Builder
	rows.WriteString("JobID|JobIDRaw|User|Account|State|ExitCode|Submit|Start|End|NodeList\n")
	downs.WriteString("NodeName|TimeStart|TimeEnd|State|Reason|User\n")
	for job := range jobs {
		at := func(minute int) string {
			return extremesBegin.Add(time.Duration(20*job+minute) * time.Minute).Format(sacctTime)
		}
		first, state := job*nodes/7%(3*nodes), []string{"NODE_FAIL|0:0", "FAILED|1:0", "FAILED|0:11"}[job%3]
		fmt.Fprintf(&rows, "%[1]d|%[1]d|user%[2]d|proj%[2]d|%s|%s|%[4]s|%s|nid[%06d-%06d]\n", job+1, job%10, state, at(0), at(15), first, first+nodes-1)
		for node := 0; job%3 == 0 && node < nodes/100; node++ {
			fmt.Fprintf(&downs, "%s|%s|%s|DOWN*|Not responding|slurm(64030)\n", nodeName(first+node), at(15), at(19))
		}
	}
	return rows.String(), downs.String()
}

// BenchmarkWideJobs imports 100 jobs of 5,000 nodes, beside ten times the jobs and ten times the nodes.
func BenchmarkWideJobs(b *testing.B) {
	cost := func(jobs, nodes int) float64 {
		sacct, events := wideJobs(jobs, scaled(nodes))
		took := importCPU(b, filepath.Join(b.TempDir(), "inquest.db"), sacct, events)
		b.Logf("%d jobs of %d nodes: %v", jobs, scaled(nodes), took)
		return took.Seconds()
	}
	base := cost(100, 5000)
	b.ReportMetric(cost(1000, 5000)/base, "times-for-10x-jobs")
	b.ReportMetric(cost(100, 50_000)/base, "times-for-10x-nodes")
}
