package query

import (
	"context"
	"slices"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

// WholeJob returns a verdict for every attempt that Job would list. Of a job
// with more than MaxLimit, the successes have only their ids, nodes and times,
// and only the newest of each cause is sure to keep its evidence and advice.
func (s *Service) WholeJob(ctx context.Context, cluster string, job JobID) ([]model.Verdict, error) {
	clusters, members, err := s.visibleMembers(ctx, cluster, job)
	var all []model.Verdict
	for chunk := range slices.Chunk(members, MaxLimit) {
		rows, err := rowsOf(ctx, clusters, chunk)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(rows) && len(members) > MaxLimit; i++ {
			if r := &rows[i]; r.Clean && r.Verdict == nil {
				r.Verdict = briefSuccess(&r.Attempt)
			}
		}
		verdicts, err := s.verdictsOf(ctx, rows)
		if err != nil {
			return nil, err
		}
		if all = append(all, verdicts...); len(members) > MaxLimit {
			dropDetails(all[max(len(all)-2*MaxLimit, 0):])
		}
	}
	verdict.ListFailedTasks(all)
	return all, err
}

func briefSuccess(a *model.Attempt) *model.Verdict {
	return &model.Verdict{
		ID: a.ID, Cluster: a.Cluster, Job: a.Job, Name: a.Name, User: a.User.Name, State: a.State, Nodes: a.Nodes, NodeCount: a.NodeCount,
		Start: model.OptionalTime(a.Start), End: model.OptionalTime(a.End), Judgement: model.Judgement{Cause: model.CauseNone, Blame: model.BlameNone},
	}
}

// dropDetails keeps the lists of the last verdict of each cause and blame.
func dropDetails(verdicts []model.Verdict) {
	kept := map[[2]string]bool{}
	for i := range slices.Backward(verdicts) {
		v := &verdicts[i]
		kind := [2]string{string(v.Cause), string(v.Blame)}
		if kept[kind] {
			rerun := verdict.RerunAdvice(v)
			if v.Evidence, v.Advice, v.Unchecked = nil, nil, nil; rerun != nil {
				v.Advice = []model.Advice{*rerun}
			}
		}
		kept[kind] = true
	}
}
