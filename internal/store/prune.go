package store

import (
	"context"
	"errors"
	"time"

	"inquest/internal/model"
)

// Data expires once it is both older than the cutoff and was stored before it,
// so that imported history stays as long as anything else. Totals, incidents,
// silences and maintenance windows never expire, but incidents lose the names of their users.

const (
	// prunedPerUpdate keeps each transaction short enough not to hold up a poll.
	prunedPerUpdate = 1000
	// liveGrace is how long an output's path waits for accounting to deliver its job.
	liveGrace = 7 * 24 * time.Hour
)

// Prune deletes what has expired, in many short transactions, and returns how
// many attempts that was.
func (c *Cluster) Prune(ctx context.Context, cutoff time.Time) (pruned int, err error) {
	for from := int64(0); ; {
		expired, err := collect(ctx, c.session, c.scanPlacement,
			"SELECT attempt, started, ended, '' FROM attempts WHERE cluster = ? AND ended >= ? AND ended < ? AND stored_at < ? ORDER BY ended LIMIT ?",
			c.key, from, cutoff.Unix(), cutoff.Unix(), prunedPerUpdate)
		if err != nil {
			return pruned, err
		}
		if len(expired) == 0 {
			return pruned, errors.Join(c.pruneSearchIndex(ctx, cutoff), c.pruneRest(ctx, cutoff))
		}
		ids, ends := make([]model.AttemptID, len(expired)), make([]int64, len(expired))
		for i := range expired {
			ids[i], ends[i] = expired[i].ID, model.Seconds(expired[i].End)
		}
		if err := c.Update(ctx, func(tx *Tx) error {
			return errors.Join(tx.deleteAttempts(ctx, ids), tx.markExpired(ctx, ends, true), tx.deleteSummaries(ctx, period{ends[0], ends[len(ends)-1] + 1}))
		}); err != nil {
			return pruned, err
		}
		from, pruned = model.Seconds(expired[len(expired)-1].End), pruned+len(ids)
	}
}

func (tx *Tx) deleteAttempts(ctx context.Context, ids []model.AttemptID) error {
	for _, table := range []string{"attempts", "records", "outputs", "verdicts", "overrulings", "sightings", "set_aside"} {
		if err := tx.execByID(ctx, "DELETE FROM "+table+" WHERE cluster = ? AND attempt IN ({keys})", ids); err != nil {
			return err
		}
	}
	return tx.execByID(ctx, "UPDATE victims SET user_name = '', uid = NULL WHERE cluster = ? AND attempt IN ({keys})", ids)
}

func (c *Cluster) pruneRest(ctx context.Context, cutoff time.Time) error {
	for _, expiry := range []struct {
		table, order, condition string
	}{
		{"changes", "number", "at < ? AND at < ?"},
		{"node_events", "ended", "ended < ? AND stored_at < ?"},
		{"job_events", "at", "at < ? AND stored_at < ?"},
		{"node_logs", "last_at", "last_at < ? AND stored_at < ?"},
		{"signals", "at", "at < ? AND stored_at < ?"},
		{"alerts", "ended", "ended < ? AND ended < ?"},
		{"dispatches", "number", "at < ? AND at < ?"},
		{"set_aside", "at", "at < ? AND at < ?"},
		{"refusals", "number", "at < ? AND at < ?"},
		{"mails", "at", "at < ? AND at < ?"},
	} {
		if err := c.pruneTable(ctx, expiry.table, expiry.order, expiry.condition, cutoff); err != nil {
			return err
		}
	}
	return c.Update(ctx, func(tx *Tx) error {
		lost, err := collect(ctx, tx.session, tx.scanID, "SELECT attempt FROM live WHERE cluster = ? AND gone BETWEEN 1 AND ? AND NOT "+accounted,
			tx.key, tx.now.Add(-liveGrace).Unix())
		if err != nil {
			return err
		}
		if err := tx.deleteAttempts(ctx, lost); err != nil {
			return err
		}
		return tx.exec(ctx, "DELETE FROM live WHERE cluster = ? AND gone > 0 AND (gone <= ? OR "+accounted+")", tx.key, tx.now.Add(-liveGrace).Unix())
	})
}

// pruneTable deletes the rows that meet a condition on the cutoff, a batch at a
// time in the order of an indexed column.
func (c *Cluster) pruneTable(ctx context.Context, table, order, condition string, cutoff time.Time) error {
	where := " FROM " + table + " WHERE cluster = ? AND " + condition
	args := []any{c.key, cutoff.Unix(), cutoff.Unix()}
	for {
		batch, err := collect(ctx, c.session, scanOne[int64], "SELECT "+order+where+" ORDER BY "+order+" LIMIT ?", append(args, prunedPerUpdate)...)
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := c.Update(ctx, func(tx *Tx) error {
			if table == "node_events" || table == "signals" { // incidents are made from these too
				if err := tx.markExpired(ctx, batch, false); err != nil {
					return err
				}
			}
			return tx.exec(ctx, "DELETE"+where+" AND "+order+" <= ?", append(args, batch[len(batch)-1])...)
		}); err != nil {
			return err
		}
	}
}
