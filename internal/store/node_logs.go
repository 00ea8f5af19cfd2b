package store

import (
	"context"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// PutNodeLog stores a line, and reports whether that changed anything.
func (tx *Tx) PutNodeLog(ctx context.Context, l *model.NodeLog) (bool, error) {
	return tx.putIfChanged(ctx, "node_logs", bodyOf(l),
		columns{"node", "at", "rule", "raw_job"}, []any{l.Node, model.Seconds(l.Time), clip(string(l.Rule)), l.RawJob},
		columns{"last_at", "stored_at"}, []any{max(model.Seconds(l.Time), model.Seconds(l.Last)), tx.now.Unix()})
}

// NodeLogs returns the lines of those nodes whose repeats overlap since to until, in time order.
func (v *View) NodeLogs(ctx context.Context, nodes hostlist.Set, since, until time.Time) ([]model.NodeLog, error) {
	query := "SELECT body FROM node_logs WHERE cluster = ? AND last_at >= ? AND at <= ?"
	args := []any{v.key, model.Seconds(since), upperBound(until)}
	if len(nodes) > 0 && len(nodes) <= maxListed {
		query, args = query+" AND node IN ("+placeholders(len(nodes))+")", appendValues(args, nodes.Sorted())
	}
	logs, err := collect(ctx, v.session, scanBody[model.NodeLog], query+" ORDER BY at, node, rule, raw_job", args...)
	return slices.DeleteFunc(logs, func(l model.NodeLog) bool { return !nodes.Has(l.Node) }), err
}

// LastNodeLog returns the time of the newest stored line, or the zero time.
func (v *View) LastNodeLog(ctx context.Context) (time.Time, error) {
	return first(ctx, v.session, scanTime, "SELECT MAX(last_at) FROM node_logs WHERE cluster = ?", v.key)
}

// PutSignal stores a signal, and marks its hour dirty if that changed anything.
func (tx *Tx) PutSignal(ctx context.Context, s *model.Signal) error {
	changed, err := tx.putIfChanged(ctx, "signals", bodyOf(s),
		columns{"at", "kind", "name"}, []any{model.Seconds(s.Time), s.Kind, clip(s.Name)}, columns{"stored_at"}, []any{tx.now.Unix()})
	if changed {
		tx.MarkDirty(s.Time)
	}
	return err
}

// Signals returns those from since up to but not including until, in time order.
func (v *View) Signals(ctx context.Context, since, until time.Time) ([]model.Signal, error) {
	return collect(ctx, v.session, scanBody[model.Signal],
		"SELECT body FROM signals WHERE cluster = ? AND at >= ? AND at < ? ORDER BY at, kind, name", v.key, model.Seconds(since), upperBound(until))
}
