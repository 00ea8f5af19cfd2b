package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

// SuspectJob is an attempt whose verdict blames the system and names suspects.
type SuspectJob struct {
	ID        model.AttemptID
	Job, User string
	End       time.Time
	Suspects  string // a hostlist
	NodeHours float64
}

// SuspectJobs returns the newest limit of those that ended at since or later, newest first.
func (v *View) SuspectJobs(ctx context.Context, since time.Time, limit int) ([]SuspectJob, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (SuspectJob, error) {
		var key sql.RawBytes
		var r attemptRow
		var suspects string
		err := rows.Scan(&key, &r.family, &r.suffix, &r.user, &r.started, &r.ended, &r.nodeCount, &r.share, &suspects)
		a := v.attemptOf(v.idOf(key), &r)
		return SuspectJob{ID: a.ID, Job: a.Job, User: r.user, End: a.End, Suspects: suspects, NodeHours: a.NodeHours()}, err
	}, "SELECT a.attempt, a.family, a.suffix, a.user_name, a.started, a.ended, a.node_count, a.share, v.suspects"+fromVerdicts+
		" AND v.suspects IS NOT NULL AND v.ended >= ? AND v.blame = ? ORDER BY v.ended DESC LIMIT ?",
		v.key, model.Seconds(since), model.BlameSystem, limit)
}
