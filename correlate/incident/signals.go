package incident

import (
	"slices"

	"inquest/internal/model"
)

// watched reports whether a source that sees the part itself will say when it is mended.
func (f *fault) watched() bool {
	seen := func(e model.Evidence) bool { return e.Source == model.SourceFabric }
	return slices.ContainsFunc(f.Signals, func(s model.Signal) bool { return seen(s.Evidence) }) ||
		f.Adopted != nil && slices.ContainsFunc(f.Adopted.Evidence, seen)
}

// signal opens, confirms or heals the fault that direct evidence is about.
func (d *Detector) signal(signal *model.Signal) {
	at := d.placeNamed(signal.Kind, signal.Name, signal.Nodes)
	f := d.openFault(func(f *fault) bool {
		return f.Kind == signal.Kind && (f.Name == signal.Name || slices.ContainsFunc(f.Signals, func(s model.Signal) bool { return s.Name == signal.Name }))
	})
	if signal.Healed {
		if f != nil {
			f.Signals, f.SureAt = quote(f.Signals, signal), d.Now
			d.resolve(f, "")
		}
		return
	}
	if f == nil && signal.Evidence.Source != model.SourceFabric {
		if whole := d.openFault(func(f *fault) bool { return f.includes(&at) }); whole != nil {
			whole.Details = quote(whole.Details, signal)
			return
		}
	}
	if f == nil {
		f = d.openFault(func(f *fault) bool { return f.couldBe(&at) })
	}
	began := d.Now
	if logged := model.Seconds(signal.Evidence.Time); logged != 0 {
		began = min(began, logged)
	}
	m := modeFor(signal.Kind, signal.Cause)
	if f == nil {
		f = d.faultFor(at, m, d.serialAt(began-signalLag))
	}
	if f.Kind != at.Kind {
		f.Mode = m
	}
	if f.Kind != at.Kind || len(at.Nodes) > 0 && (f.Part == noPart || f.Name == "") || at.Kind == service {
		f.Place = at
	}
	f.Signals, f.Tied, f.Ties = quote(f.Signals, signal), false, nil
	f.FirstSign, f.SureAt, f.Calm = min(f.FirstSign, began), d.Now, 0
	d.settle(f)
	if signal.Kind == model.IncidentLink {
		d.gatherLinks()
	}
}

// placeNamed returns the place that another source describes. A switch of
// the topology keeps the topology's name and nodes.
func (d *Detector) placeNamed(kind model.IncidentKind, name, nodes string) Place {
	at := Place{Kind: kind, Name: name, Part: noPart}
	if kind != service {
		at.Nodes = d.ids(nodes)
	}
	if kind == model.IncidentSwitch {
		if i := slices.IndexFunc(d.Parts, func(p part) bool {
			return p.Class == leafPart && slices.Equal(p.Nodes, at.Nodes) || p.Class != nodePart && p.Name == name
		}); i >= 0 {
			return d.placeOf(partID(i))
		}
	}
	return at
}

// modeFor guesses how a fault behaves from what its victims are said to die of.
func modeFor(kind model.IncidentKind, cause model.Cause) modeID {
	switch {
	case kind == model.IncidentSwitch:
		return badLeaf
	case kind == model.IncidentOutage || cause == model.CauseNodeFailure && kind != model.IncidentNode:
		return nodesDown
	case kind == model.IncidentLink || cause == model.CauseFabric:
		return badCable
	case cause == model.CauseFilesystem:
		return badStorage
	case kind == service:
		return badService
	default:
		return badNode
	}
}

// couldBe reports whether direct evidence against a place is about a fault that has another name, or none.
func (f *fault) couldBe(at *Place) bool {
	switch {
	case f.same(at):
		return true
	case f.watched():
		return false
	case at.Kind == service:
		return f.Kind == service && f.Name == "" && f.Mode == badStorage
	case at.group():
		return f.group() && alike(f.Nodes, at.Nodes)
	default:
		return at.Kind == model.IncidentLink && f.Mode == badCable && f.Kind == model.IncidentNode && slices.Equal(f.Nodes, at.Nodes)
	}
}

func (p *Place) group() bool { return p.Kind == model.IncidentSwitch || p.Kind == model.IncidentOutage }

// includes reports whether what a node logs of a place is one more sign of a
// known fault: a node sees its link go down when its switch dies, too.
func (f *fault) includes(at *Place) bool {
	switch {
	case at.Kind == model.IncidentSwitch && len(at.Nodes) == 0:
		return f.Kind == at.Kind && len(f.Nodes) > 0 && f.kills(0) >= deadly
	case at.Kind != model.IncidentLink || len(at.Nodes) != 1 || !has(f.Nodes, at.Nodes[0]):
		return false
	case f.group():
		return f.swept() || f.kills(0) >= deadly
	default:
		return f.Kind == at.Kind && len(f.Nodes) == 1
	}
}

// logged reports whether a fault is known from node logs alone, and began about a moment.
func (f *fault) logged(about int64) bool {
	return f.ResolvedAt == 0 && len(f.Signals) > 0 && !f.watched() && max(f.FirstSign-about, about-f.FirstSign) <= together
}

// detailed reports whether another fault, which node logs opened, was only a sign of this one.
func (f *fault) detailed(other *fault) bool {
	return f.group() && other.logged(f.FirstSign) && f.includes(&other.Place)
}

// gatherLinks takes the links of one switch that went down together for that switch.
func (d *Detector) gatherLinks() {
	var nodes []nodeID
	for _, f := range d.Faults {
		if f.Kind == model.IncidentLink && len(f.Nodes) == 1 && f.logged(d.Now) {
			nodes = append(nodes, f.Nodes[0])
		}
	}
	if nodes = sorted(nodes); len(nodes) < fewestLost {
		return
	}
	if at := d.groupOf(nodes, true); at.Kind == model.IncidentSwitch {
		d.settle(d.faultFor(at, badLeaf, d.serialAt(d.Now-together-signalLag)))
	}
}

// quote adds a signal to the first and the latest few.
func quote(signals []model.Signal, signal *model.Signal) []model.Signal {
	if len(signals) >= keptSignals {
		signals = slices.Delete(signals, 1, 2)
	}
	return append(signals, *signal)
}
