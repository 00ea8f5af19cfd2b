package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"inquest/internal/model"
)

// Run is the outline of one attempt of a job.
type Run struct {
	ID         model.AttemptID
	Suffix     string // of the job as typed: "_4"
	User       string
	Start, End time.Time
	Judged     bool // it has a stored verdict
}

const (
	runsFrom   = "SELECT a.attempt, a.suffix, a.user_name, a.started, a.ended, v.attempt IS NOT NULL FROM attempts a"
	runsWhere  = joinVerdict + " WHERE a.cluster = ?"
	selectRuns = runsFrom + runsWhere
	withPrefix = " AND a.attempt > ? AND a.attempt < ?"
)

func (v *View) scanRun(rows *sql.Rows) (run Run, err error) {
	var key sql.RawBytes
	var started, ended int64
	err = rows.Scan(&key, &run.Suffix, &run.User, &started, &ended, &run.Judged)
	run.ID, run.Start, run.End = v.idOf(key), model.FromSeconds(started), model.FromSeconds(ended)
	return run, err
}

// Runs outlines every finished attempt that has the same job id as id, oldest
// first. As job ids wrap, they need not all be of one job.
func (v *View) Runs(ctx context.Context, id model.AttemptID) ([]Run, error) {
	prefix := jobPrefix(id)
	return collect(ctx, v.session, v.scanRun, selectRuns+withPrefix+" ORDER BY a.attempt", v.key, prefix, pastPrefix(prefix))
}

// jobsPerQuery is a fixed number, so that SQLite plans the query once.
const jobsPerQuery = 50

// RunsOfJobs is Runs for many different jobs. The attempts of each come together, oldest first.
func (v *View) RunsOfJobs(ctx context.Context, ids []model.AttemptID) (runs []Run, err error) {
	if len(ids) == 1 {
		return v.Runs(ctx, ids[0])
	}
	query := strings.Repeat(" UNION ALL "+selectRuns+withPrefix, jobsPerQuery)[len(" UNION ALL "):]
	for batch := range slices.Chunk(ids, jobsPerQuery) {
		args := make([]any, 0, 3*jobsPerQuery)
		for _, id := range batch {
			prefix := jobPrefix(id)
			args = append(args, v.key, prefix, pastPrefix(prefix))
		}
		for len(args) < cap(args) {
			args = append(args, v.key, []byte{0}, []byte{0})
		}
		if runs, err = collectOnto(ctx, v.session, runs, v.scanRun, query, args...); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(runs, func(a, b Run) int {
		return cmp.Or(cmp.Compare(a.ID.Raw, b.ID.Raw), cmp.Compare(a.ID.Part>>32, b.ID.Part>>32), cmp.Compare(a.ID.Submit, b.ID.Submit), cmp.Compare(a.ID.Part, b.ID.Part))
	})
	return runs, nil
}

// Family outlines the attempts of the job, array or heterogeneous job with that
// number, and of the task or component whose raw id it is, in no set order. A
// suffix such as "_4" narrows that to one member.
func (v *View) Family(ctx context.Context, number int64, suffix string) ([]Run, error) {
	prefix := rawPrefix(number)
	members, membersArgs := runsFrom+v.using("attempts_by_family")+runsWhere+" AND a.family = ?", []any{v.key, number}
	own, ownArgs := selectRuns+withPrefix, []any{v.key, prefix, pastPrefix(prefix)}
	if suffix != "" {
		members, membersArgs = members+" AND a.suffix = ?", append(membersArgs, suffix)
		own, ownArgs = own+" AND a.suffix = ? AND a.family IS NULL", append(ownArgs, suffix)
	}
	return collect(ctx, v.session, v.scanRun, members+" UNION ALL "+own, append(membersArgs, ownArgs...)...)
}

// IDsOf returns the ids of runs.
func IDsOf(runs []Run) []model.AttemptID {
	ids := make([]model.AttemptID, len(runs))
	for i := range runs {
		ids[i] = runs[i].ID
	}
	return ids
}
