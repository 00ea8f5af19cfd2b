package incident

import (
	"cmp"
	"slices"
	"strings"

	"inquest/internal/model"
)

// stepKind orders the facts of one second: what explains a failure comes
// before the failure, and an event that follows on another leaves no gap.
type stepKind uint8

const (
	stepMaintenance stepKind = iota
	stepEventStart
	stepEventEnd
	stepSignal
	stepObservation
	stepClosure
)

// step points at one fact of a batch.
type step struct {
	at    int64
	kind  stepKind
	index int
}

// timeline puts a batch in order. The first batch also takes the periods that
// were already under way.
func (d *Detector) timeline(until int64, facts Facts) []step {
	steps := make([]step, 0, len(facts.Observations)+2*len(facts.Events))
	add := func(at int64, kind stepKind, index int) {
		if at >= d.Until && at < until {
			steps = append(steps, step{at, kind, index})
		}
	}
	addPeriod := func(start, end int64, kind stepKind, index int) {
		if !d.Started && start < d.Until && (end == 0 || end >= d.Until) {
			start = d.Until
		}
		add(start, kind, index)
	}
	for i, window := range facts.Maintenance {
		addPeriod(window.Start.Unix(), model.Seconds(window.End), stepMaintenance, i)
	}
	for i, event := range facts.Events {
		start, end := event.Start.Unix(), model.Seconds(event.End)
		addPeriod(start, end, stepEventStart, i)
		if end != 0 {
			add(max(start, end), stepEventEnd, i)
		}
	}
	for i := range facts.Signals {
		add(facts.Signals[i].Time.Unix(), stepSignal, i)
	}
	for i := range facts.Observations {
		add(facts.Observations[i].At.Unix(), stepObservation, i)
	}
	for i := range facts.Closures {
		add(facts.Closures[i].At.Unix(), stepClosure, i)
	}
	slices.SortFunc(steps, func(a, b step) int {
		if order := cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.kind, b.kind)); order != 0 {
			return order
		}
		return cmp.Or(facts.compare(a.kind, a.index, b.index), cmp.Compare(a.index, b.index))
	})
	return steps
}

// compare breaks ties within a second, so that the order of a batch does not matter.
func (f *Facts) compare(kind stepKind, i, j int) int {
	switch kind {
	case stepObservation:
		a, b := &f.Observations[i], &f.Observations[j]
		return cmp.Or(cmp.Compare(a.ID.Raw, b.ID.Raw), cmp.Compare(a.ID.Submit, b.ID.Submit),
			cmp.Compare(a.ID.Part, b.ID.Part), cmp.Compare(finished(a), finished(b)))
	case stepEventStart, stepEventEnd:
		return cmp.Or(strings.Compare(f.Events[i].Node, f.Events[j].Node), f.Events[i].Start.Compare(f.Events[j].Start))
	case stepSignal:
		return cmp.Or(cmp.Compare(f.Signals[i].Kind, f.Signals[j].Kind), strings.Compare(f.Signals[i].Name, f.Signals[j].Name))
	default:
		return 0
	}
}

func finished(o *model.Observation) int {
	if o.Running {
		return 0
	}
	return 1
}

func (d *Detector) take(s step, facts *Facts) {
	d.tidy()
	switch s.kind {
	case stepMaintenance:
		d.excuse(&facts.Maintenance[s.index])
	case stepEventStart:
		d.nodeLeft(&facts.Events[s.index])
	case stepEventEnd:
		d.nodeReturned(&facts.Events[s.index])
	case stepSignal:
		d.signal(&facts.Signals[s.index])
	case stepObservation:
		d.observe(&facts.Observations[s.index])
	case stepClosure:
		d.close(&facts.Closures[s.index])
	}
}
