package store

import (
	"context"
	"database/sql"
	"sort"
	"time"

	"inquest/internal/model"
)

// Totals and incidents outlive the facts that they were made from. So the store
// remembers the hours from which retention has removed facts, and history there is frozen.

// expiredHour is one such hour. The attempts removed from it ended from firstEnd
// to lastEnd; if only other facts were, that range is empty.
type expiredHour struct{ hour, firstEnd, lastEnd int64 }

// Expired is the hours from which retention has removed facts, in order.
type Expired []expiredHour

// Expired returns those that overlap since to until.
func (v *View) Expired(ctx context.Context, since, until time.Time) (Expired, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (h expiredHour, err error) {
		err = rows.Scan(&h.hour, &h.firstEnd, &h.lastEnd)
		return h, err
	}, "SELECT hour, first_end, last_end FROM expired_hours WHERE cluster = ? AND hour BETWEEN ? AND ? ORDER BY hour",
		v.key, hourOf(model.Seconds(since)), upperBound(until))
}

func hourOf(seconds int64) int64 { return seconds - seconds%secondsPerHour }

func (e Expired) from(seconds int64) Expired {
	return e[sort.Search(len(e), func(i int) bool { return e[i].hour >= hourOf(seconds) }):]
}

// Overlaps reports whether facts of that period are gone. The zero until sets no bound.
func (e Expired) Overlaps(since, until time.Time) bool {
	later := e.from(model.Seconds(since))
	return len(later) > 0 && later[0].hour <= upperBound(until)
}

// holds reports whether an attempt with that end, if it is not stored, has been counted and removed.
func (e Expired) holds(end time.Time) bool {
	later := e.from(model.Seconds(end))
	return len(later) > 0 && later[0].firstEnd <= model.Seconds(end) && model.Seconds(end) <= later[0].lastEnd
}

// markExpired records the times of facts that are being removed.
func (tx *Tx) markExpired(ctx context.Context, times []int64, ofAttempts bool) error {
	hours := map[int64]expiredHour{}
	for _, at := range times {
		h, known := hours[hourOf(at)]
		if !known {
			h = expiredHour{hour: hourOf(at), firstEnd: farFuture, lastEnd: -1}
		}
		if ofAttempts {
			h.firstEnd, h.lastEnd = min(h.firstEnd, at), max(h.lastEnd, at)
		}
		hours[h.hour] = h
	}
	var rows [][]any
	for _, h := range hours {
		rows = append(rows, []any{tx.key, h.hour, h.firstEnd, h.lastEnd})
	}
	return tx.upsert(ctx, "expired_hours (cluster, hour, first_end, last_end)",
		"first_end = CASE WHEN {first_end} < first_end THEN {first_end} ELSE first_end END, "+
			"last_end = CASE WHEN {last_end} > last_end THEN {last_end} ELSE last_end END", rows...)
}

func (v *View) expiredAround(ctx context.Context, attempts []model.Attempt) (Expired, error) {
	since, until := farFuture, int64(0)
	for i := range attempts {
		end := model.Seconds(attempts[i].End)
		since, until = min(since, end), max(until, end)
	}
	return v.Expired(ctx, model.FromSeconds(since), model.FromSeconds(until))
}
