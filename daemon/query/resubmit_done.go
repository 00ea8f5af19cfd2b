package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/model"
	"inquest/internal/store"
)

// wasRequeued reports whether the job has a later attempt under the same id, or is known to wait for one.
func wasRequeued(ctx context.Context, cluster *store.Cluster, a *model.Attempt) (bool, error) {
	if a.Requeued || a.Ending == model.EndingRequeued {
		return true, nil
	}
	runs, runsErr := cluster.Runs(ctx, a.ID)
	live, liveErr := cluster.LiveRuns(ctx, a.ID)
	for i := range live {
		runs = append(runs, store.Run{ID: live[i].ID, User: live[i].User.Name, Start: live[i].Start, End: live[i].End})
	}
	return slices.ContainsFunc(runs, func(run store.Run) bool {
		return run.ID != a.ID && run.User == a.User.Name && !cmp.Or(run.Start, run.End).Before(a.End)
	}), cmp.Or(runsErr, liveErr)
}

// likeness is what a job shares with its rerun.
type likeness struct {
	user, name, task string
	nodes            int
}

func likenessOf(a *model.Attempt) likeness {
	return likeness{a.User.Name, a.Name, strings.TrimPrefix(a.Job, strconv.FormatInt(a.Family, 10)), a.NodeCount}
}

// resubmits reports whether a later job of the same likeness is the victim submitted again.
// Where accounting has both submit lines, those decide.
func resubmits(later, victim *model.Attempt) bool {
	if later.Family == victim.Family || cmp.Or(later.Submit, later.Start).Before(victim.End) {
		return false
	}
	if later.Submission != 0 && victim.Submission != 0 {
		return later.Submission == victim.Submission
	}
	return victim.Name != "" && later.TimeLimit == victim.TimeLimit && cmp.Or(later.WorkDir, victim.WorkDir) == cmp.Or(victim.WorkDir, later.WorkDir)
}

// markResubmitted finds the jobs that have been submitted again. A later job stands for only one of them.
func markResubmitted(ctx context.Context, cluster *store.Cluster, jobs []model.Rerun) error {
	waiting, filters := map[likeness][]*model.Rerun{}, map[[2]string]store.Filter{}
	for i := range jobs {
		if job := &jobs[i]; job.How == model.RerunRequeue || job.How == model.RerunSubmit {
			a, series := job.Attempt, [2]string{job.User, job.Attempt.Name}
			waiting[likenessOf(a)] = append(waiting[likenessOf(a)], job)
			filters[series] = store.Filter{All: true, User: job.User, Name: a.Name, Since: earliest(cmp.Or(filters[series].Since, a.End), a.End)}
		}
	}
	running, err := cluster.Running(ctx)
	later := map[model.AttemptID]*model.Attempt{}
	for i := range running {
		later[running[i].ID] = &running[i]
	}
	for _, filter := range filters {
		for after, more := (store.Position{}), true; more && err == nil; more = after != (store.Position{}) {
			var entries []store.Entry
			entries, after, err = cluster.Search(ctx, filter, after, MaxLimit)
			for _, entry := range entries {
				if len(waiting[likenessOf(&entry.Attempt)]) > 0 {
					later[entry.Attempt.ID] = &entry.Attempt
				}
			}
		}
	}
	matchReruns(waiting, later)
	return err
}

func matchReruns(waiting map[likeness][]*model.Rerun, later map[model.AttemptID]*model.Attempt) {
	inOrder := make([]*model.Attempt, 0, len(later))
	for _, a := range later {
		inOrder = append(inOrder, a)
	}
	slices.SortFunc(inOrder, func(a, b *model.Attempt) int {
		return cmp.Or(a.Submit.Compare(b.Submit), cmp.Compare(a.ID.Raw, b.ID.Raw))
	})
	used := map[string]bool{} // a requeued job has several attempts
	for _, a := range inOrder {
		key := likenessOf(a)
		if i := slices.IndexFunc(waiting[key], func(job *model.Rerun) bool { return resubmits(a, job.Attempt) }); i >= 0 && !used[a.Job] {
			job := waiting[key][i]
			if job.How, job.Why = model.RerunDone, "job "+a.Job+" has the same submit line"; a.Submission == 0 || job.Attempt.Submission == 0 {
				job.Why = "job " + a.Job + " has the same name, size and time limit"
			}
			waiting[key], used[a.Job] = slices.Delete(waiting[key], i, i+1), true
		}
	}
}
