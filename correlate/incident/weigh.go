package incident

import (
	"math"
	"slices"

	"inquest/internal/model"
)

// looks counts how a fault's victims ended, each by the chance that it was one.
type looks struct {
	Total  float64
	Counts []lookCount
}

type lookCount struct {
	Key   key
	Count float64
}

func (l *looks) of(k key) float64 {
	for _, c := range l.Counts {
		if c.Key == k {
			return c.Count
		}
	}
	return 0
}

func (l *looks) add(x *failure, weight float64) {
	l.Total += weight
	for _, k := range x.Keys[x.level():] {
		if i := slices.IndexFunc(l.Counts, func(c lookCount) bool { return c.Key == k }); i >= 0 {
			l.Counts[i].Count += weight
		} else {
			l.Counts = append(l.Counts, lookCount{k, weight})
		}
	}
}

// ratio is how much likelier a failure's symptom is among a fault's victims than its
// innocent chance. A symptom that is new to the fault counts by its family. A job that
// died at once, in words that differ with the program, counts by its exit status too.
func (l *looks) ratio(p *profile, x *failure, innocent float64) float64 {
	at, lower := x.level(), min(innocent/x.innocent(), 1)
	known := l.of(x.Keys[at]) / innocent
	if at == bySymptom && x.atOnce() {
		known = max(known, reworded*l.of(x.Keys[byStatus])/max(lower*float64(x.Innocent[byStatus]), innocent))
	}
	return (known + p.weight*p.shares[x.Family]/max(lower*float64(x.FamilyUsual), innocent)) / (l.Total + p.weight)
}

// finding is the best case that can be made against a part.
type finding struct {
	part  partID
	mode  modeID
	score float64
	kills float64
	onset serial
	// victims are the failures that speak for it, newest first.
	victims []*failure
}

// terms vary how a part is weighed.
type terms struct {
	// self is a fault whose victims count as unexplained.
	self faultKey
	// floor gives the least chance of a failure if the part is sound. With 1, it says nothing.
	floor func(*failure) float64
	// mendedAfter, if set, is a failure at any time after which the part may have been mended.
	mendedAfter *failure
}

// weigh finds the mode, onset and kill rate that best explain a part's record.
func (d *Detector) weigh(id partID, t terms) finding {
	p := &d.Parts[id]
	best := finding{score: math.Inf(-1)}
	for _, m := range modesOf[p.Class] {
		if found := d.weighMode(p, m, t); found.score > best.score {
			best = found
		}
	}
	best.part = id
	if p.Class == nodePart && best.score > margin && d.openFault(func(f *fault) bool { return f.Key != t.self && f.sharesError(best.victims) }) != nil {
		best.score += knownFault
	}
	return best
}

// sharesError reports whether most failures print the error of a broken node, on other nodes.
func (f *fault) sharesError(failures []*failure) bool {
	return f.Kind == model.IncidentNode && 2*count(failures, func(x *failure) bool {
		return x.Family <= message && x.Family > collective && x.Family != crash && 2*f.Looks.of(x.symptom()) > f.Looks.Total && shared(f.Nodes, x.Nodes) == 0
	}) > len(failures)
}

// sparedScores is what one success says at each kill rate.
var sparedScores = mapped(killRates[:], func(kills float64) float64 { return math.Log1p(-kills) })

// weighMode goes back through a part's record.
func (d *Detector) weighMode(p *part, id modeID, t terms) finding {
	m := &modes[id]
	var tallies [len(killRates)]tally
	var seen looks
	var victims []*failure
	var later *failure
	best := finding{mode: id, score: math.Inf(-1)}
	spared := p.Spared[m.reach-1]
	for i, mark := range slices.Backward(p.Marks) {
		if mark.Reach < m.reach {
			continue
		}
		e := d.find(mark.Serial)
		if e == nil {
			break
		}
		x, innocent := e.Failure, d.innocence(e, p, t)
		if innocent >= 1 || m.reach == anyJob && oneEvent(x, later) {
			continue
		}
		successes, pointing, ratio := float64(spared-mark.Spared[m.reach-1]), x.pointing(p.Nodes), 1.0
		later, spared = x, mark.Spared[m.reach-1]
		if innocent < repeat {
			ratio = seen.ratio(m.looks, x, innocent)
			seen.add(x, ratio*pointing/(ratio*pointing+1))
		}
		if ratio*pointing > 1 {
			victims = append(victims, x)
		}
		mended := math.Inf(-1)
		if t.mendedAfter != nil && x.Serial >= t.mendedAfter.Serial {
			mended = -math.Log1p(usualLength / float64(d.Now-x.At+1))
		}
		prior := -m.cost
		if mark.First && i == 0 && p.Class == nodePart {
			prior += fromTheFirst
		}
		for r, kills := range killRates {
			tallies[r].spare(successes*sparedScores[r], mended)
			tallies[r].strike(x, kills, innocent, ratio, pointing)
			if score := tallies[r].total() + prior; score > best.score {
				best.score, best.kills, best.onset, best.victims = score, kills, x.Serial, victims
			}
		}
	}
	return best
}

// tally is a part's score at one kill rate.
type tally struct {
	score float64
	// named is what the nodes that network errors name would add. On many fabrics they mean nothing.
	named float64
}

// spare adds successes, unless a repair explains them better.
func (t *tally) spare(successes, mended float64) {
	if t.score += successes; t.score < mended {
		*t = tally{score: mended}
	}
}

func (t *tally) strike(x *failure, kills, innocent, ratio, pointing float64) {
	term := struck(kills, innocent, ratio*pointing)
	if pointing != 1 && x.Family <= collective {
		plain := struck(kills, innocent, ratio)
		term, t.named = plain, t.named+term-plain
	}
	t.score += term
}

// total gives even odds that the named nodes mean something.
func (t *tally) total() float64 {
	if t.named == 0 {
		return t.score
	}
	return t.score + max(t.named, 0) + math.Log1p(math.Exp(-math.Abs(t.named))) - math.Ln2
}

// struck is the score of a failure that a fault makes so many times as likely as its innocent chance.
func struck(kills, innocent, ratio float64) float64 {
	if innocent >= repeat {
		return math.Log(ratio)
	}
	return math.Log(1 - kills*(1-preempts*(1-innocent)) + kills*ratio)
}

// innocence is the chance of a failure if the part is sound, by the best of its rival explanations.
func (d *Detector) innocence(e *entry, p *part, t terms) float64 {
	x := e.Failure
	chance := min(x.innocent(), repeat)
	if e.Sequel == alone && x.Earlier == 0 {
		chance = max(chance*sporadic, rarest)
	}
	switch {
	case e.Owner == spent, e.Sequel == moved && p.Class == nodePart:
		return 1
	case e.Owner > nobody && e.Owner != t.self:
		f := d.fault(e.Owner)
		if f == nil || f.ResolvedAt != 0 || f.Kind != service || chance >= repeat {
			return 1
		}
		chance = max(chance, f.chanceOf(x))
	}
	if t.floor != nil {
		chance = max(chance, t.floor(x))
	}
	return chance
}

// oneEvent reports whether two jobs may have been ended by one blow, such as a signal to all of a node's jobs.
func oneEvent(x, later *failure) bool {
	return later != nil && x.Family.ordinary() && !x.atOnce() && later.At-x.At <= instant && x.symptom() == later.symptom()
}
