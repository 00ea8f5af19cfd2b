package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

const judgedPerUpdate = 1000

// judgeWork puts the newest attempts first, so that a backfill delays no fresh
// verdict, and each batch covers a short stretch of time.
func judgeWork(id model.AttemptID, end, due time.Time, backfill bool) store.Work {
	return store.Work{ID: id, Due: due, Urgency: -model.Seconds(end), Backfill: backfill}
}

// Judge is the Stage that gives and revises verdicts.
func (p *Pipeline) Judge(ctx context.Context) (more bool, err error) {
	due := p.Now()
	work, err := p.cluster.Due(ctx, store.TaskJudge, due, 1)
	if err != nil || len(work) == 0 {
		return false, err
	}
	err = isolate.Catch(func() error {
		return p.cluster.Update(ctx, func(tx *store.Tx) (err error) {
			if work, err = tx.Due(ctx, store.TaskJudge, due, judgedPerUpdate); err != nil {
				return err
			}
			return p.judgeIn(ctx, tx, work)
		})
	})
	if errors.Is(err, isolate.ErrItem) {
		err = p.judgeApart(ctx, work)
	}
	return len(work) == judgedPerUpdate, err
}

// judgeApart judges a batch that holds an attempt that cannot be judged.
func (p *Pipeline) judgeApart(ctx context.Context, work []store.Work) error {
	return p.isolateWork(ctx, model.StageJudge, work, func(part []store.Work) error {
		return p.cluster.Update(ctx, func(tx *store.Tx) error { return p.judgeIn(ctx, tx, part) })
	})
}

func (p *Pipeline) judgeIn(ctx context.Context, tx *store.Tx, work []store.Work) error {
	judged, err := p.Examiner.judge(ctx, &tx.View, work, new(requeueCache))
	if err != nil {
		return err
	}
	return p.storeVerdicts(ctx, tx, work, judged)
}

func (p *Pipeline) storeVerdicts(ctx context.Context, tx *store.Tx, work []store.Work, judged []store.Judged) error {
	ids := idsOf(work)
	if err := errors.Join(tx.Dequeue(ctx, store.TaskJudge, ids), tx.ClearSetAside(ctx, model.StageJudge, ids)); err != nil {
		return err
	}
	if err := tx.PutVerdicts(ctx, judged); err != nil {
		return err
	}
	if err := p.Examiner.claimForDeclared(ctx, tx, judged); err != nil {
		return err
	}
	return p.queueEarlier(ctx, tx, judged)
}

// Rejudge judges stored attempts again, and stores the verdicts that change. A batch
// with an attempt that cannot be judged is left to the pipeline, which sets that one aside.
func (e *Examiner) Rejudge(ctx context.Context, tx *store.Tx, ids []model.AttemptID, backfill bool) error {
	runs := new(requeueCache)
	for batch := range slices.Chunk(ids, judgedPerUpdate) {
		work := make([]store.Work, len(batch))
		for i, id := range batch {
			work[i] = store.Work{ID: id, Due: tx.Now(), Backfill: backfill}
		}
		var judged []store.Judged
		err := isolate.Catch(func() (err error) {
			judged, err = e.judge(ctx, &tx.View, work, runs)
			return err
		})
		if errors.Is(err, isolate.ErrItem) {
			err = tx.Enqueue(ctx, store.TaskJudge, work...)
		} else if err == nil {
			err = tx.PutVerdicts(ctx, judged)
		}
		if err == nil {
			err = e.claimForDeclared(ctx, tx, judged)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// judge stores nothing.
func (e *Examiner) judge(ctx context.Context, v *store.View, work []store.Work, runs *requeueCache) ([]store.Judged, error) {
	entries, err := v.Entries(ctx, idsOf(work))
	if err != nil {
		return nil, err
	}
	backfill := make(map[model.AttemptID]bool, len(work))
	for _, w := range work {
		backfill[w.ID] = w.Backfill
	}
	attempts := make([]*model.Attempt, len(entries))
	for i := range entries {
		attempts[i] = &entries[i].Attempt
	}
	cases, err := e.cases(ctx, v, attempts, runs)
	if err != nil {
		return nil, err
	}
	judged := make([]store.Judged, len(entries))
	for i := range entries {
		judged[i] = store.Judged{Entry: &entries[i], Backfill: backfill[attempts[i].ID]}
		if judged[i].Verdict, judged[i].Symptom, err = e.Verdict(ctx, v, &cases[i]); err != nil {
			return nil, err
		}
	}
	return judged, nil
}
