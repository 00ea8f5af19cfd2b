package store

import (
	"context"
	"database/sql"

	"inquest/internal/model"
)

// LogChange adds an entry to the change log, and fills in its number and time.
func (tx *Tx) LogChange(change model.Change) {
	tx.lastChange++
	change.Number, change.At = tx.lastChange, tx.now
	tx.changes = append(tx.changes, change)
}

// LastLogged is the number of the newest entry, this transaction's included.
func (tx *Tx) LastLogged() int64 { return tx.lastChange }

func (tx *Tx) flushChanges(ctx context.Context) error {
	if len(tx.changes) == 0 {
		return nil
	}
	rows := make([][]any, len(tx.changes))
	for i, c := range tx.changes {
		rows[i] = []any{tx.key, c.Number, c.At.Unix(), c.Kind, clip(c.Subject), c.Revision, c.Backfill}
	}
	if err := tx.replace(ctx, "changes (cluster, number, at, kind, subject, revision, backfill)", rows...); err != nil {
		return err
	}
	return tx.exec(ctx, "UPDATE clusters SET last_change = ? WHERE cluster = ?", tx.lastChange, tx.key)
}

// Changes returns up to limit entries of the change log that follow the numbered one.
func (v *View) Changes(ctx context.Context, after int64, limit int) ([]model.Change, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (c model.Change, err error) {
		var at int64
		err = rows.Scan(&c.Number, &at, &c.Kind, &c.Subject, &c.Revision, &c.Backfill)
		c.At = model.FromSeconds(at)
		return c, err
	}, "SELECT number, at, kind, subject, revision, backfill FROM changes WHERE cluster = ? AND number > ? ORDER BY number LIMIT ?",
		v.key, after, limit)
}

// LastChange returns the number of the newest committed entry, or 0.
func (v *View) LastChange(ctx context.Context) (int64, error) {
	return first(ctx, v.session, scanOne[int64], "SELECT last_change FROM clusters WHERE cluster = ?", v.key)
}
