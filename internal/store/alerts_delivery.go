package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"inquest/internal/model"
)

// Dispatches returns the oldest messages that wait for a destination, after a number.
func (v *View) Dispatches(ctx context.Context, destination string, after int64, limit int) ([]model.Dispatch, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (model.Dispatch, error) {
		dispatch := model.Dispatch{Destination: destination}
		var body []byte
		if err := rows.Scan(&dispatch.Number, &body); err != nil {
			return dispatch, err
		}
		err := json.Unmarshal(body, &dispatch.Alert)
		return dispatch, err
	}, "SELECT number, body FROM dispatches WHERE cluster = ? AND destination = ? AND number > ? ORDER BY number LIMIT ?",
		v.key, destination, after, limit)
}

// Deliveries returns how far each destination has got in each of its feeds.
func (v *View) Deliveries(ctx context.Context) ([]model.Delivery, error) {
	deliveries, err := collect(ctx, v.session, scanBody[model.Delivery],
		"SELECT body FROM deliveries WHERE cluster = ? ORDER BY destination, feed", v.key)
	for i := 0; i < len(deliveries) && err == nil; i++ {
		d := &deliveries[i]
		if d.Waiting, err = v.countWaiting(ctx, d); err == nil {
			d.Refused, err = first(ctx, v.session, scanOne[int],
				"SELECT COUNT(*) FROM refusals WHERE cluster = ? AND destination = ? AND feed = ?", v.key, d.Destination, d.Feed)
		}
	}
	return deliveries, err
}

// maxCountedVerdicts keeps a destination that is long gone from slowing each count.
const maxCountedVerdicts = 100_000

func (v *View) countWaiting(ctx context.Context, d *model.Delivery) (int, error) {
	if d.Feed == model.FeedVerdicts {
		return first(ctx, v.session, scanOne[int],
			"SELECT COUNT(*) FROM (SELECT 1 FROM changes WHERE cluster = ? AND number > ? AND kind = ? LIMIT ?) AS waiting",
			v.key, d.Position, model.ChangeVerdict, maxCountedVerdicts)
	}
	return first(ctx, v.session, scanOne[int], "SELECT COUNT(*) FROM dispatches WHERE cluster = ? AND destination = ?", v.key, d.Destination)
}

// Refusals returns the newest of the messages that were refused.
func (v *View) Refusals(ctx context.Context, limit int) ([]model.Refusal, error) {
	return collect(ctx, v.session, scanBody[model.Refusal],
		"SELECT body FROM refusals WHERE cluster = ? ORDER BY at DESC, number DESC LIMIT ?", v.key, limit)
}

// SaveDelivery stores a destination's position, with what it refused on the way there.
func (a Alerting) SaveDelivery(ctx context.Context, delivery model.Delivery, refusals []model.Refusal) error {
	return a.Update(ctx, func(tx *Tx) error {
		rows := make([][]any, len(refusals))
		for i := range refusals {
			r := &refusals[i]
			rows[i] = []any{tx.key, r.Destination, r.Feed, r.Number, r.At.Unix(), bodyOf(r)}
		}
		if err := tx.replace(ctx, "refusals (cluster, destination, feed, number, at, body)", rows...); err != nil {
			return err
		}
		err := tx.replace(ctx, "deliveries (cluster, destination, feed, body)", []any{tx.key, delivery.Destination, delivery.Feed, bodyOf(&delivery)})
		if err != nil || delivery.Feed != model.FeedAlerts {
			return err
		}
		return tx.exec(ctx, "DELETE FROM dispatches WHERE cluster = ? AND destination = ? AND number <= ?", tx.key, delivery.Destination, delivery.Position)
	})
}

// SaveSetAside records an item that could not be handled or, without a cause, forgets it.
func (a Alerting) SaveSetAside(ctx context.Context, item model.SetAside, cause error) error {
	return a.Update(ctx, func(tx *Tx) error {
		if cause == nil {
			return tx.DeleteSetAside(ctx, &item)
		}
		return tx.PutSetAside(ctx, item, cause)
	})
}

// CheckActive fails with ErrNotHolder if the lease has passed to another.
func (a Alerting) CheckActive(ctx context.Context) error {
	if a.holder == "" || !a.store.engine.fenced() {
		return nil
	}
	holder, err := first(ctx, a.session, scanOne[string], "SELECT holder FROM clusters WHERE cluster = ?", a.key)
	if err == nil && holder != a.holder {
		return ErrNotHolder
	}
	return err
}
