package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"time"

	"inquest/internal/model"
)

const observationsPerPage = 2500

// A clean attempt, which has a series, is spared the look-up of a verdict.
const selectObservations = `SELECT attempt, family, suffix, user_name, account, name, partition_name, nodes, started, ended, limit_seconds, cpus,
	CASE WHEN series IS NULL THEN (SELECT symptom FROM verdicts v WHERE v.cluster = a.cluster AND v.attempt = a.attempt) ELSE '' END
	FROM attempts a WHERE cluster = ? AND ended >= ? AND ended < ? AND (ended > ? OR attempt > ?) ORDER BY ended, attempt LIMIT ?`

// Observations returns a page of the attempts that ended up to but not including
// until, in order of their ends, and where the next begins, which is zero at the
// end. To begin, give only the End. It leaves out the attempts that wait for their
// first verdict: storing that marks their hour dirty.
func (v *View) Observations(ctx context.Context, after Position, until time.Time) (page []model.Observation, next Position, err error) {
	ended, key := model.Seconds(after.End), []byte{0}
	if !after.ID.IsZero() {
		key, page = keyOf(after.ID), make([]model.Observation, 0, observationsPerPage)
	}
	all, err := collectOnto(ctx, v.session, page, v.scanObservation, selectObservations, v.key, ended, upperBound(until), ended, key, observationsPerPage)
	if len(all) == observationsPerPage {
		next = Position{End: all[len(all)-1].At, ID: all[len(all)-1].ID}
	}
	return slices.DeleteFunc(all, func(o model.Observation) bool { return o.Symptom.Cause == "" }), next, err
}

func (v *View) scanObservation(rows *sql.Rows) (o model.Observation, err error) {
	var key sql.RawBytes
	var family sql.NullInt64
	var symptom sql.NullString
	var started, ended, limit int64
	if err := rows.Scan(&key, &family, &o.Job, &o.User, &o.Account, &o.Name, &o.Partition, &o.Nodes, &started, &ended, &limit, &o.CPUs, &symptom); err != nil {
		return o, err
	}
	o.ID, o.Start, o.At = v.idOf(key), model.FromSeconds(started), model.FromSeconds(ended)
	o.TimeLimit = time.Duration(limit) * time.Second
	o.Job = strconv.FormatInt(cmp.Or(family.Int64, o.ID.Raw), 10) + o.Job
	if symptom.Valid && symptom.String == "" {
		o.Symptom = model.Symptom{Cause: model.CauseNone, Blame: model.BlameNone}
	}
	err = decodeInto([]byte(symptom.String), &o.Symptom)
	return o, err
}
