package main

import (
	"cmp"
	"context"
	"time"

	"inquest/alerts"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// addAlerts gives a watch the task that raises and delivers its alerts.
func (a *app) addAlerts(watch *daemon.Watch) {
	name := watch.Cluster.Name()
	task := alertTask{alerts.Service{
		Cluster: name, Config: a.config.Alerts, ExternalURL: a.config.ExternalURL,
		Dialect: watch.Pipeline.Examiner.Dialects[watch.Cluster.Scheduler()],
		Metrics: alerts.NewMetrics(name), Log: a.log.With("cluster", name), Now: time.Now,
	}}
	watch.Tasks = append(watch.Tasks, task)
	watch.Collectors = append(watch.Collectors, task.service.Metrics.Collectors()...)
}

// alertTask runs a service on the cluster as it is leased at the time.
type alertTask struct{ service alerts.Service }

func (t alertTask) on(cluster *store.Cluster) alerts.Service {
	t.service.Store = alertStore{store.Alerting{Cluster: cluster}}
	return t.service
}

func (t alertTask) Run(ctx context.Context, cluster *store.Cluster) error {
	return t.on(cluster).Run(ctx)
}

func (t alertTask) CatchUp(ctx context.Context, cluster *store.Cluster) error {
	return t.on(cluster).CatchUp(ctx)
}

// alertStore adds to the store what only the pipeline can read from it.
type alertStore struct{ store.Alerting }

func (s alertStore) UndetectedSince(ctx context.Context) (time.Time, error) {
	return pipeline.UndetectedSince(ctx, &s.View)
}

// useNATS applies --nats to the config.
func (a *app) useNATS(url string) { a.config.Alerts.UseNATS(url) }

// checkAlerts tries each destination and, with send, sends it a test alert.
func (a *app) checkAlerts(ctx context.Context, send bool) []model.CheckResult {
	checker := alerts.Checker{Cluster: a.config.Cluster, Destinations: a.config.Alerts.Destinations, Send: send}
	if schedulers, err := a.schedulers(); send && err == nil {
		checker.Cluster, _ = a.clusterName(ctx, schedulers[0], true) // the scheduler's own check reports a failure
	}
	checker.Cluster = cmp.Or(checker.Cluster, "unknown")
	results := checker.Check(ctx)
	if len(checker.Destinations) > 0 && a.config.ExternalURL == "" {
		results = append(results, model.CheckResult{
			Name: "alerts", Status: model.CheckHint, Detail: "they have no link to their page", Fix: "set external_url",
		})
	}
	return results
}
