package store

import (
	"context"
	"database/sql"
	"math"
	"time"

	"inquest/internal/model"
)

// Span is the length of the periods that totals are kept for, in UTC.
type Span int

// The spans. Totals outlive the retention of the attempts that they count.
const (
	Hourly  Span = 1
	Monthly Span = 2 // only these tell accounts apart
)

// Total counts the attempts of one kind that ended in one period.
type Total struct {
	Start     time.Time
	Account   string
	State     string
	Cause     model.Cause // as Counted
	Blame     model.Blame
	Jobs      int64
	NodeHours float64
	GPUHours  float64
}

type totalKey struct {
	span         Span
	start        int64
	group, state string // the group is a month's account, or a recent hour's partition
	cause        model.Cause
	blame        model.Blame
}

// amount is in whole seconds, so that a revision takes back exactly what was added.
type amount struct{ jobs, nodeSeconds, gpuSeconds int64 }

// addToTotals adds an attempt to the totals, or with a sign of -1 takes it out.
func (tx *Tx) addToTotals(a *model.Attempt, cause model.Cause, blame model.Blame, sign int64) {
	end := time.Unix(model.Seconds(a.End), 0).UTC()
	cause = cause.Counted(a.Start, a.End, a.Nodes)
	month := time.Date(end.Year(), end.Month(), 1, 0, 0, 0, 0, time.UTC)
	for _, key := range [...]totalKey{
		{Hourly, end.Truncate(time.Hour).Unix(), "", clip(a.State), cause, blame},
		{Monthly, month.Unix(), clip(a.Account), clip(a.State), cause, blame},
		{recent, end.Truncate(time.Hour).Unix(), clip(a.Partition), clip(a.State), cause, blame},
	} {
		sum := tx.totals[key]
		sum.jobs += sign
		sum.nodeSeconds += sign * int64(math.Round(a.NodeHours()*secondsPerHour))
		sum.gpuSeconds += sign * int64(math.Round(a.GPUHours()*secondsPerHour))
		tx.totals[key] = sum
	}
}

func (tx *Tx) flushTotals(ctx context.Context) error {
	var rows [][]any
	for k, sum := range tx.totals {
		if k.span != recent && sum != (amount{}) {
			rows = append(rows, []any{tx.key, k.span, k.start, k.group, k.state, k.cause, k.blame, sum.jobs, sum.nodeSeconds, sum.gpuSeconds})
		}
	}
	if err := tx.dropStaleSummaries(ctx); err != nil {
		return err
	}
	if err := tx.flushRecentTotals(ctx); err != nil {
		return err
	}
	return tx.upsert(ctx, "totals (cluster, span, started, account, state, cause, blame, jobs, node_seconds, gpu_seconds)", addAmounts, rows...)
}

const addAmounts = "jobs = jobs + {jobs}, node_seconds = node_seconds + {node_seconds}, gpu_seconds = gpu_seconds + {gpu_seconds}"

// Totals returns those of the periods that begin from since up to but not
// including until, oldest first.
func (v *View) Totals(ctx context.Context, span Span, since, until time.Time) ([]Total, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (t Total, err error) {
		var started int64
		err = rows.Scan(&started, &t.Account, &t.State, &t.Cause, &t.Blame, &t.Jobs, &t.NodeHours, &t.GPUHours)
		t.Start, t.NodeHours, t.GPUHours = model.FromSeconds(started), t.NodeHours/secondsPerHour, t.GPUHours/secondsPerHour
		return t, err
	}, "SELECT started, account, state, cause, blame, jobs, node_seconds, gpu_seconds FROM totals"+
		" WHERE cluster = ? AND span = ? AND started >= ? AND started < ? AND jobs <> 0 ORDER BY started, account, state, cause, blame",
		v.key, span, model.Seconds(since), upperBound(until))
}
