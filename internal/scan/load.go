package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"inquest/internal/model"
)

// Load returns the built-in rules, as the YAML files in siteDir amend them.
// An empty siteDir leaves them as they are. The error lists every mistake,
// each with its file and line.
func Load(siteDir string) (*Catalogue, error) {
	builtIn, err := builtInRules()
	if err != nil {
		return nil, err
	}
	if siteDir == "" {
		return newCatalogue(builtIn), nil
	}
	return loadOver(builtIn, siteDir)
}

// LoadOnly returns the rules in dir, without the built-in ones.
func LoadOnly(dir string) (*Catalogue, error) { return loadOver(nil, dir) }

func loadOver(rules []*rule, dir string) (*Catalogue, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("reading the site's rules: %w", err)
	}
	entries, readErr := readFolder(os.DirFS(dir), ".", model.RuleOrigin{File: dir, Site: true})
	rules, err := amend(rules, entries)
	if err := errors.Join(readErr, err); err != nil {
		return nil, err
	}
	return newCatalogue(rules), nil
}

// readFolder parses a folder's rule files, side by side. It returns the good
// entries even if some are bad.
func readFolder(files fs.FS, folder string, origin model.RuleOrigin) ([]entry, error) {
	listing, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, err
	}
	listing = slices.DeleteFunc(listing, func(file fs.DirEntry) bool { return !isRuleFile(file) })
	entries, failures := make([][]entry, len(listing)), make([]error, len(listing))
	var parsers sync.WaitGroup
	for i, file := range listing {
		parsers.Go(func() {
			place := model.RuleOrigin{File: filepath.Join(origin.File, file.Name()), Site: origin.Site}
			text, err := fs.ReadFile(files, path.Join(folder, file.Name()))
			if err != nil {
				failures[i] = fmt.Errorf("%s: %w", place.File, cmp.Or(errors.Unwrap(err), err))
				return
			}
			entries[i], failures[i] = parseFile(text, place)
		})
	}
	parsers.Wait()
	return slices.Concat(entries...), errors.Join(failures...)
}

// isRuleFile leaves out hidden files, as editors keep their own beside a rule's.
func isRuleFile(file fs.DirEntry) bool {
	extension := strings.ToLower(path.Ext(file.Name()))
	return (extension == ".yaml" || extension == ".yml") && !file.IsDir() && !strings.HasPrefix(file.Name(), ".")
}

// amend applies a folder's entries to the rules that were there before it.
func amend(base []*rule, entries []entry) ([]*rule, error) {
	inBase := make(map[model.RuleID]*rule, len(base))
	for _, r := range base {
		inBase[r.ID] = r
	}
	seen := make(map[model.RuleID]model.RuleOrigin, len(entries))
	var added []*rule
	var failures []error
	for _, e := range entries {
		if first, twice := seen[e.id]; twice {
			failures = append(failures, e.errorAt(e.node, "the id is already used at %s", first))
			continue
		}
		seen[e.id] = e.origin
		r, err := e.build(inBase[e.id])
		if err != nil {
			failures = append(failures, err)
		} else if r != nil {
			added = append(added, r)
		}
	}
	for _, r := range added {
		for _, id := range slices.Concat(r.Needs, r.Excuses) {
			if _, given := seen[id]; !given && inBase[id] == nil {
				failures = append(failures, fmt.Errorf("%s: rule %s: it names %s, which is no rule", r.Origin, r.ID, id))
			}
		}
	}
	kept := slices.DeleteFunc(slices.Clone(base), func(r *rule) bool {
		_, replaced := seen[r.ID]
		return replaced
	})
	return append(kept, added...), errors.Join(failures...)
}
