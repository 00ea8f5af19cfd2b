package incident

import (
	"slices"

	"inquest/internal/model"
)

// findWave asks whether the nodes that left service lately did so for one
// reason: a new fault, or one that is turning out larger than it looked.
func (d *Detector) findWave() {
	loose := d.losses.loose
	if len(loose) == 0 {
		return
	}
	d.line.lay(&d.cluster, d.now)
	f := d.gathering()
	wave := loose
	if f != nil {
		wave = slices.Concat(f.lost, loose)
	}
	s, found := d.explainWave(wave)
	if f != nil && f.kind != model.IncidentOutage && s.kind == model.IncidentOutage && !simultaneous(f, loose) {
		f = nil
		s, found = d.explainWave(loose)
	}
	if !found || f == nil && d.oneJobsDoing(loose) {
		return
	}
	p := blackout
	if s.kind == model.IncidentSwitch && 2*count(wave, func(l loss) bool { return l.down }) < len(wave) {
		p = deadSwitch
	}
	onset := d.record.serialAt(wave[0].at - waveWindow)
	if f == nil {
		f = d.faultSwept(&s, p, onset)
	}
	d.losses.loose = nil
	for _, l := range loose {
		if has(s.nodes, l.node) {
			f.addLosses([]loss{l})
		} else {
			d.losses.loose = append(d.losses.loose, l)
		}
	}
	f.onset, f.rivals, f.sureAt, f.wave = min(f.onset, onset), nil, d.now, true
	if len(f.signals) > 0 && s.kind == f.kind {
		s = f.suspect
	}
	d.move(f, s, p)
}

// gathering returns the open fault whose nodes are still leaving service, or nil.
func (d *Detector) gathering() *fault {
	for _, f := range slices.Backward(d.faults) {
		if f.resolvedAt == 0 && f.swept() && d.now-f.lost[len(f.lost)-1].at <= waveWindow && d.now-f.lost[0].at <= waveLength {
			return f
		}
	}
	return nil
}

// simultaneous reports whether more nodes went with a switch's than chance would take.
func simultaneous(f *fault, loose []loss) bool {
	return len(loose) >= 3 && loose[0].network == f.lost[0].network
}

// faultSwept returns the fault that a wave belongs to, which jobs may have shown first.
func (d *Detector) faultSwept(s *suspect, p *profile, onset serial) *fault {
	for _, f := range d.faultsOn(s.nodes) {
		guessed := f.inferred() || f.kind == model.IncidentOutage || s.kind == model.IncidentOutage && d.now-f.began() <= waveLength
		if guessed && f.movable() && len(f.nodes) > 1 && (f.kills() >= deadly || alike(f.nodes, s.nodes)) {
			return f
		}
	}
	return d.faultOf(*s, p, onset)
}

// explainWave names what the lost nodes have in common, if they are too many for chance.
func (d *Detector) explainWave(wave []loss) (suspect, bool) {
	var nodes []nodeID
	var leaves []switchID
	for _, l := range wave {
		nodes = append(nodes, l.node)
	}
	nodes = sorted(nodes)
	for _, id := range nodes {
		if d.cluster.charted(id) {
			leaves = append(leaves, d.cluster.nodes[id].leaves...)
		}
	}
	// Fewer than eight may be one chassis, unless they are much of a small cluster.
	many := min(max(len(d.cluster.nodes)/4, 4), 8)
	leaf, onLeaf := commonest(leaves)
	if 5*onLeaf >= 4*len(nodes) {
		s := d.switchSuspect(leaf)
		return s, onLeaf >= max(3, min(many, (2*len(s.nodes)+2)/3))
	}
	if len(leaves) == 0 && len(nodes) >= many {
		if run, ok := d.runOf(nodes, 2*count(wave, func(l loss) bool { return l.network }) > len(wave)); ok {
			return groupSuspect(model.IncidentSwitch, d.line.members(run)), true
		}
	}
	byChance := int(3 * d.losses.background * waveWindow / day)
	return groupSuspect(model.IncidentOutage, nodes), len(nodes) >= many+byChance
}

// runOf finds the switch that lost nodes outline where no topology names it.
// Every second node can only be a switch; a plain run may as well be a rack
// without power, unless the reasons blame the network.
func (d *Detector) runOf(nodes []nodeID, network bool) (span, bool) {
	places := make([]int, len(nodes))
	for i, id := range nodes {
		places[i] = d.line.places[id]
	}
	slices.Sort(places)
	middle := places[len(places)/2]
	places = slices.DeleteFunc(places, func(place int) bool { return max(place-middle, middle-place) > widest })
	lane := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return place%2 != middle%2 })
	run := span{stride: 1}
	if 10*len(lane) >= 9*len(places) {
		places, run.stride = lane, 2
	}
	run.first, run.count = places[0], (places[len(places)-1]-places[0])/run.stride+1
	return run, (run.stride == 2 || network) && 5*len(places) >= 4*len(nodes) && run.count <= min(widest, 4*len(places))
}

// oneJobsDoing reports whether the nodes were drained as the one job on them ended.
func (d *Detector) oneJobsDoing(wave []loss) bool {
	var last []trial
	for _, l := range wave {
		if history := d.cluster.nodes[l.node].history; len(history) > 0 && !l.down && !l.network {
			last = append(last, history[len(history)-1])
		}
	}
	_, same := commonest(last)
	return 10*same >= 9*len(wave)
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
