package incident

import (
	"slices"

	"inquest/internal/model"
)

// run is one job on its way through the detector.
type run struct {
	background
	trial   trial
	start   int64
	nodes   []nodeID
	crossed []switchID
	failure *failure // nil if it survived
}

// observe takes in a finished job, or a running one that has shown an error.
func (d *Detector) observe(o *model.Observation) {
	result := classify(o)
	if o.Start.IsZero() || d.seenRunning(o, result) {
		return
	}
	r := run{start: o.Start.Unix(), nodes: d.cluster.ids(o.Nodes)}
	if len(r.nodes) == 0 || !informative(o, result) {
		return
	}
	d.line.update(&d.cluster, d.now)
	r.crossed = d.cluster.crossed(r.nodes)
	r.background = d.baseline.backgroundOf(o, len(r.nodes))
	d.enter(&r, o, result)

	switch owner := d.tryFaults(&r); {
	case owner != nil:
		if owner.chronic(d.now) {
			d.baseline.learn(r.background, result, d.now)
		}
	case r.failure == nil || !r.failure.excused:
		d.record.totals.count(&r)
		weight, expected := d.baseline.learn(r.background, result, d.now)
		d.record.totals.expected += expected
		if result.telling() {
			r.failure.weight = weight
			d.record.totals.telling += weight
		}
		d.investigate(&r, d.screen(&r))
	}
	d.reviseAround(&r)
	for _, f := range d.faultsOn(r.nodes) {
		d.tryHealing(f)
	}
	for _, f := range d.services {
		d.tryHealing(f)
	}
}

// informative leaves out what tested nothing: a job that was stopped at once,
// and a running one with nothing wrong.
func informative(o *model.Observation, result outcome) bool {
	if o.Running {
		return result != survived && result != stopped
	}
	return result != stopped || o.At.Sub(o.Start) > instant
}

// seenRunning reports whether the job was counted while it ran. If it went on
// to succeed, the error was none, and is taken back.
func (d *Detector) seenRunning(o *model.Observation, result outcome) bool {
	earlier, seen := d.record.running[o.ID]
	if !seen || o.Running {
		return seen
	}
	delete(d.record.running, o.ID)
	if result != survived {
		return true
	}
	if _, owner := d.record.find(earlier); owner != nil {
		if f := d.fault(*owner); f != nil {
			f.drop(earlier)
		}
		*owner = retracted
	}
	return false
}

// enter writes a job into the record and the histories of its parts.
func (d *Detector) enter(r *run, o *model.Observation, result outcome) {
	d.record.last++
	r.trial = trial(d.record.last) << trialFlags
	if len(r.nodes) > 1 {
		r.trial |= trialNetworked
	}
	if result != survived {
		r.trial |= trialFailed
		r.failure = d.newFailure(r, o, result)
		d.record.add(r.failure)
		if o.Running {
			d.record.running[o.ID] = d.record.last
		}
	}
	for _, id := range r.nodes {
		d.cluster.nodes[id].add(r.trial, nodeTrials, d.record.first)
	}
	for _, id := range r.crossed {
		d.cluster.switches[id].add(r.trial, switchTrials, d.record.first)
	}
	d.everywhere.add(r.trial, serviceTrials, d.record.first)
}

func (d *Detector) newFailure(r *run, o *model.Observation, result outcome) *failure {
	f := &failure{
		serial: d.record.last, id: o.ID, job: o.Job, user: r.user, nodes: r.nodes, crossed: r.crossed,
		start: r.start, at: d.now, broke: d.now, outcome: result, cause: o.Symptom.Cause,
		excused: d.now <= d.excusedUntil,
		before:  d.record.totals,
	}
	f.usual, f.habitual = d.baseline.usual(r.background, result)
	if onset := model.Seconds(o.Symptom.Onset); onset >= f.start && onset < f.at {
		f.broke = onset
	}
	for _, id := range r.nodes {
		n := &d.cluster.nodes[id]
		f.excused = f.excused || n.planned > 0 || d.now <= n.excusedUntil
		if result == lost && n.lost && n.lostAt >= f.start {
			f.pointsAt, f.pinned = append(f.pointsAt, id), true
		}
	}
	if !f.pinned {
		f.pointsAt = d.accused(&o.Symptom, f)
	}
	return f
}

// accused returns the job's nodes that its messages point at. Where a process
// crashed is a clue; which end of a broken connection complained is not.
func (d *Detector) accused(s *model.Symptom, f *failure) []nodeID {
	list := s.Suspects
	if list == "" && (f.outcome == crash || f.outcome == hardware) {
		list = s.Reporter
	}
	var accused []nodeID
	for _, id := range d.cluster.known(list) {
		if has(f.nodes, id) {
			accused = append(accused, id)
		}
	}
	if len(accused) == len(f.nodes) {
		return nil
	}
	return slices.Clip(accused)
}

// blame scales the chance that some nodes caused the failure, by where its own
// evidence points. Over all of the job's nodes it averages about one.
func (f *failure) blame(nodes []nodeID) float64 {
	const trust, most = .6, 6
	switch {
	case len(f.pointsAt) == 0 || len(nodes) == 0:
		return 1
	case shared(f.pointsAt, nodes) > 0:
		byChance := min(1, float64(len(f.pointsAt)*max(1, shared(f.nodes, nodes)))/float64(len(f.nodes)))
		return min(1-trust+trust/byChance, most)
	case f.pinned:
		return 0
	default:
		return 1 - trust
	}
}
