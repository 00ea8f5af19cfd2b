package incident

import (
	"slices"
	"time"
)

// usualDelay is how late the facts of an ordinary poll are.
const usualDelay = 5 * time.Minute

// Checkpoints are a detector at a few recent moments, oldest first. A late fact
// is replayed from the last one before it.
type Checkpoints []*Detector

// Moments returns when checkpoints are wanted, oldest first: the last two
// of each of a few grains, so that the later a fact is, the more it costs.
func Moments(now time.Time) (moments []time.Time) {
	for _, grain := range []time.Duration{12 * time.Hour, time.Hour, usualDelay} {
		last := now.Add(-usualDelay).Truncate(grain)
		moments = append(moments, last.Add(-grain), last)
	}
	slices.SortFunc(moments, time.Time.Compare)
	return slices.CompactFunc(moments, time.Time.Equal)
}

// Before returns those that a fact of that time leaves valid.
func (c Checkpoints) Before(changed time.Time) Checkpoints {
	return slices.DeleteFunc(slices.Clone(c), func(d *Detector) bool { return d.Reached().After(changed) })
}

// With adds a copy of a detector, and keeps the last checkpoint for each of the moments.
// Where each takes tens of megabytes, it keeps only the newest and one of about an hour before.
func (c Checkpoints) With(d *Detector, moments []time.Time) (kept Checkpoints) {
	all := append(c, d.Clone()) //nolint:gocritic // c is spent
	if d.Large() {
		moments = []time.Time{d.Reached().Add(-usualDelay).Truncate(time.Hour), d.Reached()}
	}
	for i, checkpoint := range all {
		if slices.ContainsFunc(moments, func(moment time.Time) bool {
			return !checkpoint.Reached().After(moment) && (i+1 == len(all) || all[i+1].Reached().After(moment))
		}) {
			kept = append(kept, checkpoint)
		}
	}
	return kept
}
