package incident

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

const (
	// signalLag is how long before a signal its fault may have begun to kill.
	signalLag = 10 * minute
	// signalCalm is how long a node's log must be quiet before successes can clear the node.
	signalCalm = 6 * hour
	// keptSignals is how many signals a fault quotes.
	keptSignals = 6
)

// watched reports whether a source that sees the part itself will say when it is mended.
func (f *fault) watched() bool {
	seen := func(e model.Evidence) bool { return e.Source == model.SourceFabric }
	return slices.ContainsFunc(f.signals, func(s model.Signal) bool { return seen(s.Evidence) }) ||
		f.adopted != nil && slices.ContainsFunc(f.adopted.Evidence, seen)
}

// signal opens, confirms or heals the fault that direct evidence is about.
func (d *Detector) signal(signal *model.Signal) {
	s := d.suspectNamed(signal.Kind, signal.Name, signal.Nodes)
	f := d.openFault(func(f *fault) bool { return f.isCalled(signal) })
	if signal.Healed {
		if f != nil {
			f.signals, f.sureAt = quote(f.signals, signal), d.now
			d.resolve(f, "")
		}
		return
	}
	if f == nil && signal.Evidence.Source != model.SourceFabric {
		if whole := d.openFault(func(f *fault) bool { return d.isDetail(&s, f) }); whole != nil {
			whole.details = quote(whole.details, signal)
			return
		}
	}
	if f == nil {
		f = d.openFault(func(f *fault) bool { return f.couldBe(&s) })
	}
	began := d.now
	if at := model.Seconds(signal.Evidence.Time); at != 0 {
		began = min(began, at)
	}
	p := profileFor(signal.Kind, signal.Cause)
	if f == nil {
		f = d.faultOf(s, p, d.record.serialAt(began-signalLag))
	}
	news := len(f.signals) == 0 || !f.isCalled(signal) || !slices.Equal(f.nodes, s.nodes) || !d.indexed(f)
	f.signals, f.rivals = quote(f.signals, signal), nil
	f.firstSign = min(cmp.Or(f.firstSign, began), began)
	if news {
		d.place(f, s, p)
	}
	f.sureAt, f.sureUntil, f.calm, f.signalled = d.now, d.record.last, 0, d.record.totals
	if signal.Kind == model.IncidentLink {
		d.gatherLinks()
	}
}

// place moves a fault to the part that a signal names, unless that is only another name for it.
func (d *Detector) place(f *fault, s suspect, p *profile) {
	switch {
	case f.kind == s.kind && (f.charted != noSwitch || f.swept() && len(s.nodes) == 0):
		d.settle(f)
	case f.kind == s.kind && len(f.victims) > 0:
		d.move(f, s, f.profile)
	default:
		d.move(f, s, p)
	}
}

func (d *Detector) indexed(f *fault) bool {
	return len(f.nodes) > 0 && slices.Contains(d.cluster.nodes[f.nodes[0]].faults, f)
}

func (d *Detector) openFault(test func(*fault) bool) *fault {
	for _, f := range d.faults {
		if f.resolvedAt == 0 && test(f) {
			return f
		}
	}
	return nil
}

// isCalled reports whether the fault goes by the name that a signal gives.
func (f *fault) isCalled(signal *model.Signal) bool {
	return f.kind == signal.Kind &&
		(f.name == signal.Name || slices.ContainsFunc(f.signals, func(s model.Signal) bool { return s.Name == signal.Name }))
}

// couldBe reports whether direct evidence against a suspect is about a fault that has another name, or none.
func (f *fault) couldBe(s *suspect) bool {
	switch {
	case f.resembles(s):
		return true
	case f.watched():
		return false
	case s.kind == model.IncidentService:
		return f.kind == s.kind && f.name == "" && !f.profile.network
	case s.kind == model.IncidentSwitch || s.kind == model.IncidentOutage:
		return f.group() && alike(f.nodes, s.nodes)
	case s.kind == model.IncidentLink && len(s.nodes) == 1:
		return slices.Equal(f.nodes, s.nodes) && f.profile.network
	default:
		return false
	}
}

func (s *suspect) group() bool {
	return s.kind == model.IncidentSwitch || s.kind == model.IncidentOutage
}

// isDetail reports whether what a node logs of a suspect is one more sign of a
// known fault: a node sees its link go down when its switch dies, too.
func (d *Detector) isDetail(s *suspect, f *fault) bool {
	switch {
	case s.kind == model.IncidentSwitch && len(s.nodes) == 0:
		return f.kind == s.kind && len(f.nodes) > 0 && f.kills() >= deadly
	case s.kind != model.IncidentLink || len(s.nodes) != 1 || !has(f.nodes, s.nodes[0]):
		return false
	case f.group():
		return f.swept() || f.kills() >= deadly
	default:
		return f.kind == s.kind && len(f.nodes) == 1
	}
}

// logged reports whether a fault is known from node logs alone, and began about a moment.
func (f *fault) logged(about int64) bool {
	began := f.began()
	return f.resolvedAt == 0 && len(f.signals) > 0 && !f.watched() && max(began-about, about-began) <= waveWindow
}

// gatherLinks takes the links of one switch that went down together for that switch.
func (d *Detector) gatherLinks() {
	var wave []loss
	onset := d.record.last + 1
	for _, f := range d.faults {
		if f.kind == model.IncidentLink && len(f.nodes) == 1 && f.logged(d.now) {
			wave, onset = append(wave, loss{node: f.nodes[0], network: true}), min(onset, f.onset)
		}
	}
	if len(wave) < 3 {
		return
	}
	d.line.lay(&d.cluster, d.now)
	if s, found := d.explainWave(wave); found && s.kind == model.IncidentSwitch {
		d.open(s, deadSwitch, onset)
	}
}

// absorbDetails makes the faults that node logs opened part of the larger one that they were signs of.
func (d *Detector) absorbDetails(f *fault) {
	for _, other := range slices.Clone(d.faults) {
		if other != f && f.group() && other.logged(f.began()) && d.isDetail(&other.suspect, f) {
			f.details = quote(f.details, &other.signals[0])
			f.firstSign = min(cmp.Or(f.firstSign, other.firstSign), other.firstSign)
			other.signals = nil
			d.absorb(f, other)
		}
	}
}

// quote adds a signal to the first and the latest few.
func quote(signals []model.Signal, signal *model.Signal) []model.Signal {
	if len(signals) >= keptSignals {
		signals = slices.Delete(signals, 1, 2)
	}
	return append(signals, *signal)
}
