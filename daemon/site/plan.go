package site

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/collectors/joblog"
	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/mail"
	"inquest/daemon/metrics"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
)

// plan wires the daemon for the present config. It calls no scheduler yet.
func (s *Site) plan(db *store.Store) (*daemon.Plan, error) {
	catalogue, err := s.Rules()
	if err != nil {
		return nil, err
	}
	schedulers, err := s.Schedulers()
	if err != nil {
		return nil, err
	}
	if _, err := mail.LoadTemplate(s.Config.Mail.Notices.Template, time.Local); err != nil {
		return nil, err
	}
	w := &wiring{Site: s, store: db, catalogue: catalogue, examiner: s.Examiner(catalogue), schedulers: schedulers}
	plan := &daemon.Plan{Config: s.Config, Discover: w.discover}
	if plan.Handler, err = s.Handler(db, w.examiner); err != nil {
		return nil, err
	}
	if s.Config.JobOutput.Enabled {
		pool := joblog.NewPool(s.Config.JobOutput, catalogue, s.Accounts)
		w.reader, plan.Close = pool, pool.Close
	}
	return plan, nil
}

type wiring struct {
	*Site
	store      *store.Store
	catalogue  *scan.Catalogue
	examiner   *pipeline.Examiner
	reader     model.OutputReader
	schedulers []Scheduler
}

func (w *wiring) discover(ctx context.Context) ([]daemon.Watch, error) {
	var watches []daemon.Watch
	for i, s := range w.schedulers {
		name, err := w.ClusterName(ctx, s, i == 0)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(watches, func(other daemon.Watch) bool { return other.Cluster.Name() == name }) {
			name += "-" + string(s.Kind)
		}
		cluster, err := w.store.Register(ctx, name, s.Kind)
		if err != nil {
			return nil, err
		}
		watches = append(watches, w.watch(s, cluster))
	}
	return watches, nil
}

// ClusterName takes the config's name for the first scheduler, and otherwise the scheduler's own.
func (s *Site) ClusterName(ctx context.Context, sched Scheduler, first bool) (string, error) {
	if first && s.Config.Cluster != "" {
		return s.Config.Cluster, nil
	}
	name, err := sched.ClusterName(ctx)
	if err == nil && !config.ValidClusterName(name) {
		err = fmt.Errorf("%q cannot be used; give the cluster another with --cluster", name)
	}
	if err != nil {
		return "", fmt.Errorf("the name of the %s cluster: %w", sched.Kind, err)
	}
	return name, nil
}

func (w *wiring) watch(s Scheduler, cluster *store.Cluster) daemon.Watch {
	watch := w.Watch(cluster, pipeline.Options{Examiner: w.examiner, Reader: w.reader, Finder: s.Finder(cluster.Name()), Accounts: w.Accounts})
	for _, source := range s.Sources(cluster.Name()) {
		polled := pipeline.Source{Source: source}
		if source.Name() == s.nodeEvents {
			polled.Gives = model.SourceNodeEvents
		}
		watch.Sources = append(watch.Sources, polled)
	}
	if w.Config.TopologyFile != "" {
		watch.Sources = append(watch.Sources, pipeline.Source{Source: &topologyFile{path: w.Config.TopologyFile}})
	}
	if w.reader == nil {
		watch.Unchecked = append(watch.Unchecked, model.Unchecked{Source: model.SourceOutput, Reason: "the daemon is set not to read it"})
	}
	w.addDirectEvidence(&watch, w.catalogue)
	w.addActions(&watch, s)
	return watch
}

// Watch returns what every cluster gets, real or simulated: its metrics and alerts, and no source yet.
func (s *Site) Watch(cluster *store.Cluster, options pipeline.Options) daemon.Watch {
	watch := daemon.Watch{
		Cluster: cluster, States: usualStates(cluster.Scheduler()), Pipeline: options,
		Collectors: []prometheus.Collector{
			&metrics.Incidents{Cluster: cluster, Now: time.Now}, &metrics.Records{Cluster: cluster, Now: time.Now},
			&metrics.Hardware{Cluster: cluster, Rules: options.Examiner.Rules, Now: time.Now},
		},
	}
	s.addAlerts(&watch)
	return watch
}
