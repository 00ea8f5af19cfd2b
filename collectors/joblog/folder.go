package joblog

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// Folder reads output from a tree of copied files, which it finds by the job
// ids in their names. Their owners and times mean nothing.
type Folder struct {
	root      string
	catalogue *scan.Catalogue
	zone      *time.Location
	byName    map[fileName][]string
	byBase    map[string][]string
	byJob     map[int64][]string
}

var _ model.FileIndex = (*Folder)(nil)

// NewFolder lists the tree under root. The times in its files are those of zone.
func NewFolder(root string, catalogue *scan.Catalogue, zone *time.Location) (*Folder, error) {
	f := &Folder{
		root: root, catalogue: catalogue, zone: zone,
		byName: map[fileName][]string{}, byBase: map[string][]string{},
		byJob: map[int64][]string{},
	}
	if _, err := os.ReadDir(root); err != nil {
		return nil, fmt.Errorf("listing job output: %w", err)
	}
	// A folder further down that cannot be listed only leaves its jobs unchecked.
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() {
			return nil
		}
		base := withoutCompression(entry.Name())
		f.byBase[base] = append(f.byBase[base], filepath.Join(root, path))
		if name, ok := parseFileName(path); ok {
			f.byName[name] = append(f.byName[name], filepath.Join(root, path))
			f.byJob[name.job] = append(f.byJob[name.job], filepath.Join(root, path))
		}
		return nil
	})
	return f, err
}

// Has implements model.FileIndex.
func (f *Folder) Has(attempt *model.Attempt) bool { return len(f.candidates(attempt)) > 0 }

// Read implements model.OutputReader.
func (f *Folder) Read(_ context.Context, request model.OutputRequest) model.Output {
	var own []model.LogPath
	var ambiguous, others []string
	for _, file := range f.candidates(&request.Attempt) {
		switch writers := f.writersOf(file.Path, &request); {
		case writers[0] != &request.Attempt:
			others = append(others, file.Path)
		case len(writers) == 1:
			own = append(own, file)
		default:
			ambiguous = append(ambiguous, file.Path)
		}
	}
	output := readCopies(own, request, f.catalogue, f.zone)
	if len(own)+len(ambiguous) == 0 {
		output = unread("no file under %s is named for job %s", f.root, request.Attempt.Job)
	}
	output.Ambiguous = slices.Concat(others, ambiguous)
	for _, path := range ambiguous {
		output.Unchecked = append(output.Unchecked, unchecked(
			"%s is ambiguous: another job had the same number. Put each job's files in a folder named for its user or its cluster", path))
	}
	return output
}

// readCopies reads files whose owners and times mean nothing.
func readCopies(files []model.LogPath, request model.OutputRequest, catalogue *scan.Catalogue, zone *time.Location) model.Output {
	if len(files) == 0 {
		return model.Output{}
	}
	t := task{Budget: int64(config.Default().JobOutput.BytesPerFile), OnlyEnd: request.Attempt.Clean()}
	for _, file := range files[:min(len(files), maxFiles)] {
		target := newTarget(file.Path, request)
		target.Kind, target.Run.Named, target.Run.Doubtful = file.Kind, true, !request.NextStart.IsZero()
		t.Files = append(t.Files, target)
	}
	output := t.run(Loaded(catalogue), zone).Output
	output.Retry = false
	return output
}

// candidates returns the files that would be an attempt's, if no other job had its number.
func (f *Folder) candidates(attempt *model.Attempt) []model.LogPath {
	paths := f.recorded(attempt)
	if len(paths) == 0 {
		paths = f.find(attempt)
	}
	var files model.LogPaths
	for _, path := range paths[:min(len(paths), maxFiles)] {
		files.Add(model.LogPath{Path: path})
	}
	for _, log := range attempt.Logs.Files {
		copies := f.copiesOf(log.Path, attempt)
		for _, path := range copies[:min(len(copies), model.MaxLogPaths-len(files.Files))] {
			files.Add(model.LogPath{Path: path, Kind: log.Kind})
		}
	}
	return files.Files
}

// copiesOf finds a log by its name. One that is not named for the job must be the
// only one of that name and folder, and have kept a time within the attempt's run.
func (f *Folder) copiesOf(log string, attempt *model.Attempt) []string {
	base := filepath.Base(log)
	if strings.Contains(base, "*") {
		return slices.DeleteFunc(slices.Clone(f.byJob[attempt.ID.Raw]), func(path string) bool {
			return !namedFor(attempt, base) || !matchesName(base, filepath.Base(path))
		})
	}
	if namedFor(attempt, base) {
		return withoutCopies(f.byBase[base])
	}
	copies := slices.DeleteFunc(slices.Clone(f.byBase[base]), func(path string) bool { return commonTail(path, log) < 2 })
	if len(copies) != 1 || sharedInArray(attempt, log) || !writtenDuring(copies[0], attempt, sharedSlack) {
		return nil
	}
	return copies
}

// recorded finds the files whose names the scheduler gives, if those set the job apart.
func (f *Folder) recorded(attempt *model.Attempt) (paths []string) {
	for _, file := range attempt.Output.Files {
		if base := filepath.Base(file); !attempt.Output.Guessed && namedFor(attempt, base) {
			paths = append(paths, f.byBase[base]...)
		}
	}
	return withoutCopies(paths)
}

func (f *Folder) find(attempt *model.Attempt) []string {
	own := f.byName[fileName{job: attempt.ID.Raw, index: noIndex}]
	if index, inArray := arrayIndex(attempt); inArray {
		if paths := f.byName[fileName{job: attempt.Family, index: index}]; len(paths) > 0 {
			return withoutCopies(paths)
		}
	} else if len(own) == 0 {
		// A heterogeneous job writes under its first id, and a step or a rank under a number of its own.
		own = slices.Concat(f.byName[fileName{job: attempt.Family, index: noIndex}], f.byName[fileName{job: attempt.ID.Raw}])
	}
	return withoutCopies(own)
}

// withoutCopies drops a compressed file that lies beside its original.
func withoutCopies(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		plain := withoutCompression(path)
		return plain != path && slices.Contains(paths, plain)
	})
}
