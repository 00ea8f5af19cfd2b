package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/internal/isolate"
	"inquest/internal/store"
)

const (
	backlogPerPass = 20 * judgedPerUpdate
	// judgesAhead is how many batches are judged while an earlier one is stored.
	judgesAhead = 2
)

// judgedBatch is a batch that is judged outside the transaction that stores it.
type judgedBatch struct {
	work    []store.Work
	judged  []store.Judged
	judging errgroup.Group
}

// judgeBacklog is Judge for all that is queued, on more than one core. No other stage may run beside it.
func (p *Pipeline) judgeBacklog(ctx context.Context) (more bool, err error) {
	// Only an admin can write meanwhile, and that shows in the change log.
	lastChange, changeErr := p.cluster.LastChange(ctx)
	work, workErr := p.cluster.Due(ctx, store.TaskJudge, time.Time{}, backlogPerPass)
	if err := cmp.Or(changeErr, workErr); err != nil {
		return false, err
	}
	var batches []*judgedBatch
	for batch := range slices.Chunk(work, judgedPerUpdate) {
		batches = append(batches, &judgedBatch{work: batch})
	}
	started, outdated, runs := 0, false, new(requeueCache)
	for i, d := range batches {
		for ; started < min(i+1+judgesAhead, len(batches)) && err == nil && !outdated; started++ {
			next := batches[started]
			next.judging.Go(func() error {
				return isolate.Catch(func() (err error) {
					next.judged, err = p.Examiner.judge(ctx, &p.cluster.View, next.work, runs)
					return err
				})
			})
		}
		if err = cmp.Or(err, d.judging.Wait()); err == nil && !outdated {
			err = isolate.Catch(func() (err error) {
				lastChange, outdated, err = p.storeBatch(ctx, d, lastChange)
				return err
			})
		}
		if errors.Is(err, isolate.ErrItem) {
			outdated, err = true, p.judgeApart(ctx, d.work)
		}
		d.judged = nil
	}
	return outdated || len(work) == backlogPerPass, err
}

// storeBatch stores nothing if the change log has moved on from an entry, and otherwise returns its new last.
func (p *Pipeline) storeBatch(ctx context.Context, d *judgedBatch, lastChange int64) (last int64, outdated bool, err error) {
	err = p.cluster.Update(ctx, func(tx *store.Tx) error {
		if outdated = tx.LastLogged() != lastChange; outdated {
			return nil
		}
		err := p.storeVerdicts(ctx, tx, d.work, slices.Clone(d.judged)) // it numbers them, and this may be run again
		last = tx.LastLogged()
		return err
	})
	return last, outdated, err
}
