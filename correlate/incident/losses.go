package incident

import (
	"math"
	"slices"

	"inquest/internal/model"
)

const (
	// waveWindow is how close in time nodes must leave service to have left together.
	waveWindow = 10 * minute
	// waveLength is how long an outage goes on gathering lost nodes.
	waveLength = 30 * minute
	// aftermath is how long after maintenance failures are still excused.
	aftermath = 5 * minute
)

// loss is a node leaving service unplanned.
type loss struct {
	node    nodeID
	at      int64
	reason  string
	network bool // the reason blames its network
	down    bool // it stopped, and was not merely drained
}

type losses struct {
	// loose are the recent ones that no fault explains.
	loose []loss
	// fresh and returns say that nodes have left or come back since the last look.
	fresh, returns bool
	// background counts the lone losses of about the last day.
	background   float64
	backgroundAt int64
}

func (d *Detector) excuse(window *model.Maintenance) {
	until := window.End.Unix() + aftermath
	if window.End.IsZero() {
		until = math.MaxInt64
	}
	if window.Nodes == "" {
		d.excusedUntil = max(d.excusedUntil, until)
	}
	for _, id := range d.cluster.ids(window.Nodes) {
		d.cluster.nodes[id].excusedUntil = max(d.cluster.nodes[id].excusedUntil, until)
	}
}

func (d *Detector) nodeLeft(event *model.NodeEvent) {
	id := d.cluster.id(event.Node)
	n := &d.cluster.nodes[id]
	wasOut := n.out > 0
	n.out++
	if event.Class.Planned() {
		n.planned++
		return
	}
	l := loss{node: id, at: d.now, reason: event.Reason, network: event.Fault() == model.CauseFabric}
	l.down = event.Availability == model.NodeDown || event.Class == model.ReasonNotResponding || event.Class == model.ReasonRebooted
	// An admin's drain, and one that a job's start or end caused, says nothing of other nodes.
	suspicious := l.down || l.network || event.Class == model.ReasonHealthCheck
	excused := n.planned > 0 || d.now <= max(n.excusedUntil, d.excusedUntil)
	if !suspicious || excused || wasOut && n.lost {
		return
	}
	n.lost, n.lostAt = true, d.now
	for _, f := range n.faults {
		if f.explains(l) {
			f.addLosses([]loss{l})
			d.losses.fresh = true
			return
		}
	}
	if event.Start.Unix() == d.now { // and not before the detector's start
		d.losses.loose, d.losses.fresh = append(d.losses.loose, l), true
	}
}

// explains reports whether a fault accounts for the loss of one of its nodes.
func (f *fault) explains(l loss) bool {
	switch f.kind {
	case model.IncidentNode, model.IncidentLink:
		return len(f.nodes) == 1 && !l.down
	case model.IncidentSwitch:
		return len(f.nodes) <= widestLeaf && (l.network || f.adopted != nil || f.kills() >= deadly) && (!f.inferred() || f.swept() || f.adopted != nil)
	default:
		return true
	}
}

func (d *Detector) nodeReturned(event *model.NodeEvent) {
	n := &d.cluster.nodes[d.cluster.id(event.Node)]
	n.out = max(0, n.out-1)
	if event.Class.Planned() {
		n.planned = max(0, n.planned-1)
	}
	if event.Class == model.ReasonMaintenance {
		n.excusedUntil = max(n.excusedUntil, d.now+aftermath)
	}
	if n.out == 0 {
		n.lost = false
		d.losses.returns = d.losses.returns || len(n.faults) > 0
	}
}

func (f *fault) addLosses(more []loss) {
	for _, l := range more {
		if !slices.ContainsFunc(f.lost, func(known loss) bool { return known.node == l.node }) {
			f.lost = append(f.lost, l)
		}
	}
	slices.SortStableFunc(f.lost, func(a, b loss) int { return int(a.at - b.at) })
}

// swept reports whether much of a group has left service, which says more than job outcomes do.
func (f *fault) swept() bool { return len(f.lost) > 1 && (f.wave || 3*len(f.lost) >= len(f.nodes)) }

// returned reports whether most of the nodes that a fault took out are back.
func (d *Detector) returned(f *fault) bool {
	out := 0
	for _, l := range f.lost {
		if d.cluster.nodes[l.node].lost {
			out++
		}
	}
	return len(f.lost) > 0 && 4*out <= len(f.lost)
}

// settleLosses looks at the node events of one second together.
func (d *Detector) settleLosses() {
	if d.losses.fresh {
		d.expireLosses()
		d.findWave()
	}
	if d.losses.returns {
		for _, f := range d.faults {
			// A lemon passes every check, so only jobs can clear it.
			mended := f.swept() || len(f.signals) > 0 && len(f.nodes) == 1
			if f.resolvedAt == 0 && mended && !f.watched() && d.returned(f) {
				d.resolve(f, "its nodes are back in service")
			}
		}
	}
	d.losses.fresh, d.losses.returns = false, false
}

func (d *Detector) expireLosses() {
	l := &d.losses
	before := len(l.loose)
	l.loose = slices.DeleteFunc(l.loose, func(each loss) bool { return d.now-each.at > waveWindow })
	l.background = l.background*math.Exp(float64(l.backgroundAt-d.now)/day) + float64(before-len(l.loose))
	l.backgroundAt = d.now
}
