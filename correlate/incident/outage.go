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
	wave := slices.DeleteFunc(slices.Clone(d.Losses), func(each loss) bool { return each.Kind != l.Kind || d.Now-each.At > l.window() })
	others := count(d.Losses, func(each loss) bool { return each.Kind == l.Kind }) - len(wave)
	inWave := func(each loss) bool { return slices.Contains(wave, each) }
	if f := d.openFault(func(f *fault) bool {
		return f.swept() && f.Losses[len(f.Losses)-1].Kind == l.Kind && d.Now-f.Losses[len(f.Losses)-1].At <= l.window()
	}); f != nil {
		if wave = d.withoutStrays(wave, f.Losses); !inWave(*l) {
			return false
		}
		if f.Kind != model.IncidentOutage && (len(wave) < fewestLost || l.Kind == lostNetwork) {
			// A few nodes beyond a known switch went down for reasons of their own.
			wider := d.groupOf(sorted(append(lostNodes(f.Losses), l.Node)), l.Kind == lostNetwork)
			if wider.Kind != model.IncidentSwitch || !has(wider.Nodes, l.Node) {
				return d.openOutage(wave, others)
			}
			wave = []loss{*l}
		}
		f.addLosses(d.takeLosses(inWave)...)
		d.regroup(f)
		return true
	}
	return d.openOutage(d.withoutStrays(wave, nil), others)
}

// withoutStrays leaves out the few losses that are near no other, in time or in place.
func (d *Detector) withoutStrays(wave, known []loss) []loss {
	all := slices.Concat(latest(known, widestLeaf), wave)
	kept := slices.DeleteFunc(slices.Clone(wave), func(l loss) bool {
		return l.window() == together && !slices.ContainsFunc(all, func(other loss) bool {
			return other.Node != l.Node && (max(other.At-l.At, l.At-other.At) <= atOneTime || d.neighbours(l.Node, other.Node))
		})
	})
	if fewestLost*(len(wave)-len(kept)) > len(all) {
		return wave
	}
	return kept
}

// neighbours reports whether two nodes are on one leaf, or in one run of names.
func (d *Detector) neighbours(a, b nodeID) bool {
	return slices.ContainsFunc(d.Nodes[a].Parts, func(id partID) bool { return d.Parts[id].Class != spinePart && has(d.Parts[id].Nodes, b) })
}

// openOutage opens an incident if a wave of losses is too large for the rate of so many others.
func (d *Detector) openOutage(wave []loss, others int) bool {
	nodes := lostNodes(wave)
	if len(nodes) < fewestLost || surprise(float64(len(nodes)-1), float64(len(d.Nodes))*d.lossesExpected(others, wave[0].window())) < opens {
		return false
	}
	job, same := commonest(mapped(wave, func(l loss) serial { return l.Job }))
	if wave[0].window() == togetherLike && same == len(wave) && d.find(job) != nil {
		return false // one job's failure drained its own nodes
	}
	f := d.openFault(func(f *fault) bool {
		return f.Kind == model.IncidentSwitch && f.movable() && 2*shared(d.suspects(f), nodes) >= len(nodes)
	})
	if f == nil {
		f = d.faultFor(Place{Kind: model.IncidentOutage, Nodes: nodes, Part: noPart}, nodesDown, d.serialAt(wave[0].At-together))
	}
	f.addLosses(d.takeLosses(func(l loss) bool { return slices.Contains(wave, l) })...)
	d.regroup(f)
	return true
}

func lostNodes(losses []loss) []nodeID {
	return sorted(mapped(losses, func(l loss) nodeID { return l.Node }))
}

// regroup says what a fault's lost nodes have in common, unless direct evidence has named it.
func (d *Detector) regroup(f *fault) {
	last := f.Losses[len(f.Losses)-1]
	if n := len(f.Losses); n > widestLeaf && n%widestLeaf != 0 && f.Kind == model.IncidentOutage {
		// Thousands of nodes may go within seconds, so most of them are only added.
		if i, known := slices.BinarySearch(f.Nodes, last.Node); !known {
			f.Nodes = slices.Insert(slices.Clip(f.Nodes), i, last.Node)
		}
		f.SureAt = d.Now
		return
	}
	kind := last.Kind
	at, m := d.groupOf(lostNodes(f.Losses), kind == lostNetwork), nodesDrained
	switch kind {
	case wentDown:
		m = nodesDown
	case lostNetwork:
		m = badLeaf
	}
	if known := len(f.Signals) > 0 || f.Adopted != nil || f.Score > 0 && f.Name != "" && !f.Tied; !known || shared(f.Nodes, at.Nodes) < len(at.Nodes) && len(f.Signals) == 0 {
		f.Place, f.Mode, f.Guess = at, m, modes[m].kills
	}
	f.Tied, f.Ties, f.SureAt, f.Calm = false, nil, d.Now, 0
	f.Onset = min(f.Onset, d.serialAt(f.Losses[0].At-together))
	d.settle(f)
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
