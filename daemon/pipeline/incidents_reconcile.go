package pipeline

import (
	"context"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// ledger brings stored incidents and their victims in line with new accounts of them.
type ledger struct {
	tx *store.Tx
	// watchedFrom is since when things were seen as they happened: zero for an import.
	watchedFrom time.Time
	// frozenBefore is the time before which stored victims stay as they are.
	frozenBefore time.Time
	// revised are the attempts whose verdicts must be given again.
	revised []store.Work
}

// revision is an incident's next state, and the attempts that it claims.
type revision struct {
	old, next store.StoredIncident
	claims    []model.AttemptID
}

// reconcile stores what a replay found. Ids, and what admins said, carry over.
func (p *Pipeline) reconcile(ctx context.Context, tx *store.Tx, found findings) error {
	since := found.from
	for i := range found.incidents {
		since = earlier(since, found.incidents[i].FirstSeen)
	}
	stored, err := tx.StoredIncidents(ctx, since)
	if err != nil {
		return err
	}
	nextID, err := tx.NextIncidentID(ctx)
	if err != nil {
		return err
	}
	revisions := make([]revision, len(found.incidents))
	matches := matchIncidents(found.incidents, stored)
	for i, incident := range found.incidents {
		r := revision{next: store.StoredIncident{Incident: incident, Digest: digestJSON(&incident)}, claims: incident.VerdictIDs}
		if matches[i] >= 0 {
			r.old = stored[matches[i]]
			r.next.ID, r.next.Actions = r.old.ID, r.old.Actions
		} else {
			r.next.ID = nextID
			nextID++
		}
		revisions[i] = r
	}
	for i := range stored {
		if !slices.Contains(matches, i) && found.refutes(&stored[i].Incident) {
			if revisions, err = withdraw(ctx, tx, &stored[i], found.incidents, revisions); err != nil {
				return err
			}
		}
	}
	l := ledger{tx: tx, frozenBefore: found.trusted}
	if p.Live {
		l.watchedFrom = p.began
	}
	return l.post(ctx, revisions)
}

// refutes reports whether the replay should have found a stored incident.
func (f *findings) refutes(stored *model.Incident) bool {
	return !stored.Void() && !stored.DetectedAt.Before(f.trusted) && stored.DetectedAt.Before(f.horizon) && !endsBefore(stored, f.from)
}

// withdraw adds the revision of an incident that is no more. One that takes it
// over also takes what admins said of it.
func withdraw(ctx context.Context, tx *store.Tx, old *store.StoredIncident, found []model.Incident, revisions []revision) ([]revision, error) {
	victims, err := tx.Claims(ctx, old.ID)
	r := revision{old: *old, next: store.StoredIncident{Incident: old.Incident}}
	if r.next.Status = model.IncidentWithdrawn; r.next.ResolvedAt == nil {
		r.next.ResolvedAt = new(later(tx.Now(), old.DetectedAt))
	}
	if i := heirOf(&old.Incident, victims, found); i >= 0 {
		heir := &revisions[i]
		r.next.MergedInto, heir.old.Digest = new(heir.next.ID), 0
		for _, action := range old.Actions {
			if action.Action == model.ActionAcknowledge && !slices.Contains(heir.next.Actions, action) {
				heir.next.Actions = append(slices.Clip(heir.next.Actions), action)
			}
		}
		slices.SortStableFunc(heir.next.Actions, func(a, b model.IncidentAction) int { return a.At.Compare(b.At) })
	}
	return append(revisions, r), err
}

// post stores the revisions that change anything, and has their victims judged again.
func (l *ledger) post(ctx context.Context, revisions []revision) error {
	ended, err := l.tx.ClaimsThatEnded(ctx)
	if err != nil {
		return err
	}
	revisions = slices.DeleteFunc(revisions, func(r revision) bool {
		return r.next.Digest != 0 && r.next.Digest == r.old.Digest && !slices.Contains(ended, r.next.ID)
	})
	// All victims move before any incident is summed up, since one may lose them to another.
	for i := range revisions {
		revisions[i].next.Obey()
		if err := l.moveVictims(ctx, &revisions[i]); err != nil {
			return err
		}
	}
	for i := range revisions {
		next := &revisions[i].next
		if err := l.tx.PutIncident(ctx, next, l.watchedFrom.IsZero() || endsBefore(&next.Incident, l.watchedFrom)); err != nil {
			return err
		}
	}
	return l.tx.Enqueue(ctx, store.TaskJudge, l.revised...)
}

func (l *ledger) moveVictims(ctx context.Context, r *revision) error {
	stored, err := l.tx.Claims(ctx, r.next.ID)
	if err != nil {
		return err
	}
	wanted := make(map[model.AttemptID]bool, len(r.claims))
	for _, id := range r.claims {
		wanted[id] = !r.next.Void()
	}
	reworded := quoted(&r.old.Incident) != quoted(&r.next.Incident)
	var dropped []model.AttemptID
	for _, victim := range stored {
		frozen := !r.next.Void() && !victim.End.IsZero() && victim.End.Before(l.frozenBefore)
		stays := wanted[victim.ID] || frozen
		if !stays {
			dropped = append(dropped, victim.ID)
		}
		if !stays || reworded {
			l.revise(&victim)
		}
		if !victim.End.IsZero() {
			delete(wanted, victim.ID) // what it lost is known
		}
	}
	if err := l.tx.DeleteVictims(ctx, dropped); err != nil {
		return err
	}
	added, err := l.victims(ctx, slices.DeleteFunc(slices.Clone(r.claims), func(id model.AttemptID) bool { return !wanted[id] }))
	if err != nil {
		return err
	}
	for i := range added {
		l.revise(&added[i])
	}
	return l.tx.PutVictims(ctx, r.next.ID, added)
}

// quoted returns a digest of what its victims' verdicts repeat of an incident.
func quoted(i *model.Incident) int64 {
	return digestJSON(model.Incident{
		Kind: i.Kind, Name: i.Name, Nodes: i.Nodes, Cause: i.Cause, FirstSeen: i.FirstSeen,
		ResolvedAt: i.ResolvedAt, Confidence: i.Confidence, Summary: i.Summary,
	})
}

func (l *ledger) revise(victim *model.Victim) {
	if !victim.End.IsZero() {
		history := l.watchedFrom.IsZero() || victim.End.Before(l.watchedFrom)
		l.revised = append(l.revised, judgeWork(victim.ID, victim.End, l.tx.Now(), history))
	}
}

// victims looks attempts up, finished or running.
func (l *ledger) victims(ctx context.Context, ids []model.AttemptID) ([]model.Victim, error) {
	var victims []model.Victim
	for batch := range slices.Chunk(ids, judgedPerUpdate) {
		entries, err := l.tx.Entries(ctx, batch)
		if err != nil {
			return nil, err
		}
		running, err := l.tx.Live(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i := range entries {
			a := &entries[i].Attempt
			victims = append(victims, model.Victim{ID: a.ID, Job: a.Job, User: a.User, End: a.End, NodeHours: a.NodeHours(), GPUHours: a.GPUHours()})
			delete(running, a.ID)
		}
		for _, a := range running {
			victims = append(victims, model.Victim{ID: a.ID, Job: a.Job, User: a.User})
		}
	}
	return victims, nil
}
