package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

// PutLive stores attempts as the scheduler's controller shows them.
func (tx *Tx) PutLive(ctx context.Context, attempts []model.Attempt) error {
	rows := make([][]any, len(attempts))
	for i := range attempts {
		a := &attempts[i]
		rows[i] = []any{tx.key, keyOf(a.ID), a.Family, !a.Finished(), 0, bodyOf(a)}
	}
	return tx.replace(ctx, "live (cluster, attempt, family, running, gone, body)", rows...)
}

// RetireLive notes that the controller has forgotten those attempts. One that
// accounting has yet to deliver is kept, as nothing else knows its output's path.
func (tx *Tx) RetireLive(ctx context.Context, ids []model.AttemptID, at time.Time) error {
	if err := tx.execByID(ctx, "DELETE FROM live WHERE cluster = ? AND attempt IN ({keys}) AND "+accounted, ids); err != nil {
		return err
	}
	return tx.withKeys("UPDATE live SET running = 0, gone = ? WHERE cluster = ? AND attempt IN ({keys})", ids,
		func(statement string, args []any) error {
			return tx.exec(ctx, statement, append([]any{at.Unix()}, args...)...)
		})
}

const accounted = "EXISTS (SELECT 1 FROM attempts a WHERE a.cluster = live.cluster AND a.attempt = live.attempt)"

// LiveIDs lists the attempts that the controller knew at the last poll.
func (v *View) LiveIDs(ctx context.Context) ([]model.AttemptID, error) {
	return collect(ctx, v.session, v.scanID, "SELECT attempt FROM live WHERE cluster = ? AND gone = 0", v.key)
}

// HasLive reports whether any attempt is known from a controller.
func (v *View) HasLive(ctx context.Context) (bool, error) {
	return optional(first(ctx, v.session, scanOne[bool], "SELECT 1 FROM live WHERE cluster = ? LIMIT 1", v.key))
}

// Live returns what the controller last showed of those attempts.
func (v *View) Live(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Attempt, error) {
	return bodiesByID[model.Attempt](ctx, v, "live", ids)
}

// LiveRuns returns the controller's attempts that have the same job id as id, oldest first.
func (v *View) LiveRuns(ctx context.Context, id model.AttemptID) ([]model.Attempt, error) {
	prefix := jobPrefix(id)
	return collect(ctx, v.session, scanBody[model.Attempt],
		"SELECT body FROM live WHERE cluster = ? AND attempt > ? AND attempt < ? ORDER BY attempt", v.key, prefix, pastPrefix(prefix))
}

// LiveFamily returns a job's or array's attempts that accounting has not delivered.
func (v *View) LiveFamily(ctx context.Context, family int64) ([]model.Attempt, error) {
	return collect(ctx, v.session, scanBody[model.Attempt],
		"SELECT body FROM live WHERE cluster = ? AND family = ? AND gone = 0 AND NOT "+accounted, v.key, family)
}

// Running returns the attempts that were running at the last poll.
func (v *View) Running(ctx context.Context) ([]model.Attempt, error) {
	return collect(ctx, v.session, scanBody[model.Attempt],
		"SELECT body FROM live WHERE cluster = ? AND running = 1 AND NOT "+accounted+" ORDER BY attempt", v.key)
}
