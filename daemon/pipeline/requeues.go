package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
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

// jobRuns is the stored attempts that share a job id, oldest first, and the number of each.
type jobRuns struct {
	runs    []store.Run
	numbers []int
}

// jobKey is shared by the attempts of one job id.
func jobKey(id model.AttemptID) model.AttemptID {
	return model.AttemptID{Cluster: id.Cluster, Raw: id.Raw, Part: id.Part >> 32}
}

// requeueCache reads a job's attempts once, however many of them are asked about.
// It must not outlive a change to the stored attempts.
type requeueCache struct {
	mu       sync.Mutex
	jobs     map[model.AttemptID]jobRuns
	families map[int64][]store.Run
}

// load reads the attempts of those jobs together.
func (c *requeueCache) load(ctx context.Context, v *store.View, ids []model.AttemptID) error {
	c.mu.Lock()
	if c.jobs == nil {
		c.jobs = map[model.AttemptID]jobRuns{}
	}
	missing := map[model.AttemptID]model.AttemptID{}
	for _, id := range ids {
		if _, known := c.jobs[jobKey(id)]; !known {
			missing[jobKey(id)] = id
		}
	}
	c.mu.Unlock()
	all, err := v.RunsOfJobs(ctx, slices.Collect(maps.Values(missing)))
	if err != nil {
		return err
	}
	found := make(map[model.AttemptID]jobRuns, len(missing))
	for _, run := range all {
		job, number := found[jobKey(run.ID)], 1
		if last := len(job.runs) - 1; last >= 0 && Continues(job.runs[last], run) {
			number = job.numbers[last] + 1
		}
		found[jobKey(run.ID)] = jobRuns{append(job.runs, run), append(job.numbers, number)}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range missing {
		c.jobs[key] = found[key]
	}
	return nil
}

// around returns, of a job that is loaded, the stored attempts before and after one.
func (c *requeueCache) around(id model.AttemptID) (before jobRuns, after []store.Run) {
	c.mu.Lock()
	job := c.jobs[jobKey(id)]
	c.mu.Unlock()
	place, stored := slices.BinarySearchFunc(job.runs, id, func(run store.Run, id model.AttemptID) int { return compareAttempts(run.ID, id) })
	if after = job.runs[place:]; stored {
		after = after[1:]
	}
	return jobRuns{job.runs[:place], job.numbers[:place]}, after
}

// concurrent returns the other attempts of a heterogeneous job's family that ran at the same time as a.
func (c *requeueCache) concurrent(ctx context.Context, v *store.View, a *model.Attempt) (runs []store.Run, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.families == nil {
		c.families = map[int64][]store.Run{}
	}
	if _, known := c.families[a.Family]; !known {
		if c.families[a.Family], err = v.Family(ctx, a.Family, ""); err != nil {
			delete(c.families, a.Family)
		}
	}
	for _, run := range c.families[a.Family] {
		if !run.End.Before(a.Start) && !run.Start.After(a.End) && run.ID != a.ID {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// orderOf finds the place of an attempt whose job is loaded. The next attempt may
// be one that only the controller knows yet.
func (c *requeueCache) orderOf(ctx context.Context, v *store.View, a *model.Attempt, hasLive bool) (requeueOrder, error) {
	self, order := RunOf(a), requeueOrder{number: 1}
	before, after := c.around(a.ID)
	if last := len(before.runs) - 1; last >= 0 && Continues(before.runs[last], self) {
		order.number, order.previousEnd = before.numbers[last]+1, before.runs[last].End
	}
	if len(after) > 0 && Continues(self, after[0]) {
		entry, err := v.Entry(ctx, after[0].ID)
		order.next = &entry.Attempt
		return order, err
	}
	if !hasLive || !a.Finished() {
		return order, nil
	}
	live, err := v.LiveRuns(ctx, a.ID)
	for i := range live {
		if compareAttempts(live[i].ID, a.ID) > 0 && Continues(self, RunOf(&live[i])) {
			order.next = &live[i]
			break
		}
	}
	return order, err
}

// compareAttempts orders the attempts of one job, oldest first.
func compareAttempts(a, b model.AttemptID) int {
	return slices.Compare([]int64{a.Submit, a.Part}, []int64{b.Submit, b.Part})
}

// OutputRequest returns what a reader needs to pick one attempt's text out of its job's files.
func OutputRequest(ctx context.Context, v *store.View, a *model.Attempt) (model.OutputRequest, error) {
	var runs requeueCache
	if err := runs.load(ctx, v, []model.AttemptID{a.ID}); err != nil {
		return model.OutputRequest{}, err
	}
	return runs.outputRequest(ctx, v, a, true)
}

// outputRequests is OutputRequest for those of the attempts that are stored.
func outputRequests(ctx context.Context, v *store.View, ids []model.AttemptID) (map[model.AttemptID]model.OutputRequest, error) {
	var runs requeueCache
	entries, entriesErr := v.Entries(ctx, ids)
	hasLive, liveErr := v.HasLive(ctx)
	err := cmp.Or(entriesErr, liveErr, v.AddCleanPaths(ctx, entries), runs.load(ctx, v, ids))
	requests := make(map[model.AttemptID]model.OutputRequest, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		requests[entries[i].Attempt.ID], err = runs.outputRequest(ctx, v, &entries[i].Attempt, hasLive)
	}
	return requests, err
}

func (c *requeueCache) outputRequest(ctx context.Context, v *store.View, a *model.Attempt, hasLive bool) (model.OutputRequest, error) {
	order, err := c.orderOf(ctx, v, a, hasLive)
	request := model.OutputRequest{Attempt: *a, Number: order.number, PreviousEnd: order.previousEnd}
	if order.next != nil {
		request.NextStart = order.next.Start
	}
	return request, err
}
