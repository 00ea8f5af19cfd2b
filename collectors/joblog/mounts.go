package joblog

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/moby/sys/mountinfo"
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
		list, _ := mountinfo.GetMounts(nil) // without it, top folders stand for mounts
		m.points, m.expires = map[string]bool{}, now.Add(mountsTTL)
		for _, mount := range list {
			m.points[mount.Mountpoint] = true
		}
	}
	return mountOf(path, m.points)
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
