package parse

import (
	"errors"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
)

// EventTable reads rows of `sacctmgr list event`.
type EventTable struct{ layout[eventRow] }

type eventRow struct {
	record.Event
	clock      Clock
	start, end localTime
	duration   time.Duration
	// Of the two spellings of the state, the number hides less.
	stored int64
}

// NewEventTable returns a reader of rows with these columns. Those that it does not know are ignored.
func NewEventTable(columns []string, clock Clock) *EventTable {
	return &EventTable{newLayout(eventColumns(), columns, eventRow{clock: clock})}
}

func eventColumns() []column[eventRow] {
	start := func(r *eventRow, text string) (err error) {
		r.start, err = r.clock.localTime(text)
		return err
	}
	end := func(r *eventRow, text string) (err error) {
		r.end, err = r.clock.localTime(text)
		return err
	}
	return []column[eventRow]{
		{name: "Cluster", set: into(func(r *eventRow) *string { return &r.Cluster }, cluster)},
		{name: "NodeName", essential: true, set: into(func(r *eventRow) *string { return &r.Node }, oneNode)},
		{name: "TimeStart", essential: true, set: start}, {name: "Start", essential: true, set: start},
		{name: "TimeEnd", essential: true, set: end}, {name: "End", essential: true, set: end},
		{name: "Duration", set: into(func(r *eventRow) *time.Duration { return &r.duration }, duration)},
		{name: "State", set: func(r *eventRow, text string) error {
			if strings.ContainsAny(text, " :(") {
				return invalid(text, "a node's state")
			}
			r.State = record.ParseNodeState(text)
			return nil
		}},
		{name: "StateRaw", set: into(func(r *eventRow) *int64 { return &r.stored }, number)},
		{name: "User", set: func(r *eventRow, text string) error {
			r.By = userName(text)
			return nil
		}},
		{name: "Reason", content: FreeText, set: into(func(r *eventRow) *string { return &r.Reason }, word)},
		{name: "Extra", content: FreeText}, {name: "ClusterNodes", content: List},
	}
}

// Read makes a record of as many fields as the table has columns.
func (t *EventTable) Read(fields []string) (record.Event, error) {
	var row eventRow
	if err := t.fill(&row, fields); err != nil {
		return record.Event{}, err
	}
	if row.start.at.IsZero() {
		return record.Event{}, errors.New("the event has no start")
	}
	row.Start, row.End = row.start.at, row.end.at
	if row.End.Before(row.Start) && !row.end.later.IsZero() {
		row.End = row.end.later
	}
	if !t.Has("TimeEnd", "End") && row.duration > 0 {
		row.End = row.Start.Add(row.duration)
	}
	if row.stored != 0 {
		row.State = record.NodeStateOf(row.stored)
	}
	return row.Event, nil
}

// Accepts reports whether fields are a row, given the order of its dates.
func (t *EventTable) Accepts(fields []string) bool {
	_, err := t.Read(fields)
	return err == nil || errors.Is(err, ErrDateOrder)
}
