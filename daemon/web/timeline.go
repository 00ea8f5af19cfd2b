package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"inquest/correlate/verdict"
	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

const (
	maxStepRows  = 20
	maxEventRows = 12
)

// timeline is an attempt's steps, node events and log lines, in the order that they began.
type timeline struct {
	Axis    axis
	End     percent // where the attempt ended; 0 while it runs
	Rows    []timelineRow
	Omitted int
}

type timelineRow struct {
	At          time.Time
	Label, Text string
	Class       string
	Instant     bool
	extent
	until time.Time
}

// timelineOf returns nil for an attempt that never ran.
func (s *site) timelineOf(p *query.PostMortem, now time.Time) *timeline {
	a := &p.Attempt
	if a.Start.IsZero() {
		return nil
	}
	end := cmp.Or(a.End, now)
	job := timelineRow{At: a.Start, until: a.End, Label: "Job " + a.Job, Text: outcome(a.State, a.Exit, end.Sub(a.Start)), Class: classOf(a.Ending)}
	steps, events := stepRows(a), eventRows(p.Events)
	t := &timeline{Omitted: max(len(steps)-maxStepRows, 0) + max(len(events)-maxEventRows, 0)}
	t.Rows = slices.Concat([]timelineRow{job}, steps[max(len(steps)-maxStepRows, 0):], firstOf(events, maxEventRows), lineRows(p.Verdict.Evidence))
	slices.SortStableFunc(t.Rows[1:], func(a, b timelineRow) int { return a.At.Compare(b.At) })

	last := end
	for _, row := range t.Rows {
		if row.At.After(last) && row.At.Sub(end) <= verdict.EventsAfter {
			last = row.At
		}
	}
	margin := max(last.Sub(a.Start)/25, time.Second)
	t.Axis = newAxis(a.Start.Add(-margin/2), last.Add(margin), s.Zone)
	for i := range t.Rows {
		row := &t.Rows[i]
		row.extent = t.Axis.between(row.At, row.until)
	}
	if !a.End.IsZero() {
		t.End = t.Axis.at(a.End)
	}
	return t
}

func classOf(ending model.Ending) string {
	switch ending {
	case model.EndingCompleted, model.EndingUnfinished:
		return "ran"
	default:
		return "failed"
	}
}

func outcome(state string, exit model.Exit, length time.Duration) string {
	text := state + ", " + human.Duration(length)
	switch {
	case exit.Signal != 0:
		text += fmt.Sprint(", signal ", exit.Signal)
	case exit.Code != 0:
		text += fmt.Sprint(", exit code ", exit.Code)
	}
	return text
}

func stepRows(a *model.Attempt) (rows []timelineRow) {
	for _, step := range a.Steps {
		if step.Start.IsZero() || step.Kind == model.StepContainer && classOf(step.Ending) == "ran" {
			continue
		}
		text := step.State
		if !step.End.IsZero() {
			text = outcome(step.State, step.Exit, step.End.Sub(step.Start))
		}
		if step.PeakMemory > 0 {
			text += ", peak " + human.Bytes(step.PeakMemory)
		}
		label := strings.TrimSpace("Step " + strings.TrimPrefix(step.ID, a.Job+"."))
		if step.Name != "" && !strings.HasSuffix(step.ID, "."+step.Name) {
			label += " " + step.Name
		}
		rows = append(rows, timelineRow{At: step.Start, until: step.End, Label: label, Text: text, Class: classOf(step.Ending)})
	}
	return rows
}

// eventRows folds the nodes that left service for the same reason.
func eventRows(events []model.NodeEvent) (rows []timelineRow) {
	nodes := map[string][]string{}
	for _, event := range events {
		text := strings.TrimSuffix(string(event.Availability)+": "+event.Reason, ": ")
		if nodes[text] == nil {
			rows = append(rows, timelineRow{At: event.Start, until: event.End, Text: text, Class: "out"})
		}
		nodes[text] = append(nodes[text], event.Node)
	}
	for i := range rows {
		names := hostlist.NewSet(nodes[rows[i].Text]...)
		if rows[i].Label = human.Count(len(names), "node"); len(names) == 1 {
			rows[i].Label = names.String()
		}
	}
	return rows
}

// lineRows places the evidence that the other rows do not show.
func lineRows(evidence []model.Evidence) (rows []timelineRow) {
	for _, e := range evidence {
		if e.Time.IsZero() || e.Source == model.SourceAccounting || e.Source == model.SourceNodeEvents || e.Source == model.SourceAdmin {
			continue
		}
		label := capital(strings.ReplaceAll(string(e.Source), "-", " "))
		if e.Source == model.SourceOutput && e.Line > 0 {
			label = fmt.Sprintf("%s:%d", path.Base(e.File), e.Line)
		}
		rows = append(rows, timelineRow{At: e.Time, until: e.Time, Label: label, Text: e.Text, Class: "line", Instant: true})
	}
	return rows
}
