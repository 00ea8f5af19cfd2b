package incident

import (
	"encoding/gob"
	"io"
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

// SnapshotFormat changes whenever an earlier snapshot would mean something else.
const SnapshotFormat = 1

// Save writes a snapshot of all that the detector knows.
func (d *Detector) Save(to io.Writer) error {
	encoder := gob.NewEncoder(to)
	rest := d.state
	rest.Failures = nil
	err := encoder.Encode(snapshot{d.cluster, rest, len(d.Failures)})
	// In pieces, since gob holds each value in memory.
	for piece := range slices.Chunk(d.Failures, 4096) {
		if err == nil {
			err = encoder.Encode(piece)
		}
	}
	return err
}

type snapshot struct {
	Cluster  cluster
	State    state
	Failures int
}

// Load is the inverse of Save.
func Load(from io.Reader) (*Detector, error) {
	empty, decoder := New(time.Unix(0, 0), nil, nil), gob.NewDecoder(from)
	s := snapshot{Cluster: empty.cluster, State: empty.state}
	err := decoder.Decode(&s)
	for err == nil && len(s.State.Failures) < s.Failures {
		var piece []entry
		err = decoder.Decode(&piece)
		s.State.Failures = append(s.State.Failures, piece...)
	}
	return &Detector{cluster: s.Cluster, state: s.State}, err
}
