package pipeline

import (
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// matchIncidents returns, for each found incident, the index of the stored one
// that it is a new account of, or -1. The closest pairs are made first, and the
// older of two stored ones that fit alike.
func matchIncidents(found []model.Incident, stored []store.StoredIncident) []int {
	type pair struct{ found, stored, likeness int }
	var pairs []pair
	for s := range stored {
		for f := range found {
			if likeness := likeness(&found[f], &stored[s].Incident); likeness > 0 {
				pairs = append(pairs, pair{f, s, likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return b.likeness - a.likeness })
	matches, taken := slices.Repeat([]int{-1}, len(found)), make([]bool, len(stored))
	for _, p := range pairs {
		if matches[p.found] < 0 && !taken[p.stored] {
			matches[p.found], taken[p.stored] = p.stored, true
		}
	}
	return matches
}

// likeness is 0 for incidents that cannot be the same fault. More facts may
// change an incident's name, nodes, kind and times, but seldom all at once.
func likeness(found, stored *model.Incident) (likeness int) {
	if endsBefore(found, stored.FirstSeen) {
		return 0
	}
	// One that reopened was stored as resolved, but keeps its first signs.
	if endsBefore(stored, found.FirstSeen) || !stored.ClosedAt().IsZero() && found.DetectedAt.After(stored.ClosedAt()) {
		return 0
	}
	sameKind := found.Kind == stored.Kind
	if sameKind && found.Name == stored.Name {
		likeness += 8
	}
	if stored.Status == model.IncidentWithdrawn {
		return likeness / 8
	}
	if found.DetectedAt.Equal(stored.DetectedAt) {
		likeness += 4
	}
	if found.Nodes == stored.Nodes && sameKind || hostlist.SetOf(found.Nodes).Overlaps(stored.Nodes) {
		likeness += 2
	}
	if sameKind && likeness > 0 {
		likeness++
	}
	return likeness
}

func endsBefore(incident *model.Incident, moment time.Time) bool {
	return incident.ResolvedAt != nil && incident.ResolvedAt.Before(moment)
}

// heirOf returns the index of the found incident that has taken over a stored
// one's victims or, if it had none, all of its nodes; or -1.
func heirOf(stored *model.Incident, victims []model.Victim, found []model.Incident) int {
	claimed := make(map[model.AttemptID]bool, len(victims))
	for _, victim := range victims {
		claimed[victim.ID] = true
	}
	return slices.IndexFunc(found, func(heir model.Incident) bool {
		if likeness(&heir, stored) == 0 && len(victims) == 0 {
			return false
		}
		inherited := 0
		for _, id := range heir.VerdictIDs {
			if claimed[id] {
				inherited++
			}
		}
		return 2*inherited >= len(victims)
	})
}
