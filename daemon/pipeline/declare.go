package pipeline

import (
	"cmp"
	"context"
	"slices"

	"inquest/correlate/incident"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Declare stores a declared incident with its first victims, and gives it its id. It needs no running pipeline.
func (e *Examiner) Declare(ctx context.Context, cluster *store.Cluster, declared model.Incident, victims []model.Victim) (id model.IncidentID, err error) {
	err = cluster.Update(ctx, func(tx *store.Tx) (err error) {
		if id, err = tx.NextIncidentID(ctx); err != nil {
			return err
		}
		declared.ID = id
		return e.reviseDeclared(ctx, tx, &declared, victims, nil)
	})
	return id, err
}

// claimForDeclared keeps the declared incidents in step with verdicts that have just been stored: they
// take the attempts that they could have killed and that no other incident has, and give up the rest.
func (e *Examiner) claimForDeclared(ctx context.Context, tx *store.Tx, judged []store.Judged) error {
	if len(judged) == 0 {
		return nil
	}
	first := slices.MinFunc(judged, func(a, b store.Judged) int { return a.Entry.Attempt.End.Compare(b.Entry.Attempt.End) })
	declared, err := tx.DeclaredIncidents(ctx, first.Entry.Attempt.End.Add(-incident.LongestHang))
	for i := 0; i < len(declared) && err == nil; i++ {
		err = e.claimFor(ctx, tx, &declared[i], judged)
	}
	return err
}

func (e *Examiner) claimFor(ctx context.Context, tx *store.Tx, declared *model.Incident, judged []store.Judged) error {
	var attempts []*model.Attempt
	fits, reach := map[model.AttemptID]bool{}, incident.ReachOf(declared)
	for i := range judged {
		a, claimed := &judged[i].Entry.Attempt, judged[i].Verdict.Incident
		if fits[a.ID] = reach.CouldHaveKilled(a, &judged[i].Symptom); fits[a.ID] || claimed != nil && *claimed == declared.ID {
			attempts = append(attempts, a)
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	owners, err := tx.IncidentsOf(ctx, attempts)
	var gained []model.Victim
	var lost []model.AttemptID
	for _, a := range attempts {
		if owner := owners[a.ID]; owner == nil && fits[a.ID] {
			gained = append(gained, VictimOf(a))
		} else if owner != nil && owner.ID == declared.ID && !fits[a.ID] {
			lost = append(lost, a.ID)
		}
	}
	// Its totals are summed again in any case, since a detected incident may have taken a victim.
	return cmp.Or(err, e.reviseDeclared(ctx, tx, declared, gained, lost))
}

func (e *Examiner) reviseDeclared(ctx context.Context, tx *store.Tx, declared *model.Incident, gained []model.Victim, lost []model.AttemptID) error {
	err := cmp.Or(tx.PutVictims(ctx, declared.ID, gained), tx.DeleteVictims(ctx, lost))
	if err == nil { // one that is over is history, and pages nobody
		err = tx.PutIncident(ctx, &store.StoredIncident{Incident: *declared}, !declared.Open())
	}
	for _, victim := range gained {
		lost = append(lost, victim.ID)
	}
	if err != nil {
		return err
	}
	return e.Rejudge(ctx, tx, lost, false)
}

// VictimOf describes a finished attempt as a victim.
func VictimOf(a *model.Attempt) model.Victim {
	return model.Victim{ID: a.ID, Job: a.Job, User: a.User, End: a.End, NodeHours: a.NodeHours(), GPUHours: a.GPUHours()}
}
