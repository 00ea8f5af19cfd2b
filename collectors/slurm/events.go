package slurm

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

const (
	// eventOverlap is how far back an ordinary poll looks. Events that still last are always listed.
	eventOverlap = 10 * time.Minute
	// eventRereadInterval is the pause between two readings of the whole lookback.
	eventRereadInterval = time.Minute
)

// eventCursor is the stretch of events that has been read.
type eventCursor struct {
	Oldest time.Time `json:"oldest"`
	// Read lags a reread behind: just after an outage, slurmdbd answers with what it knew before it.
	Read time.Time `json:"read"`
}

// eventSource polls sacctmgr.
type eventSource struct {
	collector *Collector

	sent       map[model.NodeEvent]struct{}
	reread     timer
	lastReread time.Time
}

func (*eventSource) Name() string { return "slurm-events" }

func (s *eventSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	now := poll.Now.UTC().Truncate(time.Second)
	var cursor eventCursor
	first := json.Unmarshal(poll.Cursor, &cursor) != nil || cursor.Read.IsZero()
	if first {
		cursor = eventCursor{Oldest: now, Read: now}
	}
	from, rereading := now.Add(-eventOverlap), s.reread.due(now)
	if rereading {
		from = earlier(cursor.Read, now).Add(-s.collector.settings.Lookback.Std())
		cursor.Read = later(cursor.Read, s.lastReread)
	}
	if poll.Since.Before(cursor.Oldest) {
		from, cursor.Oldest = earlier(from, poll.Since), poll.Since.UTC().Truncate(time.Second)
	}
	backend, err := s.collector.backend(ctx)
	if err != nil {
		return model.Progress{}, err
	}
	skipped := skipList{command: backend.name}
	rows, err := backend.Events(ctx, from, now.Add(time.Minute), skipped.addRow)
	events := nodeEvents(rows)
	if !rereading {
		skipped.items = nil // or each poll would count them again
	}
	if err == nil {
		err = s.deliver(poll, events, skipped.items, cursor, first)
	}
	if err != nil {
		s.reread, s.lastReread = timer{}, time.Time{}
		return model.Progress{}, err
	}
	if rereading || s.sent == nil {
		s.sent = make(map[model.NodeEvent]struct{}, len(events))
		s.reread.wait(now, eventRereadInterval)
		s.lastReread = now
	}
	for _, event := range events {
		s.sent[event] = struct{}{}
	}
	return model.Progress{Backfilled: 1}, nil
}

// deliver emits the events that are new or changed, and with the last of them the cursor.
func (s *eventSource) deliver(poll model.Poll, events []model.NodeEvent, skipped []model.Skipped, cursor eventCursor, first bool) error {
	var history, recent []model.NodeEvent
	for _, event := range events {
		switch _, sent := s.sent[event]; {
		case sent:
		case first || !event.End.IsZero() && poll.Now.Sub(event.End) > historyAge:
			history = append(history, event)
		default:
			recent = append(recent, event)
		}
	}
	for batch := range slices.Chunk(history, factsPerBatch) {
		if err := poll.Emit(model.Facts{NodeEvents: batch, Backfill: true}); err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(cursor)
	if err != nil || len(recent) == 0 && len(skipped) == 0 && slices.Equal(encoded, poll.Cursor) {
		return err
	}
	return poll.Emit(model.Facts{NodeEvents: recent, Skipped: skipped, Cursor: encoded})
}

func nodeEvents(rows []record.Event) (events []model.NodeEvent) {
	for i := range rows {
		if event, ok := rows[i].NodeEvent(); ok {
			events = append(events, event)
		}
	}
	return events
}
