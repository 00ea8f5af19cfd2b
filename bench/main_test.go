//go:build bench

// Package bench measures the built binary, against other programs and against
// itself at other sizes. docs/performance.md has the figures.
package bench

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/store/storetest"
)

var scale = flag.Float64("scale", 1, "multiplies the sizes that the targets are stated for, for a quick run")

var onMariaDB = flag.Bool("mariadb", false, "runs the import and the large site on MariaDB, not on SQLite")

// newStore returns the location of an empty store.
func newStore(b *testing.B) string {
	if *onMariaDB {
		return newMariaDB(b)
	}
	return filepath.Join(rig.Dir(b), "inquest.db")
}

// newMariaDB has a server of its own, with a buffer pool that a site of this size would give it.
func newMariaDB(b *testing.B) string {
	return rig.StartMySQL(b, "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=512M").OverSocket("inquest")
}

func scaled(size int) int { return int(*scale * float64(size)) }

// withPeak wraps a command, and gives its peak memory in MB once it has run.
// The kernel's figure for a child of ours would include this process's own peak.
func withPeak(b *testing.B, args ...string) (wrapped []string, peak func() float64) {
	report := filepath.Join(b.TempDir(), "peak")
	return append([]string{"/usr/bin/time", "--quiet", "--format=%M", "--output", report}, args...), func() float64 {
		text, readErr := os.ReadFile(report)
		kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		storetest.Must(b, cmp.Or(readErr, err))
		return kilobytes / 1000
	}
}

func TestMain(m *testing.M) { rig.Main(m) }
