package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

// PutRunningError stores an error that a running job showed, unless it has shown one before.
func (tx *Tx) PutRunningError(ctx context.Context, seen *model.Observation) error {
	earlier, err := bodiesByID[model.Observation](ctx, &tx.View, "sightings", []model.AttemptID{seen.ID})
	if err != nil || len(earlier) > 0 {
		return err
	}
	tx.MarkDirty(seen.At)
	return tx.replace(ctx, "sightings (cluster, attempt, at, body)", []any{tx.key, keyOf(seen.ID), model.Seconds(seen.At), bodyOf(seen)})
}

// RunningErrors returns, in order, the errors of running jobs that were seen from
// since up to but not including until. They outlast their jobs' ends.
func (v *View) RunningErrors(ctx context.Context, since, until time.Time) ([]model.Observation, error) {
	return collect(ctx, v.session, scanBody[model.Observation],
		"SELECT body FROM sightings WHERE cluster = ? AND at >= ? AND at < ? ORDER BY at, attempt",
		v.key, model.Seconds(since), upperBound(until))
}

// DropOutputs forgets what was found in the output of those attempts.
func (tx *Tx) DropOutputs(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "DELETE FROM outputs WHERE cluster = ? AND attempt IN ({keys})", ids)
}
