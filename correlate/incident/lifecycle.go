package incident

import (
	"slices"

	"inquest/internal/model"
)

// linger is how long a resolved fault can still reopen or gain victims.
const linger = 5 * day

func (d *Detector) fault(key faultKey) *fault {
	if i := slices.IndexFunc(d.faults, func(f *fault) bool { return f.key == key }); i >= 0 {
		return d.faults[i]
	}
	return nil
}

// index tells the nodes which open faults they are part of.
func (d *Detector) index() {
	for i := range d.cluster.nodes {
		d.cluster.nodes[i].faults = nil
	}
	d.services = nil
	for _, f := range d.faults {
		if f.resolvedAt != 0 {
			continue
		}
		if f.kind == model.IncidentService {
			d.services = append(d.services, f)
		}
		for _, id := range f.nodes {
			d.cluster.nodes[id].faults = append(d.cluster.nodes[id].faults, f)
		}
	}
}

// open returns the fault of a suspect, with its victims since an onset: the one
// that is open, one that was resolved too soon, or a new one.
func (d *Detector) open(s suspect, p *profile, onset serial) *fault {
	f := d.faultOf(s, p, onset)
	d.settle(f)
	return f
}

// faultOf is open without the search for victims, for callers with more to tell the fault first.
func (d *Detector) faultOf(s suspect, p *profile, onset serial) *fault {
	began := d.now
	if first, _ := d.record.find(onset); first != nil {
		began = first.at
	}
	for _, f := range slices.Backward(d.faults) {
		if !f.resembles(&s) || f.kind == model.IncidentService && f.profile.network != p.network {
			continue
		}
		if f.resolvedAt == 0 {
			return f
		}
		if !f.closed && began-f.resolvedAt <= f.relapse() {
			f.resolvedAt, f.ending, f.lost, f.wave = 0, "", nil, false
			return f
		}
	}
	d.lastFault++
	f := &fault{suspect: s, key: d.lastFault, profile: p, onset: onset, openedAt: d.now, sureAt: d.now, before: d.record.totals}
	d.faults = append(d.faults, f)
	return f
}

// relapse is how soon after its end a fault must return to be the same one. What
// fails only now and then can seem mended for a long time.
func (f *fault) relapse() int64 {
	switch {
	case f.kind == model.IncidentOutage || f.swept():
		return 15 * minute
	case f.kind == model.IncidentNode && !f.swallows():
		return 3 * day
	case f.kind == model.IncidentService || f.kills() >= deadly && len(f.signals) == 0 && len(f.victims) >= 2*priorVictims:
		return hour
	default:
		return day
	}
}

// move says that a fault lies elsewhere than was thought.
func (d *Detector) move(f *fault, s suspect, p *profile) {
	f.suspect, f.profile = s, p
	for _, other := range d.faults {
		if other != f && other.resolvedAt == 0 && other.resembles(&s) {
			d.absorb(f, other)
			break
		}
	}
	d.settle(f)
}

// settle finds a changed fault's victims, and absorbs the faults that this leaves with next to none.
func (d *Detector) settle(f *fault) {
	d.absorbDetails(f)
	d.reclaim(f)
	if d.absorbEchoes(f) {
		d.reclaim(f)
	}
	for _, other := range slices.Clone(d.faults) {
		robbed := other.robbedBy == f.key
		other.robbedBy = nobody
		if robbed && other.movable() && (other.users() < 3 || float64(3*len(other.victims)) < other.sure.hits) {
			d.absorb(f, other)
			d.reclaim(f)
		}
	}
	d.index()
}

// absorb makes two faults one.
func (d *Detector) absorb(f, other *fault) {
	for _, v := range other.victims {
		d.record.reassign(v.serial, other.key, nobody)
	}
	f.onset, f.openedAt = min(f.onset, other.onset), min(f.openedAt, other.openedAt)
	f.signals, f.peak = append(f.signals, other.signals...), max(f.peak, other.peak)
	f.addLosses(other.lost)
	d.faults = slices.DeleteFunc(d.faults, func(each *fault) bool { return each == other })
}
