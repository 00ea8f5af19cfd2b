package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// putJobEvents stores what a scheduler's log says of jobs, and has their verdicts revised.
func (b *batch) putJobEvents(ctx context.Context) error {
	var work []store.Work
	known := runCache{}
	for i := range b.facts.JobEvents {
		event := &b.facts.JobEvents[i]
		changed, err := b.tx.PutJobEvent(ctx, event)
		if err != nil {
			return err
		} else if !changed {
			continue
		}
		runs, err := known.of(ctx, b.tx, event.Job, event.Family)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if run.Judged && event.Concerns(&model.Attempt{Job: event.Job, Start: run.Start, End: run.End}) {
				work = append(work, judgeWork(run.ID, run.End, b.tx.Now(), b.facts.Backfill))
			}
		}
	}
	return b.tx.Enqueue(ctx, store.TaskJudge, work...)
}

// runCache holds the stored attempts of jobs, so that one that was requeued many times is read once.
type runCache map[string][]store.Run

// of takes a job as its user types it, or a raw id.
func (c runCache) of(ctx context.Context, tx *store.Tx, job string, family int64) ([]store.Run, error) {
	if runs, read := c[job]; read {
		return runs, nil
	}
	suffix := strings.TrimPrefix(job, strconv.FormatInt(family, 10))
	runs, err := tx.Family(ctx, family, suffix)
	c[job] = slices.DeleteFunc(runs, func(run store.Run) bool { return suffix == "" && run.ID.Raw != family })
	return c[job], err
}

// loggedUntilState holds the latest end of an attempt that came from a scheduler's log.
const loggedUntilState = "attempts/logged-until"

// matchLogged keeps an attempt that both accounting and the scheduler's log
// record from being stored twice. The log may lack the submit time or be a
// second off, so the two are matched by when they ran. Accounting's record
// wins, under the id of the one that was stored first.
func (b *batch) matchLogged(ctx context.Context) error {
	if len(b.facts.Attempts) == 0 {
		return nil
	}
	stored, err := b.tx.State(ctx, loggedUntilState)
	if err != nil {
		return err
	}
	before, _ := strconv.ParseInt(string(stored), 10, 64) // 0 if there is none
	if before == 0 && !slices.ContainsFunc(b.facts.Attempts, func(a model.Attempt) bool { return a.FromLog }) {
		return nil
	}
	until, kept, known := before, make([]model.Attempt, 0, len(b.facts.Attempts)), runCache{}
	for _, a := range b.facts.Attempts {
		keep := true
		if a.FromLog || model.Seconds(a.Start) <= before {
			if keep, err = b.matchOne(ctx, &a, known); err != nil {
				return err
			}
		}
		if keep {
			kept = append(kept, a)
		}
		if keep && a.FromLog {
			until = max(until, model.Seconds(a.End))
		}
	}
	if b.facts.Attempts = kept; until == before {
		return nil
	}
	return b.tx.PutState(ctx, loggedUntilState, strconv.AppendInt(nil, until, 10))
}

// matchOne gives an attempt the id that it is stored under, and reports whether it is still to be stored.
func (b *batch) matchOne(ctx context.Context, a *model.Attempt, known runCache) (keep bool, err error) {
	runs, err := known.of(ctx, b.tx, a.Job, a.Family)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(runs, func(run store.Run) bool { return run.ID == a.ID })
	if at < 0 {
		at = slices.IndexFunc(runs, func(run store.Run) bool { return sameRun(a, run) })
	}
	switch {
	case at < 0 && a.FromLog:
		return !b.inAnotherZone(a, runs), nil
	case at < 0:
		return true, nil
	case !a.FromLog:
		a.ID = runs[at].ID
		return true, nil
	}
	// The log may revise its own record, as when a job that seemed cancelled went on.
	a.ID = runs[at].ID
	entry, err := b.tx.Entry(ctx, a.ID)
	if !entry.Attempt.FromLog {
		b.result.Unchanged++
	}
	return entry.Attempt.FromLog, err
}

func sameRun(a *model.Attempt, run store.Run) bool {
	near := func(x, y time.Time) bool { return !x.IsZero() && x.Sub(y).Abs() <= model.LogSlack }
	if !a.FromLog && run.User != "" { // two records of accounting
		return a.Start.Equal(run.Start) && a.End.Equal(run.End)
	}
	// An export may have no times at all.
	return near(a.Start, run.Start) || near(a.End, run.End) || a.End.IsZero() || run.End.IsZero()
}

// inAnotherZone reports whether accounting has the same run some whole hours earlier or later.
func (b *batch) inAnotherZone(a *model.Attempt, runs []store.Run) bool {
	const step, widest = 30 * time.Minute, 14 * time.Hour
	for _, run := range runs {
		shift := a.End.Sub(run.End).Round(step)
		if shift != 0 && shift.Abs() <= widest && run.User != "" && (a.End.Sub(run.End)-shift).Abs() <= model.LogSlack {
			b.result.Unchanged++
			b.facts.Skipped = append(b.facts.Skipped, model.Skipped{File: b.source, Reason: fmt.Sprintf(
				"job %s ended %v apart in the log and in accounting, so one was read in the wrong zone: import each by itself into a new store, with its own --timezone",
				a.Job, shift.Abs())})
			return true
		}
	}
	return false
}
