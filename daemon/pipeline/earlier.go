package pipeline

import (
	"context"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	earlierPerCall = 200
	// earlierWithin spares the scheduler questions about a long backfill's old jobs.
	earlierWithin = 24 * time.Hour
)

// queueEarlier asks for the earlier runs of attempts that have just been found
// to have passed their memory limit. Polling skips the steps of successful jobs,
// and only those hold their peak memory.
func (p *Pipeline) queueEarlier(ctx context.Context, tx *store.Tx, judged []store.Judged) error {
	var work []store.Work
	for i := range judged {
		j := &judged[i]
		if p.Finder != nil && j.Symptom.Cause == model.CauseMemoryLimit && j.Entry.Symptom.Cause != model.CauseMemoryLimit &&
			(!p.Live || tx.Now().Sub(j.Entry.Attempt.End) < earlierWithin) {
			work = append(work, store.Work{ID: j.Verdict.ID, Due: tx.Now(), Backfill: j.Backfill})
		}
	}
	return tx.Enqueue(ctx, store.TaskFetchEarlier, work...)
}

// FetchEarlier is the Stage that fetches those runs, and has the advice revised.
func (p *Pipeline) FetchEarlier(ctx context.Context) (bool, error) {
	work, err := p.cluster.Due(ctx, store.TaskFetchEarlier, time.Time{}, earlierPerCall)
	if err != nil || len(work) == 0 || p.Finder == nil {
		return false, err
	}
	return len(work) == earlierPerCall, p.isolateWork(ctx, model.StageEarlier, work, func(part []store.Work) error { return p.fetchEarlier(ctx, part) })
}

func (p *Pipeline) fetchEarlier(ctx context.Context, work []store.Work) error {
	entries, err := p.cluster.Entries(ctx, idsOf(work))
	if err != nil {
		return err
	}
	attempts := make([]model.Attempt, len(entries))
	for i := range entries {
		attempts[i] = entries[i].Attempt
	}
	earlier, err := p.Finder.EarlierRuns(ctx, attempts)
	if err != nil && ctx.Err() == nil {
		// The advice is only less exact without them, which is not worth asking again.
		p.Log.Warn("could not fetch earlier runs", "error", err)
	}
	if _, err := p.Ingest(ctx, "earlier-runs", model.Facts{Attempts: earlier, Backfill: true}); err != nil {
		return err
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		if err := tx.Enqueue(ctx, store.TaskJudge, work...); err != nil {
			return err
		}
		return tx.Dequeue(ctx, store.TaskFetchEarlier, idsOf(work))
	})
}
