package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"inquest/correlate/incident"
	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// reconcile stores what a replay found, and has the victims that this affects judged again.
// An incident that cannot be stored is set aside.
func (p *Pipeline) reconcile(ctx context.Context, replay *incident.Replay) error {
	var bad []model.IncidentID
	for {
		w := incidentWriter{replay: replay, skip: bad}
		if p.Live {
			w.watchedFrom = p.began
		}
		cause := isolate.Catch(func() error { return p.cluster.Update(ctx, func(tx *store.Tx) error { return w.write(ctx, tx) }) })
		if !errors.Is(cause, isolate.ErrItem) || w.current == nil {
			return cause
		}
		bad = append(bad, w.current.ID)
		item := model.SetAside{Stage: model.StageDetect, Item: fmt.Sprint("incident ", w.current.Kind, " ", w.current.DetectedAt), Hours: []time.Time{w.current.DetectedAt}}
		if err := p.cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutSetAside(ctx, item, cause) }); err != nil {
			return err
		}
	}
}

// incidentWriter is one try at storing a replay's incidents.
type incidentWriter struct {
	replay *incident.Replay
	skip   []model.IncidentID
	// watchedFrom is since when things were seen as they happened: zero for an import.
	watchedFrom time.Time

	tx      *store.Tx
	expired store.Expired
	current *model.Incident
	rejudge []store.Work
}

func (w *incidentWriter) write(ctx context.Context, tx *store.Tx) error {
	w.tx = tx
	stored, digests, err := w.load(ctx)
	if err != nil {
		return err
	}
	ended, err := tx.ClaimsThatEnded(ctx)
	if err != nil {
		return err
	}
	var changed []store.StoredIncident
	for _, r := range incident.Reconcile(w.replay, stored, tx.Now()) {
		next := store.StoredIncident{Incident: r.Next, Digest: digestJSON(&r.Next)}
		if next.Digest == digests[next.ID] && !slices.Contains(ended, next.ID) || slices.Contains(w.skip, next.ID) {
			continue
		}
		changed, w.current = append(changed, next), &r.Next
		if err := w.moveVictims(ctx, &r); err != nil {
			return err
		}
	}
	// All victims move before any incident is summed up, since one may lose them to another.
	for i := range changed {
		w.current = &changed[i].Incident
		if err := tx.PutIncident(ctx, &changed[i], w.watchedFrom.IsZero() || incident.EndsBefore(w.current, w.watchedFrom)); err != nil {
			return err
		}
	}
	w.current = nil
	return errors.Join(tx.Enqueue(ctx, store.TaskJudge, w.rejudge...), tx.PutState(ctx, pendingState, nil))
}

func (w *incidentWriter) load(ctx context.Context) (*incident.Stored, map[model.IncidentID]int64, error) {
	rows, err := w.tx.StoredIncidents(ctx, w.replay.Since())
	stored, digests, since := new(incident.Stored), map[model.IncidentID]int64{}, w.replay.Since()
	for i := 0; i < len(rows) && err == nil; i++ {
		row := &rows[i]
		if !w.replay.Contains(&row.Incident) {
			var victims []model.Victim
			victims, err = w.tx.Claims(ctx, row.ID)
			row.List(victims)
		}
		stored.Incidents, digests[row.ID], since = append(stored.Incidents, row.Incident), row.Digest, earlier(since, row.FirstSeen)
	}
	if err == nil {
		w.expired, err = w.tx.Expired(ctx, since, time.Time{})
	}
	if stored.Expired = w.expired.Overlaps; err == nil {
		stored.NextID, err = w.tx.NextIncidentID(ctx)
	}
	return stored, digests, err
}

func (w *incidentWriter) moveVictims(ctx context.Context, r *incident.Revision) error {
	stored, err := w.tx.Claims(ctx, r.Next.ID)
	if err != nil {
		return err
	}
	wanted := make(map[model.AttemptID]bool, len(r.Next.VerdictIDs))
	for _, id := range r.Next.VerdictIDs {
		wanted[id] = !r.Next.Void()
	}
	reworded := quoted(&r.Old) != quoted(&r.Next)
	var dropped []model.AttemptID
	for _, victim := range stored {
		// The replay cannot speak of what it did not see.
		unseen := !victim.End.IsZero() && (victim.End.Before(w.replay.Trusted) || w.expired.Overlaps(victim.End, victim.End.Add(time.Second)))
		stays := wanted[victim.ID] || unseen && !r.Next.Void()
		if !stays {
			dropped = append(dropped, victim.ID)
		}
		if !stays || reworded {
			w.judgeAgain(&victim)
		}
		if !victim.End.IsZero() {
			delete(wanted, victim.ID) // what it lost is known
		}
	}
	if err := w.tx.DeleteVictims(ctx, dropped); err != nil {
		return err
	}
	added, err := w.lookUp(ctx, slices.DeleteFunc(slices.Clone(r.Next.VerdictIDs), func(id model.AttemptID) bool { return !wanted[id] }))
	if err != nil {
		return err
	}
	for i := range added {
		w.judgeAgain(&added[i])
	}
	return w.tx.PutVictims(ctx, r.Next.ID, added)
}

// quoted returns a digest of what its victims' verdicts take from an incident.
func quoted(i *model.Incident) int64 {
	var sources []model.Evidence
	for _, e := range i.Evidence {
		sources = append(sources, model.Evidence{Source: e.Source})
	}
	return digestJSON(model.Incident{
		Kind: i.Kind, Name: i.Name, Nodes: i.Nodes, Cause: i.Cause, FirstSeen: i.FirstSeen, ResolvedAt: i.ResolvedAt,
		Confidence: i.Confidence, Summary: i.Summary, AccountCount: min(i.AccountCount, 2), Evidence: sources,
	})
}

func (w *incidentWriter) judgeAgain(victim *model.Victim) {
	if !victim.End.IsZero() {
		history := w.watchedFrom.IsZero() || victim.End.Before(w.watchedFrom)
		w.rejudge = append(w.rejudge, judgeWork(victim.ID, victim.End, w.tx.Now(), history))
	}
}

// lookUp finds attempts, finished or running.
func (w *incidentWriter) lookUp(ctx context.Context, ids []model.AttemptID) ([]model.Victim, error) {
	var victims []model.Victim
	for batch := range slices.Chunk(ids, judgedPerUpdate) {
		entries, err := w.tx.Entries(ctx, batch)
		if err != nil {
			return nil, err
		}
		running, err := w.tx.Live(ctx, batch)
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
