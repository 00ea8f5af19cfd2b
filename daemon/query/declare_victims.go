package query

import (
	"cmp"
	"context"
	"slices"

	"inquest/correlate/incident"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// One declaration may claim MaxClaimed attempts, out of maxSearched failures since it began.
const (
	MaxClaimed  = 50_000
	maxSearched = 2_000_000
)

// findVictims fills in what the incident would claim, of the failures that pass a filter.
func (d *Declared) findVictims(ctx context.Context, cluster *store.Cluster, filter store.Filter) (victims []model.Victim, err error) {
	end := d.ResolvedAt
	if end != nil {
		filter.Until = end.Add(incident.LongestHang)
	}
	var ids []model.AttemptID
	complete, err := cluster.Matches(ctx, filter, maxSearched, func(o *store.Outline) {
		if !o.Start.IsZero() && (end == nil || o.Start.Before(*end)) {
			ids = append(ids, o.ID)
		}
	})
	for chunk := range slices.Chunk(ids, MaxLimit) {
		if err == nil && complete && len(victims) <= MaxClaimed {
			victims, err = d.appendVictims(ctx, cluster, victims, chunk)
		}
	}
	if err == nil && (!complete || len(victims) > MaxClaimed) {
		err = Refuse(Invalid, "too many jobs: one declaration may claim %d, out of %d that it looks at; declare shorter periods", MaxClaimed, maxSearched)
	}
	slices.SortStableFunc(d.Claims, func(a, b Claim) int { return a.End.Compare(b.End) })
	users := map[string]bool{}
	for _, victim := range victims {
		users[victim.User.Name] = true
		d.NodeHoursLost, d.GPUHoursLost = d.NodeHoursLost+victim.NodeHours, d.GPUHoursLost+victim.GPUHours
	}
	d.JobCount, d.UserCount = len(victims), len(users)
	d.List(victims)
	return victims, err
}

func (d *Declared) appendVictims(ctx context.Context, cluster *store.Cluster, victims []model.Victim, ids []model.AttemptID) ([]model.Victim, error) {
	entries, entriesErr := cluster.Entries(ctx, ids)
	attempts := make([]*model.Attempt, len(entries))
	for i := range entries {
		attempts[i] = &entries[i].Attempt
	}
	owners, ownersErr := cluster.IncidentsOf(ctx, attempts)
	overruled, overruledErr := cluster.Overrulings(ctx, ids)
	reach := incident.ReachOf(&d.Incident.Incident)
	for i, a := range attempts {
		switch fits, v := reach.CouldHaveKilled(a, &entries[i].Symptom), entries[i].Verdict; {
		case !fits && d.ResolvedAt != nil && a.End.After(*d.ResolvedAt):
		case !fits:
			d.Spared++
		case owners[a.ID] != nil || overruled[a.ID] != nil:
			d.Elsewhere++
		default:
			victims = append(victims, pipeline.VictimOf(a))
			d.Claims = append(d.Claims, Claim{ID: a.ID, Job: a.Job, User: a.User.Name, End: a.End, Cause: v.Cause, Blame: v.Blame})
		}
	}
	return victims, cmp.Or(entriesErr, ownersErr, overruledErr)
}
