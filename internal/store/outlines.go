package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

// Outline is as much of an attempt and its verdict as a picture needs.
type Outline struct {
	ID         model.AttemptID
	Job, User  string
	Start, End time.Time
	Nodes      string // a hostlist
	NodeHours  float64
	// Cause is empty for an attempt without a stored verdict.
	Cause    model.Cause
	Blame    model.Blame
	Incident model.IncidentID
	Suspects string // a hostlist
}

const selectOutlines = "SELECT a.attempt, a.family, a.suffix, a.user_name, a.started, a.ended, a.nodes, a.node_count, a.share," +
	" COALESCE(v.cause, ''), COALESCE(v.blame, ''), COALESCE(v.incident, 0), COALESCE(v.suspects, '')"

func (v *View) scanOutline(rows *sql.Rows) (o Outline, err error) {
	var key sql.RawBytes
	var r attemptRow
	err = rows.Scan(&key, &r.family, &r.suffix, &r.user, &r.started, &r.ended, &r.nodes, &r.nodeCount, &r.share, &o.Cause, &o.Blame, &o.Incident, &o.Suspects)
	a := v.attemptOf(v.idOf(key), &r)
	o.ID, o.Job, o.User, o.Start, o.End, o.Nodes, o.NodeHours = a.ID, a.Job, r.user, a.Start, a.End, r.nodes, a.NodeHours()
	return o, err
}

// Outlines returns the attempts that ended at since or later and began by until. It looks at
// no more than limit: if there are more, reached is the end of the first that it left out.
func (v *View) Outlines(ctx context.Context, since, until time.Time, limit int) (outlines []Outline, reached time.Time, err error) {
	last, err := optional(first(ctx, v.session, scanTime,
		"SELECT ended FROM attempts WHERE cluster = ? AND ended >= ? ORDER BY ended LIMIT 1 OFFSET ?", v.key, model.Seconds(since), limit))
	if err != nil {
		return nil, last, err
	}
	outlines, err = collect(ctx, v.session, v.scanOutline,
		selectOutlines+" FROM attempts a"+joinVerdict+" WHERE a.cluster = ? AND a.ended >= ? AND a.ended < ? AND a.started BETWEEN 1 AND ?",
		v.key, model.Seconds(since), upperBound(last), upperBound(until))
	return outlines, last, err
}

// VictimOutlines returns the first limit of an incident's victims that have ended.
func (v *View) VictimOutlines(ctx context.Context, id model.IncidentID, limit int) ([]Outline, error) {
	return collect(ctx, v.session, v.scanOutline, selectOutlines+fromVerdicts+" AND v.incident = ? ORDER BY v.ended LIMIT ?", v.key, id, limit)
}

// NodeNames lists the nodes that snapshots have shown, in no set order.
func (v *View) NodeNames(ctx context.Context) ([]string, error) {
	return collect(ctx, v.session, scanOne[string], "SELECT name FROM nodes WHERE cluster = ?", v.key)
}
