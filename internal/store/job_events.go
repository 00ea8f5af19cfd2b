package store

import (
	"context"

	"inquest/internal/model"
)

// PutJobEvent stores an event, and reports whether that changed anything.
func (tx *Tx) PutJobEvent(ctx context.Context, e *model.JobEvent) (bool, error) {
	return tx.putIfChanged(ctx, "job_events", bodyOf(e),
		columns{"family", "job", "at", "kind", "node"}, []any{e.Family, clip(e.Job), model.Seconds(e.Time), e.Kind, e.Node},
		columns{"stored_at"}, []any{tx.now.Unix()})
}

// JobEvents returns the events that may be about those attempts, by their Job and in time order.
func (v *View) JobEvents(ctx context.Context, attempts []*model.Attempt) (map[string][]model.JobEvent, error) {
	if some, err := collect(ctx, v.session, scanOne[int64], "SELECT at FROM job_events WHERE cluster = ? LIMIT 1", v.key); err != nil || len(some) == 0 {
		return nil, err
	}
	events := map[string][]model.JobEvent{}
	for _, a := range attempts {
		for job, family := range map[string]int64{a.Job: a.Family, a.RawJob(): a.ID.Raw} {
			if _, read := events[job]; read {
				continue
			}
			found, err := collect(ctx, v.session, scanBody[model.JobEvent],
				"SELECT body FROM job_events WHERE cluster = ? AND family = ? AND job = ? ORDER BY at, kind, node", v.key, family, clip(job))
			if err != nil {
				return nil, err
			}
			events[job] = found
		}
	}
	return events, nil
}
