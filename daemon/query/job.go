package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/correlate/verdict"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// member is one attempt of a job, before its record is loaded.
type member struct {
	store.Run
	cluster *store.Cluster
	live    *model.Attempt
	waits   *waits
}

// Job returns the verdict on each attempt of a job, or of an array's tasks, in
// every cluster that has a job of that id.
func (s *Service) Job(ctx context.Context, cluster string, job JobID, paging Paging) (Page[model.Verdict], error) {
	var page Page[model.Verdict]
	clusters, members, err := s.visibleMembers(ctx, cluster, job)
	if err != nil {
		return page, err
	}
	wanted, err := PageOf(members, paging)
	if err != nil {
		return page, err
	}
	rows, err := rowsOf(ctx, clusters, wanted.Items)
	if err != nil {
		return page, err
	}
	page.Next = wanted.Next
	if page.Items, err = s.verdictsOf(ctx, rows); len(wanted.Items) == len(members) {
		verdict.ListFailedTasks(page.Items)
	}
	if last := len(rows) - 1; err == nil && last >= 0 && rows[0].Attempt.Job == rows[last].Attempt.Job {
		err = noteAlike(ctx, &rows[last], &page.Items[last])
	}
	return page, err
}

// visibleMembers returns at least one member, or an error.
func (s *Service) visibleMembers(ctx context.Context, name string, job JobID) (clusters []*store.Cluster, members []member, err error) {
	if clusters, err = s.Clusters(ctx, name); err != nil {
		return nil, nil, err
	}
	var unasked string
	for _, cluster := range clusters {
		found, err := membersOf(ctx, cluster, job)
		if err != nil {
			return nil, nil, err
		}
		found, why, err := s.withWaiting(ctx, cluster, job, found)
		if err != nil {
			return nil, nil, err
		}
		members, unasked = append(members, found...), cmp.Or(unasked, why)
	}
	if len(members) == 0 && unasked != "" {
		return nil, nil, Refuse(NotFound, "no job %s is known, and it is not known whether it waits: %s", job, unasked)
	} else if len(members) == 0 {
		statuses, err := s.Status(ctx, name)
		return nil, nil, cmp.Or(err, Refuse(NotFound, "no job %s is known in %s: it has not started, or `retention` has removed it", job, DescribeStored(statuses, time.UTC)))
	}
	caller := access.CallerOf(ctx)
	if members = slices.DeleteFunc(members, func(m member) bool { return !caller.Sees(m.User) }); len(members) == 0 {
		return nil, nil, Refuse(Forbidden, "job %s is another user's", job)
	}
	return clusters, members, nil
}

func membersOf(ctx context.Context, cluster *store.Cluster, job JobID) ([]member, error) {
	// The controller is asked first: an attempt that is accounted for meanwhile
	// then shows twice, which is easier to mend than not at all.
	live, err := cluster.LiveFamily(ctx, job.Number)
	if err != nil {
		return nil, err
	}
	runs, err := cluster.Family(ctx, job.Number, job.Suffix)
	if err == nil && len(runs) == 0 && job.Suffix != "" {
		runs, err = cluster.Family(ctx, job.Number, "")
		runs = slices.DeleteFunc(runs, func(run store.Run) bool { return !job.within(run.Suffix) })
	}
	var members []member
	for _, run := range runs {
		members = append(members, member{Run: run, cluster: cluster})
	}
	for i := range live {
		if a := &live[i]; (job.Suffix == "" || a.Job == job.String()) && !accounted(a, runs) {
			members = append(members, member{Run: store.Run{ID: a.ID, User: a.User.Name}, cluster: cluster, live: a})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(a.ID.Raw, b.ID.Raw), cmp.Compare(a.ID.Part, b.ID.Part), cmp.Compare(a.ID.Submit, b.ID.Submit))
	})
	return slices.CompactFunc(members, func(a, b member) bool { return a.ID == b.ID }), err
}

// accounted reports whether a run is the controller's attempt under another id.
// Where the start is part of the id, the controller may give it only to the minute.
func accounted(live *model.Attempt, runs []store.Run) bool {
	return live.ID.Part != 0 && slices.ContainsFunc(runs, func(run store.Run) bool {
		return run.ID.Raw == live.ID.Raw && run.ID.Part >= live.ID.Part && run.ID.Part < live.ID.Part+60
	})
}

func rowsOf(ctx context.Context, clusters []*store.Cluster, members []member) ([]row, error) {
	stored := map[model.AttemptID]store.Entry{}
	for _, cluster := range clusters {
		var ids []model.AttemptID
		for _, m := range members {
			if m.cluster == cluster && m.live == nil && m.waits == nil {
				ids = append(ids, m.ID)
			}
		}
		entries, err := cluster.Entries(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			stored[entry.Attempt.ID] = entry
		}
	}
	var rows []row
	for _, m := range members {
		if entry, found := stored[m.ID]; found {
			rows = append(rows, row{Entry: entry, cluster: m.cluster})
		} else if m.live != nil {
			rows = append(rows, liveRow(m.cluster, m.live))
		} else if m.waits != nil {
			rows = append(rows, waitingRow(m.cluster, m.waits))
		}
	}
	return rows, nil
}
