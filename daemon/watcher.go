package daemon

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"inquest/config"
	"inquest/daemon/metrics"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// watcher runs one Watch whenever this daemon holds its cluster's lease.
type watcher struct {
	Watch
	daemon   *Daemon
	config   config.Config
	log      *slog.Logger
	counters *metrics.Cluster
}

func (d *Daemon) newWatcher(plan *Plan, watch Watch) *watcher {
	name := watch.Cluster.Name()
	w := &watcher{Watch: watch, daemon: d, config: plan.Config, log: d.log.With("cluster", name), counters: d.countersOf(name)}
	w.counters.ExpectStates(watch.States...)
	w.Pipeline.Live, w.Pipeline.CountFrom, w.Pipeline.Settle, w.Pipeline.Log = true, d.began, plan.Config.Settle.Std(), w.log
	if queue, ok := w.Pipeline.Finder.(model.QueueFinder); ok {
		w.Pipeline.Examiner.UseQueue(name, queue)
	}
	w.Pipeline.StoppedAfter = plan.Config.JobOutput.StoppedAfter.Std()
	if w.Pipeline.Now == nil {
		w.Pipeline.Now = time.Now
	}
	w.report("start", errStarting)
	return w
}

var errStarting = errors.New("not begun yet")

// report notes for /readyz how a part is doing, and returns whether that changed.
func (w *watcher) report(part string, err error) bool {
	return w.daemon.health.report(w.Cluster.Name()+" "+part, err)
}

// triesPerLease is how often in a lease's period a standby tries to take over.
const triesPerLease = 8

func (w *watcher) run(ctx context.Context) error {
	lease := w.config.Lease.Std()
	for standingBy := false; ; {
		leased, err := w.Cluster.Acquire(ctx, lease)
		if err == nil {
			standingBy = false
			err = leased.Hold(ctx, lease, func(ctx context.Context) error { return w.runActive(ctx, leased) })
			w.daemon.health.forget(w.Cluster.Name() + " ")
		}
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, store.ErrInUse):
			return err
		case errors.Is(err, store.ErrNotHolder):
			if w.report("start", nil); !standingBy {
				w.log.Info("standing by: another daemon is active")
			}
			standingBy = true
		case w.report("start", err):
			w.log.Error("cannot watch the cluster; trying again", "error", err)
		}
		sleep(ctx, lease/triesPerLease)
	}
}

func (w *watcher) runActive(ctx context.Context, cluster *store.Cluster) error {
	p, err := w.prepare(ctx, cluster)
	if err != nil {
		return err
	}
	polls := w.newPolls(p)
	gauges := &metrics.Gauges{Cluster: cluster, Counters: w.counters, Now: p.Now, Stalled: polls.stalled}
	for _, collector := range append([]prometheus.Collector{gauges, &metrics.Stuck{Cluster: cluster, Now: p.Now}}, w.Collectors...) {
		if err := w.daemon.registry.Register(collector); err != nil {
			return err
		}
		defer w.daemon.registry.Unregister(collector)
	}
	w.counters.Active.Set(1)
	defer w.counters.Active.Set(0)
	w.report("start", nil)
	w.log.Info("watching", "scheduler", cluster.Scheduler(), "poll", w.config.Poll.String())
	w.schedule(ctx, p, polls)
	return nil
}

// prepare builds the pipeline, and brings the store into line with the config.
func (w *watcher) prepare(ctx context.Context, cluster *store.Cluster) (*pipeline.Pipeline, error) {
	p := pipeline.New(cluster, w.Pipeline)
	err := errors.Join(p.KeepSources(ctx, w.Sources), p.DeclareMaintenance(ctx, w.config.Maintenance), p.RetrySetAside(ctx))
	for _, gap := range w.Unchecked {
		err = errors.Join(err, p.Uncover(ctx, gap))
	}
	for _, source := range w.Sources {
		if source.Gives == model.SourceNodeLogs || source.Gives == model.SourceNodeEvents {
			err = errors.Join(err, p.Cover(ctx, source.Gives))
		}
	}
	return p, err
}

// once polls each source until it has caught up, and does all the work that follows.
func (w *watcher) once(ctx context.Context) error {
	leased, err := w.Cluster.Acquire(ctx, w.config.Lease.Std())
	if err != nil {
		return err
	}
	return leased.Hold(ctx, w.config.Lease.Std(), func(ctx context.Context) error {
		p, err := w.prepare(ctx, leased)
		if err != nil {
			return err
		}
		// What the other sources gave is judged even if one fails.
		if loadErr := w.daemon.store.Load(ctx, func() error { err = w.pollOnce(ctx, p); return nil }); loadErr != nil {
			return errors.Join(err, loadErr)
		}
		if drainErr := errors.Join(pipeline.Stage(p.FollowRunning).Exhaust(ctx), p.Drain(ctx)); drainErr != nil {
			return errors.Join(err, drainErr)
		}
		for _, task := range w.Tasks {
			err = errors.Join(err, task.CatchUp(ctx, leased))
		}
		return errors.Join(err, w.prune(ctx, p))
	})
}

// pollOnce reads output while it waits for the sources. One that fails keeps no other from being stored.
func (w *watcher) pollOnce(ctx context.Context, p *pipeline.Pipeline) (err error) {
	polling, done := context.WithCancel(ctx)
	var reading errgroup.Group
	reading.Go(func() error {
		for more := false; more && polling.Err() == nil || sleep(polling, fastPeriod); {
			var err error
			if more, err = p.ReadOutputs(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	for _, source := range w.newPolls(p) {
		err = errors.Join(err, source.catchUp(ctx))
	}
	done()
	return errors.Join(err, reading.Wait())
}

func (w *watcher) prune(ctx context.Context, p *pipeline.Pipeline) error {
	if w.config.Retention == 0 {
		return nil
	}
	pruned, err := p.Cluster().Prune(ctx, p.Now().Add(-w.config.Retention.Std()))
	if pruned > 0 {
		w.log.Info("deleted attempts past their retention", "count", pruned)
	}
	return err
}
