package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const drainState = "drains"

// Drains returns those that are active or have changed since a moment, oldest
// first. They lack JobsLostSince: see CountLostJobs.
func (v *View) Drains(ctx context.Context, since time.Time) ([]model.Drain, error) {
	return collect(ctx, v.session, scanBody[model.Drain],
		"SELECT body FROM drains"+v.using("drains_by_end")+" WHERE cluster = ? AND ended >= ? ORDER BY id", v.key, model.Seconds(since))
}

// ActiveDrains returns those whose nodes may now be drained, oldest first.
func (v *View) ActiveDrains(ctx context.Context) ([]model.Drain, error) {
	return v.Drains(ctx, time.Unix(farFuture, 0))
}

// IncidentDrains returns an incident's, oldest first.
func (v *View) IncidentDrains(ctx context.Context, id model.IncidentID) ([]model.Drain, error) {
	drains, err := collect(ctx, v.session, scanBody[model.Drain],
		"SELECT body FROM drains"+v.using("drains_by_incident")+" WHERE cluster = ? AND incident = ? ORDER BY id", v.key, id)
	for i := 0; i < len(drains) && err == nil; i++ {
		err = v.CountLostJobs(ctx, &drains[i])
	}
	return drains, err
}

// CountLostJobs fills in a drain's JobsLostSince.
func (v *View) CountLostJobs(ctx context.Context, drain *model.Drain) error {
	incident, err := v.MergedIncident(ctx, drain.Incident)
	if err != nil {
		return err
	}
	victims, err := v.VictimsStartedAfter(ctx, incident.ID, drain.At)
	nodes := hostlist.SetOf(drain.Nodes)
	drain.JobsLostSince = 0
	for _, victim := range victims {
		if nodes.Overlaps(victim.Nodes) {
			drain.JobsLostSince++
		}
	}
	return err
}

// MergedIncident returns an incident or, if it has become part of another, that one.
func (v *View) MergedIncident(ctx context.Context, id model.IncidentID) (model.Incident, error) {
	for seen := map[model.IncidentID]bool{}; ; {
		incident, err := v.Incident(ctx, id)
		if seen[id] = true; err != nil || incident.MergedInto == nil || seen[*incident.MergedInto] {
			return incident, err
		}
		id = *incident.MergedInto
	}
}

// VictimRun is whose a finished victim was, and when and where it ran.
type VictimRun struct {
	User, Account, Nodes string
	Start                time.Time
}

// VictimsStartedAfter returns an incident's finished victims that started after a moment.
func (v *View) VictimsStartedAfter(ctx context.Context, id model.IncidentID, after time.Time) ([]VictimRun, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (run VictimRun, err error) {
		var started int64
		err = rows.Scan(&run.User, &run.Account, &run.Nodes, &started)
		run.Start = model.FromSeconds(started)
		return run, err
	}, "SELECT a.user_name, a.account, a.nodes, a.started FROM victims x"+v.using("victims_by_incident")+
		" CROSS JOIN attempts a ON a.cluster = x.cluster AND a.attempt = x.attempt"+
		" WHERE x.cluster = ? AND x.incident = ? AND x.ended > ? AND a.started > ?"+notOverruled, v.key, id, model.Seconds(after), model.Seconds(after))
}

// LastDrainID returns the highest id of a drain, or 0.
func (v *View) LastDrainID(ctx context.Context) (int64, error) {
	return first(ctx, v.session, scanOne[int64], "SELECT COALESCE(MAX(id), 0) FROM drains WHERE cluster = ?", v.key)
}

// PutDrains stores drains under their ids.
func (tx *Tx) PutDrains(ctx context.Context, drains []model.Drain) error {
	rows := make([][]any, len(drains))
	for i := range drains {
		drain, ended := &drains[i], drains[i].UpdatedAt.Unix()
		if drain.Status.Active() {
			ended = farFuture
		}
		rows[i] = []any{tx.key, drain.ID, drain.Incident, ended, bodyOf(drain)}
	}
	return tx.replace(ctx, "drains (cluster, id, incident, ended, body)", rows...)
}

// DrainState returns whether the cluster's nodes are drained automatically.
func (v *View) DrainState(ctx context.Context) (model.DrainState, error) {
	state := model.DrainState{Cluster: v.name}
	stored, err := v.State(ctx, drainState)
	if err == nil {
		err = decodeInto(stored, &state)
	}
	return state, err
}

// ChangeDrainState stores what change makes of the state, and returns that.
func (tx *Tx) ChangeDrainState(ctx context.Context, change func(*model.DrainState)) (model.DrainState, error) {
	state, err := tx.DrainState(ctx)
	if err != nil {
		return state, err
	}
	change(&state)
	return state, tx.PutState(ctx, drainState, []byte(bodyOf(&state)))
}
