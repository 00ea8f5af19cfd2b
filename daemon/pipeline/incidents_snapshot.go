package pipeline

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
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
	pieces := make([]io.Reader, s.Pieces)
	for i := range pieces {
		piece, err := p.cluster.State(ctx, pieceName(i))
		if err != nil {
			return nil, trusted, err
		}
		pieces[i] = bytes.NewReader(piece)
	}
	// A MultiReader lets go of each piece that it has read.
	if d, err = incident.Load(io.MultiReader(pieces...)); err != nil {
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
	held, outdated := p.incidents.checkpoints, old.Pieces > 0 && (old.Reached.After(from) || old.Wiring != wiring)
	due := len(held) > 0 && held[0].Large() && (outdated || held[0].Reached().Sub(old.Reached) >= snapshotEvery)
	if !due && !outdated {
		return nil
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		var next snapshot
		pieces := pieceWriter{put: func(name string, piece []byte) error { return tx.PutState(ctx, name, piece) }}
		if due {
			buffered := bufio.NewWriterSize(&pieces, snapshotPiece)
			if err := cmp.Or(held[0].Save(buffered), buffered.Flush()); err != nil {
				return err
			}
			next = snapshot{Format: incident.SnapshotFormat, Wiring: wiring, Reached: held[0].Reached(), Trusted: p.incidents.trusted, Pieces: pieces.written}
		}
		for i := next.Pieces; i < old.Pieces; i++ {
			if err := tx.PutState(ctx, pieceName(i), nil); err != nil {
				return err
			}
		}
		header, err := json.Marshal(next)
		if err != nil {
			return err
		}
		return tx.PutState(ctx, detectorState, header)
	})
}

func pieceName(i int) string { return detectorState + strconv.Itoa(i) }

// pieceWriter stores a snapshot while it is encoded, so that it is never whole in memory.
type pieceWriter struct {
	put     func(name string, piece []byte) error
	written int
}

func (w *pieceWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, snapshotPiece) {
		if err := w.put(pieceName(w.written), piece); err != nil {
			return 0, err
		}
		w.written++
	}
	return len(data), nil
}
