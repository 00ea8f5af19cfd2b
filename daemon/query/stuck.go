package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/store"
)

// StuckFilter selects blocked and stopped jobs. A zero field selects all.
type StuckFilter struct {
	Reason model.DelayReason
	// Cause is blocked, or else hang for the stopped jobs.
	Cause                          model.Cause
	User, Account, Partition, Name string
}

// StuckFilter reads the parameters that select them.
func (p *Params) StuckFilter() StuckFilter {
	return StuckFilter{
		Reason: oneOf(p, "reason", model.StuckReasons()), Cause: oneOf(p, "cause", []model.Cause{model.CauseBlocked, model.CauseHang}),
		User: p.Get("user"), Account: p.Get("account"), Partition: p.Get("partition"), Name: p.Get("name"),
	}
}

func (f *StuckFilter) admits(reason model.DelayReason) bool {
	return cmp.Or(f.Reason, reason) == reason && (f.Cause == "" || (f.Cause == model.CauseBlocked) == reason.Blocks())
}

// StuckGroup is the blocked or stopped jobs of one cluster and reason.
type StuckGroup struct {
	Cluster string            `json:"cluster"`
	Reason  model.DelayReason `json:"reason"`
	// Stopped is true for jobs that run, and false for blocked ones.
	Stopped bool `json:"stopped"`
	model.Holding
	// Unlisted counts those of Jobs that the list leaves out, because the reason has too many.
	Unlisted int `json:"unlisted"`
}

// StuckTotals sums up the blocked and stopped jobs.
type StuckTotals struct {
	Groups []StuckGroup `json:"groups"`
	// Unchecked names the clusters whose queue is not known. None of their jobs counts as blocked.
	Unchecked []model.Unchecked `json:"unchecked"`
}

type stuckRow struct {
	store.StuckRow
	cluster *store.Cluster
}

// stuck returns the rows that pass a filter, by reason and then with the costliest and the oldest first.
func (s *Service) stuck(ctx context.Context, name string, filter StuckFilter) (rows []stuckRow, totals StuckTotals, err error) {
	totals = StuckTotals{Groups: []StuckGroup{}, Unchecked: []model.Unchecked{}}
	clusters, err := s.Clusters(ctx, name)
	if err != nil {
		return nil, totals, err
	}
	own, err := ownJobsOnly(ctx, store.Filter{User: filter.User})
	if filter.User = own.User; err != nil {
		return nil, totals, err
	}
	now := s.Now()
	for _, cluster := range clusters {
		queue, queueErr := cluster.Queue(ctx)
		found, err := stuckOf(ctx, cluster, filter)
		if err := cmp.Or(queueErr, err); err != nil {
			return nil, totals, err
		}
		if doubt := queue.Doubt(now); doubt != "" {
			totals.Unchecked = append(totals.Unchecked, model.Unchecked{Source: model.SourceQueue, Reason: "cluster " + cluster.Name() + ": " + doubt})
			found, queue.Unlisted = slices.DeleteFunc(found, func(r stuckRow) bool { return r.Reason.Blocks() }), nil
		}
		for _, reason := range model.StuckReasons() {
			group := StuckGroup{Cluster: cluster.Name(), Reason: reason, Stopped: reason.Stopped()}
			if filter.admits(reason) && filter.User+filter.Account+filter.Partition+filter.Name == "" {
				group.Holding, group.Unlisted = queue.Unlisted[reason], queue.Unlisted[reason].Jobs
			}
			from := len(rows)
			for _, row := range found {
				if row.Reason == reason {
					group.Add(row.Holding(now))
					rows = append(rows, row)
				}
			}
			slices.SortStableFunc(rows[from:], func(a, b stuckRow) int {
				return cmp.Or(cmp.Compare(b.Holding(now).NodeHours, a.Holding(now).NodeHours), a.Since.Compare(b.Since))
			})
			if group.Jobs > 0 {
				totals.Groups = append(totals.Groups, group)
			}
		}
	}
	return rows, totals, nil
}

func stuckOf(ctx context.Context, cluster *store.Cluster, f StuckFilter) (rows []stuckRow, err error) {
	all, err := cluster.StuckRows(ctx)
	var ids []model.AttemptID
	for _, row := range all {
		if f.admits(row.Reason) && cmp.Or(f.User, row.User) == row.User {
			rows, ids = append(rows, stuckRow{row, cluster}), append(ids, row.ID)
		}
	}
	if err != nil || f.Account+f.Partition+f.Name == "" {
		return rows, err
	}
	jobs, err := cluster.Stuck(ctx, ids)
	return slices.DeleteFunc(rows, func(row stuckRow) bool {
		job := jobs[row.ID]
		return job == nil || cmp.Or(f.Account, job.Attempt.Account) != job.Attempt.Account || cmp.Or(f.Name, job.Attempt.Name) != job.Attempt.Name ||
			f.Partition != "" && !slices.Contains(strings.Split(job.Attempt.Partition, ","), f.Partition)
	}), err
}

// StuckTotals sums up by reason what Stuck lists.
func (s *Service) StuckTotals(ctx context.Context, cluster string, filter StuckFilter) (StuckTotals, error) {
	_, totals, err := s.stuck(ctx, cluster, filter)
	return totals, err
}

// Stuck lists the verdicts on blocked and stopped jobs, by reason. A user gets only their own.
func (s *Service) Stuck(ctx context.Context, cluster string, filter StuckFilter, paging Paging) (page Page[model.Verdict], err error) {
	all, _, err := s.stuck(ctx, cluster, filter)
	if err != nil {
		return page, err
	}
	wanted, err := PageOf(all, paging)
	if err != nil {
		return page, err
	}
	var rows []row
	for _, item := range wanted.Items {
		jobs, err := item.cluster.Stuck(ctx, []model.AttemptID{item.ID})
		switch job := jobs[item.ID]; {
		case err != nil:
			return page, err
		case job == nil: // it has cleared meanwhile
		case job.Reason.Stopped():
			rows = append(rows, liveRow(item.cluster, &job.Attempt))
		default:
			rows = append(rows, waitingRow(item.cluster, &waits{DelayedJob: *job}))
		}
	}
	verdicts, err := s.verdictsOf(ctx, rows)
	return Page[model.Verdict]{Items: slices.DeleteFunc(verdicts, func(v model.Verdict) bool { return v.Delay == nil }), Next: wanted.Next}, err
}
