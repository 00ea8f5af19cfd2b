package pipeline

import (
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"inquest/correlate/verdict"
	"inquest/internal/model"
	"inquest/internal/store"
)

// A job that merely waits is not stored, so the scheduler is asked about it, within this rate.
const (
	questionsPerSecond = 5
	questionsAtOnce    = 50
)

type liveQueue struct {
	model.QueueFinder
	limiter *rate.Limiter
}

// UseQueue lets Waiting ask a cluster's scheduler.
func (e *Examiner) UseQueue(cluster string, finder model.QueueFinder) {
	e.queues.Store(cluster, &liveQueue{finder, rate.NewLimiter(questionsPerSecond, questionsAtOnce)})
}

// Waiting is what is known of the parts of a job that wait.
type Waiting struct {
	Jobs []model.DelayedJob
	// Doubt says why Jobs may be out of date, and Unasked why the scheduler's own answer is missing.
	Doubt, Unasked string
}

// Waiting returns the waiting parts of a job, whose id begins with family. It asks the scheduler unless
// the job is known to have left the queue, and otherwise falls back on the blocked jobs in the store.
func (e *Examiner) Waiting(ctx context.Context, cluster *store.Cluster, family int64, job string, known bool, now time.Time) (Waiting, error) {
	queue, err := cluster.Queue(ctx)
	if err != nil {
		return Waiting{}, err
	}
	found := Waiting{Doubt: queue.Doubt(now)}
	registered, _ := e.queues.Load(cluster.Name())
	switch live, _ := registered.(*liveQueue); {
	case live == nil:
	case queue.Failure != "": // to ask again would hold up the answer for as long as the scheduler is down
		found.Unasked = found.Doubt
	case known && !live.MayWait(family):
		return Waiting{}, nil
	case !live.limiter.Allow():
		found.Unasked = "the scheduler has been asked about too many jobs just now; ask again in a moment"
	default:
		if found.Jobs, err = live.FindWaiting(ctx, job); err == nil {
			return Waiting{Jobs: found.Jobs}, nil
		}
		found.Doubt = "the queue cannot be listed: " + err.Error()
		found.Unasked = found.Doubt
	}
	found.Jobs, err = cluster.StuckFamily(ctx, family)
	found.Jobs = slices.DeleteFunc(found.Jobs, func(j model.DelayedJob) bool { return j.Reason.Stopped() })
	return found, err
}

// WaitVerdict says what a job waits for, and stores nothing.
func (e *Examiner) WaitVerdict(c *verdict.WaitCase) model.Verdict {
	return verdict.Judge{Rules: e.Rules, Dialect: e.Dialects[c.Job.Attempt.Scheduler]}.Waiting(c)
}
