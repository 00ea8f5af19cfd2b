package pipeline

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

const snapshotState = "nodes/at"

// putNodes stores a snapshot, and turns its differences from the last one into events.
func (b *batch) putNodes(ctx context.Context) error {
	snapshot := b.facts.Nodes
	if snapshot == nil {
		return nil
	}
	if outdated, err := b.outdated(ctx, snapshot.At); err != nil || outdated {
		return err
	}
	before, err := b.lastNodes(ctx)
	if err != nil {
		return err
	}
	present := make(map[string]model.Node, len(snapshot.Nodes))
	if snapshot.Partial {
		maps.Copy(present, before)
	}
	var changed, moved []model.Node
	for _, node := range snapshot.Nodes {
		old, known := before[node.Name]
		if !known {
			old.Availability = model.NodeInService
		}
		node.Since = outSince(node, old, snapshot.At)
		present[node.Name] = node
		if !reflect.DeepEqual(node, old) {
			changed = append(changed, node)
		}
		if node.Availability != old.Availability || node.Availability != model.NodeInService && node.Reason != old.Reason {
			moved = append(moved, node)
		}
	}
	for name, old := range before {
		if _, stays := present[name]; stays {
			continue
		}
		if err := b.tx.DeleteNode(ctx, name); err != nil {
			return err
		}
		if old.Availability != model.NodeInService {
			moved = append(moved, model.Node{Name: name, Availability: model.NodeInService})
		}
	}
	b.last.nodes, b.nodesChanged = present, len(changed) > 0
	if err := b.tx.PutNodes(ctx, changed); err != nil {
		return err
	}
	if err := b.rejudgeSuspects(ctx, moved); err != nil {
		return err
	}
	return b.observe(ctx, moved, snapshot.At)
}

// outdated reports whether an import has stored a newer snapshot. A live one is
// always the newest, even after the clock was set back.
func (b *batch) outdated(ctx context.Context, at time.Time) (bool, error) {
	stamp := at.UTC().Format(time.RFC3339)
	if !b.Live {
		if stored, err := b.tx.State(ctx, snapshotState); err != nil || stamp < string(stored) {
			return true, err
		}
	}
	return false, b.tx.PutState(ctx, snapshotState, []byte(stamp))
}

func (b *batch) lastNodes(ctx context.Context) (map[string]model.Node, error) {
	if b.last.nodes != nil {
		return b.last.nodes, nil
	}
	stored, err := b.tx.Nodes(ctx)
	nodes := make(map[string]model.Node, len(stored))
	for _, node := range stored {
		nodes[node.Name] = node
	}
	return nodes, err
}

// outSince is when a node left service: as the scheduler says, or as we first saw.
func outSince(node, old model.Node, now time.Time) time.Time {
	switch {
	case node.Availability == model.NodeInService || !node.Since.IsZero():
		return node.Since
	case old.Availability != model.NodeInService && old.Reason == node.Reason:
		return old.Since
	default:
		return now
	}
}

// observe ends and begins the observed events of nodes whose availability or reason has changed.
func (b *batch) observe(ctx context.Context, moved []model.Node, at time.Time) error {
	if len(moved) == 0 {
		return nil
	}
	events, err := b.tx.OpenNodeEvents(ctx)
	if err != nil {
		return err
	}
	open := map[string]model.NodeEvent{}
	for _, event := range events {
		if event.Observed {
			open[event.Node] = event
		}
	}
	events = nil
	for _, node := range moved {
		b.tx.LogChange(model.Change{Kind: model.ChangeNode, Subject: node.Name, Backfill: b.facts.Backfill})
		next := model.NodeEvent{
			Node: node.Name, Start: node.Since, Availability: node.Availability, State: node.State,
			Reason: node.Reason, Class: node.Class, By: node.By, Observed: true,
		}
		// Cloud nodes are powered down all day long, and that is not worth an event.
		out := node.Availability != model.NodeInService && node.Class != model.ReasonPowerSaving
		if old, wasOut := open[node.Name]; wasOut && out && old.Reason == next.Reason && (old.Availability == model.NodeDown) == (next.Availability == model.NodeDown) {
			next.Start = old.Start // a drain that has emptied its node is the same event
		} else if wasOut {
			old.End = at
			if events = append(events, old); !next.Start.After(old.Start) {
				next.Start = slices.MaxFunc([]time.Time{at, old.Start.Add(time.Second)}, time.Time.Compare)
			}
		}
		if out {
			events = append(events, next)
		}
	}
	return b.storeEvents(ctx, events)
}

func (b *batch) putNodeEvents(ctx context.Context) error {
	return b.storeEvents(ctx, b.facts.NodeEvents)
}

// eventLookback is how long after an event began a job may end and still owe it something.
const eventLookback = 48 * time.Hour

func (b *batch) storeEvents(ctx context.Context, events []model.NodeEvent) error {
	added, changed, err := b.tx.PutNodeEvents(ctx, events)
	if err != nil {
		return err
	}
	var evidence []lateEvidence
	for _, event := range append(added, changed...) {
		evidence = append(evidence, lateEvidence{node: event.Node, from: event.Start.Add(-verdict.EventsAfter), until: event.Start.Add(eventLookback), over: event.End})
	}
	return b.queueRejudge(ctx, evidence)
}
