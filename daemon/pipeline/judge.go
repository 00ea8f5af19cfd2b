package pipeline

import (
	"context"
	"time"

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
	if work, err := p.cluster.Due(ctx, store.TaskJudge, due, 1); err != nil || len(work) == 0 {
		return false, err
	}
	err = p.cluster.Update(ctx, func(tx *store.Tx) error {
		work, err := tx.Due(ctx, store.TaskJudge, due, judgedPerUpdate)
		if err != nil {
			return err
		}
		more = len(work) == judgedPerUpdate
		if err := tx.Dequeue(ctx, store.TaskJudge, idsOf(work)); err != nil {
			return err
		}
		judged, err := p.Examiner.rejudge(ctx, tx, work)
		if err != nil {
			return err
		}
		return p.queueEarlier(ctx, tx, judged)
	})
	return more, err
}

// Rejudge judges stored attempts again, and stores the verdicts that change.
func (e *Examiner) Rejudge(ctx context.Context, tx *store.Tx, ids []model.AttemptID, backfill bool) error {
	for len(ids) > 0 {
		work := make([]store.Work, min(len(ids), judgedPerUpdate))
		for i := range work {
			work[i] = store.Work{ID: ids[i], Backfill: backfill}
		}
		if _, err := e.rejudge(ctx, tx, work); err != nil {
			return err
		}
		ids = ids[len(work):]
	}
	return nil
}

func (e *Examiner) rejudge(ctx context.Context, tx *store.Tx, work []store.Work) ([]store.Judged, error) {
	judged, err := e.judge(ctx, &tx.View, work)
	if err != nil {
		return nil, err
	}
	return judged, tx.PutVerdicts(ctx, judged)
}

// judge stores nothing.
func (e *Examiner) judge(ctx context.Context, v *store.View, work []store.Work) ([]store.Judged, error) {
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
	cases, err := e.Cases(ctx, v, attempts)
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
