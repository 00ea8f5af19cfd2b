package incident

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"inquest/internal/model"
)

// investigate weighs some suspects, and opens an incident if a part stands out.
func (d *Detector) investigate(suspects []partID) {
	var lead finding
	weigh := d.weigher(len(suspects), terms{})
	for _, id := range suspects {
		found := weigh(id)
		if s := &d.Parts[id].Screen; found.score < suspect {
			s[0], s[1] = min(s[0], float32(max(found.score, 0))), min(s[1], float32(max(found.score, 0)))
		}
		if len(found.victims) >= fewestJobs && (lead.victims == nil || found.score > lead.score) {
			lead = found
		}
	}
	if lead.victims == nil || lead.score < contender {
		return
	}
	for _, x := range lead.victims {
		d.Awaited[x.Program] = lead.part
	}
	best, ties := d.choose(lead.victims, nobody)
	if best.score < opens-margin || len(best.victims) < fewestJobs || !d.nameable(best, ties) || !d.controlled(best) {
		return
	}
	// A known switch's fault may be turning out wider than it looked.
	for _, known := range slices.Clone(d.Faults) {
		if known.Kind == model.IncidentSwitch && d.lasts(known) && d.review(known) && d.weigh(best.part, terms{}).score < opens {
			return
		}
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
	weigh := d.weigher(len(hits), terms{self: self, mendedAfter: failures[len(failures)/2]})
	for _, id := range slices.Sorted(maps.Keys(hits)) {
		if 2*hits[id] >= len(failures) {
			found = append(found, weigh(id))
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
		if len(ties) > 0 && d.Parts[other.part].Class == runPart && !slices.ContainsFunc(found, func(f finding) bool { return d.isRival(other, f) }) {
			return other, nil
		}
	}
	return best, ties
}

// rivals returns the findings that are about other places than one, until there are too many.
func (d *Detector) rivals(one finding, found []finding) (others []finding) {
	for _, other := range found {
		if len(others) <= mostTies && d.isRival(one, other) {
			others = append(others, other)
		}
	}
	return others
}

func (d *Detector) isRival(one, other finding) bool {
	return other.part != one.part && !d.samePlace(one.part, other.part)
}

// samePlace reports whether two runs of names are guesses at one switch.
func (d *Detector) samePlace(a, b partID) bool {
	return d.Parts[a].Class == runPart && d.Parts[b].Class == runPart && alike(d.Parts[a].Nodes, d.Parts[b].Nodes)
}

// nameable reports whether a finding and its ties can be told as "one of these". Beyond
// two parts it takes several accounts, since a few people's jobs may always run together.
func (d *Detector) nameable(best finding, ties []finding) bool {
	class := d.Parts[best.part].Class
	if len(ties) > mostTies || slices.ContainsFunc(ties, func(tie finding) bool { return (d.Parts[tie.part].Class == nodePart) != (class == nodePart) }) {
		return false
	}
	return len(ties) == 0 || len(ties) == 1 && class != runPart || witnesses(best.victims) >= serviceAccounts
}

func witnesses(failures []*failure) int {
	return distinct(failures, func(x *failure) key { return x.Witness })
}

// controlled reports whether a finding stands up to two comparisons: with how often its
// symptoms struck the rest of the partition meanwhile, and with its programs' other runs.
func (d *Detector) controlled(found finding) bool {
	elsewhere := d.elsewhere(found)
	if found.mode == badRack && d.recovered(found.victims) < 2 {
		return false // the jobs may fail wherever they run, and happen to run only here
	}
	if d.weigh(found.part, terms{floor: elsewhere}).score < opens {
		return false
	}
	here := map[key]uint32{}
	for _, e := range d.since(found.onset) {
		if d.reach(found.part, e.Failure.Nodes) != unreached {
			here[e.Failure.Program]++
		}
	}
	var jobs, failed float32
	for _, program := range sorted(mapped(found.victims, func(x *failure) key { return x.Program })) {
		g := d.Groups.get(program)
		jobs, failed = jobs+float32(g.Jobs)-float32(here[program]), failed+max(float32(g.Failed)-float32(here[program]), 0)
	}
	site := d.Groups.get(siteKey)
	worse := float64(failed/max(jobs, 1)) / smoothed(float32(site.Failed), float32(site.Jobs))
	unusual := func(x *failure) bool {
		if site.Trials >= youngSite {
			return x.Usual[x.level()] <= common
		}
		// A new site has not shown what is common, so it takes two users with the same symptom.
		return slices.ContainsFunc(found.victims, func(other *failure) bool { return other.User != x.User && other.symptom() == x.symptom() })
	}
	return d.weigh(found.part, terms{floor: func(x *failure) float64 {
		usual, program := float64(x.Usual[x.level()]), d.Groups.get(x.Program)
		switch {
		case !x.Family.ordinary() || unusual(x):
			return elsewhere(x)
		case program.Jobs-program.Failed < min(here[x.Program], fewestJobs):
			return 1 // a program that seldom works anywhere proves nothing by failing here in a common way
		default:
			return max(elsewhere(x), min(usual*worse, repeat))
		}
	}}).score >= opens/2
}

// elsewhere returns how often each symptom has struck a partition's other nodes since a finding's
// onset. Where those fail far more often than the site is known to, every mistake is that much likelier.
func (d *Detector) elsewhere(found finding) func(*failure) float64 {
	type record struct {
		before, here uint32 // the partition's jobs before the onset, and its failures on the part since
		failed       float64
		struck       map[key]float64
	}
	partitions := map[key]*record{}
	for _, e := range d.since(found.onset) {
		x := e.Failure
		if partitions[x.Partition] == nil {
			partitions[x.Partition] = &record{before: x.PartitionJobs, struck: map[key]float64{}}
		}
		r, f := partitions[x.Partition], d.fault(e.Owner)
		if d.reach(found.part, x.Nodes) != unreached {
			r.here++
		} else if f == nil || f.Kind == service {
			if r.struck[x.symptom()] += 1 - x.innocent(); x.Family < overrun {
				r.failed += 1 - x.innocent()
			}
		}
	}
	site := d.Groups.get(siteKey)
	return func(x *failure) float64 {
		r := partitions[x.Partition]
		if r == nil {
			return 0
		}
		jobs := float64(d.Groups.get(x.Partition).Jobs - r.before)
		chance := max(r.struck[x.symptom()]-1, 0) / (jobs + priorTrials)
		if worse := (r.failed - 1) / max(jobs-float64(r.here), 1) / smoothed(float32(site.Failed), float32(site.Jobs)); worse > 1 && x.Family.ordinary() {
			chance = max(chance, min(float64(x.Usual[x.level()])*worse, repeat))
		}
		return chance
	}
}

// accept puts a fault where a finding says.
func (d *Detector) accept(f *fault, found finding, ties []finding) {
	f.Place, f.Mode, f.Score, f.Peak, f.Guess = d.placeOf(found.part), found.mode, found.score, max(f.Peak, found.score), found.kills
	f.Tied, f.Ties = len(ties) > 0, nil
	for _, tie := range ties {
		if class := d.Parts[tie.part].Class; class == d.Parts[found.part].Class && (class != runPart || len(f.Ties) == 0) {
			f.Ties = append(f.Ties, tie.part)
		}
	}
	// A part keeps only so many failures, so only a young fault's onset can move up.
	if f.Onset = min(f.Onset, found.onset); len(f.Victims) <= fewestMarks {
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
	if !f.movable() || len(f.Victims) == 0 {
		return false
	}
	if f.Part == noPart {
		fresh := slices.DeleteFunc(slices.Clone(f.Victims), func(x *failure) bool { return x.innocent() >= repeat })
		if f.Kind == service && f.Calm == 0 && len(fresh) > 2*likeNodes && !d.widespread(latest(fresh, mostMarks)) {
			d.remove(f, nobody) // it was a few nodes after all
		}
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
		return f.Lost > 1 && witnesses(f.Victims) < likeNodes // if what is left still suffices, it opens again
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
