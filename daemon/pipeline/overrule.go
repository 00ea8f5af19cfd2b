package pipeline

import (
	"context"
	"maps"
	"slices"

	"inquest/internal/model"
	"inquest/internal/store"
)

// overruledAtOnce bounds how many attempts are in memory.
const overruledAtOnce = 1000

// OverruleAll puts admins' verdicts above the evidence on finished attempts, or with
// nil withdraws them, in one transaction. Their incidents' totals follow.
func (e *Examiner) OverruleAll(ctx context.Context, cluster *store.Cluster, overrulings map[model.AttemptID]*store.StoredOverruling) error {
	return cluster.Update(ctx, func(tx *store.Tx) error {
		if err := tx.PutOverrulings(ctx, overrulings); err != nil {
			return err
		}
		changed := map[model.IncidentID]*model.Incident{}
		for ids := range slices.Chunk(slices.Collect(maps.Keys(overrulings)), overruledAtOnce) {
			incidents, err := e.rejudgeOverruled(ctx, tx, ids)
			if err != nil {
				return err
			}
			for _, incident := range incidents {
				changed[incident.ID] = incident
			}
		}
		for _, id := range slices.Sorted(maps.Keys(changed)) {
			if err := tx.PutIncident(ctx, &store.StoredIncident{Incident: *changed[id]}, false); err != nil {
				return err
			}
		}
		return nil
	})
}

// rejudgeOverruled returns the incidents that claim the attempts.
func (e *Examiner) rejudgeOverruled(ctx context.Context, tx *store.Tx, ids []model.AttemptID) (map[model.AttemptID]*model.Incident, error) {
	entries, err := tx.Entries(ctx, ids)
	if err == nil {
		err = e.Rejudge(ctx, tx, ids, false)
	}
	if err != nil {
		return nil, err
	}
	attempts := make([]*model.Attempt, len(entries))
	for i := range entries {
		attempts[i] = &entries[i].Attempt
	}
	return tx.IncidentsOf(ctx, attempts)
}
