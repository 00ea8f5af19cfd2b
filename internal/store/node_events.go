package store

import (
	"context"
	"slices"
	"time"

	"inquest/internal/model"
)

func (v *View) selectEventsBy(index string) string {
	return "SELECT body FROM node_events" + v.using("node_events_by_"+index) + " WHERE cluster = ?"
}

const eventOrder = " ORDER BY started, node, observed"

// NodeEvents returns the events that overlap since to until, in order of their starts.
func (v *View) NodeEvents(ctx context.Context, since, until time.Time) ([]model.NodeEvent, error) {
	// The wanted events are nearly always recent.
	return collect(ctx, v.session, scanBody[model.NodeEvent], v.selectEventsBy("end")+" AND ended >= ? AND started <= ?"+eventOrder,
		v.key, model.Seconds(since), upperBound(until))
}

// OpenNodeEvents returns the events that have not ended, in order of their starts.
func (v *View) OpenNodeEvents(ctx context.Context) ([]model.NodeEvent, error) {
	return collect(ctx, v.session, scanBody[model.NodeEvent], v.selectEventsBy("end")+" AND ended = ?"+eventOrder, v.key, farFuture)
}

// EventsOfNode returns a node's newest events, newest first.
func (v *View) EventsOfNode(ctx context.Context, node string, limit int) ([]model.NodeEvent, error) {
	return collect(ctx, v.session, scanBody[model.NodeEvent], v.selectEventsBy("node")+" AND node = ? ORDER BY started DESC LIMIT ?", v.key, node, limit)
}

type eventKey struct {
	start    int64
	node     string
	observed bool
}

func keyOfEvent(e *model.NodeEvent) eventKey {
	return eventKey{model.Seconds(e.Start), e.Node, e.Observed}
}

// PutNodeEvents stores events, and returns those that are new and those that
// have changed. An event that is known to have ended is never opened again.
func (tx *Tx) PutNodeEvents(ctx context.Context, events []model.NodeEvent) (added, changed []model.NodeEvent, err error) {
	known, err := tx.storedEvents(ctx, events)
	if err != nil {
		return nil, nil, err
	}
	var rows [][]any
	for _, event := range events {
		old, exists := known[keyOfEvent(&event)]
		if exists && event.End.IsZero() {
			event.End = old.End
		}
		if exists && event.Observed && event.By == "" && (event.Reason == "" || event.Reason == old.Reason) {
			// The scheduler's log knows less of an event than its snapshots do.
			if event.By = old.By; event.Reason == "" {
				event.Reason, event.Class = old.Reason, old.Class
			}
		}
		body := bodyOf(&event)
		switch {
		case !exists:
			added = append(added, event)
			tx.MarkDirty(event.Start)
		case body == bodyOf(&old):
			continue
		default:
			changed = append(changed, event)
			if event.Class != old.Class {
				tx.MarkDirty(event.Start)
			}
		}
		tx.MarkDirty(event.End)
		known[keyOfEvent(&event)] = event
		rows = append(rows, []any{tx.key, model.Seconds(event.Start), event.Node, event.Observed, upperBound(event.End), tx.now.Unix(), body})
	}
	return added, changed, tx.replace(ctx, "node_events (cluster, started, node, observed, ended, stored_at, body)", rows...)
}

func (tx *Tx) storedEvents(ctx context.Context, events []model.NodeEvent) (map[eventKey]model.NodeEvent, error) {
	starts := make([]int64, len(events))
	for i := range events {
		starts[i] = model.Seconds(events[i].Start)
	}
	slices.Sort(starts)
	known := map[eventKey]model.NodeEvent{}
	for batch := range slices.Chunk(slices.Compact(starts), maxListed) {
		stored, err := collect(ctx, tx.session, scanBody[model.NodeEvent],
			"SELECT body FROM node_events WHERE cluster = ? AND started IN ("+placeholders(len(batch))+")", appendValues([]any{tx.key}, batch)...)
		if err != nil {
			return nil, err
		}
		for _, event := range stored {
			known[keyOfEvent(&event)] = event
		}
	}
	return known, nil
}

// NodesWithEvents lists the nodes that have any event.
func (v *View) NodesWithEvents(ctx context.Context) ([]string, error) {
	return collect(ctx, v.session, scanOne[string], "SELECT DISTINCT node FROM node_events WHERE cluster = ?", v.key)
}
