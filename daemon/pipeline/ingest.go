package pipeline

import (
	"context"
	"errors"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Ingested is what became of a batch of facts.
type Ingested struct {
	// These count attempts, by their store.Outcome.
	Added, Changed, Unchanged, PastRetention int
	// Skipped holds the batch's own, and the facts that were refused here.
	Skipped []model.Skipped
}

func (i *Ingested) add(other Ingested) {
	i.Added, i.Changed, i.Unchanged, i.PastRetention = i.Added+other.Added, i.Changed+other.Changed, i.Unchanged+other.Unchanged, i.PastRetention+other.PastRetention
	i.Skipped = append(i.Skipped, other.Skipped...)
}

// Ingest stores a batch of facts together with its cursor, and queues the work
// that they call for. It may alter the batch. The source's name keys the cursor
// and the topology.
func (p *Pipeline) Ingest(ctx context.Context, source string, facts model.Facts) (Ingested, error) {
	p.validate(source, &facts)
	p.nameActors(ctx, facts.Attempts)
	p.markMaintenance(&facts)
	var result Ingested
	err := isolate.Catch(func() (err error) {
		result, err = p.storeFacts(ctx, source, facts)
		return err
	})
	if errors.Is(err, isolate.ErrItem) {
		result, err = p.ingestApart(ctx, source, facts)
	}
	result.Skipped = append(facts.Skipped, result.Skipped...)
	return result, err
}

// storeFacts stores all of a valid batch, or nothing.
func (p *Pipeline) storeFacts(ctx context.Context, source string, facts model.Facts) (Ingested, error) {
	p.ingesting.Lock()
	defer p.ingesting.Unlock()
	var result Ingested
	var nodesChanged bool
	facts.Skipped = nil
	// What is remembered of the last snapshots holds only if their transaction commits.
	last := p.last
	p.last = snapshots{}
	err := p.cluster.Update(ctx, func(tx *store.Tx) error {
		b := batch{Pipeline: p, tx: tx, source: source, facts: &facts, last: last}
		last = snapshots{}
		for _, step := range []func(context.Context) error{
			b.cover, b.putLive, b.matchLogged, b.putAttempts, b.putJobEvents, b.putQueue, b.putNodes, b.putNodeEvents, b.putMaintenance, b.putTopology,
			b.putNodeLogs, b.putSignals, b.putCursor,
		} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		result, p.last, nodesChanged = b.result, b.last, b.nodesChanged
		result.Skipped = facts.Skipped
		return nil
	})
	if err != nil {
		result, p.last = Ingested{}, snapshots{}
	}
	if facts.Topology != nil || nodesChanged {
		p.inventory.stale.Store(true)
	}
	return result, err
}

// snapshots spares reading tens of thousands of rows at each poll to learn that
// few have changed. A nil map is read from the store.
type snapshots struct {
	nodes map[string]model.Node
	live  map[model.AttemptID]liveDigest
}

// batch is one try at storing some facts.
type batch struct {
	*Pipeline
	tx     *store.Tx
	source string
	facts  *model.Facts
	last   snapshots
	result Ingested

	nodesChanged bool
}

func cursorName(source string) string { return "cursor/" + source }

func (b *batch) putCursor(ctx context.Context) error {
	if b.facts.Cursor == nil {
		return nil
	}
	return b.tx.PutState(ctx, cursorName(b.source), b.facts.Cursor)
}

func (b *batch) putTopology(ctx context.Context) error {
	if b.facts.Topology == nil {
		return nil
	}
	_, err := b.tx.PutTopology(ctx, b.source, b.facts.Topology)
	return err
}
