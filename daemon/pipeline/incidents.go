package pipeline

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"time"

	"inquest/correlate/incident"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// wiringState is the digest of the topologies that incidents were last looked for with.
	wiringState = "incidents/wiring"
	// pendingState is the span whose dirty hours a pass has taken but not yet finished.
	pendingState = "incidents/pending"
	// coldPause is how many times as long as a replay from scratch took, the next
	// one waits. A backfill calls for one with each batch.
	coldPause = 9
)

// incidentStage is what Detect remembers between passes. All of it can be rebuilt from the store.
type incidentStage struct {
	checkpoints incident.Checkpoints
	// trusted is the moment from which their incidents rest on enough history.
	trusted time.Time
	// nextCold is when a live pipeline may next replay from scratch.
	nextCold time.Time
}

// period is a span of time in which facts are new or have changed.
type period struct{ From, Until time.Time }

// Detect is the Stage that looks for incidents among the facts that have changed.
// Facts older than every checkpoint wait their turn, while newer ones go ahead.
func (p *Pipeline) Detect(ctx context.Context) (bool, error) {
	return p.detect(ctx, !p.Live || !p.Now().Before(p.incidents.nextCold))
}

// detectAll is Detect for a caller that cannot wait.
func (p *Pipeline) detectAll(ctx context.Context) (bool, error) { return p.detect(ctx, true) }

func (p *Pipeline) detect(ctx context.Context, cold bool) (more bool, err error) {
	dirty, err := p.cluster.DirtyHours(ctx)
	if err != nil {
		return false, err
	}
	pending, err := pendingPeriod(ctx, &p.cluster.View)
	if err != nil || len(dirty) == 0 && pending.From.IsZero() && p.Live {
		return false, err
	}
	wiring, err := loadTopologies(ctx, &p.cluster.View)
	if err != nil {
		return false, err
	}
	var changed period
	err = p.cluster.Update(ctx, func(tx *store.Tx) (err error) {
		changed, err = p.takePeriod(ctx, tx, wiring.digest, cold)
		return err
	})
	if err != nil || changed.From.IsZero() {
		return false, err
	}
	found, err := p.replay(ctx, wiring, changed)
	if err != nil {
		return false, err
	}
	if err = p.keepSnapshot(ctx, wiring.digest, changed.From); err == nil {
		err = p.reconcile(ctx, &found)
	}
	return err == nil, err
}

// UndetectedSince returns the time of the oldest fact that has yet to be
// searched for incidents, or the zero time if there is none.
func UndetectedSince(ctx context.Context, view *store.View) (time.Time, error) {
	// The dirty hours come first: a pass moves them into the pending state.
	dirty, err := view.DirtyHours(ctx)
	if err != nil {
		return time.Time{}, err
	}
	taken, err := pendingPeriod(ctx, view)
	if len(dirty) > 0 && (taken.From.IsZero() || dirty[0].Before(taken.From)) {
		return dirty[0], err
	}
	return taken.From, err
}

// pendingPeriod returns what a pass has taken but not finished. Its From is zero if there is none.
func pendingPeriod(ctx context.Context, v *store.View) (taken period, err error) {
	state, err := v.State(ctx, pendingState)
	if err == nil && len(state) > 0 {
		err = json.Unmarshal(state, &taken)
	}
	return taken, err
}

// takePeriod moves the dirty hours that one replay will cover into the pending
// state, so that a fact which arrives during the replay marks its hour dirty again.
func (p *Pipeline) takePeriod(ctx context.Context, tx *store.Tx, wiring string, cold bool) (changed period, err error) {
	if changed, err = pendingPeriod(ctx, &tx.View); err != nil || !changed.From.IsZero() {
		return changed, err
	}
	dirty, err := tx.DirtyHours(ctx)
	if err != nil {
		return changed, err
	}
	rewired, err := p.rewired(ctx, tx, wiring)
	if err != nil {
		return changed, err
	}
	if held := p.incidents.checkpoints; !cold && len(held) > 0 {
		dirty = slices.DeleteFunc(dirty, func(at time.Time) bool { return at.Before(held[0].Reached()) })
	}
	if changed = latestPeriod(dirty); !rewired.IsZero() {
		changed = period{From: rewired, Until: tx.Now()}
		if len(dirty) > 0 {
			changed.From, changed.Until = earlier(rewired, dirty[0]), later(tx.Now(), dirty[len(dirty)-1])
		}
	}
	if changed.From.IsZero() {
		return changed, nil
	}
	pending, err := json.Marshal(changed)
	if err != nil {
		return changed, err
	}
	if err := tx.ClearDirty(ctx, changed.From, changed.Until); err != nil {
		return changed, err
	}
	return changed, tx.PutState(ctx, pendingState, pending)
}

// latestPeriod returns the newest dirty hours that lie too close for a replay each.
func latestPeriod(dirty []time.Time) period {
	if len(dirty) == 0 {
		return period{}
	}
	first := len(dirty) - 1
	for first > 0 && dirty[first].Sub(dirty[first-1]) <= warmUp+reach {
		first--
	}
	return period{From: dirty[first], Until: dirty[len(dirty)-1]}
}

// rewired returns from when a changed topology is to be applied, or the zero
// time. An imported one describes the whole history; a live one, the present.
func (p *Pipeline) rewired(ctx context.Context, tx *store.Tx, wiring string) (time.Time, error) {
	stored, err := tx.State(ctx, wiringState)
	if err != nil || string(stored) == wiring {
		return time.Time{}, err
	}
	p.incidents.checkpoints = nil
	from := tx.Now()
	if !p.Live {
		if from, _, err = tx.Extent(ctx); err != nil {
			return from, err
		}
	}
	return from, tx.PutState(ctx, wiringState, []byte(wiring))
}

// topologies is what is known of a cluster's shape.
type topologies struct {
	all    []model.Topology
	digest string
}

func loadTopologies(ctx context.Context, v *store.View) (topologies, error) {
	all, err := v.Topologies(ctx)
	switches := make([][]model.Switch, len(all))
	for i := range all {
		switches[i] = all[i].Switches
	}
	return topologies{all, strconv.FormatInt(digestJSON(switches), 16)}, err
}

func digestJSON[T any](value T) int64 {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(value) // plain data, and a hash never fails to write
	return int64(hash.Sum64() >> 1)
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
