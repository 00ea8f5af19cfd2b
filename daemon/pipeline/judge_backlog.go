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

// draft is a batch that is judged outside the transaction that stores it.
type draft struct {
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
	var drafts []*draft
	for batch := range slices.Chunk(work, judgedPerUpdate) {
		drafts = append(drafts, &draft{work: batch})
	}
	started, outdated := 0, false
	for i, d := range drafts {
		for ; started < min(i+1+judgesAhead, len(drafts)) && err == nil && !outdated; started++ {
			next := drafts[started]
			next.judging.Go(func() (err error) {
				next.judged, err = p.Examiner.judge(ctx, &p.cluster.View, next.work)
				return err
			})
		}
		if err = cmp.Or(err, d.judging.Wait()); err == nil && !outdated {
			lastChange, outdated, err = p.storeDraft(ctx, d, lastChange)
		}
		d.judged = nil
	}
	return outdated || len(work) == backlogPerPass, err
}

// storeDraft stores nothing if the change log has moved on from an entry, and otherwise returns its new last.
func (p *Pipeline) storeDraft(ctx context.Context, d *draft, lastChange int64) (last int64, outdated bool, err error) {
	err = p.cluster.Update(ctx, func(tx *store.Tx) error {
		if outdated = tx.LastAnnounced() != lastChange; outdated {
			return nil
		}
		judged := slices.Clone(d.judged) // PutVerdicts numbers them, and this may be run again
		if err := tx.Dequeue(ctx, store.TaskJudge, idsOf(d.work)); err != nil {
			return err
		}
		if err := tx.PutVerdicts(ctx, judged); err != nil {
			return err
		}
		last = tx.LastAnnounced()
		return p.queueEarlier(ctx, tx, judged)
	})
	return last, outdated, err
}
