//go:build bench

package bench

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

// BenchmarkScanAgainstRipgrep reports rg's processor time over inquest's, each
// on one core, for the catalogue's patterns.
func BenchmarkScanAgainstRipgrep(b *testing.B) {
	megabytes := scaled(1000)
	patterns := rig.WriteFile(b, "patterns", ripgrepPatterns(b))
	for _, template := range []string{"quiet", "errors"} {
		b.Run(template, func(b *testing.B) {
			output := writeOutput(b, template+".txt", megabytes*1e6)
			for b.Loop() {
				scan, peak := withPeak(b, rig.Binary(b), "scan", "--json", output)
				ours := fastestRun(b, scan...)
				theirs := fastestRun(b, "rg", "-c", "--no-unicode", "--dfa-size-limit", "1G", "-f", patterns, output)
				b.ReportMetric(float64(megabytes)/ours.Seconds(), "inquest-MB/s")
				b.ReportMetric(float64(megabytes)/theirs.Seconds(), "rg-MB/s")
				b.ReportMetric(theirs.Seconds()/ours.Seconds(), "times-as-fast")
				b.ReportMetric(peak(), "peak-MB")
			}
		})
	}
}

// BenchmarkScanSmallFile is nearly all start-up.
func BenchmarkScanSmallFile(b *testing.B) {
	output := writeOutput(b, "errors.txt", 10_000)
	for b.Loop() {
		b.ReportMetric(1000*fastestRun(b, rig.Binary(b), "scan", output).Seconds(), "cpu-ms")
	}
}

// BenchmarkScanManyFiles reports how many cores `scan` keeps busy, and how many the machine has.
func BenchmarkScanManyFiles(b *testing.B) {
	args := append([]string{"scan", "--json"}, slices.Repeat([]string{writeOutput(b, "errors.txt", 1e6)}, scaled(1000))...)
	for b.Loop() {
		cmd, began := exec.Command(rig.Binary(b), args...), time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric((cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()/time.Since(began).Seconds(), "cores-busy")
		b.ReportMetric(float64(runtime.NumCPU()), "cores")
	}
}

// ripgrepPatterns drops the names of groups, which rg does not let repeat, spells
// other letters as bytes, and keeps each pattern's flags from the next.
func ripgrepPatterns(b *testing.B) string {
	var patterns []string
	for _, rule := range rig.MustDecode[model.Rule](b, rig.Host(b).Inquest("rules", "list", "--json")) {
		if rule.Medium == model.MediumOutput {
			patterns = append(patterns, rule.Patterns...)
		}
	}
	var spelt strings.Builder
	for _, c := range []byte("(?:" + strings.Join(patterns, ")\n(?:") + ")") {
		if c < utf8.RuneSelf {
			spelt.WriteByte(c)
		} else {
			fmt.Fprintf(&spelt, `\x%x`, c)
		}
	}
	return regexp.MustCompile(`\(\?P?<\w+>`).ReplaceAllString(spelt.String(), "(?:")
}

// fastestRun returns the least processor time of a few runs on one core.
func fastestRun(b *testing.B, args ...string) time.Duration {
	b.Helper()
	const runs, noMatch = 3, 1
	least := time.Duration(math.MaxInt64)
	for range runs {
		cmd := exec.Command("taskset", append([]string{"--cpu-list", "0"}, args...)...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		if err := cmd.Run(); err != nil && (cmd.ProcessState.ExitCode() != noMatch || stderr.Len() > 0) {
			b.Fatalf("%s: %v\n%.2000s", args[0], err, &stderr)
		}
		least = min(least, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	return least
}
