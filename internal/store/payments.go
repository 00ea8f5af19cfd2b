package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

// Payment records that an attempt's lost time was refunded. It never expires, and
// outlasts any revision of the verdict, so that no attempt is refunded twice.
type Payment struct {
	By   string    `json:"by"`
	At   time.Time `json:"at"`
	Note string    `json:"note,omitempty"`
}

// Payments returns those for the attempts with the lowest to the highest id of some failures.
func (v *View) Payments(ctx context.Context, failures []SystemFailure) (map[model.AttemptID]*Payment, error) {
	payments := map[model.AttemptID]*Payment{}
	if len(failures) == 0 {
		return payments, nil
	}
	lowest, highest := failures[0].ID.Raw, failures[0].ID.Raw
	for i := range failures {
		lowest, highest = min(lowest, failures[i].ID.Raw), max(highest, failures[i].ID.Raw)
	}
	_, err := collect(ctx, v.session, func(rows *sql.Rows) (struct{}, error) {
		var key sql.RawBytes
		var at int64
		var p Payment
		err := rows.Scan(&key, &p.By, &at, &p.Note)
		p.At, payments[v.idOf(key)] = model.FromSeconds(at), &p
		return struct{}{}, err
	}, "SELECT attempt, paid_by, paid_at, note FROM payments WHERE cluster = ? AND attempt > ? AND attempt < ?",
		v.key, rawPrefix(lowest), pastPrefix(rawPrefix(highest)))
	return payments, err
}

// PutPayments marks attempts as refunded.
func (tx *Tx) PutPayments(ctx context.Context, ids []model.AttemptID, p Payment) error {
	rows := make([][]any, len(ids))
	for i, id := range ids {
		rows[i] = []any{tx.key, keyOf(id), clip(p.By), p.At.Unix(), p.Note}
	}
	return tx.replace(ctx, "payments (cluster, attempt, paid_by, paid_at, note)", rows...)
}

// DeletePayments marks attempts as not refunded.
func (tx *Tx) DeletePayments(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "DELETE FROM payments WHERE cluster = ? AND attempt IN ({keys})", ids)
}
