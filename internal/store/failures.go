package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

const failuresPerPage = 5000

// Failure is the outline of an attempt with which something went wrong.
type Failure struct {
	// Attempt has its ids, user, account, times and size.
	Attempt    model.Attempt
	Cause      model.Cause
	Blame      model.Blame
	Incident   model.IncidentID // or 0
	OutputRead bool
	// Suspects is a hostlist, given only where the blame is the system's.
	Suspects string
	// Corroborated is model.Verdict's.
	Corroborated bool
}

// Failures hands visit, in order of their ends, those that ended from since up to
// but not including until: of one user or, for the empty name, of all.
func (v *View) Failures(ctx context.Context, since, until time.Time, user string, visit func(*Failure)) error {
	ended, key := model.Seconds(since), []byte{0}
	for {
		page, err := collect(ctx, v.session, v.scanFailure,
			"SELECT a.attempt, a.family, a.suffix, a.user_name, a.account, a.started, a.ended, a.node_count, a.share, a.gpus,"+
				" v.cause, v.blame, v.incident, v.symptom, CASE WHEN v.blame = 'system' THEN v.body END"+
				" FROM verdicts v CROSS JOIN attempts a ON a.cluster = v.cluster AND a.attempt = v.attempt"+
				" WHERE v.cluster = ? AND v.cause <> 'none' AND v.ended >= ? AND v.ended < ? AND (v.ended > ? OR v.attempt > ?)"+
				" AND (? = '' OR v.user_name = ?) ORDER BY v.ended, v.attempt LIMIT ?",
			v.key, ended, upperBound(until), ended, key, user, user, failuresPerPage)
		if err != nil {
			return err
		}
		for i := range page {
			visit(&page[i])
			ended, key = model.Seconds(page[i].Attempt.End), keyOf(page[i].Attempt.ID)
		}
		if len(page) < failuresPerPage {
			return nil
		}
	}
}

func (v *View) scanFailure(rows *sql.Rows) (f Failure, err error) {
	var key, symptomBody, verdictBody sql.RawBytes
	var incident sql.NullInt64
	var r attemptRow
	if err := rows.Scan(&key, &r.family, &r.suffix, &r.user, &r.account, &r.started, &r.ended, &r.nodeCount, &r.share, &r.gpus,
		&f.Cause, &f.Blame, &incident, &symptomBody, &verdictBody); err != nil {
		return f, err
	}
	var symptom struct {
		OutputRead bool `json:"output_read"`
	}
	var verdict struct {
		Suspects     string `json:"suspects"`
		Corroborated bool   `json:"corroborated"`
	}
	if err = decodeInto(symptomBody, &symptom); err == nil {
		err = decodeInto(verdictBody, &verdict)
	}
	f.Attempt, f.Incident = v.attemptOf(v.idOf(key), &r), model.IncidentID(incident.Int64)
	f.OutputRead, f.Suspects, f.Corroborated = symptom.OutputRead, verdict.Suspects, verdict.Corroborated
	return f, err
}

// Usage counts the attempts that Failures would choose from, and their node-hours.
func (v *View) Usage(ctx context.Context, since, until time.Time, user string) (attempts int, nodeHours float64, err error) {
	_, err = first(ctx, v.session, func(rows *sql.Rows) (struct{}, error) { return struct{}{}, rows.Scan(&attempts, &nodeHours) },
		"SELECT COUNT(*), COALESCE(SUM(CASE WHEN started > 0 AND ended > started"+
			" THEN (ended - started) * node_count * CASE WHEN share = 0 THEN 1 ELSE share END END), 0)"+
			" FROM attempts WHERE cluster = ? AND ended >= ? AND ended < ? AND (? = '' OR user_name = ?)",
		v.key, model.Seconds(since), upperBound(until), user, user)
	return attempts, nodeHours / secondsPerHour, err
}
