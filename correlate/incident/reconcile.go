package incident

import (
	"slices"
	"time"

	"inquest/internal/model"
)

// Replay is what a detector found when it went over some changed facts.
type Replay struct {
	Incidents []model.Incident
	// A stored incident that it lacks is withdrawn if it was detected from
	// Trusted up to Horizon, and had not ended before From.
	Trusted, From, Horizon time.Time
}

// Since is the earliest time that a stored incident must reach to be affected.
func (r *Replay) Since() time.Time {
	since := r.From
	for i := range r.Incidents {
		if first := r.Incidents[i].FirstSeen; first.Before(since) {
			since = first
		}
	}
	return since
}

// Contains reports whether the replay found a stored incident again just as it is named and dated.
func (r *Replay) Contains(stored *model.Incident) bool {
	return slices.ContainsFunc(r.Incidents, func(i model.Incident) bool { return i.Name == stored.Name && i.DetectedAt.Equal(stored.DetectedAt) })
}

// Stored is what the store holds of the period of a replay.
type Stored struct {
	// Incidents are in order of their ids. Those that the replay does not contain list their victims in VerdictIDs.
	Incidents []model.Incident
	NextID    model.IncidentID
	// Expired reports whether retention has removed facts of a period.
	Expired func(from, until time.Time) bool
}

// Revision is an incident's next state, with its victims in VerdictIDs. Old is zero for a new one.
type Revision struct{ Old, Next model.Incident }

// Reconcile brings stored incidents in line with a replay. Ids, and what admins
// said, carry over. History whose facts are gone stays as it is.
func Reconcile(replay *Replay, stored *Stored, now time.Time) []Revision {
	incomplete := func(i *model.Incident) bool { return stored.Expired(i.FirstSeen, i.DetectedAt.Add(time.Second)) }
	var revisions []Revision
	matches, nextID := match(replay.Incidents, stored.Incidents), stored.NextID
	for i, found := range replay.Incidents {
		r := Revision{Next: found}
		if matches[i] >= 0 {
			r.Old = stored.Incidents[matches[i]]
			r.Next.ID, r.Next.Actions = r.Old.ID, r.Old.Actions
		}
		switch {
		case matches[i] < 0 && incomplete(&found), matches[i] >= 0 && incomplete(&r.Old) && !r.Old.Open():
			continue
		case matches[i] < 0:
			r.Next.ID = nextID
			nextID++
		case incomplete(&r.Old):
			r.Next.FirstSeen, r.Next.DetectedAt, r.Next.AccountCount = r.Old.FirstSeen, r.Old.DetectedAt, max(r.Old.AccountCount, found.AccountCount)
		}
		revisions = append(revisions, r)
	}
	found := len(revisions)
	for i := range stored.Incidents {
		if old := &stored.Incidents[i]; !slices.Contains(matches, i) && replay.refutes(old) && !incomplete(old) {
			revisions = append(revisions, withdraw(old, revisions[:found], now))
		}
	}
	for i := range revisions {
		obey(&revisions[i].Next)
	}
	return revisions
}

// refutes reports whether the replay should have found a stored incident.
func (r *Replay) refutes(stored *model.Incident) bool {
	return !stored.Void() && !stored.DetectedAt.Before(r.Trusted) && stored.DetectedAt.Before(r.Horizon) && !EndsBefore(stored, r.From)
}

// withdraw returns the revision of an incident that is no more. One that takes it
// over also takes its acknowledgements.
func withdraw(old *model.Incident, others []Revision, now time.Time) Revision {
	r := Revision{Old: *old, Next: *old}
	if r.Next.Status = model.IncidentWithdrawn; r.Next.ResolvedAt == nil {
		r.Next.ResolvedAt = new(slices.MaxFunc([]time.Time{now, old.DetectedAt}, time.Time.Compare))
	}
	if i := slices.IndexFunc(others, func(other Revision) bool { return inherits(&other.Next, old) }); i >= 0 {
		heir := &others[i].Next
		r.Next.MergedInto = new(heir.ID)
		for _, action := range old.Actions {
			if action.Action == model.ActionAcknowledge && !slices.Contains(heir.Actions, action) {
				heir.Actions = append(slices.Clip(heir.Actions), action)
			}
		}
		slices.SortStableFunc(heir.Actions, func(a, b model.IncidentAction) int { return a.At.Compare(b.At) })
	}
	return r
}
