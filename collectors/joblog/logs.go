package joblog

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"inquest/internal/jobscript"
	"inquest/internal/model"
)

const (
	// maxScriptLogs is how many of a script's redirections are read: those written last.
	maxScriptLogs = 4
	// maxStepFiles is how many files of steps are read. It leaves room for the other logs.
	maxStepFiles = 6
)

// logSearch reads an attempt's other logs, after the scheduler's own files.
type logSearch struct {
	*task
	rules Rules
	zone  *time.Location
	out   *outcome
	seen  map[string]bool // by path
	// entries is how many more directory entries may be listed.
	entries int
}

// readLogs adds the steps' files and the tasks' logs that the output points to. Other
// logs hold the errors of commands that went well too, so they are read only for want of a cause.
func (t *task) readLogs(out *outcome, rules Rules, zone *time.Location) {
	s := logSearch{task: t, rules: rules, zone: zone, out: out, seen: map[string]bool{}, entries: maxEntries}
	for _, file := range t.Files {
		s.seen[file.Path] = true
	}
	attempt := &t.Request.Attempt
	steps := s.find(slices.DeleteFunc(slices.Clone(attempt.Logs.Files), func(log model.LogPath) bool { return log.Kind != model.LogStep }))
	// Of the files of many ranks, that of the one which failed has more in it than the rest.
	slices.SortStableFunc(steps, func(a, b foundLog) int { return cmp.Compare(b.size, a.size) })
	s.readAll(steps[:min(len(steps), maxStepFiles)])
	if len(steps) > maxStepFiles {
		out.Output.Unchecked = append(out.Output.Unchecked, unchecked("of its steps' %d files, the %d largest were read", len(steps), maxStepFiles))
	}
	if !s.explained(0) {
		s.readUntilExplained(s.find(wrapperLogs(attempt)))
	}
	if !s.explained(0) {
		s.readAll(s.scriptLogs())
	}
	s.readUntilExplained(s.find(s.taskLogs()))
}

// explained reports whether a cause is named in the files read, but for the first few.
func (s *logSearch) explained(skip int) bool {
	read := model.Output{Files: s.out.Output.Files[skip:]}
	if len(read.Files) == 0 {
		return false
	}
	catalogue, err := s.rules()
	return err == nil && read.NamesCause(catalogue)
}

func (s *logSearch) readAll(logs []foundLog) {
	for _, log := range logs {
		s.readLog(log)
	}
}

// readUntilExplained is for logs that may repeat each other.
func (s *logSearch) readUntilExplained(logs []foundLog) {
	before := len(s.out.Output.Files)
	for i := 0; i < len(logs) && !s.explained(before); i++ {
		s.readLog(logs[i])
	}
}

func (s *logSearch) readLog(log foundLog) {
	if s.out.Logs >= maxLogs {
		return
	}
	s.out.Logs++
	r := s.read(&log.target, s.rules, s.zone)
	s.out.BytesRead += r.result.BytesRead
	if r.err != nil {
		s.fail(log.Path, r.err)
		return
	}
	s.out.Output.Files = append(s.out.Output.Files, r.result.OutputFile)
}

func (s *logSearch) fail(path string, err error) {
	if output := &s.out.Output; len(output.Unchecked) < maxLogs {
		output.Unchecked = append(output.Unchecked, unchecked("%s: %s", path, causeOf(err)))
		output.Retry = output.Retry || isTransient(err)
	}
}

// scriptLogs returns the files to which the attempt's script sent output, the last written first.
func (s *logSearch) scriptLogs() []foundLog {
	attempt := &s.Request.Attempt
	logs := s.find(slices.Concat(attempt.Logs.Files, jobscript.Logs(s.script(), attempt, attempt.WorkDir)))
	slices.SortStableFunc(logs, func(a, b foundLog) int { return b.modified.Compare(a.modified) })
	if len(logs) > 0 && attempt.Ending != model.EndingFailed && attempt.Ending != model.EndingCompleted {
		// It was stopped from outside, so a command that had ended before is not why.
		last := logs[0].modified
		logs = slices.DeleteFunc(logs, func(log foundLog) bool { return last.Sub(log.modified) > sharedSlack })
	}
	return logs[:min(len(logs), maxScriptLogs)]
}

// script returns the submitted script, unless its file has been changed since.
func (s *logSearch) script() string {
	attempt := &s.Request.Attempt
	if attempt.Logs.Script == "" {
		return ""
	}
	file, info, err := s.open(attempt.Logs.Script)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info.ModTime().After(attempt.Submit.Add(sharedSlack)) {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(file, jobscript.MaxSize)) // a part of it is as good
	return string(text)
}

// worthReporting is false of a log that was only guessed at, and of one that this run did not get to write.
func worthReporting(kind model.LogKind, err error) bool {
	return kind == model.LogStep || kind != model.LogWrapper && !isMissing(err) && !errors.Is(err, errStale)
}
