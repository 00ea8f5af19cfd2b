package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"inquest/correlate/incident"
	"inquest/internal/store"
)

const (
	// detectorState describes the stored detector, whose pieces have its name and a number.
	detectorState = "incidents/snapshot"
	// snapshotEvery is how much history a large site replays after a restart, besides the last hour.
	snapshotEvery = 2 * time.Hour
	// snapshotPiece stays well below the largest packet that MySQL takes by default.
	snapshotPiece = 2 << 20
)

// snapshot describes a detector that is stored so that a large site need not
// replay two weeks after a restart. It is only a cache.
type snapshot struct {
	Format           int
	Wiring           string
	Reached, Trusted time.Time
	Pieces           int
}

func storedSnapshot(ctx context.Context, v *store.View) (s snapshot, err error) {
	state, err := v.State(ctx, detectorState)
	if err == nil && len(state) > 0 {
		err = json.Unmarshal(state, &s)
	}
	return s, err
}

// loadSnapshot returns the stored detector, or nil if none is of use for facts from a moment on.
func (p *Pipeline) loadSnapshot(ctx context.Context, wiring string, from time.Time) (d *incident.Detector, trusted time.Time, err error) {
	s, err := storedSnapshot(ctx, &p.cluster.View)
	if err != nil || s.Format != incident.SnapshotFormat || s.Wiring != wiring || s.Reached.After(from) {
		return nil, trusted, err
	}
	whole := bytes.NewBuffer(make([]byte, 0, s.Pieces*snapshotPiece))
	for i := range s.Pieces {
		piece, err := p.cluster.State(ctx, detectorState+strconv.Itoa(i))
		if err != nil {
			return nil, trusted, err
		}
		whole.Write(piece)
	}
	if d, err = incident.Load(whole); err != nil {
		p.Log.Warn("the stored state of the detector is damaged, and is rebuilt from the jobs", "cause", err)
		return nil, trusted, nil
	}
	return d, s.Trusted, nil
}

// keepSnapshot stores the oldest checkpoint of a large site now and then, and drops one that facts from a moment on have outdated.
func (p *Pipeline) keepSnapshot(ctx context.Context, wiring string, from time.Time) error {
	old, err := storedSnapshot(ctx, &p.cluster.View)
	if err != nil {
		return err
	}
	var next snapshot
	var whole bytes.Buffer
	outdated := old.Pieces > 0 && (old.Reached.After(from) || old.Wiring != wiring)
	if held := p.incidents.checkpoints; len(held) > 0 && held[0].Large() && (outdated || held[0].Reached().Sub(old.Reached) >= snapshotEvery) {
		if err := held[0].Save(&whole); err != nil {
			return err
		}
		next = snapshot{Format: incident.SnapshotFormat, Wiring: wiring, Reached: held[0].Reached(), Trusted: p.incidents.trusted}
	} else if !outdated {
		return nil
	}
	pieces := slices.Collect(slices.Chunk(whole.Bytes(), snapshotPiece))
	next.Pieces = len(pieces)
	header, err := json.Marshal(next)
	if err != nil {
		return err
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		for i, piece := range append(pieces, make([][]byte, max(0, old.Pieces-len(pieces)))...) {
			if err := tx.PutState(ctx, detectorState+strconv.Itoa(i), piece); err != nil {
				return err
			}
		}
		return tx.PutState(ctx, detectorState, header)
	})
}
