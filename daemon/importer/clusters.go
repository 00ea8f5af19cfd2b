package importer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// clusters opens a pipeline for each cluster that turns up, and holds its lease.
type clusters struct {
	importer  *Importer
	store     *store.Store
	pipelines map[string]*pipeline.Pipeline
	leases    *errgroup.Group
	finished  chan struct{}
}

func newClusters(im *Importer, s *store.Store, leases *errgroup.Group) *clusters {
	return &clusters{importer: im, store: s, leases: leases, pipelines: map[string]*pipeline.Pipeline{}, finished: make(chan struct{})}
}

func (c *clusters) open(ctx context.Context, name string, scheduler model.Scheduler) (*pipeline.Pipeline, error) {
	// Each time, since a topology can open a cluster before its scheduler is known.
	cluster, err := c.store.Register(ctx, name, scheduler)
	if p := c.pipelines[name]; p != nil || err != nil {
		return p, err
	}
	if cluster, err = cluster.Acquire(ctx, c.importer.Lease); err != nil {
		return nil, err
	}
	c.leases.Go(func() error {
		return cluster.Hold(context.WithoutCancel(ctx), c.importer.Lease, func(held context.Context) error {
			select {
			case <-c.finished:
			case <-held.Done():
			}
			return nil
		})
	})
	if err := c.importer.rememberLogs(ctx, cluster); err != nil {
		return nil, err
	}
	p := pipeline.New(cluster, c.importer.Pipeline)
	c.pipelines[name] = p
	return p, errors.Join(p.DeclareMaintenance(ctx, c.importer.Maintenance), p.RetrySetAside(ctx))
}

func (c *clusters) drain(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(c.pipelines)) {
		if err := c.pipelines[name].Drain(ctx); err != nil {
			return err
		}
	}
	return nil
}

// backlog counts the outputs that are still to read, and the attempts still to judge.
func (c *clusters) backlog(ctx context.Context) (total int) {
	for _, p := range c.pipelines {
		for _, task := range [...]store.Task{store.TaskRead, store.TaskJudge} {
			queued, _ := p.Cluster().Queued(ctx, task) // drain reports a store that fails
			total += queued
		}
	}
	return total
}

func (c *clusters) release() { close(c.finished) }
