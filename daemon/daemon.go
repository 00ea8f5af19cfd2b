// Package daemon keeps the pipelines running on a schedule, and serves the API,
// the pages, the metrics and the health routes.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"golang.org/x/sync/errgroup"

	"inquest/config"
	"inquest/daemon/metrics"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Plan is everything that follows from one reading of the config. A reload
// replaces the whole plan, so that no part needs a way of its own to reload.
type Plan struct {
	Config config.Config
	// Handler serves every route but /metrics, /healthz and /readyz.
	Handler http.Handler
	// Discover finds the clusters to watch. It is tried until it succeeds.
	Discover func(ctx context.Context) ([]Watch, error)
	// Close, if set, is called when the plan is done with.
	Close func()
}

// Watch is one cluster to watch.
type Watch struct {
	Cluster *store.Cluster
	Sources []pipeline.Source
	// Pipeline needs its Examiner, and may have a Reader, a Finder and Accounts.
	Pipeline pipeline.Options
	// States are the scheduler's usual words for how a job ended.
	States []string
	// Unchecked is the evidence that the config leaves out.
	Unchecked []model.Unchecked
	// Tasks run, and Collectors are registered, only while this daemon is the active one.
	Tasks      []Task
	Collectors []prometheus.Collector
}

// Task is work beside the pipeline. It is given the cluster with its lease.
type Task interface {
	// Run works until ctx ends. If it fails, it is run again.
	Run(ctx context.Context, cluster *store.Cluster) error
	// CatchUp does what is due and returns.
	CatchUp(ctx context.Context, cluster *store.Cluster) error
}

// Daemon runs plans on one store.
type Daemon struct {
	store   *store.Store
	log     *slog.Logger
	version string
	began   time.Time

	registry *prometheus.Registry
	handler  atomic.Pointer[http.Handler]
	health   health
	counters map[string]*metrics.Cluster
	// aboutProcess registers the process's own metrics, once a cluster can label them.
	aboutProcess sync.Once
}

// New returns a Daemon that serves nothing yet.
func New(s *store.Store, log *slog.Logger, version string) *Daemon {
	return &Daemon{store: s, log: log, version: version, began: time.Now(), registry: prometheus.NewRegistry(), counters: map[string]*metrics.Cluster{}}
}

// Run follows plan, and then each that arrives from replans, until ctx ends.
func (d *Daemon) Run(ctx context.Context, plan *Plan, replans <-chan *Plan) error {
	for {
		following, stop := context.WithCancel(ctx)
		done := make(chan error, 1)
		go func(plan *Plan) { done <- d.follow(following, plan) }(plan)
		select {
		case err := <-done:
			stop()
			return err
		case plan = <-replans:
			stop()
			if err := <-done; err != nil {
				return err
			}
		}
	}
}

const discoverEvery = 5 * time.Second

func (d *Daemon) follow(ctx context.Context, plan *Plan) error {
	if plan.Close != nil {
		defer plan.Close()
	}
	d.handler.Store(&plan.Handler)
	watches, err := plan.Discover(ctx)
	for err != nil {
		if d.health.report("scheduler", err) && ctx.Err() == nil {
			d.log.Error("could not find the cluster; trying again", "error", err)
		}
		if !sleep(ctx, discoverEvery) {
			return nil
		}
		watches, err = plan.Discover(ctx)
	}
	d.health.reset()

	group, ctx := errgroup.WithContext(ctx)
	for _, watch := range watches {
		w := d.newWatcher(plan, watch)
		group.Go(func() error { return w.run(ctx) })
	}
	d.health.discovered.Store(true)
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Once catches up with every source, and returns.
func (d *Daemon) Once(ctx context.Context, plan *Plan) error {
	if plan.Close != nil {
		defer plan.Close()
	}
	watches, err := plan.Discover(ctx)
	for _, watch := range watches {
		err = errors.Join(err, d.newWatcher(plan, watch).once(ctx))
	}
	return err
}

func (d *Daemon) countersOf(cluster string) *metrics.Cluster {
	d.aboutProcess.Do(func() {
		prometheus.WrapRegistererWith(prometheus.Labels{"cluster": cluster}, d.registry).MustRegister(
			metrics.BuildInfo(d.version), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	})
	if d.counters[cluster] == nil {
		d.counters[cluster] = metrics.NewCluster(d.registry, cluster)
	}
	return d.counters[cluster]
}

// sleep waits, and reports whether ctx is still alive.
func sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
