package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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
	started, outdated := 0, false
	for i, d := range batches {
		for ; started < min(i+1+judgesAhead, len(batches)) && err == nil && !outdated; started++ {
			next := batches[started]
			next.judging.Go(func() (err error) {
				next.judged, err = p.Examiner.judge(ctx, &p.cluster.View, next.work)
				return err
			})
		}
		if err = cmp.Or(err, d.judging.Wait()); err == nil && !outdated {
			lastChange, outdated, err = p.storeBatch(ctx, d, lastChange)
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
		judged := slices.Clone(d.judged) // PutVerdicts numbers them, and this may be run again
		if err := tx.Dequeue(ctx, store.TaskJudge, idsOf(d.work)); err != nil {
			return err
		}
		if err := tx.PutVerdicts(ctx, judged); err != nil {
			return err
		}
		last = tx.LastLogged()
		return p.queueEarlier(ctx, tx, judged)
	})
	return last, outdated, err
}
