package incident

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

// investigate weighs some suspects, and opens an incident if a part stands out.
func (d *Detector) investigate(suspects []partID) {
	var lead finding
	for _, id := range suspects {
		if found := d.weigh(id, terms{}); len(found.victims) >= fewestJobs && (lead.victims == nil || found.score > lead.score) {
			lead = found
		}
	}
	if lead.victims == nil || lead.score < opens-3*margin {
		return
	}
	best, ties := d.choose(lead.victims, nobody)
	if best.score < opens-margin || len(best.victims) < fewestJobs || len(ties) > 1 || len(ties) == 1 && !d.pair(best, ties[0]) || !d.controlled(best) {
		return
	}
	f := d.faultFor(d.placeOf(best.part), best.mode, best.onset)
	if f.movable() && len(f.Victims) > 0 {
		if f.Onset = min(f.Onset, best.onset); !d.review(f) {
			d.claim(f)
		}
		return
	}
	if f.movable() {
		d.accept(f, best, ties)
	}
	d.settle(f)
}

// choose weighs every part that half of some failures ran on. It returns the best,
// and the others that are not clearly worse.
func (d *Detector) choose(failures []*failure, self faultKey) (best finding, ties []finding) {
	const sample = 32
	failures = failures[:min(len(failures), sample)]
	hits := map[partID]int{}
	for _, x := range failures {
		for _, e := range d.exposures(nil, x.Nodes) {
			hits[e.part]++
		}
	}
	var found []finding
	for _, id := range slices.Sorted(maps.Keys(hits)) {
		if 2*hits[id] >= len(failures) {
			found = append(found, d.weigh(id, terms{self: self, mendedAfter: failures[len(failures)/2]}))
		}
	}
	if found = slices.DeleteFunc(found, func(f finding) bool { return f.score <= 0 }); len(found) == 0 {
		return best, nil
	}
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(b.score, a.score), len(d.Parts[a.part].Nodes)-len(d.Parts[b.part].Nodes))
	})
	best = found[0]
	found = slices.DeleteFunc(found, func(f finding) bool { return f.score <= best.score-margin })
	ties = d.rivals(best, found)
	// A longer run of names may take in all the guesses.
	for _, other := range found {
		if len(ties) > 0 && d.Parts[other.part].Class == runPart && len(d.rivals(other, found)) == 0 {
			return other, nil
		}
	}
	return best, ties
}

// rivals returns up to two findings that are about other places than one.
func (d *Detector) rivals(one finding, found []finding) (others []finding) {
	for _, other := range found {
		if other.part != one.part && !d.samePlace(one.part, other.part) && len(others) < 2 {
			others = append(others, other)
		}
	}
	return others
}

// samePlace reports whether two runs of names are guesses at one switch.
func (d *Detector) samePlace(a, b partID) bool {
	return d.Parts[a].Class == runPart && d.Parts[b].Class == runPart && alike(d.Parts[a].Nodes, d.Parts[b].Nodes)
}

// pair reports whether two parts can be named together, as "a or b".
func (d *Detector) pair(a, b finding) bool {
	return d.Parts[a.part].Class == d.Parts[b.part].Class && d.Parts[a.part].Class != runPart
}

// controlled reports whether a finding stands up to two comparisons: with how often its
// symptoms struck the rest of the partition meanwhile, and with its programs' other runs.
func (d *Detector) controlled(found finding) bool {
	elsewhere := d.elsewhere(found)
	if d.weigh(found.part, terms{floor: elsewhere}).score < opens {
		return false
	}
	// A program that never works anywhere proves nothing by failing here in a common way.
	here := map[key]uint32{}
	for _, e := range d.since(found.onset) {
		if d.reach(found.part, e.Failure.Nodes) != unreached {
			here[e.Failure.Program]++
		}
	}
	return d.weigh(found.part, terms{floor: func(x *failure) float64 {
		program := d.Groups.get(x.Program)
		if good := program.Jobs - program.Failed; x.Family.ordinary() && x.Usual[x.level()] > common && good < min(here[x.Program], 2) {
			return 1
		}
		return elsewhere(x)
	}}).score >= opens/2
}

// elsewhere returns how often each symptom has struck a partition's other nodes since a finding's onset.
func (d *Detector) elsewhere(found finding) func(*failure) float64 {
	type cell struct{ partition, symptom key }
	struck, before := map[cell]float64{}, map[key]uint32{}
	for _, e := range d.since(found.onset) {
		x := e.Failure
		if _, seen := before[x.Partition]; !seen {
			before[x.Partition] = x.PartitionJobs
		}
		if f := d.fault(e.Owner); (f == nil || f.Kind == service) && d.reach(found.part, x.Nodes) == unreached {
			struck[cell{x.Partition, x.symptom()}] += 1 - x.innocent()
		}
	}
	return func(x *failure) float64 {
		jobs := d.Groups.get(x.Partition).Jobs - before[x.Partition]
		return max(struck[cell{x.Partition, x.symptom()}]-1, 0) / (float64(jobs) + priorTrials)
	}
}

// accept puts a fault where a finding says.
func (d *Detector) accept(f *fault, found finding, ties []finding) {
	f.Place, f.Mode, f.Score, f.Guess, f.Twin, f.Tied = d.placeOf(found.part), found.mode, found.score, found.kills, noPart, len(ties) > 0
	if f.Peak = max(f.Peak, f.Score); len(ties) == 1 && d.pair(found, ties[0]) {
		f.Twin = ties[0].part
	}
	if f.Onset = min(f.Onset, found.onset); len(f.Victims) == 0 || found.onset <= f.Victims[len(f.Victims)/4].Serial {
		f.Onset = found.onset
	}
	f.Looks = looks{}
	for _, x := range found.victims {
		f.Looks.add(x, 1-x.innocent())
	}
}

// reviewSometimes reviews a fault often while it is young or in doubt, and ever more seldom after that.
func (d *Detector) reviewSometimes(f *fault) {
	const young = 16
	if f.News++; f.Tied && f.News < mostMarks || f.News <= young || f.News%(1<<(bits.Len(uint(f.News))-3)) == 0 {
		d.review(f)
	}
}

// review asks again which part explains a fault's victims best, and reports whether it has settled there.
func (d *Detector) review(f *fault) bool {
	if !f.movable() || f.Part == noPart || len(f.Victims) == 0 {
		return false
	}
	victims := slices.Clone(latest(f.Victims, mostMarks))
	slices.Reverse(victims)
	best, ties := d.choose(victims, f.Key)
	if best.score < opens/2 {
		return false // it may be mended, which successes will show
	}
	d.accept(f, best, ties)
	d.settle(f)
	return true
}

// redundant reports whether another fault explains all that a fault was opened for.
func (d *Detector) redundant(f, by *fault) bool {
	if !f.movable() || by.ResolvedAt != 0 || f.ResolvedAt != 0 {
		return false
	}
	if f.Part == noPart {
		return distinct(f.Victims, func(x *failure) key { return x.Witness }) < serviceAccounts-1 || 3*len(f.Victims) < f.Most
	}
	explained := count(f.Victims, func(x *failure) bool { return d.exposes(by, x.Nodes, x.Start) })
	if 2*explained < len(f.Victims) {
		return false
	}
	elsewhere := d.elsewhere(finding{part: f.Part, onset: f.Onset})
	return d.weigh(f.Part, terms{self: f.Key, floor: func(x *failure) float64 {
		if d.exposes(by, x.Nodes, x.Start) && x.Serial >= by.Onset {
			return max(by.chanceOf(x), elsewhere(x))
		}
		return 0
	}}).score < opens/2
}
