package model

import (
	"context"
	"time"
)

// Output is what reading an attempt's output files yielded. It is stored, so
// that judging again opens no file. Its text is free of secrets and escapes.
type Output struct {
	Files     []OutputFile `json:"files,omitempty"`
	Unchecked []Unchecked  `json:"unchecked,omitempty"`
	// Retry says that a file could not be read now, but may be later.
	Retry bool `json:"retry,omitempty"`
	// Rhythm is added by the pipeline, if it has followed the output of the running job.
	Rhythm *Rhythm `json:"rhythm,omitempty"`
	// Ambiguous lists files that were not read because they may be another job's.
	Ambiguous []string `json:"ambiguous,omitempty"`
}

// OutputFile is the part of one file that belongs to the attempt.
type OutputFile struct {
	Path     string    `json:"path"`
	Kind     LogKind   `json:"kind,omitempty"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified,omitzero"`
	// Skipped is how many bytes were not read, to stay within the budget.
	Skipped int64 `json:"skipped,omitempty"`
	// Lines is how many lines were read.
	Lines int64 `json:"lines"`
	// Progress is how many of them showed the program at work: see Line.
	Progress int64 `json:"progress,omitempty"`
	// Bookmark is where to go on reading, if the attempt still ran.
	Bookmark Bookmark `json:"bookmark,omitzero"`
	// OtherRuns is how many other attempts or jobs wrote text that was left out.
	OtherRuns int `json:"other_runs,omitempty"`
	// Findings has one entry for each rule that matched, in order of first match.
	Findings []Finding `json:"findings,omitempty"`
	// Notable holds the few unmatched lines that are most likely to matter.
	Notable []Line `json:"notable,omitempty"`
}

// Bookmark is where a file ended when it was read. If the same bytes are still
// there later, it has been appended to and not overwritten.
type Bookmark struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"`        // of the last bytes before it
	Lines    int64  `json:"lines,omitempty"` // before it; 0 if a skipped part hides that
}

// Line is a quoted line and its place.
type Line struct {
	Number int64  `json:"number,omitempty"` // from 1; 0 if a skipped part hides it
	Offset int64  `json:"offset"`           // grows through the file, so it orders lines
	Text   string `json:"text"`
	// Progress counts the lines after it that show the program at work. Errors,
	// stack traces and what scripts print at their end are not among them.
	Progress int64 `json:"progress,omitempty"`
}

// Match is one line that a rule matched, with its captures.
type Match struct {
	Line
	Time   time.Time `json:"time,omitzero"`
	Node   string    `json:"node,omitempty"` // from the capture, or the line's prefix
	Peer   string    `json:"peer,omitempty"`
	Rank   string    `json:"rank,omitempty"` // likewise
	Device string    `json:"device,omitempty"`
	Bytes  string    `json:"bytes,omitempty"` // as printed, with any sign and unit
	Limit  string    `json:"limit,omitempty"` // likewise
	Job    string    `json:"job,omitempty"`
	Detail string    `json:"detail,omitempty"`
	Exit   string    `json:"exit,omitempty"` // a command's exit code
	// Context holds the neighbouring lines that belong to the message, in their order.
	Context []ContextLine `json:"context,omitempty"`
}

// ContextLine is a line that is quoted with a match.
type ContextLine struct {
	Distance int64  `json:"distance"` // in lines; negative above the match
	Text     string `json:"text"`
}

// Finding is every match of one rule in one file, folded.
type Finding struct {
	Rule  RuleID `json:"rule"`
	Count int64  `json:"count"`
	First Match  `json:"first"`
	Last  Match  `json:"last,omitzero"`   // set if Count > 1
	Ranks int    `json:"ranks,omitempty"` // how many different ones
	// Nodes and Peers are the most often named, most frequent first.
	Nodes []Tally `json:"nodes,omitempty"`
	Peers []Tally `json:"peers,omitempty"`
}

// Tally is a name, and how often it was seen.
type Tally struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// OutputRequest asks for one attempt's output. Attempts of a job share a path,
// so it says when the neighbouring ones ran.
type OutputRequest struct {
	Attempt     Attempt
	Number      int       // of the attempt, from 1
	PreviousEnd time.Time // zero if it is the first
	NextStart   time.Time // zero if no later attempt has started
	// Full lifts the limit on the bytes read from one file.
	Full bool
	// Namesakes are other jobs with the same number, in any cluster. Only a FileIndex is given them.
	Namesakes []Attempt `json:"-"`
}

// OutputReader reads job output. It is safe for concurrent use, and returns
// within its own deadline. What it cannot read is listed in the result.
type OutputReader interface {
	Read(ctx context.Context, request OutputRequest) Output
}

// FileIndex is an OutputReader that finds files by the job ids in their names.
type FileIndex interface {
	// Has reports whether any file is named for the attempt.
	Has(attempt *Attempt) bool
}

// OutputFollower is an OutputReader that can read a running attempt's output as it grows.
type OutputFollower interface {
	// Follow returns what is known of the output, given what an earlier call
	// returned. It reads only what has been added since.
	Follow(ctx context.Context, request OutputRequest, earlier Output) Output
}
