package store

import (
	"context"
	"database/sql"
	"strconv"
	"time"

	"inquest/internal/model"
)

// StoredIncident is an incident, and a digest of what the detector last said of it.
type StoredIncident struct {
	model.Incident
	Digest int64
}

// declaredDigest marks the incidents that admins declared. The detector's digests are not negative.
const declaredDigest = -1

const selectIncidents = "SELECT body FROM incidents WHERE cluster = ?"

// Incident returns an incident of any status, or ErrNotFound. Like every
// incident that the store returns, it does not list its victims: see Victims.
func (v *View) Incident(ctx context.Context, id model.IncidentID) (model.Incident, error) {
	return first(ctx, v.session, scanBody[model.Incident], selectIncidents+" AND id = ?", v.key, id)
}

// OpenIncidents returns those whose fault is thought to last, oldest first.
func (v *View) OpenIncidents(ctx context.Context) ([]model.Incident, error) {
	return collect(ctx, v.session, scanBody[model.Incident], selectIncidents+" AND ended = ? ORDER BY id", v.key, farFuture)
}

// Incidents returns those that overlap since to until, oldest first. It leaves out withdrawn ones.
func (v *View) Incidents(ctx context.Context, since, until time.Time) ([]model.Incident, error) {
	return collect(ctx, v.session, scanBody[model.Incident],
		selectIncidents+" AND ended >= ? AND first_seen < ? AND status <> ? ORDER BY first_seen, id",
		v.key, model.Seconds(since), upperBound(until), model.IncidentWithdrawn)
}

// DeclaredIncidents returns those that admins declared, have not dismissed, and that had not ended before since.
func (v *View) DeclaredIncidents(ctx context.Context, since time.Time) ([]model.Incident, error) {
	return collect(ctx, v.session, scanBody[model.Incident], selectIncidents+" AND ended >= ? AND digest = ? AND status <> ? ORDER BY id",
		v.key, model.Seconds(since), declaredDigest, model.IncidentDismissed)
}

// StoredIncidents returns all of the detector's that had not ended before since, in order of their ids.
func (v *View) StoredIncidents(ctx context.Context, since time.Time) ([]StoredIncident, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (stored StoredIncident, err error) {
		var body sql.RawBytes
		if err = rows.Scan(&stored.Digest, &body); err == nil {
			err = decodeInto(body, &stored.Incident)
		}
		return stored, err
	}, "SELECT digest, body FROM incidents WHERE cluster = ? AND ended >= ? AND digest <> ? ORDER BY id", v.key, model.Seconds(since), declaredDigest)
}

// ClosedIncidents returns those of the detector's that an admin resolved or dismissed from since up to but not including until.
func (v *View) ClosedIncidents(ctx context.Context, since, until time.Time) ([]model.Incident, error) {
	return collect(ctx, v.session, scanBody[model.Incident], selectIncidents+" AND closed >= ? AND closed < ? AND digest <> ? ORDER BY id",
		v.key, max(model.Seconds(since), 1), upperBound(until), declaredDigest)
}

// NextIncidentID returns the id for a new incident. Ids are never used twice.
func (tx *Tx) NextIncidentID(ctx context.Context) (model.IncidentID, error) {
	last, err := first(ctx, tx.session, scanOne[sql.NullInt64], "SELECT MAX(id) FROM incidents WHERE cluster = ?", tx.key)
	return model.IncidentID(last.Int64 + 1), err
}

// PutIncident stores an incident with the totals of its stored victims. If that
// changes it, it gets its next revision and an entry in the change log.
func (tx *Tx) PutIncident(ctx context.Context, incident *StoredIncident, backfill bool) error {
	old, err := optional(tx.Incident(ctx, incident.ID))
	if err != nil {
		return err
	}
	i := &incident.Incident
	i.Cluster, i.Revision, i.UpdatedAt = tx.name, old.Revision, old.UpdatedAt
	i.Jobs, i.VerdictIDs = []string{}, []model.AttemptID{}
	i.Evidence, i.Actions = append([]model.Evidence{}, i.Evidence...), append([]model.IncidentAction{}, i.Actions...)
	if err := tx.sumVictims(ctx, i, old.UserCount); err != nil {
		return err
	}
	if bodyOf(i) != bodyOf(&old) {
		i.Revision, i.UpdatedAt = old.Revision+1, tx.now
		tx.LogChange(model.Change{Kind: model.ChangeIncident, Subject: strconv.FormatInt(int64(i.ID), 10), Revision: i.Revision, Backfill: backfill})
	}
	if i.Declared {
		incident.Digest = declaredDigest
	}
	ended := farFuture
	if i.ResolvedAt != nil {
		ended = i.ResolvedAt.Unix()
	}
	return tx.replace(ctx, "incidents (cluster, id, status, first_seen, ended, closed, digest, body)",
		[]any{tx.key, i.ID, i.Status, model.Seconds(i.FirstSeen), ended, model.Seconds(i.ClosedAt()), incident.Digest, bodyOf(i)})
}
