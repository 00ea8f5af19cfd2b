//go:build bench

// Package bench measures the built binary, against other programs and against
// itself at other sizes. docs/performance.md has the figures.
package bench

import (
	"flag"
	"path/filepath"
	"testing"

	"inquest/e2e/rig"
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

func TestMain(m *testing.M) { rig.Main(m) }
