package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"inquest/internal/model"
)

const alertCursor = "alerts"

// Alerts returns those that fire, and those that have changed after a moment:
// the firing ones first, then the most recent.
func (v *View) Alerts(ctx context.Context, changedAfter time.Time) ([]model.AlertRecord, error) {
	return collect(ctx, v.session, scanAlert,
		"SELECT notes, body FROM alerts WHERE cluster = ? AND ended > ? ORDER BY ended DESC, alert_key", v.key, model.Seconds(changedAfter))
}

// Alert returns one alert, or ErrNotFound.
func (v *View) Alert(ctx context.Context, key string) (model.Alert, error) {
	record, err := first(ctx, v.session, scanAlert, "SELECT notes, body FROM alerts WHERE cluster = ? AND alert_key = ?", v.key, key)
	return record.Alert, err
}

// IncidentAlert returns an incident's alert, of any status, or nil.
func (v *View) IncidentAlert(ctx context.Context, id model.IncidentID) (*model.AlertRecord, error) {
	records, err := collect(ctx, v.session, scanAlert, "SELECT notes, body FROM alerts WHERE cluster = ? AND incident = ?", v.key, id)
	if len(records) == 0 {
		return nil, err
	}
	return &records[0], err
}

func scanAlert(rows *sql.Rows) (record model.AlertRecord, err error) {
	var body []byte
	if err = rows.Scan(&record.Meta, &body); err == nil {
		err = json.Unmarshal(body, &record.Alert)
	}
	if err == nil && record.Alert.OpenedAt.IsZero() { // format 6 kept it in the notes
		notes := struct {
			OpenedAt *time.Time `json:"opened_at"`
		}{&record.Alert.OpenedAt}
		err = json.Unmarshal(record.Meta, &notes)
	}
	return record, err
}

// Cursor returns that of the last plan, or nil.
func (a Alerting) Cursor(ctx context.Context) ([]byte, error) { return a.State(ctx, alertCursor) }

// SavePlan stores alerts, their messages and the planner's cursor together.
func (a Alerting) SavePlan(ctx context.Context, plan model.AlertPlan) error {
	return a.Update(ctx, func(tx *Tx) error {
		var alerts, dispatches [][]any
		for i := range plan.Records {
			alert, ended := &plan.Records[i].Alert, farFuture
			if alert.Status != model.AlertFiring {
				ended = alert.UpdatedAt.Unix()
			}
			alerts = append(alerts, []any{tx.key, alert.Key, alert.Incident, ended, string(plan.Records[i].Meta), bodyOf(alert)})
		}
		for i := range plan.Dispatches {
			d := &plan.Dispatches[i]
			dispatches = append(dispatches, []any{tx.key, d.Destination, d.Number, tx.now.Unix(), bodyOf(&d.Alert)})
		}
		if err := tx.replace(ctx, "alerts (cluster, alert_key, incident, ended, notes, body)", alerts...); err != nil {
			return err
		}
		if err := tx.replace(ctx, "dispatches (cluster, destination, number, at, body)", dispatches...); err != nil {
			return err
		}
		return tx.PutState(ctx, alertCursor, plan.Cursor)
	})
}
