package incident

import (
	"slices"

	"inquest/internal/model"
)

// tryHealing resolves a fault on which enough jobs have run again.
func (d *Detector) tryHealing(f *fault) {
	switch {
	case f.calm < heals, !slices.Contains(d.faults, f), f.watched(), f.swept() && !d.returned(f):
	case f.kind == model.IncidentService && d.now-f.sureAt < serviceCalm:
	case len(f.signals) > 0 && d.now-f.signals[len(f.signals)-1].Time.Unix() < signalCalm:
	default:
		if f.movable() {
			// That jobs succeed here may mean that the fault is next door.
			if d.revise(f); f.calm < heals {
				return
			}
		}
		if f.fluke() {
			d.forget(f)
			return
		}
		// What failed after the last sure sign was bad luck after all.
		first, _ := f.search(f.sureUntil + 1)
		for _, v := range f.victims[first:] {
			d.record.reassign(v.serial, f.key, nobody)
		}
		f.victims = f.victims[:first]
		d.resolve(f, "jobs succeed on it again")
	}
}

// fluke reports whether a fault that jobs have cleared was probably never there:
// it barely opened, and then did nothing more. What kills every job may well be
// over that soon, unless a job lived through it.
func (f *fault) fluke() bool {
	total := f.profile.kills >= deadSwitch.kills && !f.spared
	return f.placed() && f.peak > 0 && f.peak < opens+witnessLimit && !total && len(f.lost) == 0 && len(f.details) == 0
}

// forget drops a fault. Its failures have been heard, and accuse nothing again.
func (d *Detector) forget(f *fault) {
	for _, v := range f.victims {
		d.record.reassign(v.serial, f.key, retracted)
	}
	d.faults = slices.DeleteFunc(d.faults, func(each *fault) bool { return each == f })
	d.index()
}

func (d *Detector) resolve(f *fault, ending string) {
	f.resolvedAt, f.ending = d.now, ending
	d.index()
}

// close follows an admin's word.
func (d *Detector) close(c *Closure) {
	nodes := d.cluster.known(c.Nodes)
	for _, f := range d.faults {
		same := d.title(f) == c.Name || f.name == c.Name || f.kind == model.IncidentService && f.name == "" || f.name == "" && alike(f.nodes, nodes)
		if f.kind == c.Kind && same && !f.closed {
			f.closed = true
			d.spend(f)
			if f.resolvedAt == 0 {
				d.resolve(f, "")
			}
		}
	}
}

// spend keeps the failures on a closed fault from accusing anything again.
func (d *Detector) spend(f *fault) {
	for _, t := range d.trials(&f.suspect, f.onset) {
		if t.failed() && len(f.nodes) > 0 {
			d.record.reassign(t.serial(), nobody, f.key)
		}
	}
}

// retire hands over the faults that can no longer change.
func (d *Detector) retire() {
	if d.now < d.nextRetirement {
		return
	}
	d.nextRetirement = d.now - d.now%hour + hour
	for _, f := range d.faults {
		// No job can be said to have run on a part whose nodes are unknown.
		unplaced := f.resolvedAt == 0 && len(f.nodes) == 0 && f.kind != model.IncidentService && !f.watched()
		if unplaced && d.now-f.sureAt >= signalCalm && d.record.totals.jobs[1]-f.signalled.jobs[1] >= switchTrials/4 {
			d.resolve(f, "jobs run across the cluster, and its nodes no longer complain")
		}
	}
	d.faults = slices.DeleteFunc(d.faults, func(f *fault) bool {
		old := f.resolvedAt != 0 && d.now-f.resolvedAt > linger
		if old {
			d.retired = append(d.retired, d.describe(f))
		}
		return old
	})
}
