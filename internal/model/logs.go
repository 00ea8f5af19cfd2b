package model

import (
	"context"
	"slices"
)

// LogPaths is where an attempt may have written besides the scheduler's own files.
type LogPaths struct {
	Script string    `json:"script,omitempty"` // the file that was submitted
	Files  []LogPath `json:"files,omitempty"`
}

// LogPath is an absolute path, in which * stands for any part of one name.
type LogPath struct {
	Path string  `json:"path"`
	Kind LogKind `json:"kind"`
}

// LogKind is how a file is tied to a job. The scheduler's own files have none.
type LogKind string

// The kinds of log.
const (
	LogStep     LogKind = "step"     // a step's own output
	LogRedirect LogKind = "redirect" // the script sent a command's output there
	LogAppend   LogKind = "append"   // likewise, but after what the file already held
	LogWrapper  LogKind = "wrapper"  // a workflow manager keeps this job's output there
	LogTask     LogKind = "task"     // of a task that this job ran as a workflow manager
	LogGiven    LogKind = "given"    // the caller named it
)

// MaxLogPaths is the most Files that an attempt keeps: the last ones.
const MaxLogPaths = 16

// Add appends the files that it does not have yet.
func (p *LogPaths) Add(files ...LogPath) {
	for _, file := range files {
		if !slices.ContainsFunc(p.Files, func(known LogPath) bool { return known.Path == file.Path }) {
			p.Files = append(slices.Clip(p.Files[max(len(p.Files)+1-MaxLogPaths, 0):]), file)
		}
	}
}

// ScriptFinder is a JobFinder whose scheduler may store the jobs' scripts.
type ScriptFinder interface {
	// ScriptLogs returns the files to which the stored script sends output, if it is to be had now.
	ScriptLogs(ctx context.Context, attempt *Attempt) []LogPath
}

// NamesCause reports whether a line was found that no other log is likely to improve on.
// A crash is not one: the program may have said why before it died.
func (o *Output) NamesCause(book RuleBook) bool {
	return slices.ContainsFunc(o.Files, func(file OutputFile) bool {
		return slices.ContainsFunc(file.Findings, func(finding Finding) bool {
			rule, known := book.Rule(finding.Rule)
			return known && rule.Role == RoleCause && !rule.General && rule.Confidence == ConfidenceHigh &&
				rule.Severity != SeverityWarning && rule.Cause != CauseAppCrash && finding.First.Progress == 0
		})
	})
}
