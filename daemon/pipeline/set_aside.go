package pipeline

import (
	"context"
	"errors"
	"math"
	"slices"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// taskOf gives the task of each stage that works from the queue.
var taskOf = map[model.Stage]store.Task{
	model.StageRead: store.TaskRead, model.StageJudge: store.TaskJudge, model.StageEarlier: store.TaskFetchEarlier, model.StageCount: store.TaskCount,
}

// isolateWork is isolate.Run for a stage that works from the queue.
func (p *Pipeline) isolateWork(ctx context.Context, stage model.Stage, work []store.Work, try func([]store.Work) error) error {
	return isolate.Run(work, try, func(w store.Work, cause error) error { return p.setAsideWork(ctx, stage, w, cause) })
}

// setAsideWork takes an attempt out of a stage's queue, and has its verdict say so.
func (p *Pipeline) setAsideWork(ctx context.Context, stage model.Stage, w store.Work, cause error) error {
	item := model.SetAside{Stage: stage, Attempt: w.ID, Item: "attempt " + w.ID.String(), Cause: store.DescribeFault(cause)}
	record := func(tx *store.Tx) error {
		return errors.Join(tx.Dequeue(ctx, taskOf[stage], []model.AttemptID{w.ID}), tx.PutSetAside(ctx, item, cause))
	}
	err := isolate.Catch(func() error {
		return p.cluster.Update(ctx, func(tx *store.Tx) error {
			entry, err := tx.Entry(ctx, w.ID)
			if err != nil {
				return err
			}
			item.Item = "job " + entry.Attempt.Job
			switch stage {
			case model.StageJudge:
				err = tx.PutVerdicts(ctx, []store.Judged{unjudged(&entry, &item, w.Backfill)})
			case model.StageRead:
				err = tx.Enqueue(ctx, store.TaskJudge, judgeWork(w.ID, entry.Attempt.End, tx.Now(), w.Backfill))
			default:
			}
			return errors.Join(err, record(tx))
		})
	})
	if errors.Is(err, isolate.ErrItem) || errors.Is(err, store.ErrNotFound) { // its record is the trouble
		err = p.cluster.Update(ctx, record)
	}
	if err == nil {
		p.logSetAside(&item, cause)
	}
	return err
}

func (p *Pipeline) logSetAside(item *model.SetAside, cause error) {
	p.Log.Error("set an item aside; `inquest check` lists them", "stage", item.Stage, "item", item.Item, "cause", cause)
}

// unjudged keeps an attempt's last verdict, or gives it one that claims nothing.
func unjudged(entry *store.Entry, item *model.SetAside, backfill bool) store.Judged {
	j := store.Judged{Entry: entry, Backfill: backfill, Verdict: Unjudged(&entry.Attempt), Symptom: model.Symptom{Cause: model.CauseUnknown, Blame: model.BlameUnknown, Weak: true}}
	if entry.Verdict != nil {
		j.Verdict, j.Symptom = *entry.Verdict, entry.Symptom
	}
	j.Verdict.Unchecked = slices.DeleteFunc(slices.Clone(j.Verdict.Unchecked), func(u model.Unchecked) bool { return u.Source == model.SourceInquest })
	j.Verdict.Unchecked = append(j.Verdict.Unchecked, item.Unchecked())
	return j
}

// Unjudged is the verdict on an attempt that could not be judged. The caller adds why to its Unchecked.
func Unjudged(a *model.Attempt) model.Verdict {
	v := model.Verdict{
		ID: a.ID, Cluster: a.Cluster, Job: a.Job, Attempt: 1, Name: a.Name, User: a.User.Name, Account: a.Account, Partition: a.Partition,
		State: a.State, Nodes: a.Nodes, NodeCount: a.NodeCount,
		Submit: model.OptionalTime(a.Submit), Start: model.OptionalTime(a.Start), End: model.OptionalTime(a.End),
		Judgement: model.Judgement{
			Cause: model.CauseUnknown, Blame: model.BlameUnknown, Confidence: model.ConfidenceLow, Summary: "inquest could not judge this job",
			Evidence: []model.Evidence{}, Advice: []model.Advice{{Text: "Tell your admins: this is a fault of inquest, not of the job."}},
		},
	}
	if a.Exit.Signal != 0 {
		v.Signal = new(a.Exit.Signal)
	} else if a.Exit.Known {
		v.ExitCode = new(a.Exit.Code)
	}
	return v
}

// RetrySetAside gives each stage back what it has set aside. A daemon or an import
// calls it as it starts, so a new release, or a database with higher limits, gets its turn.
func (p *Pipeline) RetrySetAside(ctx context.Context) error {
	items, err := p.cluster.SetAside(ctx, math.MaxInt32)
	for part := range slices.Chunk(items, judgedPerUpdate) {
		for i := 0; i < len(part) && err == nil; i++ {
			if part[i].Stage == model.StageIngest {
				err = p.retryFacts(ctx, &part[i])
			}
		}
		if err == nil {
			err = p.cluster.Update(ctx, func(tx *store.Tx) error { return requeue(ctx, tx, part) })
		}
	}
	return err
}

func requeue(ctx context.Context, tx *store.Tx, items []model.SetAside) error {
	for i := range items {
		item := &items[i]
		if item.Stage == model.StageIngest {
			continue
		}
		if task, queued := taskOf[item.Stage]; queued && item.Stage != model.StageCount { // it is too late to count in a rate
			if err := tx.Enqueue(ctx, task, store.Work{ID: item.Attempt, Due: tx.Now(), Backfill: true}); err != nil {
				return err
			}
		}
		for _, at := range item.Hours {
			tx.MarkDirty(at)
		}
		if item.Change != nil {
			tx.LogChange(*item.Change)
		}
		if err := tx.DeleteSetAside(ctx, item); err != nil {
			return err
		}
	}
	return nil
}
