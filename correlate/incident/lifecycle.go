package incident

import (
	"math"
	"slices"

	"inquest/internal/model"
)

func (d *Detector) fault(key faultKey) *fault {
	if i, found := slices.BinarySearchFunc(d.Faults, key, func(f *fault, key faultKey) int { return int(f.Key - key) }); found {
		return d.Faults[i]
	}
	return nil
}

func (d *Detector) latestFault(test func(*fault) bool) *fault {
	for _, f := range slices.Backward(d.Faults) {
		if test(f) {
			return f
		}
	}
	return nil
}

func (d *Detector) openFault(test func(*fault) bool) *fault {
	return d.latestFault(func(f *fault) bool { return f.ResolvedAt == 0 && test(f) })
}

// lasts reports whether a fault is still open, and has not been merged into another.
func (d *Detector) lasts(f *fault) bool { return f.ResolvedAt == 0 && d.fault(f.Key) != nil }

// faultsOn returns the open faults that lie on any of some nodes, and the services.
func (d *Detector) faultsOn(nodes []nodeID) (found []*fault) {
	for _, f := range d.Faults {
		if f.ResolvedAt == 0 && (len(f.Nodes) == 0 || shared(d.suspects(f), nodes) > 0) {
			found = append(found, f)
		}
	}
	return found
}

func (d *Detector) placeOf(id partID) Place {
	p := &d.Parts[id]
	if p.Class == nodePart {
		return Place{model.IncidentNode, p.Name, p.Nodes, id}
	}
	return Place{model.IncidentSwitch, p.Name, p.Nodes, id}
}

// same reports whether two places are one, perhaps under two names.
func (p *Place) same(other *Place) bool {
	if p.Kind != other.Kind || p.Kind == service {
		return p.Kind == other.Kind && p.Name == other.Name
	}
	if p.Name != "" && other.Name != "" {
		return p.Name == other.Name
	}
	return 2*shared(p.Nodes, other.Nodes) >= max(min(len(p.Nodes), len(other.Nodes)), 1)
}

// faultFor returns the fault at a place: the one that is open, one that was resolved too soon, or a new one.
func (d *Detector) faultFor(at Place, m modeID, onset serial) *fault {
	began := d.Now
	if e := d.find(onset); e != nil {
		began = e.Failure.At
	}
	f := d.latestFault(func(f *fault) bool {
		return d.continues(f, began) && (f.same(&at) || slices.Contains(f.Ties, at.Part))
	})
	if f == nil {
		return d.newFault(at, m, onset)
	}
	d.reopen(f)
	return f
}

// reopen takes back a fault's end, if it had one, and the successes that spoke for it.
func (d *Detector) reopen(f *fault) {
	if f.ResolvedAt != 0 {
		f.ResolvedAt, f.Ending, f.Losses, f.Calm, f.Since, f.SureAt, f.Guess = 0, "", nil, 0, 0, d.Now, f.kills(0)
	}
}

// continues reports whether trouble that began at a moment is still that fault.
func (d *Detector) continues(f *fault, began int64) bool {
	within := relapse[f.Kind]
	if f.swept() {
		within = together
	}
	return f.ResolvedAt == 0 || !f.Closed && began-f.ResolvedAt <= within
}

func (d *Detector) newFault(at Place, m modeID, onset serial) *fault {
	d.LastFault++
	f := &fault{Place: at, Key: d.LastFault, Mode: m, Guess: modes[m].kills, Onset: onset, OpenedAt: d.Now, FirstSign: d.Now, SureAt: d.Now}
	d.Faults = append(d.Faults, f)
	return f
}

// settle finds a new or changed fault's victims, and merges the faults that it makes needless into it.
func (d *Detector) settle(f *fault) {
	d.claim(f)
	for _, other := range slices.Clone(d.Faults) {
		switch {
		case other == f || other.ResolvedAt != 0:
		case f.detailed(other):
			f.Details, other.Signals = quote(f.Details, &other.Signals[0]), nil
			d.merge(f, other)
		case other.Kind == service && f.Kind != service:
			if d.redundant(other, f) {
				d.remove(other, nobody)
			}
		case f.Kind != service && f.Kind != model.IncidentLink && f.same(&other.Place), d.redundant(other, f):
			d.merge(f, other)
		}
	}
	// Its first victims may have been bad luck, so they date it only if they are sure ones.
	if i := slices.IndexFunc(f.Victims, func(x *failure) bool { return d.odds(f, x) > sureOdds }); i >= 0 {
		f.FirstSign = min(f.FirstSign, f.Victims[i].Broke)
	} else if len(f.Victims) > 0 {
		f.FirstSign = min(f.FirstSign, f.Victims[0].Broke)
	}
}

// merge makes two faults one.
func (d *Detector) merge(f, other *fault) {
	d.remove(other, nobody)
	f.Onset, f.OpenedAt, f.FirstSign = min(f.Onset, other.Onset), min(f.OpenedAt, other.OpenedAt), min(f.FirstSign, other.FirstSign)
	f.Signals, f.Peak = append(f.Signals, other.Signals...), max(f.Peak, other.Peak)
	f.addLosses(other.Losses...)
	d.claim(f)
}

// remove drops a fault, and hands its victims on.
func (d *Detector) remove(f *fault, heir faultKey) {
	for _, x := range f.Victims {
		d.reassign(x.Serial, f.Key, heir)
	}
	d.Faults = slices.DeleteFunc(d.Faults, func(each *fault) bool { return each == f })
}

// countSuccess takes a job that did well as evidence of a repair, and resolves the fault when that suffices.
func (d *Detector) countSuccess(f *fault, nodes []nodeID, start int64, program key) {
	if f.Tied && d.lasts(f) {
		d.reviewSometimes(f)
	}
	// After an outage, the jobs that count are those that began since.
	exposed := d.exposes(f, nodes, 0) || len(f.Nodes) == 0 && len(nodes) > 1
	if !exposed || !d.lasts(f) {
		return
	}
	f.Witnessed = f.Witnessed || start < f.FirstSign
	// A fault may strike only some programs, or only as jobs begin.
	atLaunch := len(f.Victims) > 0 && f.Victims[len(f.Victims)-1].atOnce()
	if f.Since++; (program != f.LastProgram || f.Since%priorJobs == 0) && (start >= f.SureAt || !atLaunch) {
		f.Calm, f.LastProgram = min(f.Calm-math.Log1p(-min(f.kills(0), deadly)), heals), program
	}
	if f.Calm < heals || d.Now-f.SureAt < f.quiet() || f.watched() || f.swept() && !d.returned(f) {
		return
	}
	// What failed after the last sure sign was bad luck after all.
	for _, x := range slices.Backward(slices.DeleteFunc(slices.Clone(f.Victims), func(x *failure) bool { return x.Start <= f.SureAt })) {
		if e := d.find(x.Serial); e != nil {
			d.give(e, nobody)
		}
	}
	if f.movable() && f.Peak < convincing && len(f.Victims) < 2*fewestJobs && f.SureAt <= f.OpenedAt && f.Witnessed && len(f.Losses)+len(f.Details) == 0 {
		d.remove(f, spent) // it barely opened, and then did nothing more
		return
	}
	d.resolve(f, "jobs succeed on it again")
}

// quiet is how long a fault must show no sign before successes can end it.
func (f *fault) quiet() int64 {
	switch {
	case len(f.Signals) > 0:
		return signalQuiet
	case f.Kind == model.IncidentNode && f.Mode == nodesDown:
		return lossQuiet
	case f.Kind == service:
		return together
	default:
		return 0
	}
}

func (d *Detector) resolve(f *fault, ending string) { f.ResolvedAt, f.Ending = d.Now, ending }

// close follows an admin's word. The failures so far accuse the part no more.
func (d *Detector) close(c *Closure) {
	at := Place{Kind: c.Kind, Nodes: d.ids(c.Nodes)}
	for _, f := range d.Faults {
		if f.Closed || f.Kind != c.Kind || d.title(f) != c.Name && f.Name != c.Name && (f.Name != "" || !alike(f.Nodes, at.Nodes)) {
			continue
		}
		if f.Closed = true; f.ResolvedAt == 0 {
			d.resolve(f, "")
		}
		failures := d.since(f.Onset)
		for i := range failures {
			if e := &failures[i]; e.Owner == nobody && shared(e.Failure.Nodes, f.Nodes) > 0 {
				e.Owner = spent
			}
		}
	}
}

// Adopt tells a new detector of an incident that was open before its start, so
// that it goes on gathering victims and can still resolve.
func (d *Detector) Adopt(incident model.Incident) {
	d.Now = d.Until
	f := d.newFault(d.placeNamed(incident.Kind, incident.Name, incident.Nodes), modeFor(incident.Kind, incident.Cause), 0)
	f.Adopted, f.OpenedAt, f.FirstSign, f.Guess = &incident, incident.DetectedAt.Unix(), incident.FirstSeen.Unix(), modes[badNode].kills
	if incident.Signature != "" {
		s := model.Symptom{Cause: incident.Cause, Signature: incident.Signature}
		f.Looks.add(&failure{Keys: symptomOf(familyOf(&s), &s, false)}, priorJobs)
	}
}

// tidy hands over, once an hour, the faults that can no longer change, and forgets what is old.
func (d *Detector) tidy() {
	if d.Now < d.NextTidy {
		return
	}
	d.NextTidy = d.Now - d.Now%hour + hour
	d.Faults = slices.DeleteFunc(d.Faults, func(f *fault) bool {
		old := f.ResolvedAt != 0 && d.Now-f.ResolvedAt > linger
		if old {
			d.retired = append(d.retired, d.describe(f))
		}
		return old
	})
	d.forgetOld()
}
