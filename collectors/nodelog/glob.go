package nodelog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"inquest/internal/follow"
)

// expand returns the live files that the patterns name, in order. A plain path
// is among them even if it does not exist, as happens during a rotation.
func expand(patterns []string) []string {
	found := map[string]bool{}
	for _, pattern := range patterns {
		if !strings.ContainsAny(pattern, "*?[") {
			found[filepath.Clean(pattern)] = true
			continue
		}
		matches, _ := filepath.Glob(pattern) // the config has validated the pattern
		for _, path := range matches {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				found[path] = true
			}
		}
	}
	var live []string
	for path := range found {
		if !isArchive(path, found) {
			live = append(live, path)
		}
	}
	slices.Sort(live)
	return live
}

// isArchive reports whether path is a rotated copy of one of the others, and so
// is read together with it.
func isArchive(path string, others map[string]bool) bool {
	directory, name := filepath.Split(path)
	extension := filepath.Ext(strings.TrimSuffix(name, ".gz"))
	for i, c := range name {
		if c != '.' && c != '-' && c != '_' {
			continue
		}
		for _, live := range [...]string{name[:i], name[:i] + extension} {
			if others[directory+live] && follow.IsArchive(name, live) {
				return true
			}
		}
	}
	return false
}
