//go:build bench

package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"

	"inquest/e2e/rig"
)

// BenchmarkImport imports a million jobs, beside a tenth of them and beside the sqlite3 shell's .import.
func BenchmarkImport(b *testing.B) {
	jobs := scaled(1_000_000)
	few, _, _ := timeImport(b, jobs/10)
	many, bare, megabytes := timeImport(b, jobs)
	b.ReportMetric(float64(many), "ns/op")
	b.ReportMetric(many.Seconds()/bare.Seconds(), "times-sqlite3")
	b.ReportMetric(many.Seconds()/few.Seconds(), "times-a-tenth")
	b.ReportMetric(megabytes, "peak-MB")
}

func timeImport(b *testing.B, jobs int) (took, bare time.Duration, megabytes float64) {
	b.Helper()
	dir, host := b.TempDir(), rig.Host(b)
	export, db := filepath.Join(dir, "jobs.txt"), newStore(b)
	file, err := os.Create(export)
	if err != nil || cmp.Or(writeSacct(file, history(jobs, time.Date(2026, 9, 2, 0, 0, 0, 0, time.UTC))), file.Sync(), file.Close()) != nil {
		b.Fatalf("%s cannot be written: %v", export, err)
	}
	began := time.Now()
	host.MustRun("sqlite3", filepath.Join(dir, "bare.db"), ".separator |", ".import "+export+" jobs")
	bare = time.Since(began)

	args, peak := withPeak(b, rig.Binary(b), "import", "--db", db, "--timezone", "UTC", export)
	cmd := host.Command(b.Context(), args...)
	began = time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	took = time.Since(began)
	requireJudged(b, db, jobs)
	b.Logf("%d jobs: %.1f s, %.1f s of CPU; sqlite3 %.1f s", jobs, took.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), bare.Seconds())
	return took, bare, peak()
}
