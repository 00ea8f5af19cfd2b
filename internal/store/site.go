package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

// Maintenance returns the windows that overlap since to until, in order of their starts.
func (v *View) Maintenance(ctx context.Context, since, until time.Time) ([]model.Maintenance, error) {
	return collect(ctx, v.session, scanBody[model.Maintenance],
		"SELECT body FROM maintenance WHERE cluster = ? AND ended >= ? AND started <= ? ORDER BY started, name",
		v.key, model.Seconds(since), upperBound(until))
}

// PutMaintenance stores a window, and reports whether that changed anything.
func (tx *Tx) PutMaintenance(ctx context.Context, w model.Maintenance) (bool, error) {
	return tx.putIfChanged(ctx, "maintenance", bodyOf(&w),
		columns{"name", "started"}, []any{clip(w.Name), model.Seconds(w.Start)}, columns{"ended"}, []any{upperBound(w.End)})
}

// DeleteMaintenance withdraws a window.
func (tx *Tx) DeleteMaintenance(ctx context.Context, w model.Maintenance) error {
	return tx.exec(ctx, "DELETE FROM maintenance WHERE cluster = ? AND name = ? AND started = ?", tx.key, clip(w.Name), model.Seconds(w.Start))
}

// Topologies returns each source's maps of the fabric, in order of the sources' names.
func (v *View) Topologies(ctx context.Context) ([]model.Topology, error) {
	stored, err := collect(ctx, v.session, scanBody[model.Topology], "SELECT body FROM topologies WHERE cluster = ? ORDER BY source", v.key)
	var all []model.Topology
	for _, first := range stored {
		others := first.Others
		first.Others = nil
		all = append(append(all, first), others...)
	}
	return all, err
}

// PutTopology stores a source's map, and reports whether that changed anything.
func (tx *Tx) PutTopology(ctx context.Context, source string, topology *model.Topology) (bool, error) {
	return tx.putIfChanged(ctx, "topologies", bodyOf(topology), columns{"source"}, []any{clip(source)}, nil, nil)
}

// DeleteTopology forgets a source's map.
func (tx *Tx) DeleteTopology(ctx context.Context, source string) error {
	return tx.exec(ctx, "DELETE FROM topologies WHERE cluster = ? AND source = ?", tx.key, clip(source))
}
