package pipeline

import (
	"context"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// requeueWithin tells a job's next attempt from another job that got its id after
// the ids wrapped: a requeue submits the job again as the last attempt ends.
const requeueWithin = 24 * time.Hour

// Continues reports whether next is a later attempt of the job that run was one of.
func Continues(run, next store.Run) bool {
	return run.User == next.User &&
		(run.ID.Submit == next.ID.Submit || model.FromSeconds(next.ID.Submit).Sub(run.End) <= requeueWithin)
}

// RunOf outlines an attempt.
func RunOf(a *model.Attempt) store.Run {
	return store.Run{ID: a.ID, User: a.User.Name, Start: a.Start, End: a.End}
}

// requeueOrder is an attempt's place among those of its job.
type requeueOrder struct {
	number      int
	previousEnd time.Time
	next        *model.Attempt
}

// requeueOrderOf finds it. The next attempt may be one that only the controller knows yet.
func requeueOrderOf(ctx context.Context, v *store.View, a *model.Attempt, hasLive bool) (requeueOrder, error) {
	runs, err := v.Runs(ctx, a.ID)
	if err != nil {
		return requeueOrder{}, err
	}
	self := RunOf(a)
	place, stored := slices.BinarySearchFunc(runs, self, func(run, self store.Run) int { return compareAttempts(run.ID, self.ID) })
	if !stored {
		runs = slices.Insert(runs, place, self)
	}
	l := requeueOrder{number: 1}
	for i := place; i > 0 && Continues(runs[i-1], runs[i]); i-- {
		l.number, l.previousEnd = l.number+1, runs[place-1].End
	}
	if place+1 < len(runs) && Continues(self, runs[place+1]) {
		entry, err := v.Entry(ctx, runs[place+1].ID)
		l.next = &entry.Attempt
		return l, err
	}
	if !hasLive || !a.Finished() {
		return l, nil
	}
	live, err := v.LiveRuns(ctx, a.ID)
	for i := range live {
		if compareAttempts(live[i].ID, a.ID) > 0 && Continues(self, RunOf(&live[i])) {
			l.next = &live[i]
			break
		}
	}
	return l, err
}

// compareAttempts orders the attempts of one job, oldest first.
func compareAttempts(a, b model.AttemptID) int {
	return slices.Compare([]int64{a.Submit, a.Part}, []int64{b.Submit, b.Part})
}

// OutputRequest returns what a reader needs to pick one attempt's text out of its job's files.
func OutputRequest(ctx context.Context, v *store.View, a *model.Attempt) (model.OutputRequest, error) {
	return outputRequest(ctx, v, a, true)
}

func outputRequest(ctx context.Context, v *store.View, a *model.Attempt, hasLive bool) (model.OutputRequest, error) {
	l, err := requeueOrderOf(ctx, v, a, hasLive)
	request := model.OutputRequest{Attempt: *a, Number: l.number, PreviousEnd: l.previousEnd}
	if l.next != nil {
		request.NextStart = l.next.Start
	}
	return request, err
}
