package site

import (
	"context"
	"log/slog"
	"time"

	"inquest/daemon"
	"inquest/daemon/actions"
	"inquest/daemon/mail"
	"inquest/internal/store"
)

// addActions gives a real cluster's watch the tasks that drain its nodes and mail its users.
func (w *wiring) addActions(watch *daemon.Watch, s Scheduler) {
	log := w.Log.With("cluster", watch.Cluster.Name())
	drainer := &actions.Drainer{Config: w.Config.Actions.Drain, Controller: s, Poll: w.Config.Poll.Std(), Log: log, Now: time.Now}
	watch.Tasks = append(watch.Tasks,
		stepTask{step: drainer.Step, log: log.With("task", "drain")},
		stepTask{step: (&mail.Worker{Service: w.mail(w.examiner)}).Step, log: log.With("task", "mail")})
}

// stepTask takes a step every second. It logs a failure once, however long that lasts.
type stepTask struct {
	step func(context.Context, *store.Cluster) error
	log  *slog.Logger
}

func (t stepTask) CatchUp(ctx context.Context, cluster *store.Cluster) error {
	return t.step(ctx, cluster)
}

func (t stepTask) Run(ctx context.Context, cluster *store.Cluster) error {
	for failing := false; ; {
		err := t.step(ctx, cluster)
		if err != nil && !failing && ctx.Err() == nil {
			t.log.Error("a task failed, and will keep trying", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}
