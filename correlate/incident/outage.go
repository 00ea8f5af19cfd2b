package incident

import (
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// swept reports whether so many of a fault's nodes have left service that this says more than job outcomes do.
func (f *fault) swept() bool {
	return len(f.Nodes) > 1 && len(f.Losses) >= min(fewestLost, len(f.Nodes))
}

// findOutage reports whether a loss is one of many: a new fault, or one that is turning out larger than it looked.
func (d *Detector) findOutage(l *loss) bool {
	recent := func(each loss) bool { return each.Kind == l.Kind && d.Now-each.At <= l.window() }
	loose := count(d.Losses, recent)
	if f := d.openFault(func(f *fault) bool { return f.swept() && recent(f.Losses[len(f.Losses)-1]) }); f != nil {
		// A lone node beyond a known switch went down for reasons of its own.
		wider := d.groupOf(sorted(append(lostNodes(f.Losses), l.Node)), l.Kind == lostNetwork)
		if f.Kind == model.IncidentOutage || wider.Kind == model.IncidentSwitch && has(wider.Nodes, l.Node) || loose >= fewestLost && l.Kind != lostNetwork {
			f.addLosses(d.takeLosses(func(each loss) bool { return recent(each) && (loose >= fewestLost || each == *l) })...)
			d.regroup(f)
			return true
		}
	}
	others := count(d.Losses, func(each loss) bool { return each.Kind == l.Kind }) - loose
	if loose < fewestLost || surprise(float64(loose-1), float64(len(d.Nodes))*d.lossesExpected(others, l.window())) < opens {
		return false
	}
	wave := slices.DeleteFunc(slices.Clone(d.Losses), func(each loss) bool { return !recent(each) })
	nodes := lostNodes(wave)
	job, same := commonest(mapped(wave, func(l loss) serial { return l.Job }))
	if len(nodes) < fewestLost || l.window() == togetherLike && same == len(wave) && d.find(job) != nil {
		return false // one job's failure drained its own nodes
	}
	f := d.openFault(func(f *fault) bool {
		return f.Kind == model.IncidentSwitch && f.movable() && 2*shared(d.suspects(f), nodes) >= len(nodes)
	})
	if f == nil {
		f = d.faultFor(Place{Kind: model.IncidentOutage, Nodes: nodes, Part: noPart}, nodesDown, d.serialAt(wave[0].At-together))
	}
	f.addLosses(d.takeLosses(recent)...)
	d.regroup(f)
	return true
}

func lostNodes(losses []loss) []nodeID {
	return sorted(mapped(losses, func(l loss) nodeID { return l.Node }))
}

// regroup says what a fault's lost nodes have in common, unless direct evidence has named it.
func (d *Detector) regroup(f *fault) {
	kind := f.Losses[len(f.Losses)-1].Kind
	at, m := d.groupOf(lostNodes(f.Losses), kind == lostNetwork), nodesDrained
	switch {
	case kind == wentDown:
		m = nodesDown
	case kind == lostNetwork:
		m = badLeaf
	}
	if known := len(f.Signals) > 0 || f.Adopted != nil || f.Score > 0 && f.Name != "" && !f.Tied; !known || shared(f.Nodes, at.Nodes) < len(at.Nodes) && len(f.Signals) == 0 {
		f.Place, f.Mode, f.Guess = at, m, modes[m].kills
	}
	f.Tied, f.Ties, f.SureAt, f.Calm = false, nil, d.Now, 0
	f.Onset = min(f.Onset, d.serialAt(f.Losses[0].At-together))
	// Thousands of nodes may go within seconds, and their jobs are offered to it as they end.
	if n := len(f.Losses); n <= widestLeaf || n%widestLeaf == 0 {
		d.settle(f)
	}
}

// groupOf returns the switch that some lost nodes outline, or else an outage. Every second node
// can only be a switch; a plain run may as well be a rack without power, unless the network is blamed.
func (d *Detector) groupOf(nodes []nodeID, network bool) Place {
	outage := Place{Kind: model.IncidentOutage, Nodes: nodes, Part: noPart}
	if len(nodes) > widestLeaf {
		return outage
	}
	var leaves []partID
	for _, id := range nodes {
		leaves = append(leaves, d.partsOf(id, leafPart)...)
	}
	if leaf, on := commonest(leaves); on > 0 {
		if 5*on >= 4*len(nodes) && (network || 3*on >= 2*len(d.Parts[leaf].Nodes)) {
			return d.placeOf(leaf)
		}
		return outage
	}
	names := d.names(nodes)
	first, last := hostlist.Split(slices.MinFunc(names, hostlist.Compare)), hostlist.Split(slices.MaxFunc(names, hostlist.Compare))
	if first.Prefix == last.Prefix && last.Number-first.Number < widestLeaf && (network || len(nodes) >= 2*fewestLost && parity(names) != "") {
		outage.Kind = model.IncidentSwitch
	}
	return outage
}
