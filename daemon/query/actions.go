package query

import (
	"context"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Drains lists what was drained, or would have been, newest first: for one incident or, with 0, for all.
func (s *Service) Drains(ctx context.Context, cluster string, incident model.IncidentID, paging Paging) (Page[model.Drain], error) {
	owners := map[string]*store.Cluster{}
	page, err := pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.Drain, error) {
		drains, err := c.Drains(ctx, time.Time{})
		drains = slices.DeleteFunc(drains, func(drain model.Drain) bool { return incident != 0 && drain.Incident != incident })
		slices.Reverse(drains)
		slices.SortStableFunc(drains, func(a, b model.Drain) int { return b.At.Compare(a.At) })
		owners[c.Name()] = c
		return drains, err
	})
	for i := 0; i < len(page.Items) && err == nil; i++ {
		err = owners[page.Items[i].Cluster].CountLostJobs(ctx, &page.Items[i])
	}
	return page, err
}

// DrainStates says of each cluster whether its nodes are drained automatically.
func (s *Service) DrainStates(ctx context.Context, cluster string, paging Paging) (Page[model.DrainState], error) {
	return pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.DrainState, error) {
		state, err := c.DrainState(ctx)
		return []model.DrainState{state}, err
	})
}

// ResetDrains allows draining again after a cap has stopped it.
func (s *Service) ResetDrains(ctx context.Context, cluster string) (state model.DrainState, err error) {
	caller, err := Require(ctx, access.Admin)
	if err != nil {
		return state, err
	}
	c, err := s.Cluster(ctx, cluster)
	if err != nil {
		return state, err
	}
	err = c.Update(ctx, func(tx *store.Tx) (err error) {
		state, err = tx.ChangeDrainState(ctx, func(state *model.DrainState) {
			if state.Stop != nil { // or a reset would also empty the hourly cap
				state.Stop, state.ResetAt, state.ResetBy = nil, tx.Now(), caller.Name
			}
		})
		return err
	})
	return state, err
}
