package why

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/internal/model"
)

// findJob leaves out the attempts that have not started, which findWaiting explains. Its Live is never nil.
func findJob(ctx context.Context, finder model.JobFinder, job string) (model.Facts, []model.Unchecked, error) {
	facts, unchecked, err := finder.FindJob(ctx, job)
	facts.Live = cmp.Or(facts.Live, &model.LiveJobs{})
	facts.Live.Attempts = slices.DeleteFunc(facts.Live.Attempts, func(a model.Attempt) bool { return a.Start.IsZero() && !a.Finished() })
	return facts, unchecked, err
}

// waitingJobs is the scheduler's answer on one job. As a model.QueueFinder it spares the scheduler a second question.
type waitingJobs []model.DelayedJob

func (w waitingJobs) FindWaiting(context.Context, string) ([]model.DelayedJob, error) { return w, nil }
func (waitingJobs) MayWait(int64) bool                                                { return true }

// findWaiting does not report a failure for a job that runs, or that has ended for good.
func findWaiting(ctx context.Context, finder model.JobFinder, job string, known model.Facts) (waitingJobs, error) {
	queue, can := finder.(model.QueueFinder)
	if !can {
		return nil, nil
	}
	waiting, err := queue.FindWaiting(ctx, job)
	if n := len(known.Attempts); n > 0 && known.Attempts[n-1].Ending != model.EndingRequeued || len(known.Live.Attempts) > 0 {
		err = nil
	}
	return waiting, err
}

func (w waitingJobs) queue() *model.Queue {
	queue := &model.Queue{At: time.Now()}
	for i := range w {
		if w[i].Reason.Blocks() {
			queue.Add(&w[i])
		}
	}
	return queue
}

// dependencies fetches the jobs that keep the first from ever starting, so that their verdicts can be quoted.
func (w waitingJobs) dependencies(ctx context.Context, finder model.JobFinder) (batches []model.Facts) {
	if len(w) == 0 || w[0].Reason != model.DelayDependencyFailed {
		return nil
	}
	for _, dependency := range w[0].Dependencies {
		if facts, _, err := findJob(ctx, finder, dependency.Job); err == nil { // otherwise only its id is given
			batches = append(batches, facts)
		}
	}
	return batches
}
