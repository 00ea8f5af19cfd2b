package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"inquest/correlate/incident"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

// MaxNote is the most bytes that an admin's note may have.
const MaxNote = 2000

// Act acknowledges, resolves or dismisses an incident in the name of the caller, an admin.
func (s *Service) Act(ctx context.Context, cluster string, id model.IncidentID, action model.Action, note string) (Incident, error) {
	caller, err := Require(ctx, access.Admin)
	if err != nil {
		return Incident{}, err
	}
	if !slices.Contains(model.Actions(), action) {
		return Incident{}, Refuse(Invalid, "%q is not one of acknowledge, resolve and dismiss", action)
	}
	if note, err = cleanNote(note); err != nil {
		return Incident{}, err
	}
	owner, _, err := s.findIncident(ctx, cluster, id)
	if err == nil {
		err = s.Examiner.Act(ctx, owner, id, model.IncidentAction{Action: action, By: caller.Name, Note: note})
	}
	if errors.Is(err, incident.ErrTooLate) {
		err = Refuse(Invalid, "%v", err)
	}
	if err != nil {
		return Incident{}, err
	}
	return s.Incident(ctx, owner.Name(), id)
}

// Ruling is what an admin says of an attempt. One of Cause and Blame is enough.
type Ruling struct {
	Cause model.Cause `json:"cause"`
	Blame model.Blame `json:"blame"`
	Note  string      `json:"note"`
}

// Check says what is wrong with the ruling, if anything.
func (r *Ruling) Check() error {
	if r.Cause == "" && r.Blame == "" {
		return Refuse(Invalid, "give a cause, a blame, or both")
	}
	params := Params{Values: map[string][]string{"cause": {string(r.Cause)}, "blame": {string(r.Blame)}}}
	oneOf(&params, "cause", model.Causes())
	oneOf(&params, "blame", model.Blames())
	return params.Err()
}

// Overrule replaces the verdict on a finished attempt with that of the caller,
// an admin. A nil ruling restores the verdict that the evidence gives.
func (s *Service) Overrule(ctx context.Context, id model.AttemptID, ruling *Ruling) (model.Verdict, error) {
	var next *store.StoredOverruling
	_, err := Require(ctx, access.Admin)
	if ruling != nil {
		next = new(store.StoredOverruling)
		next.Overruling, err = s.overrulingOf(ctx, ruling)
	}
	if err != nil {
		return model.Verdict{}, err
	}
	found, err := s.find(ctx, id)
	if err == nil && found.live {
		err = Refuse(Invalid, "job %s has no verdict to overrule yet: accounting has not reported its end", found.Attempt.Job)
	}
	if err == nil {
		if next != nil && found.Verdict != nil {
			next.Was = overruledOf(found.Verdict)
		}
		err = s.Examiner.OverruleAll(ctx, found.cluster, changes{id: next})
	}
	if err != nil {
		return model.Verdict{}, err
	}
	return s.Verdict(ctx, id)
}

func cleanNote(note string) (string, error) {
	if len(note) > MaxNote {
		return "", Refuse(Invalid, "the note is longer than %d bytes", MaxNote)
	}
	return safetext.Printable(strings.Join(strings.Fields(note), " ")), nil
}
