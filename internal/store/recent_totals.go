package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

const (
	// recent marks the keys of hourly totals by partition, which have a table of their own.
	recent Span = -1
	// recentFor is how long those are kept.
	recentFor = 48 * time.Hour
)

// PartitionTotal is a Total of one partition.
type PartitionTotal struct {
	Partition string
	Total
}

func (tx *Tx) flushRecentTotals(ctx context.Context) error {
	var rows [][]any
	oldest := tx.now.Add(-recentFor).Unix()
	for k, sum := range tx.totals {
		if k.span == recent && k.start >= oldest && sum != (amount{}) {
			rows = append(rows, []any{tx.key, k.start, k.group, k.state, k.cause, k.blame, sum.jobs, sum.nodeSeconds, sum.gpuSeconds})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	if err := tx.exec(ctx, "DELETE FROM recent_totals WHERE cluster = ? AND started < ?", tx.key, oldest); err != nil {
		return err
	}
	return tx.upsert(ctx, "recent_totals (cluster, started, partition_name, state, cause, blame, jobs, node_seconds, gpu_seconds)", addAmounts, rows...)
}

// RecentTotals sums up by partition the hours that begin at since or later, which must be within the last two days.
func (v *View) RecentTotals(ctx context.Context, since time.Time) ([]PartitionTotal, error) {
	const kinds = "partition_name, state, cause, blame"
	return collect(ctx, v.session, func(rows *sql.Rows) (t PartitionTotal, err error) {
		err = rows.Scan(&t.Partition, &t.State, &t.Cause, &t.Blame, &t.Jobs, &t.NodeHours, &t.GPUHours)
		t.NodeHours, t.GPUHours = t.NodeHours/secondsPerHour, t.GPUHours/secondsPerHour
		return t, err
	}, "SELECT "+kinds+", SUM(jobs), SUM(node_seconds), SUM(gpu_seconds) FROM recent_totals"+
		" WHERE cluster = ? AND started >= ? AND jobs <> 0 GROUP BY "+kinds+" ORDER BY SUM(jobs) DESC, "+kinds, v.key, model.Seconds(since))
}
