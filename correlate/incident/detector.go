// Package incident finds the part of a cluster that explains its failed jobs.
//
// Each finished job is a trial of every part that it ran on. A cheap running
// score screens the parts (screen.go). One that stands out is weighed: how much
// likelier are its recent trials if it broke at some moment than if their users
// were merely as unlucky as ever (weigh.go)? The best explanation becomes a
// fault, which claims its victims, so that they accuse nothing else, and ends
// when jobs succeed on it again (fault.go). Nodes that leave service together
// (losses.go) and direct evidence (signals.go) open the same faults.
//
// The result depends on the facts and their times alone, never on how they
// were split into batches.
package incident

import (
	"slices"
	"time"

	"inquest/internal/model"
)

// Facts is what happened in one span of time, in any order.
type Facts struct {
	Observations []model.Observation
	// Events and Maintenance are all that overlap the span.
	Events      []model.NodeEvent
	Maintenance []model.Maintenance
	Signals     []model.Signal
	Closures    []Closure
}

// Closure is an admin's word that an incident is over, or never was one. The
// evidence so far is spent: only new failures can accuse the part again.
type Closure struct {
	At    time.Time
	Kind  model.IncidentKind
	Name  string
	Nodes string // a hostlist
}

// Detector holds the recent past of one cluster. It is not safe for concurrent use.
type Detector struct {
	until   int64 // facts before this second have been fed
	started bool
	now     int64

	cluster  cluster
	line     line
	baseline baseline
	record   record
	losses   losses
	// everywhere is the part that all jobs share.
	everywhere part
	// excusedUntil is the end of maintenance on the whole cluster.
	excusedUntil int64

	faults         []*fault // open, or lately resolved
	services       []*fault // the open ones that every job is exposed to
	lastFault      faultKey
	retired        []model.Incident
	nextRetirement int64
}

// New returns a detector that starts at a moment with no past. It takes the
// topologies of all sources, or none, and as many of the nodes' names as are known.
func New(start time.Time, topologies []model.Topology, nodes []string) *Detector {
	d := &Detector{until: start.Unix(), cluster: newCluster(topologies), baseline: newBaseline(), record: newRecord()}
	for _, name := range nodes {
		d.cluster.id(name)
	}
	return d
}

// Until is the moment up to which facts have been fed.
func (d *Detector) Until() time.Time { return time.Unix(d.until, 0).UTC() }

// Crowded reports whether jobs fail so often that the detector is as large as it gets,
// and soon shares nothing with its clones.
func (d *Detector) Crowded() bool { return d.record.first > 0 && d.now-d.record.failures[0].at < 2*day }

// Advance feeds the facts from Until up to, but not including, a later moment.
func (d *Detector) Advance(until time.Time, facts Facts) {
	steps := d.timeline(until.Unix(), facts)
	for i, step := range steps {
		d.now = step.at
		d.take(step, &facts)
		if i+1 == len(steps) || steps[i+1].at != step.at || steps[i+1].kind > stepEventEnd {
			d.settleLosses()
		}
	}
	d.until, d.started = max(d.until, until.Unix()), true
}

// Incidents returns those that are open or lately resolved, and those
// that became too old to change, oldest first. They have no ids yet.
func (d *Detector) Incidents() []model.Incident {
	incidents := slices.Clone(d.retired)
	for _, f := range d.faults {
		incidents = append(incidents, d.describe(f))
	}
	slices.SortStableFunc(incidents, func(a, b model.Incident) int { return a.DetectedAt.Compare(b.DetectedAt) })
	return incidents
}

// Settled reports whether no incident detected before a moment can change again.
func (d *Detector) Settled(before time.Time) bool {
	return d.until >= before.Unix() && !slices.ContainsFunc(d.faults, func(f *fault) bool { return f.openedAt < before.Unix() })
}

// Clone returns a detector that goes on from the same past by itself. It shares
// what never changes, so its cost grows with the nodes and not with the jobs.
// The incidents that can no longer change stay with the original.
func (d *Detector) Clone() *Detector {
	clone := *d
	clone.cluster = d.cluster.clone()
	clone.line = d.line.clone()
	clone.baseline = d.baseline.clone()
	clone.record = d.record.clone()
	clone.losses.loose = slices.Clone(d.losses.loose)
	clone.everywhere.detach()
	clone.retired = nil
	clone.faults = make([]*fault, len(d.faults))
	for i, f := range d.faults {
		clone.faults[i] = f.clone()
	}
	clone.index()
	return &clone
}
