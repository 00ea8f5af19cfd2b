package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

func (b *batch) putQueue(ctx context.Context) error {
	queue := b.facts.Queue
	if queue == nil {
		return nil
	}
	held, err := b.tx.HeldAfterLaunch(ctx)
	if err != nil {
		return err
	}
	known := make(map[model.AttemptID]*model.DelayedJob, len(held))
	for i := range held {
		known[held[i].Attempt.ID] = &held[i]
	}
	for i := range queue.Blocked {
		job := &queue.Blocked[i]
		if was := known[job.Attempt.ID]; was != nil && !was.FailedLaunch.IsZero() {
			job.FailedLaunch, job.FailedOn = was.FailedLaunch, was.FailedOn
		} else if job.Reason == model.DelayLaunchFailed && job.Unchecked == "" {
			if err := b.markFailedLaunch(ctx, job); err != nil {
				return err
			}
		}
	}
	return b.tx.PutQueue(ctx, queue)
}

// markFailedLaunch has the attempt before a hold judged as a failed launch, which makes it evidence
// against its nodes. Accounting says only that it was requeued, and may say that some polls later.
func (b *batch) markFailedLaunch(ctx context.Context, job *model.DelayedJob) error {
	attempt, err := FailedLaunch(ctx, &b.tx.View, job)
	if err != nil || attempt == nil {
		return err
	}
	attempt.HeldAfterLaunch = true
	if node := cmp.Or(attempt.FailedNode, attempt.Nodes); validateNode(node) == nil {
		// The hold is the scheduler's own word against that one node. Of several, only other jobs can tell which.
		if err := b.tx.PutSignal(ctx, &model.Signal{
			Time: job.Since, Kind: model.IncidentNode, Name: node, Nodes: node, Cause: model.CauseLaunch, Confidence: model.ConfidenceMedium,
			Summary: "node " + node + " could not launch a job",
			Evidence: model.Evidence{
				Time: attempt.End, Source: model.SourceQueue, Node: node, Text: fmt.Sprintf("a job was held after it failed to launch on %s: %q", node, job.Text),
			},
		}); err != nil {
			return err
		}
	}
	puts, err := b.tx.PutAttempts(ctx, []model.Attempt{*attempt})
	if err != nil {
		return err
	}
	return b.queueFor(ctx, puts)
}

// requeueLag is the longest that a job is taken to need from the end of an attempt back into the queue.
// A requeued job waits two minutes before it starts again, so no attempt before the last is this near.
const requeueLag = 110 * time.Second

// FailedLaunch finds the attempt after which a job was held, and notes it in the job. It returns nil if that is not stored.
func FailedLaunch(ctx context.Context, v *store.View, job *model.DelayedJob) (*model.Attempt, error) {
	runs, err := v.Runs(ctx, job.Attempt.ID)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	last := slices.MaxFunc(runs, func(a, b store.Run) int { return a.End.Compare(b.End) })
	if job.Since.Sub(last.End).Abs() > requeueLag {
		return nil, nil
	}
	entry, err := v.Entry(ctx, last.ID)
	if err != nil || entry.Attempt.Ending != model.EndingRequeued && entry.Attempt.Ending != model.EndingLaunchFailed {
		return nil, err
	}
	job.FailedLaunch, job.FailedOn = last.ID, entry.Attempt.Nodes
	return &entry.Attempt, nil
}
