package query

import (
	"context"
	"errors"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// recentAlerts is how long an alert that has ended is still listed.
const recentAlerts = 24 * time.Hour

// Alerts lists those that fire and those that have lately ended, or all.
func (s *Service) Alerts(ctx context.Context, cluster string, all bool, paging Paging) (Page[model.Alert], error) {
	var since time.Time
	if !all {
		since = s.Now().Add(-recentAlerts)
	}
	list, err := listForStaff(ctx, s, cluster, func(c *store.Cluster) ([]model.Alert, error) {
		records, err := c.Alerts(ctx, since)
		alerts := make([]model.Alert, len(records))
		for i := range records {
			alerts[i] = records[i].Alert
		}
		return alerts, err
	})
	if err != nil {
		return Page[model.Alert]{}, err
	}
	firing := map[model.AlertStatus]int{model.AlertFiring: 1}
	slices.SortStableFunc(list, func(a, b model.Alert) int { return firing[b.Status] - firing[a.Status] })
	return PageOf(list, paging)
}

// Alert returns the alert that has a key.
func (s *Service) Alert(ctx context.Context, cluster, key string) (model.Alert, error) {
	page, err := pageForStaff(ctx, s, cluster, Paging{}, func(c *store.Cluster) ([]model.Alert, error) {
		alert, err := c.Alert(ctx, key)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		}
		return []model.Alert{alert}, err
	})
	if err != nil {
		return model.Alert{}, err
	}
	if len(page.Items) == 0 {
		return model.Alert{}, Refuse(NotFound, "no alert has the key %q", key)
	}
	return page.Items[0], nil
}

// Deliveries lists how far each destination has got.
func (s *Service) Deliveries(ctx context.Context, cluster string, paging Paging) (Page[model.Delivery], error) {
	return pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.Delivery, error) { return c.Deliveries(ctx) })
}

// RefusedMessages lists the newest messages that destinations have refused for good.
func (s *Service) RefusedMessages(ctx context.Context, cluster string, paging Paging) (Page[model.Refusal], error) {
	return pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.Refusal, error) { return c.Refusals(ctx, MaxLimit) })
}

// pageForStaff is a page of listForStaff.
func pageForStaff[T any](ctx context.Context, s *Service, cluster string, paging Paging, list func(*store.Cluster) ([]T, error)) (Page[T], error) {
	joined, err := listForStaff(ctx, s, cluster, list)
	if err != nil {
		return Page[T]{}, err
	}
	return PageOf(joined, paging)
}

// listForStaff joins the lists of the named cluster, or of all, for a caller who may read everything.
func listForStaff[T any](ctx context.Context, s *Service, cluster string, list func(*store.Cluster) ([]T, error)) (joined []T, err error) {
	if _, err := Require(ctx, access.Helpdesk); err != nil {
		return nil, err
	}
	clusters, err := s.Clusters(ctx, cluster)
	for i := 0; i < len(clusters) && err == nil; i++ {
		var items []T
		items, err = list(clusters[i])
		joined = append(joined, items...)
	}
	return joined, err
}
