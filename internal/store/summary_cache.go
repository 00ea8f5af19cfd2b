package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/gob"
	"errors"
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
)

// The table of summaries is a cache: each row sums up the attempts that ended in
// a day, or in some hours of a busy one. A transaction that changes an hour's
// attempts or verdicts deletes its row, and readers go to the attempts for whatever
// no row covers, so answers are exact whether or not Summarize has run. A release
// that changes what a row holds empties the table in a migration.

// attemptsPerSummary ends a row at the next full hour, which bounds the work at a period's edges.
const attemptsPerSummary = 40_000

// period runs from one Unix second up to but not including another.
type period struct{ from, until int64 }

func periodOf(since, until time.Time) period { return period{model.Seconds(since), upperBound(until)} }

// uncovered returns the parts of p that sorted periods within it leave.
func (p period) uncovered(covered []period) (gaps []period) {
	for _, c := range append(covered, period{p.until, p.until}) {
		if c.from > p.from {
			gaps = append(gaps, period{p.from, c.from})
		}
		p.from = c.until
	}
	return gaps
}

// readSummaries hands add a column of each row within a period, and scan the rest of the period.
func readSummaries[T any](ctx context.Context, v *View, column string, p period, add func(*T), scan func(period) error) error {
	covered, err := collect(ctx, v.session, func(rows *sql.Rows) (row period, err error) {
		var body sql.RawBytes
		var value T
		if err = rows.Scan(&row.from, &row.until, &body); err == nil {
			err = gob.NewDecoder(bytes.NewReader(body)).Decode(&value)
		}
		if err == nil {
			add(&value)
		}
		return row, err
	}, "SELECT started, ended, "+column+" FROM summaries WHERE cluster = ? AND started >= ? AND started < ? AND ended <= ? ORDER BY started",
		v.key, p.from, p.until, p.until)
	for _, gap := range p.uncovered(covered) {
		if err == nil {
			err = scan(gap)
		}
	}
	return err
}

// Summarize fills the gaps in the cache of summaries, a transaction for each row.
// Rows end at the midnights of zone, as the periods of most reports do.
func (c *Cluster) Summarize(ctx context.Context, zone *time.Location) error {
	_, newest, extentErr := c.Extent(ctx)
	covered, err := collect(ctx, c.session, func(rows *sql.Rows) (row period, err error) {
		err = rows.Scan(&row.from, &row.until)
		return row, err
	}, "SELECT started, ended FROM summaries WHERE cluster = ? ORDER BY started", c.key)
	if err := errors.Join(extentErr, err); err != nil {
		return err
	}
	last := min(model.Seconds(newest), c.store.now().Unix())
	for _, gap := range (period{1, farFuture}).uncovered(covered) {
		for gap.from < gap.until {
			row, err := c.nextSummary(ctx, gap, zone)
			if err != nil {
				return err
			}
			if row.from >= gap.until || row.until > last {
				break
			}
			if err := c.Update(ctx, func(tx *Tx) error { return tx.putSummary(ctx, row) }); err != nil {
				return err
			}
			gap.from = row.until
		}
	}
	return nil
}

// nextSummary returns the period of the first row of a gap, which is empty if no attempt ended in it.
func (v *View) nextSummary(ctx context.Context, gap period, zone *time.Location) (period, error) {
	nth := func(n int) (time.Time, error) {
		return optional(first(ctx, v.session, scanTime,
			"SELECT ended FROM attempts WHERE cluster = ? AND ended >= ? AND ended < ? ORDER BY ended LIMIT 1 OFFSET ?", v.key, gap.from, gap.until, n))
	}
	earliest, err := nth(0)
	if err != nil || earliest.IsZero() {
		return period{gap.until, gap.until}, err
	}
	year, month, day := earliest.In(zone).Date()
	midnight, next := time.Date(year, month, day, 0, 0, 0, 0, zone), time.Date(year, month, day+1, 0, 0, 0, 0, zone)
	// Where the clocks skip midnight, the next one can come out an hour early.
	gap = period{max(gap.from, min(midnight.Unix(), earliest.Unix())), min(gap.until, max(next.Unix(), earliest.Unix()+1))}
	full, err := nth(attemptsPerSummary)
	if !full.IsZero() {
		gap.until = min(gap.until, full.Truncate(time.Hour).Add(time.Hour).Unix())
	}
	return gap, err
}

func (tx *Tx) putSummary(ctx context.Context, p period) error {
	summary, nodes := Summary{}, NodeUsage{}
	attemptsErr := tx.eachAttempt(ctx, p, "", func(a *model.Attempt, group Group) {
		summary.Add(group, usageOf(a))
		nodes.add(a, group, nil)
	})
	failures, failuresErr := tx.scanSystemFailures(ctx, p)
	var bodies [3]bytes.Buffer
	if err := errors.Join(attemptsErr, failuresErr, tx.deleteSummaries(ctx, p), gob.NewEncoder(&bodies[0]).Encode(summary.packed()),
		gob.NewEncoder(&bodies[1]).Encode(failures), gob.NewEncoder(&bodies[2]).Encode(nodes.packed())); err != nil {
		return err
	}
	return tx.replace(ctx, "summaries (cluster, started, ended, failures, jobs, nodes)",
		[]any{tx.key, p.from, p.until, bodies[1].Bytes(), bodies[0].Bytes(), bodies[2].Bytes()})
}

// dropStaleSummaries deletes the rows of the hours whose attempts or verdicts the transaction has changed.
func (tx *Tx) dropStaleSummaries(ctx context.Context) error {
	hours := slices.Collect(maps.Keys(tx.dirty))
	for key := range tx.totals {
		if key.span == Hourly {
			hours = append(hours, key.start/secondsPerHour)
		}
	}
	slices.Sort(hours)
	for hours = slices.Compact(hours); len(hours) > 0; {
		run := 1
		for run < len(hours) && hours[run] == hours[run-1]+1 {
			run++
		}
		if err := tx.deleteSummaries(ctx, period{hours[0] * secondsPerHour, (hours[run-1] + 1) * secondsPerHour}); err != nil {
			return err
		}
		hours = hours[run:]
	}
	return nil
}

// deleteSummaries deletes the rows that overlap a period.
func (tx *Tx) deleteSummaries(ctx context.Context, p period) error {
	const longestRow = 48 * secondsPerHour
	return tx.exec(ctx, "DELETE FROM summaries WHERE cluster = ? AND started > ? AND started < ? AND ended > ?", tx.key, p.from-longestRow, p.until, p.from)
}
