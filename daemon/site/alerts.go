package site

import (
	"context"
	"time"

	"inquest/alerts"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/internal/store"
)

// addAlerts gives a watch the task that raises and delivers its alerts.
func (s *Site) addAlerts(watch *daemon.Watch) {
	name := watch.Cluster.Name()
	task := alertTask{alerts.Service{
		Cluster: name, Config: s.Config.Alerts, ExternalURL: s.Config.ExternalURL,
		Rules: watch.Pipeline.Examiner.Rules, Dialect: watch.Pipeline.Examiner.Dialects[watch.Cluster.Scheduler()],
		Metrics: alerts.NewMetrics(name), Log: s.Log.With("cluster", name), Now: time.Now,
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
