package store

import (
	"context"
	"database/sql"
)

// AllClusters returns a view of each of the store's clusters, this one too.
func (v *View) AllClusters(ctx context.Context) ([]*View, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (*View, error) {
		other := &View{session: v.session}
		return other, rows.Scan(&other.key, &other.name, &other.scheduler)
	}, "SELECT cluster, name, scheduler FROM clusters ORDER BY name")
}

// RunsNumbered outlines every finished attempt whose raw id is that number, in no set order.
func (v *View) RunsNumbered(ctx context.Context, number int64) ([]Run, error) {
	prefix := rawPrefix(number)
	return collect(ctx, v.session, v.scanRun, selectRuns+withPrefix, v.key, prefix, pastPrefix(prefix))
}
