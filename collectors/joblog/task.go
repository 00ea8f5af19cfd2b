// Package joblog reads the output files of jobs. Those belong to users, lie on
// filesystems that squash root and sometimes hang, and may have been written by
// other attempts and jobs too.
//
// A [Pool] reads for the daemon, in child processes that run as each job's
// owner. [Direct] reads with the caller's own rights, and a [Folder] from a tree
// of exported files.
package joblog

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/scan"
)

const (
	// maxFiles is how many of the scheduler's files are read for one attempt, and maxLogs how many others.
	maxFiles = 8
	maxLogs  = 8
	// endSize is how much is read of each file of a job that completed.
	endSize = 256 << 10
)

// Rules gives the catalogue, which is asked for only once a file has opened.
type Rules func() (*scan.Catalogue, error)

// Loaded is Rules for a catalogue that is at hand.
func Loaded(catalogue *scan.Catalogue) Rules {
	return func() (*scan.Catalogue, error) { return catalogue, nil }
}

// task is the reading of one attempt's files. It crosses to a child process.
type task struct {
	Files []target
	// Owner must own each file, if Owned.
	Owner uint32
	Owned bool
	// Guessed says that any of the files may not exist.
	Guessed bool
	// JustEnded says that the attempt has only just ended, so a file may yet appear.
	JustEnded bool
	// Following says that the files will be read on from where they end now.
	Following bool
	// Budget is the most to read of one file, or 0 for all of it.
	Budget int64
	// OnlyEnd says that the last endSize bytes of each file will do.
	OnlyEnd bool
	// Request, if set, has the attempt's other logs looked for too. Home is its owner's.
	Request *model.OutputRequest
	Home    string
}

// place is a path on the filesystem that the task reads from.
func (t *task) place() string {
	if len(t.Files) > 0 {
		return t.Files[0].Path
	}
	if logs := t.Request.Attempt.Logs; len(logs.Files) > 0 {
		return logs.Files[0].Path
	}
	return t.Request.Attempt.Logs.Script
}

// target is one file, and what tells the attempt's text in it from others'.
type target struct {
	Path string
	Kind model.LogKind
	Run  scan.Run
	// Unless they are zero, a file last written before Earliest is not the
	// attempt's, and one last written after Latest may not be.
	Earliest, Latest time.Time
	// After is where text that is not wanted was seen to end.
	After model.Bookmark
	// Known is what was found when the file was last followed.
	Known model.OutputFile
}

// outcome is a task's result.
type outcome struct {
	Output        model.Output
	Bookmarks     map[string]bookmark // by path
	BytesRead     int64
	Logs          int    // how many other logs were read
	Missing       int    // files that do not exist
	MissingFolder string // a folder above them that does not, if any
}

func unchecked(format string, args ...any) model.Unchecked {
	return model.Unchecked{Source: model.SourceOutput, Reason: safetext.Printable(fmt.Sprintf(format, args...))}
}

// unread is the output of an attempt whose files were not even opened.
func unread(format string, args ...any) model.Output {
	return model.Output{Unchecked: []model.Unchecked{unchecked(format, args...)}}
}

// postponed is unread, for a reason that may pass.
func postponed(format string, args ...any) model.Output {
	output := unread(format, args...)
	output.Retry = true
	return output
}

// fileResult is the result of reading one target.
type fileResult struct {
	target *target
	result scan.Result
	// resumed says that the text before the attempt's was skipped by a bookmark.
	resumed  bool
	bookmark bookmark
	err      error
}

// run reads the files with the rights of this process, for as long as they take.
func (t *task) run(catalogue Rules, zone *time.Location) outcome {
	results := make([]fileResult, len(t.Files))
	for i := range t.Files {
		results[i] = t.read(&t.Files[i], catalogue, zone)
	}
	out := t.combine(results)
	if len(t.Files) == 0 {
		out.Output = noFiles(&t.Request.Attempt)
	} else if out.Missing == len(t.Files) {
		out.MissingFolder = missingFolder(t.Files[0].Path)
	}
	if t.Request != nil && !t.Following {
		t.readLogs(&out, catalogue, zone)
	}
	return out
}

func (t *task) combine(results []fileResult) outcome {
	shared := slices.ContainsFunc(results, func(r fileResult) bool { return r.result.OtherRuns > 0 && !errors.Is(r.err, errOverwritten) })
	anyFound := slices.ContainsFunc(results, func(r fileResult) bool { return !isMissing(r.err) })

	out := outcome{Bookmarks: map[string]bookmark{}}
	for i, r := range results {
		out.BytesRead += r.result.BytesRead
		if isMissing(r.err) {
			out.Missing++
		}
		if r.bookmark.Offset > 0 {
			out.Bookmarks[r.target.Path] = r.bookmark
		}
		if shared && r.err == nil && r.ambiguous() {
			r.err = errAmbiguous
		}
		switch {
		case r.err == nil:
			out.Output.Files = append(out.Output.Files, r.result.OutputFile)
		case t.Guessed && isMissing(r.err) && (anyFound || i > 0):
		default:
			out.Output.Unchecked = append(out.Output.Unchecked, t.explain(r))
			out.Output.Retry = out.Output.Retry || isTransient(r.err) || t.JustEnded && isMissing(r.err)
		}
	}
	return out
}

var errAmbiguous = errors.New("other attempts or jobs appended to it, and nothing in it shows which text is whose")

// ambiguous reports whether a file could hold other runs' text without showing it.
// Schedulers write their own lines to only one of a job's two files, but append to both alike.
func (r *fileResult) ambiguous() bool {
	run := r.target.Run
	return !r.result.Signed && r.result.OtherRuns == 0 && !r.resumed && r.result.Size > 0 && (!run.Named || run.Requeued)
}

func (t *task) explain(r fileResult) model.Unchecked {
	if t.Guessed && isMissing(r.err) {
		return unchecked("the scheduler no longer knows the output's path, and %s does not exist", r.target.Path)
	}
	return unchecked("%s: %s", r.target.Path, causeOf(r.err))
}
