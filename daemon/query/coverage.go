package query

import (
	"context"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// ClusterCoverage is how much of the period that was asked for a cluster's sources cover.
type ClusterCoverage struct {
	Cluster string    `json:"cluster"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
	// Jobs is the share that is within the stored history, and in no gap of over a day without a job's end.
	Jobs float64 `json:"jobs"`
	// NodeEvents and NodeLogs are the shares from the first stored one to the last,
	// or to the last answer of their source. A quiet start makes them too low.
	NodeEvents float64 `json:"node_events"`
	NodeLogs   float64 `json:"node_logs"`
}

func coverageOf(ctx context.Context, cluster *store.Cluster, asked Period) (ClusterCoverage, error) {
	c := ClusterCoverage{Cluster: cluster.Name(), Since: asked.Since.UTC(), Until: asked.Until.UTC()}
	share := func(from, to time.Time) float64 {
		if from.IsZero() {
			return 0
		}
		return shareOf(max(earliest(to, c.Until).Sub(latest(from, c.Since)).Seconds(), 0), c.Until.Sub(c.Since).Seconds())
	}
	sources, err := cluster.Sources(ctx)
	if err != nil {
		return c, err
	}
	for kind, covered := range map[model.EvidenceSource]*float64{model.SourceNodeEvents: &c.NodeEvents, model.SourceNodeLogs: &c.NodeLogs} {
		oldest, newest, err := cluster.EvidenceExtent(ctx, kind)
		if err != nil {
			return c, err
		}
		for _, source := range sources {
			if source.Gives == kind {
				newest = latest(newest, source.LastSuccess)
			}
		}
		*covered = rounded(share(oldest, newest))
	}
	runs, err := cluster.JobHistory(ctx, c.Since, c.Until, 24*time.Hour)
	for _, run := range runs {
		c.Jobs += share(run[0], run[1].Add(time.Second))
	}
	c.Jobs = rounded(c.Jobs)
	return c, err
}
