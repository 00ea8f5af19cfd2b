package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// recentlyEnded is how old a job of a backfill may be for its output to be read before the rest.
const recentlyEnded = time.Hour

// readGrace is how long a first verdict waits for the attempt's output.
const readGrace = 10 * time.Second

func (b *batch) putAttempts(ctx context.Context) error {
	if len(b.facts.Attempts) == 0 {
		return nil
	}
	if err := b.addLivePaths(ctx); err != nil {
		return err
	}
	puts, err := b.tx.PutAttempts(ctx, b.facts.Attempts)
	if err != nil {
		return err
	}
	for _, put := range puts {
		switch put.Outcome {
		case store.Added:
			b.result.Added++
		case store.Changed:
			b.result.Changed++
		case store.Unchanged:
			b.result.Unchanged++
		case store.PastRetention:
			b.result.PastRetention++
		}
	}
	puts = slices.DeleteFunc(puts, func(put store.Put) bool { return put.Outcome == store.PastRetention })
	ids := make([]model.AttemptID, len(puts))
	for i := range puts {
		ids[i] = puts[i].Attempt.ID
	}
	if err := b.tx.ClearSetAside(ctx, model.StageIngest, ids); err != nil {
		return err
	}
	if err := cmp.Or(b.queueCompleted(ctx, puts), b.queueNamesakes(ctx, puts)); err != nil {
		return err
	}
	return b.queueFor(ctx, puts)
}

// addLivePaths gives attempts the output paths that the controller showed for them.
func (b *batch) addLivePaths(ctx context.Context) error {
	if hasLive, err := b.tx.HasLive(ctx); err != nil || !hasLive {
		return err
	}
	var ids []model.AttemptID
	for i := range b.facts.Attempts {
		if a := &b.facts.Attempts[i]; !a.Clean() || !b.facts.Backfill {
			ids = append(ids, a.ID)
		}
	}
	live, err := b.tx.Live(ctx, ids)
	for i := range b.facts.Attempts {
		if a := &b.facts.Attempts[i]; live[a.ID] != nil {
			inheritPaths(a, live[a.ID])
		}
	}
	return err
}

func inheritPaths(a, live *model.Attempt) {
	a.Inherit(&model.Attempt{User: live.User, Output: live.Output, WorkDir: live.WorkDir})
}

func (b *batch) queueFor(ctx context.Context, puts []store.Put) error {
	now := b.tx.Now()
	var reads, judgements, counts []store.Work
	for _, put := range puts {
		a := put.Attempt
		if put.Outcome == store.Added && b.watched(a) {
			counts = append(counts, store.Work{ID: a.ID, Due: now.Add(b.Settle)})
		}
		if put.Clean {
			continue
		}
		judgement := judgeWork(a.ID, a.End, now, b.facts.Backfill)
		if b.wantsRead(put) {
			reads = append(reads, store.Work{ID: a.ID, Due: now, Urgency: readUrgency(a, b.facts.Backfill && now.Sub(a.End) > recentlyEnded), Backfill: b.facts.Backfill})
			judgement.Due = now.Add(readGrace)
		}
		if put.Outcome != store.Unchanged {
			judgements = append(judgements, judgement)
		}
	}
	if err := b.queueRelatives(ctx, puts); err != nil {
		return err
	}
	for task, work := range map[store.Task][]store.Work{store.TaskRead: reads, store.TaskJudge: judgements, store.TaskCount: counts} {
		if err := b.tx.Enqueue(ctx, task, work...); err != nil {
			return err
		}
	}
	return nil
}

// watched reports whether the attempt ended while this process looked on. Counting
// any other would make a spike after each restart.
func (b *batch) watched(a *model.Attempt) bool {
	return b.Live && !b.facts.Backfill && !a.End.Before(b.CountFrom.Truncate(time.Second))
}

func (b *batch) wantsRead(put store.Put) bool {
	// An import may bring the output that an earlier one lacked.
	return b.Reader != nil && (!b.Live || put.Before == nil || put.Before.Clean || !samePaths(put.Attempt, &put.Before.Attempt))
}

func samePaths(a, b *model.Attempt) bool {
	return slices.Equal(a.Output.Files, b.Output.Files) && slices.Equal(a.Logs.Files, b.Logs.Files)
}

// queueRelatives has the verdicts that speak of these attempts revised: those of the other
// parts of a heterogeneous job, of the attempt before, and of later ones, whose numbers move.
func (b *batch) queueRelatives(ctx context.Context, puts []store.Put) error {
	var runs requeueCache
	var repeats []model.AttemptID
	for _, put := range puts {
		if put.MayRepeat && put.Outcome != store.Unchanged {
			repeats = append(repeats, put.Attempt.ID)
		}
	}
	if err := runs.load(ctx, &b.tx.View, repeats); err != nil {
		return err
	}
	queued, renumbered := map[model.AttemptID]store.Work{}, map[model.AttemptID]int{}
	for _, put := range puts {
		if put.Outcome == store.Unchanged {
			continue
		}
		before, after := runs.around(put.Attempt.ID)
		relatives := slices.Clone(before.runs[max(0, len(before.runs)-1):])
		if job := jobKey(put.Attempt.ID); len(after) > renumbered[job] {
			relatives, renumbered[job] = append(relatives, after[:len(after)-renumbered[job]]...), len(after)
		}
		if put.Attempt.Component {
			components, err := runs.concurrent(ctx, &b.tx.View, put.Attempt)
			if err != nil {
				return err
			}
			relatives = append(relatives, components...)
		}
		for _, run := range relatives {
			if run.Judged {
				queued[run.ID] = judgeWork(run.ID, run.End, b.tx.Now(), b.facts.Backfill)
			}
		}
	}
	return b.tx.Enqueue(ctx, store.TaskJudge, slices.Collect(maps.Values(queued))...)
}
