package incident

import (
	"math"
	"slices"

	"inquest/internal/model"
)

// Evidence is measured in natural logs of likelihood ratios.
const (
	// opens is the evidence that opens an incident: odds of 440,000 to one.
	opens = 13
	// witnessLimit is the most that one user's jobs can say against one part. It
	// is below half of opens, so that no two users can open an incident.
	witnessLimit = 5.5
	// onsetDoubt is how much evidence an earlier onset may cost and still be taken.
	onsetDoubt = 1.5
	// searchCost pays for trying many groups of nodes where no topology names one.
	searchCost = 1.5
	// vagueCost pays for accusing all that nodes share without a word of what it is.
	vagueCost = 6
	// acquaintance is how many jobs must have come before such an accusation.
	acquaintance = 1000
	// ending pays for supposing that a fault is over.
	ending = 3
	// together is how close the ends of jobs are that one blow killed.
	together = 2 * minute
)

// hypothesis is that a suspect broke in a certain way at a certain moment.
type hypothesis struct {
	suspect
	profile *profile
	// end is never, unless the fault seems to be over.
	onset, end serial
	score      float64
	// failures are those since the onset that speak for it, newest first.
	failures []*failure
}

// weigh finds the profile and the onset that best explain a suspect's recent
// trials, and says how much better they do than chance.
func (d *Detector) weigh(s suspect) hypothesis {
	exhibits := d.exhibits(&s, d.trials(&s, 0), nobody)
	h := bestOf(s, exhibits, scales{limit: witnessLimit, unrest: 1})
	if len(h.failures) == 0 {
		return h
	}
	if unrest := d.unrest(&h); unrest > 1 {
		h = bestOf(s, exhibits, scales{limit: witnessLimit, unrest: unrest})
	}
	h.score -= d.doubt(&h) + d.crowding(&h)
	h.score += d.corroboration(&h)
	return h
}

// scales says how exhibits are weighed.
type scales struct {
	limit float64 // for one witness
	// unrest is how much more than usual jobs are failing elsewhere.
	unrest float64
	// mayEnd allows that the fault is over, at the price of ending.
	mayEnd bool
}

// hindsight weighs the suspects for a fault that is no longer in doubt, so that every failure counts in full.
var hindsight = scales{limit: math.Inf(1), unrest: 1, mayEnd: true}

func bestOf(s suspect, exhibits []exhibit, sc scales) hypothesis {
	best := hypothesis{suspect: s, profile: s.profiles()[0], score: math.Inf(-1)}
	onset := len(exhibits)
	for _, p := range s.profiles() {
		if score, from, until := sc.scan(exhibits, p, s.kind == model.IncidentNode); score-p.cost > best.score {
			best.score, best.profile, onset, best.end = score-p.cost, p, from, never
			if until < len(exhibits) {
				best.end = exhibits[until].serial()
			}
		}
	}
	for _, e := range slices.Backward(exhibits[onset:]) {
		if best.profile.exposes(e.trial) && e.failure != nil && sc.evidence(e, best.profile) > 0 {
			best.failures, best.onset = append(best.failures, e.failure), e.serial()
		}
	}
	return best
}

func (p *profile) exposes(t trial) bool { return !p.network || t.networked() }

func (sc scales) evidence(e exhibit, p *profile) float64 {
	usual := e.failure.usual
	if e.failure.outcome.telling() {
		usual = min(usual*sc.unrest, 1)
	}
	return p.evidence(e.failure, e.blame, usual)
}

// scan walks back through the exhibits, trying each as the onset. It returns the
// best score, the earliest onset that does about as well, and where the fault ends.
func (sc scales) scan(exhibits []exhibit, p *profile, oneNode bool) (best float64, onset, end int) {
	said := map[userID]float64{}
	success := spared(p.kills)
	var sum float64
	var later *failure
	var witness userID
	onset, end = len(exhibits), len(exhibits)
	cut := end
	for i, e := range slices.Backward(exhibits) {
		if !p.exposes(e.trial) {
			continue
		}
		if e.failure == nil {
			if sum += success; sc.mayEnd && sum < -ending {
				sum, cut = -ending, i
			} else if sum < best-3*opens {
				break
			}
			continue
		}
		evidence := sc.evidence(e, p)
		if evidence <= 0 {
			sum += evidence
			continue
		}
		// One crash of a shared node is one witness, however many users it hit.
		if !oneNode || later == nil || !oneBlow(e.failure, later) {
			witness = e.failure.user
		}
		if p == deadSwitch && !oneNode && later != nil {
			bonus := min(coincidence(e.failure, later), sc.limit-said[later.user])
			said[later.user] += bonus
			sum += bonus
		}
		later = e.failure
		evidence = min(evidence, sc.limit-said[witness])
		said[witness] += evidence
		sum += evidence
		if sum > best {
			best, end = sum, cut
		}
		if sum >= best-onsetDoubt {
			onset = i
		}
	}
	return best, onset, end
}

func oneBlow(earlier, later *failure) bool {
	return later.at-earlier.at <= together && later.start < earlier.at-int64(instant.Seconds())
}

// coincidence is the evidence in the timing of two failures. A switch that dies
// takes its jobs within minutes, whereas a job that fails by itself is as likely
// to do so at any other time of its run.
func coincidence(earlier, later *failure) float64 {
	const within, most = 3 * minute, 1
	gap := later.broke - earlier.broke
	if earlier.outcome != fabric && later.outcome != fabric || !earlier.outcome.telling() || !later.outcome.telling() || max(gap, -gap) > within || later.start > earlier.broke-within {
		return 0
	}
	return min(math.Log(float64(later.broke-later.start)/within), most)
}

// unrest compares the rest of the cluster since the onset with its usual self.
// When jobs fail everywhere, their failing here says little about here.
func (d *Detector) unrest(h *hypothesis) float64 {
	if len(h.nodes) == 0 {
		return 1
	}
	const prior = 4
	then, now := h.failures[len(h.failures)-1].before, d.record.totals
	elsewhere := now.telling - then.telling
	for _, f := range h.failures {
		elsewhere -= f.weight
	}
	return (elsewhere + prior) / (now.expected - then.expected + prior)
}

// crowding pays for the size of the cluster: the more parts there are, the more
// of them have a run of bad luck, and an admin has no more patience for that.
// A switch that has plainly just died is spared it, since every minute counts.
func (d *Detector) crowding(h *hypothesis) float64 {
	const few, most = 64, 1
	if h.profile == deadSwitch && count(h.failures, func(f *failure) bool { return f.outcome == fabric && d.now-f.at <= 2*together }) >= 2 {
		return 0
	}
	return min(max(math.Log(float64(len(d.cluster.nodes))/few)/2, 0), most)
}

// doubt is what a hypothesis must pay beyond the cost of its profile.
func (d *Detector) doubt(h *hypothesis) float64 {
	if h.kind == model.IncidentNode {
		return 0
	}
	var nodes []nodeID
	var seen [outcomes]int
	for _, f := range h.failures {
		nodes = append(nodes, f.nodes...)
		seen[f.outcome]++
	}
	_, onOneNode := commonest(nodes)
	switch {
	case onOneNode == len(h.failures) && 2*seen[lost] > len(h.failures):
		return h.score // one node died
	case h.kind == model.IncidentService && 3*onOneNode > 2*len(h.failures) && 2*len(sorted(nodes)) < len(d.cluster.nodes):
		return h.score // what all nodes share would not fail on one
	case h.kind == model.IncidentService && !h.profile.network && seen[storage] < 2:
		if h.onset < acquaintance {
			return h.score // this may be how the site's jobs always end
		}
		return vagueCost
	case h.inferred(), h.kind == model.IncidentOutage:
		return searchCost
	case h.charted != noSwitch && len(d.cluster.switches[h.charted].below) > 0:
		return 2 * searchCost
	default:
		return 0
	}
}

// corroboration lets the nodes of a switch that have just left service speak as one more witness.
func (d *Detector) corroboration(h *hypothesis) float64 {
	if h.kind != model.IncidentSwitch || len(h.nodes) > widestLeaf || len(h.failures) < 2 {
		return 0
	}
	gone := 0
	for _, l := range d.losses.loose {
		if d.now-l.at <= waveWindow && has(h.nodes, l.node) {
			gone++
		}
	}
	// One lost node explains failures by itself.
	return min(2*float64(max(0, gone-1)), witnessLimit)
}
