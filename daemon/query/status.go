package query

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
)

// ClusterStatus is a cluster, and how fresh what is known of it is.
type ClusterStatus struct {
	Name      string          `json:"name"`
	Scheduler model.Scheduler `json:"scheduler"`
	// OldestJob and NewestJob are the ends of the stored attempts.
	OldestJob *time.Time           `json:"oldest_job"`
	NewestJob *time.Time           `json:"newest_job"`
	Sources   []model.SourceHealth `json:"sources"`
}

// Status describes the named cluster, or all.
func (s *Service) Status(ctx context.Context, name string) ([]ClusterStatus, error) {
	clusters, err := s.Clusters(ctx, name)
	if err != nil {
		return nil, err
	}
	statuses := make([]ClusterStatus, len(clusters))
	for i, cluster := range clusters {
		oldest, newest, err := cluster.Extent(ctx)
		if err != nil {
			return nil, err
		}
		sources, err := cluster.Sources(ctx)
		if err != nil {
			return nil, err
		}
		for j := 0; j < len(sources) && !access.CallerOf(ctx).SeesAll(); j++ {
			sources[j].Problem, sources[j].LastSkip = "", "" // these may quote other people's records
		}
		statuses[i] = ClusterStatus{
			Name: cluster.Name(), Scheduler: cluster.Scheduler(), OldestJob: model.OptionalTime(oldest), NewestJob: model.OptionalTime(newest),
			Sources: append([]model.SourceHealth{}, sources...),
		}
	}
	return statuses, nil
}

// DescribeStored names some clusters, each with the days of its stored jobs.
func DescribeStored(statuses []ClusterStatus, zone *time.Location) string {
	parts := make([]string, len(statuses))
	for i, c := range statuses {
		parts[i] = "cluster " + c.Name + " (no job stored)"
		if c.OldestJob != nil && c.NewestJob != nil {
			parts[i] = fmt.Sprintf("cluster %s (jobs that ended from %s to %s)", c.Name, c.OldestJob.In(zone).Format(time.DateOnly), c.NewestJob.In(zone).Format(time.DateOnly))
		}
	}
	return cmp.Or(strings.Join(parts, " and "), "an empty store")
}

// Extent returns the ends of the oldest and the newest job of some clusters, or zero times.
func Extent(statuses []ClusterStatus) (oldest, newest time.Time) {
	for _, c := range statuses {
		if c.OldestJob != nil && c.NewestJob != nil {
			if newest = latest(newest, *c.NewestJob); oldest.IsZero() || c.OldestJob.Before(oldest) {
				oldest = *c.OldestJob
			}
		}
	}
	return oldest, newest
}

// LastRecorded returns the last moment that the store tells of, which is the
// present for whoever looks at a history. An empty store has the real one.
func (s *Service) LastRecorded(ctx context.Context) (time.Time, error) {
	statuses, err := s.Status(access.WithCaller(ctx, access.Caller{Role: access.User}), "")
	_, last := Extent(statuses)
	for _, c := range statuses {
		for _, source := range c.Sources {
			last = latest(last, source.LastSuccess)
		}
	}
	return cmp.Or(last, time.Now()), err
}
