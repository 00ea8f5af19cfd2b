package incident

import (
	"cmp"
	"math/bits"
	"slices"

	"inquest/internal/model"
)

const (
	// lead is how far a suspect must be ahead of a rival for the same failures.
	lead = 1.5
	// undeniable is the evidence at which an incident opens although rivals tie.
	undeniable = opens + 1.5*witnessLimit
	// mostNominees bounds the parts of one kind that one failure has weighed.
	mostNominees = 12
)

// investigate weighs the nominees of a failure, and opens a fault for the one
// that clearly explains it best, if any does.
func (d *Detector) investigate(r *run, found nominees) {
	if r.failure == nil || !found.any() && r.failure.outcome != lost || !d.baseline.users.items[r.user].hear(d.now) {
		return
	}
	hypotheses := d.hypotheses(r.failure, found)
	if len(hypotheses) == 0 || hypotheses[0].score < opens {
		return
	}
	// A fault that is already open may have been drawn in the wrong place.
	if d.reviseFor(&hypotheses[0]) {
		return
	}
	best := hypotheses[0]
	rivals := slices.DeleteFunc(hypotheses[1:], func(h hypothesis) bool {
		return h.score < best.score-lead || !h.rivals(&best)
	})
	// One of two is worth telling at once, and so is a switch that is one of a few.
	narrow := len(rivals) <= 1 || best.kind != model.IncidentNode && len(rivals) <= 3
	if !narrow && best.score < undeniable {
		return
	}
	f := d.open(best.suspect, best.profile, best.onset)
	f.score = max(f.score, best.score)
	f.trend = best.score
	f.peak = max(f.peak, f.trend)
	if f.movable() {
		f.rivals = suspectsOf(rivals)
	}
}

// Of one user's failures that follow each other within a minute, the first alwaysHeard
// are weighed, and then ever fewer: that user has long said all that one witness can.
const alwaysHeard = 16

func (u *user) hear(now int64) bool {
	if now-u.heardAt > minute {
		u.nominations = 0
	}
	u.nominations, u.heardAt = u.nominations+1, now
	return u.nominations <= alwaysHeard || u.nominations%min(uint(1)<<(bits.Len(u.nominations)-3), 1024) == 0
}

func suspectsOf(hypotheses []hypothesis) (suspects []suspect) {
	for _, h := range hypotheses {
		suspects = append(suspects, h.suspect)
	}
	return suspects
}

// hypotheses returns the weighed nominees, the best first.
func (d *Detector) hypotheses(f *failure, found nominees) []hypothesis {
	var weighed []hypothesis
	for _, id := range strongest(found.nodes, func(id nodeID) *screen { return &d.cluster.nodes[id].screen }) {
		weighed = append(weighed, d.weigh(d.nodeSuspect(id)))
	}
	for _, id := range strongest(found.switches, func(id switchID) *screen { return &d.cluster.switches[id].screen }) {
		weighed = append(weighed, d.weigh(d.switchSuspect(id)))
	}
	if found.everywhere {
		weighed = append(weighed, d.weigh(groupSuspect(model.IncidentService, nil)))
	}
	weighed = append(weighed, d.inferSwitches(found.tiles)...)
	weighed = append(weighed, d.inferOutage(f)...)
	slices.SortStableFunc(weighed, func(a, b hypothesis) int { return cmp.Compare(b.score, a.score) })
	return weighed
}

func strongest[T any](parts []T, screenOf func(T) *screen) []T {
	slices.SortStableFunc(parts, func(a, b T) int {
		return cmp.Compare(slices.Max(screenOf(b).scores[:]), slices.Max(screenOf(a).scores[:]))
	})
	return parts[:min(len(parts), mostNominees)]
}

// rivals reports whether h is another explanation of the same failures.
func (h *hypothesis) rivals(best *hypothesis) bool {
	if h.inferred() && best.inferred() && shared(h.nodes, best.nodes) > 0 {
		return false // the same place, whose edges later jobs will tell
	}
	common := 0
	for _, f := range best.failures {
		if slices.Contains(h.failures, f) {
			common++
		}
	}
	return 2*common > len(best.failures)
}

// inferSwitches turns nominated tiles into groups, one for each neighbourhood.
func (d *Detector) inferSwitches(tiles []span) []hypothesis {
	type clue struct {
		hypothesis
		centre int
	}
	var clues []clue
	for _, t := range tiles[:min(len(tiles), 8*mostNominees)] {
		h := d.weigh(groupSuspect(model.IncidentSwitch, d.line.members(t)))
		if h.score >= worthWeighing {
			clues = append(clues, clue{h, (t.first + t.last()) / 2})
		}
	}
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(b.score, a.score) })
	var groups []hypothesis
	var centres []int
	for _, c := range clues {
		if slices.ContainsFunc(centres, func(centre int) bool { return max(centre-c.centre, c.centre-centre) <= reach }) {
			continue
		}
		centres = append(centres, c.centre)
		if group, ok := d.fitGroup(model.IncidentSwitch, c.centre, c.onset, never, nobody); ok {
			groups = append(groups, d.weigh(group))
		}
	}
	return groups
}

// inferOutage looks for nodes that died together, where only their jobs say so.
func (d *Detector) inferOutage(latest *failure) []hypothesis {
	if latest.outcome != lost || latest.pinned {
		return nil
	}
	onset, count := latest.serial, 0
	for _, f := range slices.Backward(d.record.failures[max(0, len(d.record.failures)-switchTrials):]) {
		if d.now-f.at <= waveWindow && f.outcome == lost && !f.pinned {
			onset, count = f.serial, count+1
		}
	}
	clue := latest.nodes
	if len(latest.pointsAt) > 0 {
		clue = latest.pointsAt
	}
	place, placed := d.line.place(clue[len(clue)/2])
	if count < 3 || !placed {
		return nil
	}
	group, ok := d.fitGroup(model.IncidentOutage, place, onset, never, nobody)
	if !ok {
		return nil
	}
	return []hypothesis{d.weigh(group)}
}
