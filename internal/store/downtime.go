package store

import (
	"context"
	"database/sql"
	"time"

	"inquest/internal/model"
)

// Downtime is as much of a node event as availability needs.
type Downtime struct {
	Node       string
	Start, End time.Time // End is zero while it lasts
	// Maintenance says that its reason is one of maintenance.
	Maintenance bool
}

// Downtimes returns the events that overlap since to until, in order of their
// starts. It leaves out power saving, since such a node starts when a job needs it.
func (v *View) Downtimes(ctx context.Context, since, until time.Time) ([]Downtime, error) {
	class := func(c model.ReasonClass) string { return `%"class":"` + string(c) + `"%` }
	return collect(ctx, v.session, func(rows *sql.Rows) (d Downtime, err error) {
		var started, ended int64
		err = rows.Scan(&d.Node, &started, &ended, &d.Maintenance)
		if d.Start = model.FromSeconds(started); ended != farFuture {
			d.End = model.FromSeconds(ended)
		}
		return d, err
	}, "SELECT node, started, ended, body LIKE ? FROM node_events"+v.using("node_events_by_end")+
		" WHERE cluster = ? AND ended > ? AND started < ? AND body NOT LIKE ? ORDER BY started",
		class(model.ReasonMaintenance), v.key, model.Seconds(since), upperBound(until), class(model.ReasonPowerSaving))
}

// EvidenceExtent returns the times of the oldest and the newest stored node event or node log line.
func (v *View) EvidenceExtent(ctx context.Context, source model.EvidenceSource) (oldest, newest time.Time, err error) {
	of := "(started) FROM node_events WHERE cluster = ?"
	if source == model.SourceNodeLogs {
		of = "(last_at) FROM node_logs WHERE cluster = ?"
	}
	if oldest, err = first(ctx, v.session, scanTime, "SELECT MIN"+of, v.key); err == nil {
		newest, err = first(ctx, v.session, scanTime, "SELECT MAX"+of, v.key)
	}
	return oldest, newest, err
}

// JobHistory returns the first and last ends of each stretch of attempts, around
// since to until, in which no more than gap passes between two ends.
func (v *View) JobHistory(ctx context.Context, since, until time.Time, gap time.Duration) (stretches [][2]time.Time, err error) {
	end := func(which string, from, to time.Time) time.Time {
		var found time.Time
		if err == nil {
			found, err = first(ctx, v.session, scanTime, "SELECT "+which+"(ended) FROM attempts WHERE cluster = ? AND ended > ? AND ended <= ?",
				v.key, max(from.Unix(), 0), to.Unix())
		}
		return found
	}
	for start := end("MIN", since.Add(-gap), until); !start.IsZero(); {
		last := start
		for next := last; !next.IsZero() && last.Before(until); next = end("MAX", last, last.Add(gap)) {
			last = next
		}
		stretches, start = append(stretches, [2]time.Time{start, last}), end("MIN", last, until)
	}
	return stretches, err
}

// HasUser reports whether any stored attempt is of a user with that name.
func (v *View) HasUser(ctx context.Context, name string) (bool, error) {
	return optional(first(ctx, v.session, scanOne[bool], "SELECT 1 FROM attempts"+v.using("attempts_by_user")+
		" WHERE cluster = ? AND user_name = ? LIMIT 1", v.key, clip(name)))
}

// EachNodeLog hands visit the lines whose last repeats lie from since up to but
// not including until: those of one node or, for the empty name, of all.
func (v *View) EachNodeLog(ctx context.Context, node string, since, until time.Time, visit func(*model.NodeLog)) error {
	from, args := v.using("node_logs_by_time")+" WHERE", []any{}
	if node != "" {
		from, args = " WHERE node = ? AND", append(args, node)
	}
	_, err := collect(ctx, v.session, func(rows *sql.Rows) (struct{}, error) {
		line, err := scanBody[model.NodeLog](rows)
		if err == nil {
			visit(&line)
		}
		return struct{}{}, err
	}, "SELECT body FROM node_logs"+from+" cluster = ? AND last_at >= ? AND last_at < ?", append(args, v.key, model.Seconds(since), upperBound(until))...)
	return err
}
