package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

const secondsPerHour = 3600

// MarkDirty records that a fact of that time is new or has changed, so that
// incidents must be looked for again from there.
func (tx *Tx) MarkDirty(at time.Time) {
	seconds := model.Seconds(at)
	if earliest, known := tx.dirty[seconds/secondsPerHour]; seconds > 0 && (!known || seconds < earliest) {
		tx.dirty[seconds/secondsPerHour] = seconds
	}
}

func (tx *Tx) flushDirty(ctx context.Context) error {
	var rows [][]any
	for hour, earliest := range tx.dirty {
		rows = append(rows, []any{tx.key, hour, earliest})
	}
	return tx.upsert(ctx, "touches (cluster, hour, earliest)",
		"earliest = CASE WHEN {earliest} < earliest THEN {earliest} ELSE earliest END", rows...)
}

// DirtyHours returns, for each hour that is marked dirty, the earliest marked time, in order.
func (v *View) DirtyHours(ctx context.Context) ([]time.Time, error) {
	return collect(ctx, v.session, scanTime, "SELECT earliest FROM touches WHERE cluster = ? ORDER BY hour", v.key)
}

// ClearDirty forgets the committed marks of the hours from one time until another.
func (tx *Tx) ClearDirty(ctx context.Context, from, until time.Time) error {
	return tx.exec(ctx, "DELETE FROM touches WHERE cluster = ? AND hour BETWEEN ? AND ?",
		tx.key, model.Seconds(from)/secondsPerHour, upperBound(until)/secondsPerHour)
}
