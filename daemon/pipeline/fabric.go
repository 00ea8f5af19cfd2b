package pipeline

import (
	"bytes"
	"context"
	"maps"
	"reflect"
	"sync/atomic"
	"time"

	"inquest/correlate/incident/direct"
	"inquest/internal/model"
)

// FabricSource is a source of surveys and counter readings.
type FabricSource interface {
	model.Source
	// Patience is how long a poll may take before it is thought to hang.
	Patience() time.Duration
}

// Fabric has a source's surveys and counters judged, and passes on what opened or healed.
// What the judge remembers is stored with those signals, where a cursor would be.
type Fabric struct {
	FabricSource
	Judge *direct.Fabric

	stored   []byte // what Judge holds, if loaded
	loaded   bool
	blind    string         // why the last survey was not believed
	topology model.Topology // as last passed on
	health   atomic.Pointer[model.FabricHealth]
}

// Health is what the last survey found, or nil before the first. It may be called at any time.
func (f *Fabric) Health() *model.FabricHealth { return f.health.Load() }

// Poll implements model.Source.
func (f *Fabric) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	judged, state := poll, poll.Cursor
	judged.Emit = func(facts model.Facts) error {
		err := f.pass(f.judge(facts, state, &poll), poll.Emit)
		state = f.stored
		return err
	}
	progress, err := f.FabricSource.Poll(ctx, judged)
	if f.blind != "" && err == nil {
		progress.Blind = f.blind
	}
	return progress, err
}

// judge turns a survey or a reading into signals. A stored state that cannot
// be read is reported, and the fabric is learnt anew.
func (f *Fabric) judge(facts model.Facts, state []byte, poll *model.Poll) model.Facts {
	judged := model.Facts{Skipped: facts.Skipped}
	if !f.loaded || !bytes.Equal(state, f.stored) {
		if f.stored = state; f.Judge.UnmarshalBinary(state) != nil {
			judged.Skipped = append(judged.Skipped, model.Skipped{File: f.Name(), Reason: "its saved state is damaged, so the fabric is learnt anew"})
		}
	}
	if facts.Counters != nil && f.blind == "" {
		judged.Signals = f.Judge.Counters(facts.Counters)
	}
	if facts.Survey == nil {
		return judged
	}
	site := model.FabricSite{Nodes: poll.Nodes}
	for _, topology := range poll.Topologies {
		if len(topology.Addresses) == 0 { // one with addresses is this source's own
			site.Switches = append(site.Switches, topology.Switches...)
		}
	}
	if judged.Signals, f.blind = f.Judge.Survey(facts.Survey, site); f.blind == "" {
		topology := f.Judge.Topology()
		if maps.Copy(topology.Addresses, facts.Survey.Addresses); !reflect.DeepEqual(topology, f.topology) {
			judged.Topology = &topology
		}
	}
	return judged
}

// pass stores signals with the judge's state. A fabric that is as it was costs no write.
func (f *Fabric) pass(facts model.Facts, emit func(model.Facts) error) (err error) {
	f.loaded = false // until the store has what the judge has
	if facts.Cursor, err = f.Judge.MarshalBinary(); err != nil {
		return err
	}
	if !bytes.Equal(facts.Cursor, f.stored) || facts.Topology != nil || len(facts.Signals) > 0 {
		if err := emit(facts); err != nil {
			return err
		}
	}
	if f.stored, f.loaded = facts.Cursor, true; facts.Topology != nil {
		f.topology = *facts.Topology
	}
	f.health.Store(new(f.Judge.Health()))
	return nil
}
