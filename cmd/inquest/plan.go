package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/collectors/joblog"
	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
)

// plan wires the daemon for the present config. It calls no scheduler yet.
func (a *app) plan(s *store.Store) (*daemon.Plan, error) {
	catalogue, err := a.loadRules()
	if err != nil {
		return nil, err
	}
	schedulers, err := a.schedulers()
	if err != nil {
		return nil, err
	}
	w := &wiring{app: a, store: s, catalogue: catalogue, examiner: a.examinerWith(catalogue), schedulers: schedulers}
	plan := &daemon.Plan{Config: a.config, Discover: w.discover}
	if plan.Handler, err = a.handler(&query.Service{Store: s, Examiner: w.examiner, Now: time.Now}); err != nil {
		return nil, err
	}
	if a.config.JobOutput.Enabled {
		pool := joblog.NewPool(a.config.JobOutput, catalogue, a.accounts)
		w.reader, plan.Close = pool, pool.Close
	}
	return plan, nil
}

type wiring struct {
	*app
	store      *store.Store
	catalogue  *scan.Catalogue
	examiner   *pipeline.Examiner
	reader     model.OutputReader
	schedulers []scheduler
}

func (w *wiring) discover(ctx context.Context) ([]daemon.Watch, error) {
	var watches []daemon.Watch
	for i, s := range w.schedulers {
		name, err := w.clusterName(ctx, s, i == 0)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(watches, func(other daemon.Watch) bool { return other.Cluster.Name() == name }) {
			name += "-" + string(s.kind)
		}
		cluster, err := w.store.Register(ctx, name, s.kind)
		if err != nil {
			return nil, err
		}
		watches = append(watches, w.watch(s, cluster))
	}
	return watches, nil
}

// clusterName takes the config's name for the first scheduler, and otherwise the scheduler's own.
func (a *app) clusterName(ctx context.Context, s scheduler, first bool) (string, error) {
	if first && a.config.Cluster != "" {
		return a.config.Cluster, nil
	}
	name, err := s.ClusterName(ctx)
	if err == nil && !config.ValidClusterName(name) {
		err = fmt.Errorf("%q cannot be used; give the cluster another with --cluster", name)
	}
	if err != nil {
		return "", fmt.Errorf("the name of the %s cluster: %w", s.kind, err)
	}
	return name, nil
}

func (w *wiring) watch(s scheduler, cluster *store.Cluster) daemon.Watch {
	watch := daemon.Watch{
		Cluster: cluster, States: usualStates(s.kind),
		Pipeline: pipeline.Options{Examiner: w.examiner, Reader: w.reader, Finder: s.Finder(cluster.Name()), Accounts: w.accounts},
	}
	for _, source := range s.Sources(cluster.Name()) {
		polled := pipeline.Source{Source: source}
		if source.Name() == s.nodeEvents {
			polled.Gives = model.SourceNodeEvents
		}
		watch.Sources = append(watch.Sources, polled)
	}
	if w.config.TopologyFile != "" {
		watch.Sources = append(watch.Sources, pipeline.Source{Source: &siteMap{path: w.config.TopologyFile}})
	}
	if w.reader == nil {
		watch.Unchecked = append(watch.Unchecked, model.Unchecked{Source: model.SourceOutput, Reason: "the daemon is set not to read it"})
	}
	w.addIncidentMetrics(&watch)
	w.addDirectEvidence(&watch, w.catalogue)
	w.addAlerts(&watch)
	return watch
}
