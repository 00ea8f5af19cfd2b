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
	// pendingState is the span whose touches a pass has taken but not yet finished.
	pendingState = "incidents/pending"
	// coldPause is how many times as long as a replay from scratch took, the next
	// one waits. A backfill calls for one with each batch.
	coldPause = 9
)

// incidentStage is what Detect remembers between passes. All of it can be rebuilt from the store.
type incidentStage struct {
	// checkpoints are the detector at a few recent moments, oldest first.
	checkpoints []*incident.Detector
	// trusted is the moment from which their incidents rest on enough history.
	trusted time.Time
	// nextCold is when a live pipeline may next replay from scratch.
	nextCold time.Time
}

// stretch is a span of time in which facts are new or have changed.
type stretch struct{ From, Until time.Time }

// Detect is the Stage that looks for incidents among the facts that have changed.
// Facts older than every checkpoint wait their turn, while newer ones go ahead.
func (p *Pipeline) Detect(ctx context.Context) (bool, error) {
	return p.detect(ctx, !p.Live || !p.Now().Before(p.incidents.nextCold))
}

// detectAll is Detect for a caller that cannot wait.
func (p *Pipeline) detectAll(ctx context.Context) (bool, error) { return p.detect(ctx, true) }

func (p *Pipeline) detect(ctx context.Context, cold bool) (more bool, err error) {
	touches, err := p.cluster.DirtyHours(ctx)
	if err != nil {
		return false, err
	}
	pending, err := pendingStretch(ctx, &p.cluster.View)
	if err != nil || len(touches) == 0 && pending.From.IsZero() && p.Live {
		return false, err
	}
	wiring, err := loadWiring(ctx, &p.cluster.View)
	if err != nil {
		return false, err
	}
	var changed stretch
	err = p.cluster.Update(ctx, func(tx *store.Tx) (err error) {
		changed, err = p.takeStretch(ctx, tx, wiring.digest, cold)
		return err
	})
	if err != nil || changed.From.IsZero() {
		return false, err
	}
	found, err := p.replay(ctx, wiring, changed)
	if err != nil {
		return false, err
	}
	err = p.cluster.Update(ctx, func(tx *store.Tx) error {
		if err := p.reconcile(ctx, tx, found); err != nil {
			return err
		}
		return tx.PutState(ctx, pendingState, nil)
	})
	return err == nil, err
}

// pendingStretch returns what a pass has taken but not finished. Its From is zero if there is none.
func pendingStretch(ctx context.Context, v *store.View) (taken stretch, err error) {
	state, err := v.State(ctx, pendingState)
	if err == nil && len(state) > 0 {
		err = json.Unmarshal(state, &taken)
	}
	return taken, err
}

// takeStretch moves the touches that one replay will cover into the pending
// state, so that a fact which arrives during the replay touches afresh.
func (p *Pipeline) takeStretch(ctx context.Context, tx *store.Tx, wiring string, cold bool) (changed stretch, err error) {
	if changed, err = pendingStretch(ctx, &tx.View); err != nil || !changed.From.IsZero() {
		return changed, err
	}
	touches, err := tx.DirtyHours(ctx)
	if err != nil {
		return changed, err
	}
	rewired, err := p.rewired(ctx, tx, wiring)
	if err != nil {
		return changed, err
	}
	if held := p.incidents.checkpoints; !cold && len(held) > 0 {
		touches = slices.DeleteFunc(touches, func(at time.Time) bool { return at.Before(held[0].Reached()) })
	}
	if changed = latestStretch(touches); !rewired.IsZero() {
		changed = stretch{From: rewired, Until: tx.Now()}
		if len(touches) > 0 {
			changed.From, changed.Until = earlier(rewired, touches[0]), later(tx.Now(), touches[len(touches)-1])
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

// latestStretch returns the newest touches that lie too close for a replay each.
func latestStretch(touches []time.Time) stretch {
	if len(touches) == 0 {
		return stretch{}
	}
	first := len(touches) - 1
	for first > 0 && touches[first].Sub(touches[first-1]) <= warmUp+reach {
		first--
	}
	return stretch{From: touches[first], Until: touches[len(touches)-1]}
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

// wiring is what is known of a cluster's shape.
type wiring struct {
	topologies []model.Topology
	digest     string
}

func loadWiring(ctx context.Context, v *store.View) (wiring, error) {
	topologies, err := v.Topologies(ctx)
	if err != nil {
		return wiring{}, err
	}
	nodes, err := v.NodeCount(ctx)
	switches := make([][]model.Switch, len(topologies))
	for i := range topologies {
		switches[i] = topologies[i].Switches
	}
	return wiring{topologies, strconv.FormatInt(digestJSON(switches), 16) + strconv.FormatBool(nodes > 0)}, err
}

func digestJSON[T any](value T) int64 {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(value) // plain data, and a hash never fails to write
	return int64(hash.Sum64() >> 1)
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
