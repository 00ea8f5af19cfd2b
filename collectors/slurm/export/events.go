package export

import (
	"cmp"
	"context"
	"errors"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
)

type eventsFormat struct{}

func eventsKind(clock parse.Clock) tableKind {
	return tableKind{
		layoutOf:   func(columns []string) layout { return parse.NewEventTable(columns, clock) },
		identifies: func(l layout) bool { return l.Has("NodeName") && l.Has("TimeStart", "Start") },
		defaults:   []string{"Cluster", "NodeName", "TimeStart", "TimeEnd", "State", "Reason", "User"},
	}
}

func (eventsFormat) Name() string { return "sacctmgr list event" }

func (eventsFormat) Recognize(export *model.Export) (string, bool) {
	kind := eventsKind(parse.Clock{})
	found := kind.find(export)
	if found == nil {
		return "", false
	}
	// Without a header, jobs can pass for events.
	if _, isJobs := (sacctFormat{}).Recognize(export); found.header == 0 && isJobs {
		return "", false
	}
	return kind.namedCluster(export, found), true
}

func (eventsFormat) Read(ctx context.Context, export *model.Export) (model.ExportReport, error) {
	clock, out := clockOf(export), newOutput(export)
	kind := eventsKind(clock)
	found := kind.find(export)
	if found == nil {
		return model.ExportReport{}, errors.New("it has no table of events")
	}
	if has := kind.layoutOf(found.columns).Has; !has("TimeEnd", "End", "Duration") {
		return model.ExportReport{}, errors.New("it has no TimeEnd column, so every node would seem to be out of service still")
	}
	begin := func(columns []string) (layout, rowHandler) {
		table := parse.NewEventTable(columns, clock)
		table.Dropped = out.drop
		return table, func(fields []string) error {
			row, err := table.Read(fields)
			if event, ok := row.NodeEvent(); err == nil && ok {
				facts := out.batch(export.Cluster(row.Cluster))
				facts.NodeEvents = append(facts.NodeEvents, event)
			}
			return err
		}
	}
	err := kind.read(ctx, out, found, begin, out.flushIfFull)
	if !errors.Is(err, parse.ErrDateOrder) {
		err = cmp.Or(err, out.flush())
	}
	return model.ExportReport{Missing: missingEventColumns(kind.layoutOf(found.columns)), Notes: out.notes()}, err
}

func missingEventColumns(l layout) (missing []model.MissingColumn) {
	if !l.Has("Reason") {
		missing = append(missing, model.MissingColumn{Name: "Reason", Gives: "why each node was out: a fault, or maintenance"})
	}
	if !l.Has("State", "StateRaw") {
		missing = append(missing, model.MissingColumn{Name: "State", Gives: "whether a node was down, or only drained"})
	}
	return missing
}
