package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"inquest/internal/model"
)

// SystemFailure is an attempt whose verdict blames the system.
type SystemFailure struct {
	ID                            model.AttemptID
	Job, User, Account, Partition string
	End                           time.Time
	Usage                         Usage
	// Billing is model.Attempt's.
	Billing      int
	Cause        model.Cause
	Incident     model.IncidentID // or 0
	Suspects     string           // a hostlist
	Corroborated bool
}

// SystemFailures returns those that ended from since up to but not including until, in order of their ends.
func (v *View) SystemFailures(ctx context.Context, since, until time.Time) ([]SystemFailure, error) {
	var parts [][]SystemFailure
	err := readSummaries(ctx, v, "failures", periodOf(since, until), func(part *[]SystemFailure) { parts = append(parts, *part) }, func(p period) error {
		part, err := v.scanSystemFailures(ctx, p)
		parts = append(parts, part)
		return err
	})
	parts = slices.DeleteFunc(parts, func(part []SystemFailure) bool { return len(part) == 0 })
	slices.SortFunc(parts, func(a, b []SystemFailure) int { return a[0].End.Compare(b[0].End) })
	return slices.Concat(parts...), err
}

func (v *View) scanSystemFailures(ctx context.Context, p period) ([]SystemFailure, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (f SystemFailure, err error) {
		var key, body sql.RawBytes
		var r attemptRow
		var record struct {
			Billing int `json:"billing"`
		}
		if err = rows.Scan(&key, &r.family, &r.suffix, &r.user, &r.account, &r.partition, &r.started, &r.ended, &r.nodeCount, &r.share, &r.gpus,
			&f.Cause, &f.Incident, &f.Suspects, &f.Corroborated, &body); err == nil {
			err = decodeInto(body, &record)
		}
		a := v.attemptOf(v.idOf(key), &r)
		f.ID, f.Job, f.User, f.Account, f.Partition, f.End = a.ID, a.Job, r.user, r.account, r.partition, a.End
		f.Usage, f.Billing = usageOf(&a), record.Billing
		return f, err
	}, "SELECT a.attempt, a.family, a.suffix, a.user_name, a.account, a.partition_name, a.started, a.ended, a.node_count, a.share, a.gpus,"+
		` v.cause, COALESCE(v.incident, 0), COALESCE(v.suspects, ''), v.body LIKE '%"corroborated":true%', r.body`+
		" FROM verdicts v"+v.using("verdicts_by_blame")+" CROSS JOIN attempts a ON a.cluster = v.cluster AND a.attempt = v.attempt"+joinRecord+
		" WHERE v.cluster = ? AND v.blame = ? AND v.ended >= ? AND v.ended < ? AND v.cause <> ? ORDER BY v.ended, v.attempt",
		v.key, model.BlameSystem, p.from, p.until, model.CauseNone)
}
