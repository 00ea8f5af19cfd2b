package query

import (
	"context"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/store"
)

// Rescanned is one page of the attempts that a rescan has queued.
type Rescanned struct {
	Count int `json:"count"`
	// Next, if present, is the `after` with which to queue the rest.
	Next string `json:"next,omitempty"`
}

// Rescan queues a page of the attempts that pass a filter, to be read and judged again.
func (s *Service) Rescan(ctx context.Context, cluster string, filter store.Filter, after string) (result Rescanned, err error) {
	if _, err := Require(ctx, access.Admin); err != nil {
		return result, err
	}
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return result, err
	}
	position, err := parsePosition(after)
	if err != nil {
		return result, err
	}
	rows, next, err := search(ctx, clusters, filter, position, MaxLimit)
	if err != nil {
		return result, err
	}
	return Rescanned{Count: len(rows), Next: formatPosition(next)}, s.queueReads(ctx, rows)
}

// RescanJob is Rescan for every finished attempt of one job or array.
func (s *Service) RescanJob(ctx context.Context, cluster string, job JobID) (Rescanned, error) {
	if _, err := Require(ctx, access.Admin); err != nil {
		return Rescanned{}, err
	}
	_, members, err := s.visibleMembers(ctx, cluster, job)
	if err != nil {
		return Rescanned{}, err
	}
	var rows []row
	for _, m := range members {
		if m.live == nil {
			r := row{cluster: m.cluster}
			r.Attempt.ID = m.ID
			rows = append(rows, r)
		}
	}
	return Rescanned{Count: len(rows)}, s.queueReads(ctx, rows)
}

// queueReads puts the work behind that of fresh failures. It counts as a second try, which is
// never left out of an array's sample, and as history, so that a changed verdict pages nobody.
func (s *Service) queueReads(ctx context.Context, rows []row) error {
	byCluster := map[*store.Cluster][]store.Work{}
	for _, r := range rows {
		byCluster[r.cluster] = append(byCluster[r.cluster], store.Work{ID: r.Attempt.ID, Due: s.Now(), Urgency: hostlist.MaxHosts, Tries: 1, Backfill: true})
	}
	for cluster, work := range byCluster {
		if err := cluster.Update(ctx, func(tx *store.Tx) error { return tx.Enqueue(ctx, store.TaskRead, work...) }); err != nil {
			return err
		}
	}
	return nil
}
