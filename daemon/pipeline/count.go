package pipeline

import (
	"context"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

const countedPerUpdate = 1000

// Count returns the Stage that hands each watched attempt to count, once, when
// its verdict has had time to settle.
func (p *Pipeline) Count(count func(*store.Entry)) Stage {
	return func(ctx context.Context) (bool, error) {
		work, err := p.cluster.Due(ctx, store.TaskCount, p.Now(), countedPerUpdate)
		if err != nil || len(work) == 0 {
			return false, err
		}
		return len(work) == countedPerUpdate, p.isolateWork(ctx, model.StageCount, work, func(part []store.Work) error { return p.count(ctx, part, count) })
	}
}

func (p *Pipeline) count(ctx context.Context, work []store.Work, count func(*store.Entry)) error {
	entries, err := p.cluster.Entries(ctx, idsOf(work))
	if err != nil {
		return err
	}
	var settled []*store.Entry
	var unjudged []store.Work
	for i := range entries {
		if entry := &entries[i]; entry.Clean || entry.Verdict != nil {
			settled = append(settled, entry)
		} else {
			unjudged = append(unjudged, store.Work{ID: entry.Attempt.ID, Due: p.Now().Add(readGrace)})
		}
	}
	if err := p.cluster.Update(ctx, func(tx *store.Tx) error {
		if err := tx.Dequeue(ctx, store.TaskCount, idsOf(work)); err != nil {
			return err
		}
		return tx.Enqueue(ctx, store.TaskCount, unjudged...)
	}); err != nil {
		return err
	}
	for _, entry := range settled {
		// These have left the queue, and trying the batch again would count some twice.
		if err := isolate.Catch(func() error { count(entry); return nil }); err != nil {
			p.Log.Error("could not count an attempt", "job", entry.Attempt.Job, "error", err)
		}
	}
	return nil
}
