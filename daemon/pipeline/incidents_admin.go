package pipeline

import (
	"context"
	"errors"
	"fmt"

	"inquest/internal/model"
	"inquest/internal/store"
)

// ErrTooLate is returned for an action that the incident's status rules out.
var ErrTooLate = errors.New("it is too late for that")

// Act records an admin's word on an incident, and revises its victims' verdicts
// at once. It needs no running pipeline. Saying the same thing twice changes nothing.
func (e *Examiner) Act(ctx context.Context, cluster *store.Cluster, id model.IncidentID, action model.IncidentAction) error {
	return cluster.Update(ctx, func(tx *store.Tx) error {
		old, err := tx.Incident(ctx, id)
		if err != nil {
			return err
		}
		goal := map[model.Action]model.IncidentStatus{
			model.ActionAcknowledge: model.IncidentAcknowledged, model.ActionResolve: model.IncidentResolved, model.ActionDismiss: model.IncidentDismissed,
		}[action.Action]
		switch {
		case old.Status == goal && action.Note == "":
			return nil
		case old.Status != goal && (old.Void() || !old.Open() && action.Action == model.ActionAcknowledge):
			return fmt.Errorf("incident %d is %s: %w", id, old.Status, ErrTooLate)
		}
		action.At = later(tx.Now(), old.DetectedAt)
		next := store.StoredIncident{Incident: old}
		next.Actions = append(next.Actions, action)
		next.Obey()
		if action.Action != model.ActionAcknowledge {
			tx.MarkDirty(action.At)
		}
		return e.reviseIncident(ctx, tx, &next)
	})
}

func (e *Examiner) reviseIncident(ctx context.Context, tx *store.Tx, incident *store.StoredIncident) error {
	victims, err := tx.Claims(ctx, incident.ID)
	if err != nil {
		return err
	}
	ids := make([]model.AttemptID, len(victims))
	for i := range victims {
		ids[i] = victims[i].ID
	}
	if incident.Void() {
		if err := tx.DeleteVictims(ctx, ids); err != nil {
			return err
		}
	}
	if err := tx.PutIncident(ctx, incident, false); err != nil {
		return err
	}
	return e.Rejudge(ctx, tx, ids, false)
}

// Overrule puts an admin's word above the evidence on a finished attempt, or with
// nil takes it back. Its incident, if it has one, is summed up again.
func (e *Examiner) Overrule(ctx context.Context, cluster *store.Cluster, id model.AttemptID, word *model.Overruling) error {
	return cluster.Update(ctx, func(tx *store.Tx) error {
		entry, err := tx.Entry(ctx, id)
		if err != nil {
			return err
		}
		if word != nil {
			word.At = tx.Now()
		}
		if err := tx.PutOverruling(ctx, id, word); err != nil {
			return err
		}
		if err := e.Rejudge(ctx, tx, []model.AttemptID{id}, false); err != nil {
			return err
		}
		incidents, err := tx.IncidentsOf(ctx, []*model.Attempt{&entry.Attempt})
		if err != nil || incidents[id] == nil {
			return err
		}
		return tx.PutIncident(ctx, &store.StoredIncident{Incident: *incidents[id]}, false)
	})
}
