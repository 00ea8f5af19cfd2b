package pipeline

import (
	"context"
	"hash/fnv"
	"strconv"

	"inquest/internal/model"
	"inquest/internal/store"
)

// liveDigest changes with whatever matters of an attempt that the controller shows.
type liveDigest uint64

func digestOf(a *model.Attempt) liveDigest {
	hash := fnv.New64a()
	for _, field := range append([]string{a.State, a.Nodes, strconv.FormatInt(a.Start.Unix(), 10)}, a.Output.Files...) {
		_, _ = hash.Write([]byte(field)) // a hash never fails to write
	}
	return liveDigest(hash.Sum64())
}

func (b *batch) putLive(ctx context.Context) error {
	if b.facts.Live == nil {
		return nil
	}
	before, err := b.lastLive(ctx)
	if err != nil {
		return err
	}
	present := make(map[model.AttemptID]liveDigest, len(b.facts.Live.Attempts))
	var changed []model.Attempt
	for i := range b.facts.Live.Attempts {
		a := &b.facts.Live.Attempts[i]
		if present[a.ID] = digestOf(a); present[a.ID] != before[a.ID] {
			changed = append(changed, *a)
		}
	}
	var gone []model.AttemptID
	for id := range before {
		if _, stays := present[id]; !stays {
			gone = append(gone, id)
		}
	}
	b.last.live = present
	if err := b.tx.RetireLive(ctx, gone, b.tx.Now()); err != nil {
		return err
	}
	if err := b.tx.PutLive(ctx, changed); err != nil {
		return err
	}
	if err := b.queuePredecessors(ctx, changed, before); err != nil {
		return err
	}
	return b.improvePaths(ctx, changed)
}

// queuePredecessors has the advice revised for attempts whose job runs again.
func (b *batch) queuePredecessors(ctx context.Context, changed []model.Attempt, before map[model.AttemptID]liveDigest) error {
	var started []store.Put
	for i := range changed {
		if _, known := before[changed[i].ID]; !known {
			started = append(started, store.Put{Attempt: &changed[i], Outcome: store.Added, MayRepeat: true})
		}
	}
	return b.queueRelatives(ctx, started)
}

func (b *batch) lastLive(ctx context.Context) (map[model.AttemptID]liveDigest, error) {
	if b.last.live != nil {
		return b.last.live, nil
	}
	ids, err := b.tx.LiveIDs(ctx)
	digests := make(map[model.AttemptID]liveDigest, len(ids))
	for _, id := range ids {
		digests[id] = 0
	}
	return digests, err
}

// improvePaths serves the attempts that accounting delivered before the
// controller was asked about them.
func (b *batch) improvePaths(ctx context.Context, live []model.Attempt) error {
	byID := make(map[model.AttemptID]*model.Attempt, len(live))
	ids := make([]model.AttemptID, len(live))
	for i := range live {
		ids[i], byID[live[i].ID] = live[i].ID, &live[i]
	}
	entries, err := b.tx.Entries(ctx, ids)
	if err != nil {
		return err
	}
	var improved []model.Attempt
	for _, entry := range entries {
		if !entry.Clean {
			inheritPaths(&entry.Attempt, byID[entry.Attempt.ID])
			improved = append(improved, entry.Attempt)
		}
	}
	var puts []store.Put
	if puts, err = b.tx.PutAttempts(ctx, improved); err != nil {
		return err
	}
	return b.queueFor(ctx, puts)
}
