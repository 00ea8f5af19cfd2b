package ctldlog

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// node is a node's state, kept by the controller's own rules.
type node struct {
	Down    bool   `json:"down,omitempty"`
	Drained bool   `json:"drained,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Open is the event that lasts, and Began the start of the last one.
	Open  *model.NodeEvent `json:"open,omitempty"`
	Began time.Time        `json:"began,omitzero"`
	// Coming is the reason for a change of state that the next line may make.
	Coming   string    `json:"coming,omitempty"`
	ComingAt time.Time `json:"coming_at,omitzero"`

	KilledJob time.Time `json:"killed_job,omitzero"`
	Reboot    time.Time `json:"reboot,omitzero"`     // when one was requested
	Partition string    `json:"partition,omitempty"` // of its last job
}

const (
	notResponding = "Not responding"
	// maxNodes is five times the largest cluster.
	maxNodes = 100_000
)

// node returns a node's state. Past maxNodes, that of a new one is not kept.
func (r *reader) node(name string) *node {
	n := r.Nodes[name]
	if n == nil {
		if n = new(node); len(r.Nodes) < maxNodes && name != "" {
			r.Nodes[name] = n
		}
	}
	return n
}

func (r *reader) hosts(list string) []string {
	names, err := hostlist.Expand(list)
	if err != nil {
		r.skip(err)
	}
	return names[:min(len(names), maxNodes)]
}

func (r *reader) notResponding(fields []string) {
	for _, name := range r.hosts(fields[0]) {
		if n := r.node(name); n.Down && !r.recent(n.Began) { // the line is only for nodes that were up, so its return was not logged
			n.Down = false
			r.update(name, n)
		}
		r.setDown(name, notResponding)
	}
}

func (r *reader) rebooted(fields []string) { r.setDown(fields[0], "Node unexpectedly rebooted") }

func (r *reader) notResumed(fields []string) {
	r.node(fields[0]).Reason = "ResumeTimeout reached"
	r.setDown(fields[0], "")
}

// setDown keeps an earlier reason: a node that was drained for planned work and
// then switched off is not lost. Nor is one that planned work explains, if it killed no job.
func (r *reader) setDown(name, reason string) {
	n := r.node(name)
	if !r.recent(n.KilledJob) {
		reason = cmp.Or(r.plannedWork(n), reason)
	}
	n.Down, n.Reason, n.Reboot = true, cmp.Or(n.Reason, reason), time.Time{}
	r.update(name, n)
}

func (r *reader) rebootRequested(fields []string) {
	for _, name := range r.hosts(fields[0]) {
		r.node(name).Reboot = r.at
	}
}

// returned is for a node that was down, and registered again. A drain outlasts that.
func (r *reader) returned(fields []string) {
	n := r.node(fields[0])
	n.Down, n.Reboot = false, time.Time{}
	r.update(fields[0], n)
}

// inService is for the nodes of a job that starts. Some ways back into service are not logged.
func (r *reader) inService(list, partition string) {
	for _, name := range hostlist.Names(list) {
		if r.attempts && partition != "" { // beside live accounting, that would swell the cursor of a large site
			r.node(name).Partition = partition
		}
		if n := r.Nodes[name]; n != nil && n.Open != nil {
			n.Down, n.Drained = false, false
			r.update(name, n)
		}
	}
}

// update ends and begins a node's events. While the reason stays, so does the
// event, unless a drained node goes down under a job.
func (r *reader) update(name string, n *node) {
	out := n.Down || n.Drained
	if !out {
		n.Reason = ""
	}
	start := r.at
	if open := n.Open; open != nil {
		if out && open.Reason == n.Reason && (open.Availability == model.NodeDown || !r.recent(n.KilledJob)) {
			return
		}
		if open.End = r.at; open.End.Before(open.Start) {
			open.End = open.Start
		}
		r.facts.NodeEvents, n.Open = append(r.facts.NodeEvents, *open), nil
	}
	if !out {
		return
	}
	if !start.After(n.Began) && r.recent(n.Began) { // an event is known by its node and its start
		start = n.Began.Add(time.Second)
	}
	state := record.NodeState{Down: n.Down, Drain: n.Drained && !n.Down, NotResponding: n.Reason == notResponding}
	event, _ := (&record.Event{Node: name, Start: start, State: state, Reason: n.Reason}).NodeEvent()
	event.Observed = true
	if n.Open, n.Began = &event, start; r.openEvents {
		r.facts.NodeEvents = append(r.facts.NodeEvents, event)
	}
}

// emitOpenEvents is for the end of a file.
func (r *reader) emitOpenEvents() {
	for _, name := range slices.Sorted(maps.Keys(r.Nodes)) {
		if open := r.Nodes[name].Open; open != nil {
			r.facts.NodeEvents = append(r.facts.NodeEvents, *open)
		}
	}
}
