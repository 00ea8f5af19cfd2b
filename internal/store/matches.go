package store

import (
	"context"
	"slices"
)

const matchesPerPage = 5000

// Matches hands visit the attempts that pass a filter, newest first. It stops
// once it has looked at more than limit, and reports whether it saw them all.
func (v *View) Matches(ctx context.Context, filter Filter, limit int, visit func(*Outline)) (complete bool, err error) {
	var after Position
	for examined := 0; examined <= limit; examined += matchesPerPage {
		query, args := v.searchQuery(selectOutlines, filter, after, matchesPerPage)
		page, err := collect(ctx, v.session, v.scanOutline, query, args...)
		if err != nil {
			return false, err
		}
		for o := range slices.Values(page) {
			if after = (Position{End: o.End, ID: o.ID}); filter.Nodes == nil || filter.Nodes.Overlaps(o.Nodes) {
				visit(&o)
			}
		}
		if len(page) < matchesPerPage {
			return true, nil
		}
	}
	return false, nil
}
