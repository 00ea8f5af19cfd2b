package incident

import (
	"errors"
	"fmt"

	"inquest/internal/model"
)

// ErrTooLate is returned for an action that the incident's status rules out.
var ErrTooLate = errors.New("it is too late for that")

// Act records an admin's word on an incident, and reports whether that changed it.
func Act(i *model.Incident, action model.IncidentAction) (changed bool, err error) {
	goal := map[model.Action]model.IncidentStatus{
		model.ActionAcknowledge: model.IncidentAcknowledged, model.ActionResolve: model.IncidentResolved, model.ActionDismiss: model.IncidentDismissed,
	}[action.Action]
	switch {
	case i.Status == goal && action.Note == "":
		return false, nil
	case i.Status != goal && (i.Void() || !i.Open() && action.Action == model.ActionAcknowledge):
		return false, fmt.Errorf("incident %d is %s: %w", i.ID, i.Status, ErrTooLate)
	}
	i.Actions = append(i.Actions, action)
	obey(i)
	return true, nil
}

// obey makes the status follow the actions, which outrank the evidence.
func obey(i *model.Incident) {
	if closed := i.ClosedAt(); !closed.IsZero() && (i.ResolvedAt == nil || i.ResolvedAt.After(closed)) {
		i.ResolvedAt = &closed
	}
	for _, action := range i.Actions {
		switch {
		case action.Action == model.ActionDismiss:
			i.Status = model.IncidentDismissed
		case action.Action == model.ActionResolve && i.Open():
			i.Status = model.IncidentResolved
		case i.Status == model.IncidentOpen:
			i.Status = model.IncidentAcknowledged
		}
	}
}
