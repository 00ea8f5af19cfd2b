package store

import (
	"context"
	"database/sql"

	"inquest/internal/model"
)

// Judged is a fresh verdict on a stored attempt.
type Judged struct {
	Entry    *Entry
	Verdict  model.Verdict
	Symptom  model.Symptom
	Backfill bool
}

// PutVerdicts stores the verdicts that differ from their entries', each with
// its next revision and an entry in the change log.
func (tx *Tx) PutVerdicts(ctx context.Context, judged []Judged) error {
	var rows [][]any
	var promoted attemptWrites
	for i := range judged {
		j := &judged[i]
		attempt, verdict := &j.Entry.Attempt, &j.Verdict
		symptom := bodyOf(&j.Symptom)
		sameVerdict, sameSymptom := false, false
		if old := j.Entry.Verdict; old != nil {
			verdict.Revision, verdict.UpdatedAt = old.Revision, old.UpdatedAt
			sameVerdict, sameSymptom = bodyOf(verdict) == bodyOf(old), symptom == bodyOf(&j.Entry.Symptom)
		} else if j.Entry.Clean {
			verdict.Revision = 1 // that of the verdict which it had without storing one
			promoted.add(tx, attempt, false)
		}
		if sameVerdict && sameSymptom {
			continue
		}
		if !sameSymptom {
			tx.MarkDirty(attempt.End)
		}
		if !sameVerdict {
			verdict.Revision++
			verdict.UpdatedAt = tx.now
			tx.removeFromTotals(j.Entry)
			tx.addToTotals(attempt, verdict.Cause, verdict.Blame, 1)
			tx.LogChange(model.Change{Kind: model.ChangeVerdict, Subject: attempt.ID.String(), Revision: verdict.Revision, Backfill: j.Backfill})
		}
		rows = append(rows, []any{
			tx.key, keyOf(attempt.ID), model.Seconds(attempt.End), clip(attempt.User.Name),
			verdict.Cause, verdict.Blame, verdict.Incident, sql.NullString{String: verdict.Suspects, Valid: verdict.Suspects != ""},
			symptom, bodyOf(verdict),
		})
	}
	if err := promoted.flush(ctx, tx); err != nil {
		return err
	}
	return tx.replace(ctx, "verdicts (cluster, attempt, ended, user_name, cause, blame, incident, suspects, symptom, body)", rows...)
}

// Verdicts returns the stored verdicts of those attempts that have one.
func (v *View) Verdicts(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Verdict, error) {
	return bodiesByID[model.Verdict](ctx, v, "verdicts", ids)
}

// Outputs returns what was found in the output of those attempts that were read.
func (v *View) Outputs(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Output, error) {
	return bodiesByID[model.Output](ctx, v, "outputs", ids)
}

// PutOutput stores what was found in the output of an attempt, finished or running.
func (tx *Tx) PutOutput(ctx context.Context, id model.AttemptID, output *model.Output) error {
	return tx.replace(ctx, "outputs (cluster, attempt, body)", []any{tx.key, keyOf(id), bodyOf(output)})
}

// Overrulings returns what admins have said of those attempts.
func (v *View) Overrulings(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Overruling, error) {
	return bodiesByID[model.Overruling](ctx, v, "overrulings", ids)
}

// PutOverruling stores an admin's verdict on an attempt; nil withdraws it. The
// attempt must then be judged again.
func (tx *Tx) PutOverruling(ctx context.Context, id model.AttemptID, overruling *model.Overruling) error {
	if overruling == nil {
		return tx.exec(ctx, "DELETE FROM overrulings WHERE cluster = ? AND attempt = ?", tx.key, keyOf(id))
	}
	return tx.replace(ctx, "overrulings (cluster, attempt, body)", []any{tx.key, keyOf(id), bodyOf(overruling)})
}
