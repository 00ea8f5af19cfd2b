package pipeline

import (
	"context"

	"inquest/correlate/incident"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Act records an admin's word on an incident, and revises its victims' verdicts
// at once. It needs no running pipeline. Saying the same thing twice changes nothing.
func (e *Examiner) Act(ctx context.Context, cluster *store.Cluster, id model.IncidentID, action model.IncidentAction) error {
	return cluster.Update(ctx, func(tx *store.Tx) error {
		next, err := tx.Incident(ctx, id)
		if err != nil {
			return err
		}
		action.At = later(tx.Now(), next.DetectedAt)
		if changed, err := incident.Act(&next, action); !changed {
			return err
		}
		if action.Action != model.ActionAcknowledge {
			tx.MarkDirty(action.At)
		}
		victims, err := tx.Claims(ctx, id)
		if next.List(victims); err == nil && next.Void() {
			err = tx.DeleteVictims(ctx, next.VerdictIDs)
		}
		if err == nil {
			err = tx.PutIncident(ctx, &store.StoredIncident{Incident: next}, false)
		}
		if err != nil {
			return err
		}
		return e.Rejudge(ctx, tx, next.VerdictIDs, false)
	})
}
