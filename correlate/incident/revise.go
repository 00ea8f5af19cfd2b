package incident

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

const (
	// inertia is how much better another suspect must be to take over a fault.
	inertia = .5
	// reviewed is how many of a fault's latest victims a review goes by.
	reviewed = 60
)

// movable reports whether more jobs may yet put the fault elsewhere.
func (f *fault) movable() bool {
	return f.resolvedAt == 0 && f.placed()
}

// placed reports whether only job outcomes say where the fault is.
func (f *fault) placed() bool {
	return f.kind != model.IncidentService && len(f.signals) == 0 && !f.swept() && f.adopted == nil
}

// reviseAround reviews the faults that a job bears on, ever less often as they age.
func (d *Detector) reviseAround(r *run) {
	touched := d.faultsOn(r.nodes)
	for _, f := range d.faults {
		if f.movable() && !slices.Contains(touched, f) && slices.ContainsFunc(f.rivals, func(s suspect) bool { return s.carries(r.nodes, r.crossed) }) {
			touched = append(touched, f)
		}
	}
	for _, f := range touched {
		// A success can only settle a doubt; a failure can also raise one.
		if r.failure == nil && len(f.rivals) == 0 && f.name != "" || !f.movable() || !slices.Contains(d.faults, f) {
			continue
		}
		if f.news++; f.news > f.reviews*f.reviews/24+len(f.victims)/16 {
			d.revise(f)
		}
	}
}

// reviseFor reviews the faults that may lie where a new hypothesis does, and
// reports whether one of them now explains its failures.
func (d *Detector) reviseFor(h *hypothesis) bool {
	if h.kind == model.IncidentService {
		return false
	}
	for _, f := range slices.Clone(d.faults) {
		if f.movable() && slices.Contains(d.faults, f) && d.near(f.nodes, h.nodes) {
			d.revise(f)
		}
	}
	_, owner := d.record.find(h.failures[0].serial)
	return *owner != nobody
}

func (d *Detector) near(a, b []nodeID) bool {
	first, placed := d.line.place(a[len(a)/2])
	second, alsoPlaced := d.line.place(b[len(b)/2])
	return placed && alsoPlaced && max(first-second, second-first) <= 2*reach || shared(a, b) > 0
}

// revise asks again which part best explains a fault's victims, now that there are more.
func (d *Detector) revise(f *fault) {
	f.news, f.reviews = 0, f.reviews+1
	recent := d.recentVictims(f)
	if len(recent) == 0 {
		return
	}
	first := max(recent[0].serial, d.horizon(f.nodes))
	weigh := func(s suspect) hypothesis { return d.reweigh(s, first, f) }
	current := weigh(f.suspect)
	contenders, refitted := []hypothesis{current}, false
	for _, s := range d.alternatives(f, recent, first, current.end) {
		h := weigh(s)
		switch {
		case !explainsMost(&h, recent):
		case s.name == "" && f.name == "" && s.kind == f.kind && shared(s.nodes, f.nodes) > 0:
			// Only its edges move, and the fit has weighed those better than the score does.
			if !refitted || h.score > contenders[0].score+lead {
				contenders[0], refitted = h, true
			}
		case s.kind != f.kind || !slices.Equal(s.nodes, f.nodes):
			contenders = append(contenders, h)
		}
	}
	contenders[0].score += inertia
	slices.SortStableFunc(contenders, func(a, b hypothesis) int { return cmp.Compare(b.score, a.score) })
	best := contenders[0]
	f.rivals = suspectsOf(slices.DeleteFunc(contenders[1:], func(h hypothesis) bool {
		return h.score < best.score-lead-inertia || !h.rivals(&best)
	}))
	f.score = max(f.score, min(best.score, witnessLimit*float64(f.users())))
	if best.kind != f.kind || !slices.Equal(best.nodes, f.nodes) {
		d.move(f, best.suspect, best.profile)
	} else if d.absorbEchoes(f) {
		d.settle(f)
	}
}

func (d *Detector) recentVictims(f *fault) (recent []*failure) {
	for _, v := range f.victims[max(0, len(f.victims)-reviewed):] {
		if failure, _ := d.record.find(v.serial); failure != nil {
			recent = append(recent, failure)
		}
	}
	return recent
}

// reweigh weighs a suspect as if a fault's victims were unexplained.
func (d *Detector) reweigh(s suspect, first serial, f *fault) hypothesis {
	return bestOf(s, d.exhibits(&s, d.trials(&s, first), f.key), hindsight)
}

// absorbEchoes merges into a fault those that were drawn elsewhere from its
// victims, as happens when large jobs span both. It reports whether there were any.
func (d *Detector) absorbEchoes(f *fault) (absorbed bool) {
	for _, other := range slices.Clone(d.faults) {
		if other != f && other.placed() && !other.closed && f.kind != model.IncidentService && d.echoes(other, f) {
			d.absorb(f, other)
			absorbed = true
		}
	}
	return absorbed
}

// echoes reports whether the victims of other are explained about as well by f, which is one fault fewer.
func (d *Detector) echoes(other, f *fault) bool {
	if other.resolvedAt != 0 && f.began()-other.resolvedAt > other.relapse() || len(other.victims) > max(len(f.victims), reviewed/2) {
		return false
	}
	recent := d.recentVictims(other)
	explained := count(recent, func(x *failure) bool { return f.carries(x.nodes, x.crossed) && f.share(x) > .5 })
	if len(recent) == 0 || 4*explained < 3*len(recent) {
		return false
	}
	first, last := recent[0].serial, recent[len(recent)-1].serial
	during := func(s *suspect) float64 {
		trials := between(d.trials(s, first), first, last+1)
		return bestOf(*s, d.exhibits(s, trials, other.key), hindsight).score
	}
	return during(&f.suspect) > during(&other.suspect)-opens
}

func explainsMost(h *hypothesis, victims []*failure) bool {
	explained := 0
	for _, v := range victims {
		if slices.Contains(h.failures, v) {
			explained++
		}
	}
	return 3*explained >= 2*len(victims)
}

// alternatives returns the parts that most of a fault's victims have in common.
func (d *Detector) alternatives(f *fault, victims []*failure, first, end serial) []suspect {
	nodeCounts, switchCounts := map[nodeID]int{}, map[switchID]int{}
	for _, v := range victims {
		for _, id := range v.nodes {
			nodeCounts[id]++
		}
		for _, id := range v.crossed {
			switchCounts[id]++
		}
	}
	var found []suspect
	for _, id := range frequent(nodeCounts, 2*len(victims)/3) {
		found = append(found, d.nodeSuspect(id))
	}
	for _, id := range frequent(switchCounts, 2*len(victims)/3) {
		found = append(found, d.switchSuspect(id))
	}
	kind, middle := model.IncidentSwitch, f.nodes[len(f.nodes)/2]
	if f.kind == model.IncidentOutage {
		kind = f.kind
	}
	if place, placed := d.line.place(middle); placed && (kind == model.IncidentOutage || !d.cluster.charted(middle)) {
		// Recent successes may mean that it is over, or that it never reached so far.
		for _, end := range slices.Compact([]serial{end, never}) {
			if group, ok := d.fitGroup(kind, place, first, end, f.key); ok {
				found = append(found, group)
			}
		}
	}
	return found
}

// frequent returns the few keys with the highest counts, if those reach least.
func frequent[T nodeID | switchID](counts map[T]int, least int) []T {
	var keys []T
	for key, count := range counts {
		if count >= least {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	slices.SortStableFunc(keys, func(a, b T) int { return counts[b] - counts[a] })
	return keys[:min(len(keys), mostNominees)]
}
