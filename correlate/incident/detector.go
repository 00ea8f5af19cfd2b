// Package incident holds all that is known of incidents: how they are inferred, their
// life cycle, and what admins said of them. It does no I/O and reads no clock.
//
// Each failure has a symptom (symptom.go) and the chance that its user, account, job name
// or partition would have produced it with nothing broken (groups.go). A part is weighed
// by how much likelier its recent jobs' outcomes are if it broke at some moment (weigh.go),
// and named if it beats the parts that overlap it (choose.go). A symptom that surges across
// accounts is a service (service.go). Lost nodes (losses.go) and direct evidence
// (signals.go) open the same faults, which claim their victims (fault.go) and end when
// jobs succeed again (lifecycle.go). Every number is in parameters.go.
//
// The result depends on the facts and their times alone, never on how they
// were split into batches.
package incident

import (
	"maps"
	"slices"
	"time"

	"inquest/internal/isolate"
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

// Closure is an admin's word that an incident is over, or never was one.
// After it, only new failures can accuse the part again.
type Closure struct {
	At    time.Time
	Kind  model.IncidentKind
	Name  string
	Nodes string // a hostlist
}

// Detector holds the recent past of one cluster. It is not safe for concurrent use.
type Detector struct {
	cluster
	state

	retired []model.Incident
	exposed []exposure // scratch: the parts of the job in hand
}

// state is what a detector knows besides its cluster. Fields are capitalised for the snapshot's sake.
type state struct {
	Until      int64 // facts before this second have been fed
	First, Now int64 // the times of the first fact and of the latest
	Started    bool
	NextTidy   int64

	// Last is the latest job, and Learnt the latest failure in its partition's usual rates.
	Last, Learnt serial
	// Batches and FailedBatches count those of the whole site.
	Batches, FailedBatches float64
	Failures               []entry
	// Running finds the failure of a job that has shown an error but not ended.
	Running map[model.AttemptID]serial
	// Awaited gives the suspect that a program failed on. Its next success may convict that.
	Awaited  map[key]partID
	Groups   table[group]
	RunTimes table[runTimes]
	Symptoms table[symptomRecord]

	Losses []loss // that no fault explains
	// ExcusedUntil is the end of maintenance on the whole cluster.
	ExcusedUntil int64

	Faults    []*fault // open or lately resolved, in order of their keys
	LastFault faultKey
}

// New returns a detector that starts at a moment with no past. It takes the
// topologies of all sources, or none, and as many of the nodes' names as are known.
func New(start time.Time, topologies []model.Topology, nodes []string) *Detector {
	d := &Detector{cluster: newCluster(topologies), state: state{Until: start.Unix(), Running: map[model.AttemptID]serial{}, Awaited: map[key]partID{}}}
	for _, name := range nodes {
		d.id(name)
	}
	return d
}

// Reached is the moment up to which facts have been fed.
func (d *Detector) Reached() time.Time { return time.Unix(d.Until, 0).UTC() }

// Large reports whether so many jobs fail that the detector soon shares little with its clones.
func (d *Detector) Large() bool { return len(d.Failures) >= keptFailures }

// Advance feeds the facts from Reached up to, but not including, a later moment.
// It goes on without any that make it panic, and returns those.
func (d *Detector) Advance(until time.Time, facts Facts) (skipped []Skipped) {
	for _, step := range d.timeline(until.Unix(), facts) {
		if d.Now = step.at; d.First == 0 {
			d.First = d.Now
		}
		if err := isolate.Catch(func() error { d.take(step, &facts); return nil }); err != nil {
			skipped = append(skipped, Skipped{At: model.FromSeconds(step.at), Cause: err})
			if d.inside = nil; step.kind == stepObservation {
				skipped[len(skipped)-1].Job = &facts.Observations[step.index]
			}
		}
	}
	d.Until, d.Started = max(d.Until, until.Unix()), true
	return skipped
}

// Skipped is a fact that the detector could not take in.
type Skipped struct {
	At    time.Time
	Job   *model.Observation // nil for any other kind of fact
	Cause error
}

// Incidents returns those that are open or lately resolved, and those
// that became too old to change, oldest first. They have no ids yet.
func (d *Detector) Incidents() []model.Incident {
	incidents := slices.Concat(d.retired, mapped(d.Faults, d.describe))
	slices.SortStableFunc(incidents, func(a, b model.Incident) int { return a.DetectedAt.Compare(b.DetectedAt) })
	return incidents
}

// Settled reports whether no incident detected before a moment can change again.
func (d *Detector) Settled(before time.Time) bool {
	return d.Until >= before.Unix() && !slices.ContainsFunc(d.Faults, func(f *fault) bool { return f.OpenedAt < before.Unix() })
}

// Clone returns a detector that goes on from the same past by itself, and shares what
// never changes. The incidents that can no longer change stay with the original.
func (d *Detector) Clone() *Detector {
	clone := &Detector{cluster: d.clone(), state: d.state}
	clone.Failures, clone.Running, clone.Losses = slices.Clone(d.Failures), maps.Clone(d.Running), slices.Clone(d.Losses)
	clone.Groups, clone.RunTimes, clone.Symptoms = d.Groups.clone(), d.RunTimes.clone(), d.Symptoms.clone()
	clone.Faults, clone.Awaited = mapped(d.Faults, (*fault).clone), maps.Clone(d.Awaited)
	return clone
}
