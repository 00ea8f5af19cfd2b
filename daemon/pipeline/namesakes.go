package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// arrayLasts is how long after an array's first task has ended another may still be requeued.
const arrayLasts = 30 * 24 * time.Hour

// namesake is one job, with all of its attempts or tasks, among those that have had a number.
type namesake struct {
	cluster     *store.View
	first, last store.Run
}

// namesakeFinder finds the jobs whose files have the same names as an attempt's, since
// job numbers wrap, and each cluster has its own. It asks the store once for each number.
type namesakeFinder struct {
	clusters []*store.View
	byNumber map[int64][]namesake
}

// addNamesakes completes requests for a reader that finds files by their names.
func addNamesakes(ctx context.Context, v *store.View, requests map[model.AttemptID]model.OutputRequest) error {
	clusters, err := v.AllClusters(ctx)
	if err != nil {
		return err
	}
	f := namesakeFinder{clusters, map[int64][]namesake{}}
	for id, request := range requests {
		if request.Namesakes, err = f.of(ctx, &request.Attempt); err != nil {
			return err
		}
		requests[id] = request
	}
	return nil
}

// of returns the last attempt of each other job, with the start of its first.
func (f *namesakeFinder) of(ctx context.Context, a *model.Attempt) (others []model.Attempt, err error) {
	for _, number := range slices.Compact([]int64{a.ID.Raw, a.Family}) {
		jobs, err := f.numbered(ctx, number)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			if job.includes(a) {
				continue
			}
			entry, err := job.cluster.Entry(ctx, job.last.ID)
			if err != nil {
				return nil, err
			}
			entry.Attempt.Start = cmp.Or(job.first.Start, entry.Attempt.Start)
			others = append(others, entry.Attempt)
		}
	}
	return others, nil
}

func (n *namesake) includes(a *model.Attempt) bool {
	from, until := n.first.ID.Submit, n.last.ID.Submit
	if n.first.ID.Raw != a.ID.Raw { // it is the task that has the array's number
		from, until = from-int64(arrayLasts.Seconds()), until+int64(arrayLasts.Seconds())
	}
	return n.first.ID.Cluster == a.ID.Cluster && n.first.User == a.User.Name && a.ID.Submit >= from && a.ID.Submit <= until
}

func (f *namesakeFinder) numbered(ctx context.Context, number int64) ([]namesake, error) {
	jobs, known := f.byNumber[number]
	if known {
		return jobs, nil
	}
	for _, cluster := range f.clusters {
		runs, err := cluster.RunsNumbered(ctx, number)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(runs, func(a, b store.Run) int { return compareAttempts(a.ID, b.ID) })
		for i, run := range runs {
			if i == 0 || !Continues(runs[i-1], run) {
				jobs = append(jobs, namesake{cluster: cluster, first: run})
			}
			jobs[len(jobs)-1].last = run
		}
	}
	f.byNumber[number] = jobs
	return jobs, nil
}

// queueNamesakes has the output of earlier imports' jobs read again, where a new job has the same number.
func (b *batch) queueNamesakes(ctx context.Context, puts []store.Put) error {
	if _, byName := b.Reader.(model.FileIndex); !byName {
		return nil
	}
	added := map[model.AttemptID]*model.Attempt{}
	var ids []model.AttemptID
	for _, put := range puts {
		if key := jobKey(put.Attempt.ID); put.Outcome == store.Added && put.MayRepeat && added[key] == nil {
			added[key], ids = put.Attempt, append(ids, put.Attempt.ID)
		}
	}
	runs, err := b.tx.RunsOfJobs(ctx, ids)
	var reads []store.Work
	for _, run := range runs {
		if run.Judged && run.User != added[jobKey(run.ID)].User.Name {
			reads = append(reads, store.Work{ID: run.ID, Due: b.tx.Now(), Backfill: true})
		}
	}
	return cmp.Or(err, b.tx.Enqueue(ctx, store.TaskRead, reads...))
}
