package incident

import (
	"cmp"
	"math"
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// loss is a node leaving service unplanned.
type loss struct {
	Node   nodeID
	At     int64
	Reason string
	// Kind is the same for losses that one fault could cause.
	Kind key
	// Job is the last that had ended on it.
	Job serial
}

// The kinds of loss whose reasons may differ in words.
const (
	wentDown key = iota
	lostNetwork
)

func (l *loss) window() int64 {
	if l.Kind == wentDown || l.Kind == lostNetwork {
		return together
	}
	return togetherLike
}

func (d *Detector) excused(id nodeID) bool {
	return d.Nodes[id].Planned > 0 || d.Now <= max(d.Nodes[id].ExcusedUntil, d.ExcusedUntil)
}

func (d *Detector) excuse(window *model.Maintenance) {
	until := window.End.Unix() + aftermath
	if window.End.IsZero() {
		until = math.MaxInt64
	}
	if window.Nodes == "" {
		d.ExcusedUntil = max(d.ExcusedUntil, until)
	}
	for _, id := range d.ids(window.Nodes) {
		d.Nodes[id].ExcusedUntil = max(d.Nodes[id].ExcusedUntil, until)
	}
}

func (d *Detector) nodeLeft(event *model.NodeEvent) {
	id := d.id(event.Node)
	n := &d.Nodes[id]
	if n.Out++; event.Class.Planned() {
		n.Planned++
	}
	l := loss{Node: id, At: d.Now, Reason: event.Reason, Job: n.LastJob}
	switch class := event.Class; {
	case d.excused(id) || n.Lost || event.OwnDrain():
		return
	case event.Fault() == model.CauseFabric:
		l.Kind = lostNetwork
	case class == model.ReasonNotResponding || class == model.ReasonRebooted:
		l.Kind = wentDown
	case class == model.ReasonLaunch || class == model.ReasonCleanup || class == model.ReasonHealthCheck || class == model.ReasonRegistration:
		l.Kind = key(0).withName(event.Reason)
	default:
		return // an admin's own drain says nothing of other nodes
	}
	if n.Lost = true; event.Start.Unix() == d.Now { // and not before the detector's start
		d.lose(l)
	}
}

// loseUnder notes the node that a job lost, since node events may be missing.
func (d *Detector) loseUnder(x *failure) {
	id := x.Named
	if len(x.Nodes) == 1 {
		id = x.Nodes[0]
	}
	if id != noNode && !d.Nodes[id].Lost && d.Nodes[id].LostAt < x.Start {
		d.lose(loss{Node: id, At: d.Now, Kind: wentDown})
	}
}

func (d *Detector) lose(l loss) {
	n := &d.Nodes[l.Node]
	if d.Now-n.LostAt <= together {
		return // it is the same loss
	}
	n.LostAt = d.Now
	f := d.openFault(func(f *fault) bool { return has(f.Nodes, l.Node) && f.explains(&l) })
	if f == nil {
		d.Losses = append(d.Losses, l)
		if !d.findOutage(&l) {
			d.findRepeats(&l)
		}
		return
	}
	if f.addLosses(l); f.Kind == model.IncidentNode {
		f.SureAt, f.Calm = d.Now, 0
	} else if f.swept() {
		d.regroup(f)
	}
}

// explains reports whether a fault accounts for the loss of one of its nodes.
func (f *fault) explains(l *loss) bool {
	switch {
	case f.Kind == model.IncidentOutage || f.Kind == model.IncidentNode && f.Mode == nodesDown:
		return true
	case f.Kind == model.IncidentSwitch:
		return len(f.Nodes) <= widestLeaf && (l.Kind == lostNetwork || f.kills(0) >= deadly)
	default:
		return len(f.Nodes) == 1 && l.Kind != wentDown
	}
}

func (f *fault) addLosses(more ...loss) {
	for _, l := range more {
		i, _ := slices.BinarySearchFunc(f.Losses, l.At+1, func(each loss, at int64) int { return cmp.Compare(each.At, at) })
		f.Losses, f.FirstSign = slices.Insert(f.Losses, i, l), min(f.FirstSign, l.At)
	}
}

// takeLosses removes the unexplained losses that pass a test.
func (d *Detector) takeLosses(test func(loss) bool) []loss {
	taken := slices.DeleteFunc(slices.Clone(d.Losses), func(l loss) bool { return !test(l) })
	d.Losses = slices.DeleteFunc(d.Losses, test)
	return taken
}

// lossesExpected returns how many losses a node has in a span of time, at the rate of so many others in the detector's memory.
func (d *Detector) lossesExpected(others int, span int64) float64 {
	nodeDays := float64(len(d.Nodes)) * float64(min(d.Now-d.First, memory)) / day
	return (float64(others) + 1) / (nodeDays + 1/lossRate) * float64(span) / day
}

// findRepeats opens an incident on a node that is lost more often than the site's rate allows.
func (d *Detector) findRepeats(l *loss) {
	own := func(each loss) bool { return each.Node == l.Node }
	others, seen := len(d.Losses)-count(d.Losses, own), 0.0
	for _, each := range slices.Backward(d.Losses) {
		if !own(each) {
			continue
		}
		if seen++; seen >= fewestJobs && surprise(seen, d.lossesExpected(others, max(d.Now-each.At, day))) >= opens {
			f := d.faultFor(d.placeOf(d.Nodes[l.Node].Parts[0]), nodesDown, d.serialAt(each.At-together))
			f.addLosses(d.takeLosses(func(l loss) bool { return own(l) && l.At >= each.At })...)
			d.settle(f)
			return
		}
	}
}

func (d *Detector) nodeReturned(event *model.NodeEvent) {
	id := d.id(event.Node)
	n := &d.Nodes[id]
	if n.Out = max(0, n.Out-1); event.Class.Planned() {
		n.Planned, n.ExcusedUntil = max(0, n.Planned-1), max(n.ExcusedUntil, d.Now+aftermath)
	}
	if n.Out > 0 || !n.Lost {
		return
	}
	n.Lost = false
	for _, f := range d.faultsOn([]nodeID{id}) {
		if f.Unchecked > 0 {
			f.Unchecked--
			continue
		}
		// A lemon passes every check, so only jobs can clear it.
		if (f.swept() || len(f.Signals) > 0 && len(f.Nodes) == 1) && !f.watched() && d.returned(f) {
			d.resolve(f, "its nodes are back in service")
		}
	}
}

// returned reports whether most of the nodes that a fault took out are back.
func (d *Detector) returned(f *fault) bool {
	tooMany := count(f.Losses, func(l loss) bool { return d.Nodes[l.Node].Lost }) - len(f.Losses)/4
	f.Unchecked = tooMany / widestLeaf
	return len(f.Losses) > 0 && tooMany <= 0
}

// parity returns "even" or "odd" if some nodes are every second one of their names, and otherwise "".
func parity(names []string) string {
	first := hostlist.Split(names[0])
	for _, name := range names {
		if n := hostlist.Split(name); n.Prefix != first.Prefix || n.Number%2 != first.Number%2 {
			return ""
		}
	}
	return [...]string{"even", "odd"}[first.Number%2]
}
