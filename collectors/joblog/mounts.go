package joblog

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// mountsTTL is how long the kernel's list of mounts is taken to hold.
const mountsTTL = 30 * time.Second

// mounts tells which filesystem a path is on from its spelling alone: to ask the
// filesystem would be to hang with it.
type mounts struct {
	mu      sync.Mutex
	points  map[string]bool
	expires time.Time
}

func (m *mounts) of(path string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now := time.Now(); now.After(m.expires) {
		list, _ := os.ReadFile("/proc/self/mountinfo") // without it, top folders stand for mounts
		m.points, m.expires = parseMountPoints(string(list)), now.Add(mountsTTL)
	}
	return mountOf(path, m.points)
}

func parseMountPoints(mountinfo string) map[string]bool {
	const pointField = 4
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	points := map[string]bool{}
	for line := range strings.Lines(mountinfo) {
		if fields := strings.Fields(line); len(fields) > pointField {
			points[unescape.Replace(fields[pointField])] = true
		}
	}
	return points
}

// mountOf returns the longest mount point above a path, or else its top folder,
// which is often a link to a filesystem of its own.
func mountOf(path string, points map[string]bool) string {
	folder := filepath.Dir(path)
	for parent := filepath.Dir(folder); !points[folder] && parent != "/" && parent != "."; parent = filepath.Dir(folder) {
		folder = parent
	}
	return folder
}
