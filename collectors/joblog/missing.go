package joblog

import (
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	// missingTTL is how long a folder that does not exist is taken to stay so.
	missingTTL = time.Minute
	maxMissing = 10_000
)

// missingFolder returns the highest folder above a path that does not exist, or "".
func missingFolder(path string) (missing string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(folder); !isMissing(err) {
			break
		}
		missing = folder
	}
	return missing
}

// missingFolders spares a backfill a reader for each job whose scratch has been
// purged, or whose filesystem this host does not mount.
type missingFolders struct {
	mu      sync.Mutex
	expires map[ownedFolder]time.Time
}

type ownedFolder struct {
	uid  uint32
	path string
}

func (g *missingFolders) note(uid uint32, folder string) {
	if folder == "" {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.expires)%maxMissing == 0 {
		g.expires = map[ownedFolder]time.Time{}
	}
	g.expires[ownedFolder{uid, folder}] = time.Now().Add(missingTTL)
}

// cached returns what a reader would, if all of a task's files are in folders that are gone.
func (g *missingFolders) cached(t *task) (outcome, bool) {
	if len(t.Files) == 0 || t.Request != nil && len(t.Request.Attempt.Logs.Files) > 0 {
		return outcome{}, false
	}
	results := make([]fileResult, len(t.Files))
	for i := range t.Files {
		if t.JustEnded || !g.covers(t.Owner, t.Files[i].Path) {
			return outcome{}, false
		}
		results[i] = fileResult{target: &t.Files[i], err: syscall.ENOENT}
	}
	return t.combine(results), true
}

func (g *missingFolders) covers(uid uint32, path string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if expires, gone := g.expires[ownedFolder{uid, folder}]; gone && time.Now().Before(expires) {
			return true
		}
	}
	return false
}
