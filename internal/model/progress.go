package model

import (
	"context"
	"time"
)

// Rhythm is what following a running job has shown of its progress.
type Rhythm struct {
	// First and Last are the earliest and the latest write that were seen.
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Writes counts the looks that found the output grown.
	Writes int `json:"writes,omitempty"`
	// LongestPause is between two such writes. The true one may be shorter, but never longer.
	LongestPause time.Duration `json:"longest_pause,omitempty"`
	// Suspended is when the job was last seen suspended. Silence until then does not count.
	Suspended time.Time `json:"suspended,omitzero"`
	// Checked is a look that found no more output, and Patience the site's least silence for a stopped job.
	Checked  time.Time     `json:"checked,omitzero"`
	Patience time.Duration `json:"patience,omitempty"`
	// Samples are the last two of its usage since Last, and NoSample says why there are none.
	Samples  []Usage `json:"samples,omitempty"`
	NoSample string  `json:"no_sample,omitempty"`
}

// Usage is what a running job's processes have used so far.
type Usage struct {
	At  time.Time     `json:"at"`
	CPU time.Duration `json:"cpu"`
	IO  int64         `json:"io"` // bytes read and written
	// Steps changes when a step of the job begins or ends.
	Steps string `json:"steps"`
}

// UsageSampler is a JobFinder that can ask the nodes what running jobs use.
type UsageSampler interface {
	// Usage leaves out the jobs that it learns nothing of, and the error may say why.
	Usage(ctx context.Context, attempts []*Attempt) (map[AttemptID]Usage, error)
}

// Observe notes one look at output that was last written at modified.
func (r *Rhythm) Observe(now, modified time.Time) {
	switch {
	case r.Last.IsZero() || modified.Before(r.Last):
		*r = Rhythm{First: modified, Last: modified}
	case modified.After(r.Last):
		r.Writes, r.LongestPause = r.Writes+1, max(r.LongestPause, modified.Sub(r.SilentSince()))
		r.Last, r.Samples, r.NoSample = modified, nil, ""
	}
	r.Checked = now
}

// SilentSince is when the present silence began.
func (r *Rhythm) SilentSince() time.Time {
	if r.Suspended.After(r.Last) {
		return r.Suspended
	}
	return r.Last
}

// Silence is how long the output is known not to have grown.
func (r *Rhythm) Silence() time.Duration { return r.Checked.Sub(r.SilentSince()) }

// A job has a rhythm after steadyWrites, and breaks it with a silence of overduePauses times its longest.
const (
	steadyWrites  = 3
	overduePauses = 5
)

// Steady reports whether the job has written often enough to have a rhythm.
func (r *Rhythm) Steady() bool { return r.Writes >= steadyWrites }

// Silent reports whether the output has rested for the site's least silence, and for longer than it ever did.
func (r *Rhythm) Silent() bool {
	return r.Patience > 0 && r.Silence() >= max(r.Patience, r.LongestPause)
}

// Overdue reports whether the silence breaks the job's own rhythm.
func (r *Rhythm) Overdue() bool {
	return r.Steady() && r.Silent() && r.Silence() >= overduePauses*r.LongestPause
}
