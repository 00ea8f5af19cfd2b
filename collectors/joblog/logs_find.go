package joblog

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"inquest/internal/model"
)

// maxEntries bounds the directory entries that are listed for one attempt.
const maxEntries = 4096

// foundLog is a file of the job's owner that was written no earlier than the attempt began.
type foundLog struct {
	target
	size     int64
	modified time.Time
}

// find returns those of the logs that exist, and that it has not returned before.
func (s *logSearch) find(logs []model.LogPath) (found []foundLog) {
	for _, log := range logs {
		for _, path := range s.glob(inHome(log.Path, s.Home)) {
			if s.seen[path] {
				continue
			}
			s.seen[path] = true
			target := timedTarget(path, *s.Request)
			if target.Kind = log.Kind; log.Kind == model.LogTask {
				target.Run.Named, target.Run.Doubtful = true, false // the job named it, and other jobs' ids in it are its tasks'
			}
			info, err := s.checkFile(os.Stat(path))
			if err == nil && info.ModTime().Before(target.Earliest) {
				err = errStale
			}
			if err == nil {
				found = append(found, foundLog{target, info.Size(), info.ModTime()})
			} else if worthReporting(log.Kind, err) {
				s.fail(path, err)
			}
		}
	}
	return found
}

// glob is filepath.Glob with a bound on its work, and with * as the only special character.
func (s *logSearch) glob(pattern string) []string {
	fixed, _, starred := strings.Cut(pattern, "*")
	if !starred {
		return []string{pattern}
	}
	dir := pattern[:strings.LastIndexByte(fixed, '/')+1]
	name, rest, deeper := strings.Cut(pattern[len(dir):], "/")
	var paths []string
	for _, entry := range s.list(dir) {
		switch {
		case !matchesName(name, entry.Name()) || strings.Contains(entry.Name(), "*"):
		case !deeper:
			paths = append(paths, dir+entry.Name())
		case entry.IsDir():
			paths = append(paths, s.glob(dir+entry.Name()+"/"+rest)...)
		}
	}
	slices.Sort(paths)
	return paths
}

func (s *logSearch) list(dir string) []fs.DirEntry {
	if s.entries <= 0 {
		return nil
	}
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(s.entries) // those that were listed will do
	if s.entries -= len(entries); s.entries == 0 {
		s.out.Output.Unchecked = append(s.out.Output.Unchecked, unchecked("%s has too many files to search them all for its logs", dir))
	}
	return entries
}

var otherSpecials = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`)

func matchesName(pattern, name string) bool {
	matches, _ := filepath.Match(otherSpecials.Replace(pattern), name) // the pattern is well formed
	return matches
}

func inHome(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	return path
}
