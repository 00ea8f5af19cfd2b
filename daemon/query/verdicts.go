package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// row is an entry, with the cluster that it is from.
type row struct {
	store.Entry
	cluster *store.Cluster
	// live marks an attempt that accounting has not delivered.
	live bool
	// waits is set for one that is yet to start.
	waits *waits
}

func liveRow(cluster *store.Cluster, a *model.Attempt) row {
	return row{Entry: store.Entry{Attempt: *a}, cluster: cluster, live: true}
}

// Verdicts lists the verdicts that pass a filter, newest first. A user gets only their own.
func (s *Service) Verdicts(ctx context.Context, cluster string, filter store.Filter, paging Paging) (Page[model.Verdict], error) {
	var page Page[model.Verdict]
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return page, err
	}
	if filter, err = ownJobsOnly(ctx, filter); err != nil {
		return page, err
	}
	after, err := parsePosition(paging.After)
	if err != nil {
		return page, err
	}
	rows, next, err := search(ctx, clusters, filter, after, paging.Size())
	if err != nil {
		return page, err
	}
	page.Next = formatPosition(next)
	page.Items, err = s.verdictsOf(ctx, rows)
	return page, err
}

// ownJobsOnly narrows a filter to the jobs of a caller who may not see everyone's.
func ownJobsOnly(ctx context.Context, filter store.Filter) (store.Filter, error) {
	if caller := access.CallerOf(ctx); !caller.SeesAll() {
		if filter.User != "" && filter.User != caller.Name || caller.Name == "" {
			return filter, Refuse(Forbidden, "you may see only your own jobs")
		}
		filter.User = caller.Name
	}
	return filter, nil
}

// search merges the clusters' lists, as far as all of them have been searched.
func search(ctx context.Context, clusters []*store.Cluster, filter store.Filter, after store.Position, limit int) ([]row, store.Position, error) {
	var rows []row
	var next store.Position
	for _, cluster := range clusters {
		entries, stopped, err := cluster.Search(ctx, filter, after, limit)
		if err != nil {
			return nil, next, err
		}
		for _, entry := range entries {
			rows = append(rows, row{Entry: entry, cluster: cluster})
		}
		if !stopped.ID.IsZero() && (next.ID.IsZero() || stopped.Compare(next) < 0) {
			next = stopped
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return store.PositionOf(&a.Attempt).Compare(store.PositionOf(&b.Attempt)) })
	if !next.ID.IsZero() {
		rows = slices.DeleteFunc(rows, func(r row) bool { return store.PositionOf(&r.Attempt).Compare(next) > 0 })
	}
	if len(rows) > limit {
		rows, next = rows[:limit], store.PositionOf(&rows[limit-1].Attempt)
	}
	return rows, next, nil
}

func formatPosition(p store.Position) string {
	if p.ID.IsZero() {
		return ""
	}
	return fmt.Sprintf("%d.%s", model.Seconds(p.End), p.ID)
}

func parsePosition(text string) (store.Position, error) {
	if text == "" {
		return store.Position{}, nil
	}
	endText, idText, _ := strings.Cut(text, ".")
	end, endErr := strconv.ParseInt(endText, 10, 64)
	id, idErr := model.ParseAttemptID(idText)
	if endErr != nil || idErr != nil {
		return store.Position{}, errBadPage
	}
	return store.Position{End: model.FromSeconds(end), ID: id}, nil
}

// verdictsOf returns each row's verdict. A row that has none stored is judged now.
func (s *Service) verdictsOf(ctx context.Context, rows []row) ([]model.Verdict, error) {
	verdicts := make([]model.Verdict, len(rows))
	unjudged, waiting := map[*store.Cluster][]int{}, map[*store.Cluster][]int{}
	for i := range rows {
		switch {
		case rows[i].Verdict != nil:
			verdicts[i] = *rows[i].Verdict
		case rows[i].waits != nil:
			waiting[rows[i].cluster] = append(waiting[rows[i].cluster], i)
		default:
			unjudged[rows[i].cluster] = append(unjudged[rows[i].cluster], i)
		}
	}
	for cluster, places := range waiting {
		judge, err := s.newWaitJudge(ctx, cluster)
		for i := 0; i < len(places) && err == nil; i++ {
			verdicts[places[i]], err = judge.verdict(ctx, rows[places[i]].waits)
		}
		if err != nil {
			return nil, err
		}
	}
	for cluster, places := range unjudged {
		attempts := make([]*model.Attempt, len(places))
		for i, place := range places {
			attempts[i] = &rows[place].Attempt
		}
		cases, err := s.Examiner.Cases(ctx, &cluster.View, attempts)
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			if verdicts[place], err = s.judgeNow(ctx, &rows[place], &cases[i]); err != nil {
				return nil, err
			}
		}
	}
	return verdicts, nil
}

// find returns one attempt, finished or not, if the caller may see it.
func (s *Service) find(ctx context.Context, id model.AttemptID) (row, error) {
	caller, err := Require(ctx, access.User)
	if err != nil {
		return row{}, err
	}
	found, err := s.lookUp(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return row{}, Refuse(NotFound, "no attempt has the id %s; it may have passed the store's retention", id)
	case err == nil && !caller.Sees(found.Attempt.User.Name):
		return row{}, Refuse(Forbidden, "that is another user's job")
	}
	return found, err
}

func (s *Service) lookUp(ctx context.Context, id model.AttemptID) (row, error) {
	cluster, err := s.Store.ClusterByKey(ctx, id.Cluster)
	if err != nil {
		return row{}, err
	}
	entry, err := cluster.Entry(ctx, id)
	if !errors.Is(err, store.ErrNotFound) {
		return row{Entry: entry, cluster: cluster}, err
	}
	live, liveErr := cluster.Live(ctx, []model.AttemptID{id})
	if liveErr != nil {
		return row{}, liveErr
	} else if live[id] == nil {
		return s.lookUpWaiting(ctx, cluster, id)
	}
	return liveRow(cluster, live[id]), nil
}

// Verdict returns the verdict on one attempt.
func (s *Service) Verdict(ctx context.Context, id model.AttemptID) (model.Verdict, error) {
	found, err := s.find(ctx, id)
	if err != nil {
		return model.Verdict{}, err
	}
	verdicts, err := s.verdictsOf(ctx, []row{found})
	if err != nil {
		return model.Verdict{}, err
	}
	return verdicts[0], nil
}
