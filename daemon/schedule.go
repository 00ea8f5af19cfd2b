package daemon

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/robfig/cron/v3"

	"inquest/daemon/pipeline"
	"inquest/internal/isolate"
	"inquest/internal/store"
)

// fastPeriod is the period of the stages that a user waits for. An idle one costs one indexed query.
const fastPeriod = 250 * time.Millisecond

// every is a cron.Schedule that fires at once, and then at a period that,
// unlike cron's own, may be less than a second.
type every struct {
	period time.Duration
	begun  bool
}

func (e *every) Next(now time.Time) time.Time {
	if !e.begun {
		e.begun = true
		return now
	}
	return now.Add(e.period)
}

// schedule runs the polls, the stages and the tasks until ctx ends.
func (w *watcher) schedule(ctx context.Context, p *pipeline.Pipeline, polls polls) {
	scheduler := cron.New(cron.WithLogger(cron.DiscardLogger), cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger)))
	for _, source := range polls {
		scheduler.Schedule(&every{period: w.config.Poll.Std()}, cron.FuncJob(func() { source.tick(ctx) }))
	}
	for _, s := range []struct {
		name   string
		period time.Duration
		stage  pipeline.Stage
	}{
		{"read", fastPeriod, p.ReadOutputs},
		{"judge", fastPeriod, p.Judge},
		{"detect", time.Second, p.Detect},
		{"follow", w.config.Poll.Std(), p.FollowRunning},
		{"earlier-runs", w.config.Poll.Std(), p.FetchEarlier},
		{"count", time.Second, p.Count(w.counters.Count)},
		{"summarize", 5 * time.Minute, p.Summarize},
		{"prune", time.Hour, func(ctx context.Context) (bool, error) { return false, w.prune(ctx, p) }},
	} {
		scheduler.Schedule(&every{period: s.period}, cron.FuncJob(func() { w.recordRun(ctx, s.name, s.stage.Exhaust(ctx)) }))
	}
	var tasks sync.WaitGroup
	for _, task := range w.Tasks {
		tasks.Go(func() { w.keepRunning(ctx, task, p.Cluster()) })
	}
	scheduler.Start()
	<-ctx.Done()
	<-scheduler.Stop().Done()
	tasks.Wait()
}

// stagePause keeps a stage that fails from spinning.
const stagePause = 2 * time.Second

// recordRun records the result of a stage. Only a change is logged, since a full disk
// fails every stage several times a second.
func (w *watcher) recordRun(ctx context.Context, stage string, err error) {
	if ctx.Err() != nil {
		return
	}
	w.counters.Ran(stage, err)
	switch changed := w.report(stage, err); {
	case changed && err == nil:
		w.log.Info("working again", "stage", stage)
	case changed && !errors.Is(err, store.ErrNotHolder):
		w.log.Error("a stage failed, and will be tried again", "stage", stage, "error", err)
	}
	if err != nil {
		sleep(ctx, stagePause)
	}
}

func (w *watcher) keepRunning(ctx context.Context, task Task, cluster *store.Cluster) {
	for {
		if err := isolate.Catch(func() error { return task.Run(ctx, cluster) }); err != nil && ctx.Err() == nil {
			w.counters.Ran("task", err)
			w.log.Error("a task failed, and will be run again", "error", err)
		}
		if !sleep(ctx, stagePause) {
			return
		}
	}
}
