package store

import (
	"context"
	"database/sql"
	"hash/crc32"
	"math/bits"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"inquest/internal/model"
)

// An index of each column that lists are filtered by would nearly double the store.
// Instead, search_values holds for each hour and value the minutes in which some
// attempt with that value ended, and a list reads only those. It may name too many, never too few.

// The fields. A value is stored as its CRC-32 plus its field.
const (
	fieldAccount = iota
	fieldPartition
	fieldName
	fieldState
)

type hourValue struct{ hour, value int64 }

func searchValue(field int64, text string) int64 {
	return int64(crc32.ChecksumIEEE([]byte(text))) + field
}

// registerCRC32 gives SQLite the function that MySQL has, for the migration that fills search_values.
func registerCRC32(conn *sqlite3.Conn) error {
	return conn.CreateFunction("crc32", 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(result sqlite3.Context, args ...sqlite3.Value) {
		result.ResultInt64(int64(crc32.ChecksumIEEE(args[0].RawText())))
	})
}

func (tx *Tx) indexForSearch(r *attemptRow) {
	for field, text := range [...]string{fieldAccount: r.account, fieldPartition: r.partition, fieldName: r.name, fieldState: r.state} {
		tx.minutes[hourValue{hourOf(r.ended), searchValue(int64(field), text)}] |= 1 << (r.ended % secondsPerHour / 60)
	}
}

func (tx *Tx) flushSearchIndex(ctx context.Context) error {
	var values, hours [][]any
	listed := map[int64]bool{}
	for key, minutes := range tx.minutes {
		if values = append(values, []any{tx.key, key.hour, key.value, minutes}); !listed[key.hour] {
			hours, listed[key.hour] = append(hours, []any{tx.key, key.hour}), true
		}
	}
	if err := tx.upsert(ctx, "search_hours (cluster, hour)", "hour = hour", hours...); err != nil {
		return err
	}
	return tx.upsert(ctx, "search_values (cluster, hour, value, minutes)", "minutes = minutes | {minutes}", values...)
}

// searchValues returns the filter's values that the index can serve, unless a narrower index serves it.
func (f *Filter) searchValues() (values []int64) {
	for field, text := range [...]string{fieldAccount: f.Account, fieldPartition: f.Partition, fieldName: f.Name, fieldState: f.State} {
		if text != "" && f.User == "" && f.Incident == 0 {
			values = append(values, searchValue(int64(field), text))
		}
	}
	return values
}

// HoursWithAttempts returns the starts of the hours, of those that overlap since to until, in which attempts ended.
func (v *View) HoursWithAttempts(ctx context.Context, since, until time.Time) ([]time.Time, error) {
	return collect(ctx, v.session, scanTime, "SELECT hour FROM search_hours WHERE cluster = ? AND hour BETWEEN ? AND ? ORDER BY hour",
		v.key, max(hourOf(model.Seconds(since)), 1), upperBound(until))
}

const hoursPerQuery = 24

// eachPeriod hands visit the filter, narrowed in turn to each period in which
// attempts may pass it, newest first, until visit wants no more.
func (v *View) eachPeriod(ctx context.Context, f Filter, after Position, visit func(Filter) (more bool, err error)) error {
	values := f.searchValues()
	if len(values) == 0 {
		_, err := visit(f)
		return err
	}
	since, until := model.Seconds(f.Since), upperBound(f.Until)
	if !after.ID.IsZero() {
		until = min(until, model.Seconds(after.End)+1)
	}
	for newest := until - 1; ; {
		hours, err := v.minutesWith(ctx, values, hourOf(since), newest)
		for i := 0; i < len(hours) && err == nil; i++ {
			for minutes := uint64(hours[i].value); minutes != 0 && err == nil; {
				end := bits.Len64(minutes)
				begin := end - bits.LeadingZeros64(^(minutes << (64 - end)))
				minutes &= 1<<begin - 1
				f.Since, f.Until = time.Unix(max(since, hours[i].hour+60*int64(begin)), 0), time.Unix(min(until, hours[i].hour+60*int64(end)), 0)
				var more bool
				if more, err = visit(f); !more {
					return err
				}
			}
			newest = hours[i].hour - 1
		}
		if err != nil || len(hours) < hoursPerQuery {
			return err
		}
	}
}

// minutesWith returns the newest hours that have minutes with all of the values, and those minutes as bits.
func (v *View) minutesWith(ctx context.Context, values []int64, since, until int64) ([]hourValue, error) {
	var joins, minutes []string
	for i := range values {
		x := string(rune('a' + i))
		joins = append(joins, v.store.engine.dialect().orderedJoin+" search_values "+x+" ON "+x+".cluster = h.cluster AND "+x+".hour = h.hour AND "+x+".value = ?")
		minutes = append(minutes, x+".minutes")
	}
	return collect(ctx, v.session, func(rows *sql.Rows) (h hourValue, err error) {
		err = rows.Scan(&h.hour, &h.value)
		return h, err
	}, "SELECT h.hour, "+strings.Join(minutes, " & ")+" FROM search_hours h"+strings.Join(joins, "")+" WHERE h.cluster = ? AND h.hour BETWEEN ? AND ? ORDER BY h.hour DESC LIMIT ?",
		append(appendValues(nil, values), v.key, since, until, hoursPerQuery)...)
}

// pruneSearchIndex forgets the hours before the cutoff that have no attempt left.
func (c *Cluster) pruneSearchIndex(ctx context.Context, cutoff time.Time) error {
	hours, err := collect(ctx, c.session, scanOne[int64], "SELECT hour FROM search_hours WHERE cluster = ? AND hour < ? AND "+hourIsEmpty, c.key, cutoff.Unix())
	for i := 0; i < len(hours) && err == nil; i++ {
		err = c.Update(ctx, func(tx *Tx) error {
			if err := tx.exec(ctx, "DELETE FROM search_hours WHERE cluster = ? AND hour = ? AND "+hourIsEmpty, tx.key, hours[i]); err != nil {
				return err
			}
			return tx.exec(ctx, "DELETE FROM search_values WHERE cluster = ? AND hour = ?"+
				" AND NOT EXISTS (SELECT 1 FROM search_hours WHERE cluster = ? AND hour = ?)", tx.key, hours[i], tx.key, hours[i])
		})
	}
	return err
}

const hourIsEmpty = "NOT EXISTS (SELECT 1 FROM attempts a WHERE a.cluster = search_hours.cluster AND a.ended BETWEEN search_hours.hour AND search_hours.hour + 3599)"
