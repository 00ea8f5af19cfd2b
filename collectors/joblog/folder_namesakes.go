package joblog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"inquest/internal/model"
)

// epilogSlack is how long after a job's end a site's epilogue may write to its file.
const epilogSlack = 5 * time.Minute

// writersOf returns the jobs that may have written a file, the request's own first if it is one.
// It is the same set whichever of them asks, so the file goes to one of them at most.
func (f *Folder) writersOf(path string, request *model.OutputRequest) []*model.Attempt {
	writers := []*model.Attempt{&request.Attempt}
	_, inArray := arrayIndex(&request.Attempt)
	for i := range request.Namesakes {
		other := &request.Namesakes[i]
		_, otherInArray := arrayIndex(other) // one task stands for its array, whose other paths and times it lacks
		if inArray && otherInArray || slices.ContainsFunc(f.candidates(other), func(file model.LogPath) bool { return file.Path == path }) {
			writers = append(writers, other)
		}
	}
	if len(writers) == 1 {
		return writers
	}
	inTree, _ := filepath.Rel(f.root, path) // it was found under the root
	folders := strings.Split(filepath.Dir(inTree), "/")
	best := 0
	for _, writer := range writers {
		best = max(best, recordedTail(writer, inTree))
	}
	for _, fits := range []func(*model.Attempt) bool{
		func(a *model.Attempt) bool { return slices.Contains(folders, a.Cluster) },
		func(a *model.Attempt) bool { return slices.Contains(folders, a.User.Name) },
		func(a *model.Attempt) bool {
			return inArray || len(a.Output.Files) == 0 || a.Output.Guessed && best <= 1 || recordedTail(a, inTree) == best
		},
		func(a *model.Attempt) bool { return !inArray && writtenDuring(path, a, epilogSlack) },
	} {
		if slices.ContainsFunc(writers, fits) {
			writers = slices.DeleteFunc(writers, func(a *model.Attempt) bool { return !fits(a) })
		}
	}
	return writers
}

// recordedTail is how many names a path ends with that one of the attempt's recorded paths does too.
func recordedTail(attempt *model.Attempt, path string) (longest int) {
	for _, file := range attempt.Output.Files {
		longest = max(longest, commonTail(file, path))
	}
	return longest
}

func commonTail(a, b string) (names int) {
	as, bs := strings.Split(withoutCompression(a), "/"), strings.Split(withoutCompression(b), "/")
	for names < min(len(as), len(bs)) && as[len(as)-1-names] == bs[len(bs)-1-names] {
		names++
	}
	return names
}

// writtenDuring is true only of a copy that has kept its time.
func writtenDuring(path string, attempt *model.Attempt, slack time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && !info.ModTime().Before(attempt.Start) && !info.ModTime().After(attempt.End.Add(slack))
}
