package store

import (
	"context"
	"database/sql"
	"math"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

func (v *View) fromVictims() string {
	return " FROM victims x" + v.using("victims_by_incident") + " WHERE x.cluster = ? AND x.incident = ?"
}

// An admin who overrules a victim's verdict away from the system takes it out of
// its incident: its verdict then names none.
const notOverruled = " AND NOT EXISTS (" +
	"SELECT 1 FROM overrulings o JOIN verdicts v ON v.cluster = o.cluster AND v.attempt = o.attempt" +
	" WHERE o.cluster = x.cluster AND o.attempt = x.attempt AND v.blame <> 'system')"

const selectVictims = "SELECT x.attempt, x.job, x.user_name, x.uid, x.ended, x.node_hours, x.gpu_hours"

func (v *View) scanVictim(rows *sql.Rows) (victim model.Victim, err error) {
	var key sql.RawBytes
	var uid sql.NullInt64
	var ended int64
	err = rows.Scan(&key, &victim.Job, &victim.User.Name, &uid, &ended, &victim.NodeHours, &victim.GPUHours)
	victim.ID, victim.End = v.idOf(key), model.FromSeconds(ended)
	victim.User.UID, victim.User.HasUID = uint32(uid.Int64), uid.Valid
	return victim, err
}

// Victims returns an incident's victims in order of their ends, those that still run first.
func (v *View) Victims(ctx context.Context, id model.IncidentID) ([]model.Victim, error) {
	return collect(ctx, v.session, v.scanVictim, selectVictims+v.fromVictims()+notOverruled+" ORDER BY x.ended, x.attempt", v.key, id)
}

// Claims is Victims with those that an admin has overruled.
func (v *View) Claims(ctx context.Context, id model.IncidentID) ([]model.Victim, error) {
	return collect(ctx, v.session, v.scanVictim, selectVictims+v.fromVictims(), v.key, id)
}

// ClaimsThatEnded returns the incidents with a victim that was stored as running and has since ended.
func (v *View) ClaimsThatEnded(ctx context.Context) ([]model.IncidentID, error) {
	return collect(ctx, v.session, scanOne[model.IncidentID], "SELECT DISTINCT x.incident FROM sightings s"+
		" CROSS JOIN victims x ON x.cluster = s.cluster AND x.attempt = s.attempt"+
		" CROSS JOIN attempts a ON a.cluster = s.cluster AND a.attempt = s.attempt WHERE s.cluster = ? AND x.ended = 0", v.key)
}

// sumVictims is given the count of users as it last stood, since retention removes their names.
func (tx *Tx) sumVictims(ctx context.Context, incident *model.Incident, users int) error {
	var unnamed int
	_, err := first(ctx, tx.session, func(rows *sql.Rows) (struct{}, error) {
		return struct{}{}, rows.Scan(&incident.JobCount, &incident.UserCount, &unnamed, &incident.NodeHoursLost, &incident.GPUHoursLost)
	}, "SELECT COUNT(*), COUNT(DISTINCT NULLIF(x.user_name, '')), COUNT(*) - COUNT(NULLIF(x.user_name, '')),"+
		" COALESCE(SUM(FLOOR(x.node_hours * 3600 + 0.5)), 0), COALESCE(SUM(FLOOR(x.gpu_hours * 3600 + 0.5)), 0)"+tx.fromVictims()+notOverruled, tx.key, incident.ID)
	if unnamed > 0 {
		incident.UserCount = max(incident.UserCount, min(users, incident.UserCount+unnamed), 1)
	}
	// Whole seconds give the same sum in whichever order a database adds them.
	incident.NodeHoursLost, incident.GPUHoursLost = math.Round(incident.NodeHoursLost/3.6)/1e3, math.Round(incident.GPUHoursLost/3.6)/1e3
	return err
}

// PutVictims makes attempts the victims of an incident, and no longer of any other.
func (tx *Tx) PutVictims(ctx context.Context, id model.IncidentID, victims []model.Victim) error {
	rows := make([][]any, len(victims))
	for i, x := range victims {
		uid := sql.NullInt64{Int64: int64(x.User.UID), Valid: x.User.HasUID}
		rows[i] = []any{tx.key, keyOf(x.ID), id, clip(x.Job), clip(x.User.Name), uid, model.Seconds(x.End), x.NodeHours, x.GPUHours}
	}
	return tx.replace(ctx, "victims (cluster, attempt, incident, job, user_name, uid, ended, node_hours, gpu_hours)", rows...)
}

// DeleteVictims makes attempts the victims of no incident.
func (tx *Tx) DeleteVictims(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "DELETE FROM victims WHERE cluster = ? AND attempt IN ({keys})", ids)
}

// IncidentsOf returns the incident that claims each attempt as a victim or, for
// an unfinished attempt, an open one on its nodes.
func (v *View) IncidentsOf(ctx context.Context, attempts []*model.Attempt) (map[model.AttemptID]*model.Incident, error) {
	ids := make([]model.AttemptID, len(attempts))
	for i, a := range attempts {
		ids[i] = a.ID
	}
	type claim struct {
		attempt  model.AttemptID
		incident model.IncidentID
	}
	claims, err := collectByID(ctx, v, func(rows *sql.Rows) (c claim, err error) {
		var key sql.RawBytes
		err = rows.Scan(&key, &c.incident)
		c.attempt = v.idOf(key)
		return c, err
	}, "SELECT attempt, incident FROM victims WHERE cluster = ? AND attempt IN ({keys})", ids)
	if err != nil {
		return nil, err
	}
	found, byID := map[model.AttemptID]*model.Incident{}, map[model.IncidentID]*model.Incident{}
	for _, c := range claims {
		if byID[c.incident] == nil {
			incident, err := v.Incident(ctx, c.incident)
			if err != nil {
				return nil, err
			}
			byID[c.incident] = &incident
		}
		found[c.attempt] = byID[c.incident]
	}
	return found, v.addThreats(ctx, attempts, found)
}

func (v *View) addThreats(ctx context.Context, attempts []*model.Attempt, found map[model.AttemptID]*model.Incident) error {
	var running []*model.Attempt
	for _, a := range attempts {
		if !a.Finished() && found[a.ID] == nil {
			running = append(running, a)
		}
	}
	if len(running) == 0 {
		return nil
	}
	open, err := v.OpenIncidents(ctx)
	for i := range open {
		nodes := hostlist.SetOf(open[i].Nodes)
		for _, a := range running {
			if found[a.ID] == nil && open[i].Threatens(a.NodeCount) && nodes.Overlaps(a.Nodes) {
				found[a.ID] = &open[i]
			}
		}
	}
	return err
}
