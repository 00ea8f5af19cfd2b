package incident

import (
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// match returns, for each found incident, the index of the stored one
// that it is a new account of, or -1. The closest pairs are made first, and the
// older of two stored ones that fit alike.
func match(found []model.Incident, stored []model.Incident) []int {
	type pair struct{ found, stored, likeness int }
	var pairs []pair
	for s := range stored {
		for f := range found {
			if likeness := likeness(&found[f], &stored[s]); likeness > 0 {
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
	if EndsBefore(found, stored.FirstSeen) {
		return 0
	}
	// One that reopened was stored as resolved, but keeps its first signs.
	if EndsBefore(stored, found.FirstSeen) || !stored.ClosedAt().IsZero() && found.DetectedAt.After(stored.ClosedAt()) {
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

// EndsBefore reports whether an incident was resolved before a moment.
func EndsBefore(i *model.Incident, moment time.Time) bool {
	return i.ResolvedAt != nil && i.ResolvedAt.Before(moment)
}

// inherits reports whether an incident has taken over half of another's victims or, if that had none, its place.
func inherits(heir, old *model.Incident) bool {
	if len(old.VerdictIDs) == 0 {
		return likeness(heir, old) > 0
	}
	claimed := make(map[model.AttemptID]bool, len(old.VerdictIDs))
	for _, id := range old.VerdictIDs {
		claimed[id] = true
	}
	return 2*count(heir.VerdictIDs, func(id model.AttemptID) bool { return claimed[id] }) >= len(claimed)
}
