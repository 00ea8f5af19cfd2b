package incident

import (
	"slices"

	"inquest/internal/model"
)

// hangs is how long after a repair the victims that hung may still end.
const hangs = 2 * day

// faultsOn returns the open faults that lie on any of some nodes.
func (d *Detector) faultsOn(nodes []nodeID) []*fault {
	var found []*fault
	for _, id := range nodes {
		for _, f := range d.cluster.nodes[id].faults {
			if !slices.Contains(found, f) {
				found = append(found, f)
			}
		}
	}
	return found
}

// tryFaults shows a job to the faults that it ran on, and returns the one that explains it, or nil.
func (d *Detector) tryFaults(r *run) *fault {
	exposed := slices.DeleteFunc(append(d.faultsOn(r.nodes), d.services...), func(f *fault) bool {
		return !f.exposes(r.trial, r.start) || !f.carries(r.nodes, r.crossed)
	})
	var owner *fault
	if r.failure != nil {
		owner = d.likeliest(r.failure, exposed)
	}
	if owner != nil {
		d.record.reassign(r.failure.serial, nobody, owner.key)
		if owner.resolvedAt != 0 {
			owner.add(r.failure)
		}
	}
	for _, f := range exposed {
		if owner == nil || owner == f {
			if owner == f {
				f.tally.known++
			}
			f.trend += f.count(r.trial.serial(), r.failure, owner == f, d.record.totals)
			f.peak = max(f.peak, f.trend)
			f.spared = f.spared || r.failure == nil && len(f.victims) > 0 && r.start < f.victims[0].broke
		}
	}
	return owner
}

// likeliest returns the fault that more likely than not caused a failure, or nil.
func (d *Detector) likeliest(x *failure, exposed []*fault) (owner *fault) {
	consider := func(f *fault) {
		if f.share(x) > .5 && (owner == nil || f.causes(x) > owner.causes(x)) {
			owner = f
		}
	}
	for _, f := range exposed {
		consider(f)
	}
	for _, f := range d.faults {
		if f.outlivedBy(x) {
			consider(f)
		}
	}
	return owner
}

// outlivedBy reports whether a job may have been hit before the fault was resolved, and hung.
func (f *fault) outlivedBy(x *failure) bool {
	if f.resolvedAt == 0 || x.at-f.resolvedAt > hangs || f.profile.network && !x.networked() {
		return false
	}
	brokeThen := x.broke >= f.began() && x.broke <= f.sureAt
	ranThrough := x.start <= f.sureAt && f.kills() >= deadly && f.kind != model.IncidentService
	return (brokeThen || ranThrough) && f.carries(x.nodes, x.crossed)
}

// reclaim goes through a fault's jobs since its onset afresh, taking the failures
// that it explains best. The first pass learns how it behaves, the second decides.
func (d *Detector) reclaim(f *fault) {
	trials := d.trials(&f.suspect, f.onset)
	f.victims = slices.DeleteFunc(f.victims, func(v victim) bool {
		x, _ := d.record.find(v.serial)
		keep := (len(trials) == 0 || v.serial < trials[0].serial()) && (x == nil || f.carries(x.nodes, x.crossed))
		if !keep {
			d.record.reassign(v.serial, f.key, nobody)
		}
		return !keep
	})
	older := tally{jobs: len(f.victims), failed: len(f.victims), hits: float64(len(f.victims))}
	older.known = f.tally.known
	for _, v := range f.victims {
		older.looks[v.outcome]++
	}
	if first, _ := d.record.find(f.onset); first != nil {
		f.before = first.before
	}

	f.sure, f.tally = older, older
	for _, t := range trials {
		if x, counts := d.contested(f, t); counts {
			f.count(t.serial(), x, false, d.record.totals)
		}
	}
	f.sure = f.tally
	f.sure.failed, f.sure.jobs = d.takeVictims(f, trials, older)
	f.tally, f.calm, f.sureUntil = f.sure, 0, d.record.last
	if len(f.victims) > 0 {
		f.sureAt = max(f.sureAt, f.victims[len(f.victims)-1].broke)
	}
}

// takeVictims claims failures, and counts the jobs that failed and that were exposed.
func (d *Detector) takeVictims(f *fault, trials []trial, older tally) (failed, jobs int) {
	failed, jobs = older.failed, older.jobs
	for _, t := range trials {
		x, counts := d.contested(f, t)
		if !counts {
			continue
		}
		jobs++
		claimed := x != nil && f.share(x) > .5
		if claimed || x != nil && x.outcome != stopped {
			failed++
		}
		if claimed {
			_, owner := d.record.find(x.serial)
			if other := d.fault(*owner); other != nil {
				other.drop(x.serial)
				other.robbedBy = f.key
			}
			*owner = f.key
			f.add(x)
		}
	}
	return failed, jobs
}

// contested looks a trial up, and reports whether it counts for a fault: it was
// exposed, and no other fault has a better claim to it.
func (d *Detector) contested(f *fault, t trial) (*failure, bool) {
	if !t.failed() {
		return nil, f.exposes(t, 0)
	}
	x, owner := d.record.find(t.serial())
	if x == nil || !f.exposes(t, x.start) {
		return nil, false
	}
	if *owner == nobody {
		return x, true
	}
	other := d.fault(*owner)
	if other == nil || other.closed {
		return x, false
	}
	// Of two that explain it alike, the one that holds the other is the cause.
	if len(other.nodes) > 0 && len(other.nodes) < len(f.nodes) && shared(other.nodes, f.nodes) == len(other.nodes) {
		return x, 2*f.causes(x) > other.causes(x)
	}
	return x, f.causes(x) > other.causes(x)
}
