package query

import (
	"cmp"
	"context"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// MaxCounted is the most attempts of a cluster that one count looks at singly.
// Filters on time, cause, blame and state alone are counted by the hour, at any size.
const MaxCounted = 100_000

// Totals sums up the attempts that pass a filter.
type Totals struct {
	// Counted is false, and the rest is zero, if there were too many to look at.
	Counted   bool    `json:"counted"`
	Attempts  int     `json:"attempts"`
	NodeHours float64 `json:"node_hours"`
	// Failures are among the attempts, and SystemFailures among those.
	Failures            int     `json:"failures"`
	NodeHoursLost       float64 `json:"node_hours_lost"`
	SystemFailures      int     `json:"system_failures"`
	SystemNodeHoursLost float64 `json:"system_node_hours_lost"`
}

// Add counts some attempts that share a cause and a blame.
func (t *Totals) Add(cause model.Cause, blame model.Blame, attempts int, nodeHours float64) {
	t.Attempts, t.NodeHours = t.Attempts+attempts, t.NodeHours+nodeHours
	if !cause.Failure() {
		return
	}
	t.Failures, t.NodeHoursLost = t.Failures+attempts, t.NodeHoursLost+nodeHours
	if blame == model.BlameSystem {
		t.SystemFailures, t.SystemNodeHoursLost = t.SystemFailures+attempts, t.SystemNodeHoursLost+nodeHours
	}
}

// Totals sums up all that Verdicts would list, however many pages that takes.
func (s *Service) Totals(ctx context.Context, cluster string, filter store.Filter) (Totals, error) {
	totals := Totals{Counted: true}
	clusters, err := s.Clusters(ctx, cluster)
	if err == nil {
		filter, err = ownJobsOnly(ctx, filter)
	}
	for i := 0; i < len(clusters) && err == nil; i++ {
		err = totals.addCluster(ctx, clusters[i], filter)
	}
	if err != nil || !totals.Counted {
		return Totals{}, err
	}
	return totals, nil
}

// addCluster takes whole hours from the hourly totals where it can, and the rest from the attempts.
func (t *Totals) addCluster(ctx context.Context, cluster *store.Cluster, f store.Filter) error {
	oldest, newest, err := cluster.Extent(ctx)
	// The totals of the oldest hour may include attempts that retention has removed.
	from := latest(f.Since.Add(-time.Second), oldest).Truncate(time.Hour).Add(time.Hour)
	until := cmp.Or(f.Until, newest.Add(time.Hour)).Truncate(time.Hour)
	if err != nil || f.User+f.Account+f.Partition+f.Name != "" || f.Incident != 0 || f.Nodes != nil || oldest.IsZero() || !from.Before(until) {
		return cmp.Or(err, t.addAttempts(ctx, cluster, f))
	}
	hours, err := cluster.Totals(ctx, store.Hourly, from, until)
	for _, hour := range hours {
		cause := hour.Cause
		if cause == model.CauseUnstarted {
			cause = model.CauseCancelled
		}
		listed := f.All || f.Cause == model.CauseNone || hour.Cause != model.CauseNone
		if listed && cmp.Or(f.Cause, cause) == cause && cmp.Or(f.Blame, hour.Blame) == hour.Blame && cmp.Or(f.State, hour.State) == hour.State {
			t.Add(hour.Cause, hour.Blame, int(hour.Jobs), hour.NodeHours)
		}
	}
	before, after := f, f
	before.Until, after.Since = from, until
	return cmp.Or(err, t.addAttempts(ctx, cluster, before), t.addAttempts(ctx, cluster, after))
}

func (t *Totals) addAttempts(ctx context.Context, cluster *store.Cluster, filter store.Filter) error {
	complete, err := cluster.Matches(ctx, filter, MaxCounted, func(o *store.Outline) { t.Add(o.Cause.Counted(o.Start, o.End, o.Nodes), o.Blame, 1, o.NodeHours) })
	t.Counted = t.Counted && complete
	return err
}
