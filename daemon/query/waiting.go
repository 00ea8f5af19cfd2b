package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/correlate/verdict"
	"inquest/daemon/access"
	"inquest/daemon/pipeline"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// waits is a job that has not started, or that its scheduler has suspended.
type waits struct {
	model.DelayedJob
	doubt string
}

func waitingRow(cluster *store.Cluster, job *waits) row {
	return row{Entry: store.Entry{Attempt: job.Attempt}, cluster: cluster, live: true, waits: job}
}

// withWaiting adds to a job's members those that wait. unasked says why some may be missing.
func (s *Service) withWaiting(ctx context.Context, cluster *store.Cluster, job JobID, members []member) (_ []member, unasked string, err error) {
	found, err := s.Examiner.Waiting(ctx, cluster, job.Number, job.String(), len(members) > 0, s.Now())
	waiting := map[string]bool{}
	for _, delayed := range found.Jobs {
		a := &delayed.Attempt
		if job.Suffix == "" || a.Job == job.String() || job.within(strings.TrimPrefix(a.Job, strconv.FormatInt(job.Number, 10))) {
			waiting[a.Job] = true
			members = append(members, member{Run: store.Run{ID: a.ID, User: a.User.Name}, cluster: cluster, waits: &waits{delayed, found.Doubt}})
		}
	}
	// An attempt that was running at the last poll may be suspended or requeued now.
	return slices.DeleteFunc(members, func(m member) bool { return m.live != nil && waiting[m.live.Job] && !m.live.Finished() }), found.Unasked, err
}

// lookUpWaiting finds an attempt that is yet to start by its id.
func (s *Service) lookUpWaiting(ctx context.Context, cluster *store.Cluster, id model.AttemptID) (row, error) {
	job := JobID{Number: id.Raw}
	stuck, err := cluster.Stuck(ctx, []model.AttemptID{id})
	if err != nil {
		return row{}, err
	} else if stuck[id] != nil {
		job.Number = stuck[id].Attempt.Family
	}
	members, _, err := s.withWaiting(ctx, cluster, job, nil)
	if i := slices.IndexFunc(members, func(m member) bool { return m.ID == id }); i >= 0 {
		return waitingRow(cluster, members[i].waits), nil
	}
	return row{}, cmp.Or(err, store.ErrNotFound)
}

// waitJudge gives the verdicts on one cluster's waiting jobs, of which many share a dependency or an incident.
type waitJudge struct {
	*Service
	cluster      *store.Cluster
	incidents    []model.Incident // the open ones
	incidentOn   map[string]*model.Incident
	dependencies map[string]*model.Verdict
}

func (s *Service) newWaitJudge(ctx context.Context, cluster *store.Cluster) (*waitJudge, error) {
	incidents, err := cluster.OpenIncidents(ctx)
	return &waitJudge{s, cluster, incidents, map[string]*model.Incident{}, map[string]*model.Verdict{}}, err
}

func (j *waitJudge) verdict(ctx context.Context, job *waits) (model.Verdict, error) {
	c := verdict.WaitCase{Job: job.DelayedJob, Doubt: job.doubt, Dependencies: j.dependencies}
	runs, err := j.cluster.Runs(ctx, c.Job.Attempt.ID)
	if len(runs) > 0 && runs[len(runs)-1].User == c.Job.Attempt.User.Name && c.Job.Attempt.ID.Part == 0 {
		c.Number = len(runs) + 1
	}
	if err == nil && c.Job.Reason == model.DelayLaunchFailed && c.Job.FailedOn == "" {
		_, err = pipeline.FailedLaunch(ctx, &j.cluster.View, &c.Job)
	}
	for _, dependency := range c.Job.Dependencies {
		if _, judged := j.dependencies[dependency.Job]; !judged && err == nil {
			j.dependencies[dependency.Job], err = j.dependency(ctx, dependency.Job)
		}
	}
	if c.Job.Reason != model.DelayOther {
		c.Incident = j.incident(ctx, cmp.Or(c.Job.FailedOn, c.Job.Down))
	}
	v := j.Examiner.WaitVerdict(&c)
	v.UpdatedAt = j.Now().UTC().Truncate(time.Second)
	return v, err
}

// dependency returns the verdict on a job's last attempt or, of an array, on its last task that failed. It
// returns nil for a job that is not known, or that the caller may not see.
func (j *waitJudge) dependency(ctx context.Context, text string) (*model.Verdict, error) {
	job, unusual := ParseJobID(text)
	if unusual != nil {
		return nil, nil
	}
	j.dependencies[text] = nil // should jobs depend on each other
	members, membersErr := membersOf(ctx, j.cluster, job)
	stuck, stuckErr := j.cluster.StuckFamily(ctx, job.Number)
	if err := cmp.Or(membersErr, stuckErr); err != nil {
		return nil, err
	}
	for _, other := range stuck {
		if a := &other.Attempt; other.Reason.Blocks() && (job.Suffix == "" || a.Job == text) && access.CallerOf(ctx).Sees(a.User.Name) {
			v, err := j.verdict(ctx, &waits{DelayedJob: other})
			return &v, err
		}
	}
	if len(members) == 0 {
		return nil, nil
	}
	chosen := members[len(members)-1]
	for _, m := range members {
		if m.Judged && members[0].ID.Raw != members[len(members)-1].ID.Raw {
			chosen = m
		}
	}
	if !access.CallerOf(ctx).Sees(chosen.User) {
		return nil, nil
	}
	rows, err := rowsOf(ctx, []*store.Cluster{j.cluster}, []member{chosen})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	verdicts, err := j.verdictsOf(ctx, rows)
	if err != nil {
		return nil, err
	}
	return &verdicts[0], nil
}

// incident returns the newest open incident on any of the nodes, or nil.
func (j *waitJudge) incident(ctx context.Context, nodes string) *model.Incident {
	found, known := j.incidentOn[nodes]
	if !known && nodes != "" {
		set := hostlist.SetOf(nodes)
		for _, incident := range j.incidents {
			if set.Overlaps(incident.Nodes) {
				found = new(VisibleIncident(ctx, incident))
			}
		}
		j.incidentOn[nodes] = found
	}
	return found
}
