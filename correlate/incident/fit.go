package incident

import (
	"math"
	"slices"

	"inquest/internal/model"
)

const (
	// narrowest and widest bound the nodes of an inferred group.
	narrowest = 4
	widest    = 72
	// reach is how many nodes to each side of a clue a group may extend.
	reach = 40
	// typicalLeaf is about how many nodes a switch serves.
	typicalLeaf = 20
)

// footprint is one job, and which places of a span it ran on, in order.
type footprint struct {
	exhibit
	places []int
}

// fitGroup finds the run of nodes near a place, or of every second node, that
// best explains the jobs between an onset and an end. The failures of own count as unexplained.
func (d *Detector) fitGroup(kind model.IncidentKind, centre int, onset, end serial, own faultKey) (suspect, bool) {
	lanes := []span{{centre - reach, 2 * reach, 1}, {centre - 2*reach, 2 * reach, 2}, {centre - 2*reach + 1, 2 * reach, 2}}
	if kind == model.IncidentOutage {
		lanes = []span{{centre - 2*reach, 4 * reach, 1}}
	}
	group := groupSuspect(kind, nil)
	onset = max(onset, d.horizon(d.line.members(span{centre - 2*reach, 4 * reach, 1})))
	field := field{best: math.Inf(-1)}
	for _, lane := range lanes {
		footprints := d.footprints(&group, lane, onset, end, own)
		for _, p := range group.profiles() {
			d.tryRuns(lane, footprints, p, &field)
		}
	}
	group.nodes = d.line.members(field.safest())
	return group, len(group.nodes) >= narrowest
}

func (d *Detector) footprints(s *suspect, lane span, onset, end serial, own faultKey) []footprint {
	places := map[trial][]int{}
	var trials []trial
	for i := range lane.count {
		place := lane.first + i*lane.stride
		if place < 0 || place >= len(d.line.nodes) || d.line.nodes[place] == vacant {
			continue
		}
		for _, t := range between(d.cluster.nodes[d.line.nodes[place]].history, onset, end) {
			if places[t] == nil {
				trials = append(trials, t)
			}
			places[t] = append(places[t], i)
		}
	}
	slices.Sort(trials)
	var footprints []footprint
	for _, e := range d.exhibits(s, trials, own) {
		footprints = append(footprints, footprint{e, places[e.trial]})
	}
	return footprints
}

// tryRuns tries every run within a lane. A job counts for a run if its first
// place at or after the run's start lies within the run, so one sweep of the
// start, with running sums over the end, covers them all.
func (d *Detector) tryRuns(lane span, footprints []footprint, p *profile, field *field) {
	// moves[i] holds the evidence that leaves place i once the start has passed it.
	type move struct {
		to       int
		evidence float64
	}
	moves := make([][]move, lane.count)
	evidenceAt := make([]float64, lane.count)
	for _, f := range footprints {
		if !p.exposes(f.trial) {
			continue
		}
		evidence := spared(p.kills)
		if f.failure != nil {
			evidence = p.evidence(f.failure, 1, f.failure.usual)
		}
		evidenceAt[f.places[0]] += evidence
		for i, place := range f.places[1:] {
			moves[f.places[i]] = append(moves[f.places[i]], move{place, evidence})
		}
	}
	for start := range lane.count {
		run, sum := span{first: lane.first + start*lane.stride, stride: lane.stride}, -p.cost
		for end := start; end < lane.count && run.first >= 0; end++ {
			run.count, sum = run.count+1, sum+evidenceAt[end]
			if run.last() >= len(d.line.nodes) || run.count > widest && p != blackout {
				break
			}
			if run.count >= narrowest && sum+mostPlausible > field.best-contention {
				field.enter(run, sum+d.line.plausibility(run))
			}
		}
		for _, m := range moves[start] {
			evidenceAt[m.to] += m.evidence
		}
	}
}

const mostPlausible = 3

// plausibility is the log of a prior on runs: switches serve a couple of dozen
// nodes, and tend to divide a run of like names evenly, or to be one.
func (l *line) plausibility(run span) float64 {
	spread := math.Log(float64(run.count)/typicalLeaf) / .7
	score := -spread * spread / 2
	origin, after := l.origin[run.first], run.last()+1
	offset := (run.first - origin) / run.stride
	switch {
	case l.origin[run.last()] != origin:
		if offset == 0 && (after == len(l.nodes) || l.origin[after] == after) {
			score++
		}
	case offset == 0 && (after >= len(l.nodes) || l.origin[after] != origin):
		score += mostPlausible
	case offset%run.count == 0 && run.count%8 == 0:
		score += mostPlausible
	case offset%run.count == 0 && run.count%2 == 0:
		score += mostPlausible / 2.0
	}
	return score
}
