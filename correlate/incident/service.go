package incident

import (
	"cmp"
	"math"
	"slices"

	"inquest/internal/model"
)

const service = model.IncidentService

// symptomRecord is how common one symptom is on the whole site.
type symptomRecord struct {
	Line    string
	Count   float32 // of batches; it fades
	FadedAt int64
	Total   float64 // and this does not
	Recent  []occurrence
}

// occurrence is a failure of one account, and where the site stood just before it.
type occurrence struct {
	Serial  serial
	Witness key
	At      int64
	// Rate is the symptom's share of the site's batches, and Share its share of their failures.
	Rate, Share float32
	// Batches and Others count the site's batches, and the failures with other symptoms.
	Batches, Others float64
}

func (d *Detector) symptomRate(k key, site *group) float64 {
	return smoothed(d.Symptoms.get(k).Count, site.Trials)
}

func (d *Detector) countSymptom(x *failure, line string, weight float32) {
	d.Batches, d.FailedBatches = d.Batches+float64(weight), d.FailedBatches+float64(weight)
	for _, k := range x.Keys[x.level():] {
		s := d.Symptoms.edit(k, d.Now)
		s.Count, s.Total = s.Count*fade(&s.FadedAt, d.Now)+weight, s.Total+float64(weight)
		if k == x.Keys[bySymptom] && s.Line == "" {
			s.Line = line
		}
	}
}

// checkService opens a service incident if more accounts show a failure's symptom than
// its usual rate allows, and no few parts account for them.
func (d *Detector) checkService(x *failure, site *group) {
	if x.Family >= overrun || d.find(x.Serial).Owner != nobody || x.innocent() >= repeat {
		return
	}
	s := d.Symptoms.edit(x.symptom(), d.Now)
	others := site.Trials - site.Endings[succeeded] - s.Count
	// The rates are on the high side of what so few may hide.
	high := s.Count + float32(math.Sqrt(float64(max(s.Count-1, 0))))
	now := occurrence{
		Serial: x.Serial, Witness: x.Witness, At: d.Now, Batches: d.Batches, Others: d.FailedBatches - s.Total,
		Rate: high / (site.Trials + 1), Share: high / max(others, priorTrials),
	}
	if x.Family.ordinary() && x.Family != message {
		now.Rate = max(now.Rate, wordless)
	}
	const kept = 24
	s.Recent = append(slices.Clone(latest(s.Recent, kept)), now)
	if victims := d.surge(s.Recent, opens+math.Log(max(float64(s.Count)/manyChances, 1))); victims != nil && d.widespread(victims) {
		d.openService(victims, s.Line)
	}
}

// surge returns the latest occurrences if they are too many for chance. It compares them
// with the site's other failures too, which rise alike when everyone is in a hurry.
func (d *Detector) surge(recent []occurrence, least float64) (victims []*failure) {
	var failures []*failure
	var accounts, programs []key
	now, best := recent[len(recent)-1], least
	for _, o := range slices.Backward(recent) {
		e := d.find(o.Serial)
		if now.At-o.At > serviceWindow || e == nil {
			break
		}
		if e.Owner > nobody || e.Owner == spent {
			continue
		}
		failures, accounts, programs = append(failures, e.Failure), sorted(append(accounts, o.Witness)), sorted(append(programs, e.Failure.Program))
		// The first account only sets the clock going, and an account's further programs count for less.
		seen := float64(len(accounts)-1) + float64(min(len(programs)-len(accounts), len(accounts)))/2
		batches := max(now.Batches-o.Batches, seen)
		expected := max(batches*max(float64(o.Rate), rarest*sporadic), (now.Others-o.Others)*float64(o.Share))
		if score := surprise(seen, expected); len(accounts) >= serviceAccounts && seen >= serviceRatio*expected && score >= best {
			best, victims = score, failures
		}
	}
	return victims
}

// surprise is the score of an excess of rare events.
func surprise(seen, expected float64) float64 {
	if seen <= expected {
		return 0
	}
	return seen*math.Log(seen/expected) - seen + expected
}

// widespread reports whether some failures are better explained by something that all
// nodes share than by a few nodes, or by one switch.
func (d *Detector) widespread(victims []*failure) bool {
	without := func(failures []*failure, ofNodes bool) []*failure {
		var parts []partID
		for _, x := range failures {
			for _, e := range d.exposures(nil, x.Nodes) {
				if ofNodes == (d.Parts[e.part].Class == nodePart) {
					parts = append(parts, e.part)
				}
			}
		}
		worst, _ := commonest(parts)
		return slices.DeleteFunc(slices.Clone(failures), func(x *failure) bool { return len(parts) > 0 && d.reach(worst, x.Nodes) >= d.least(worst) })
	}
	networked := victims[0].Family != message && victims[0].Family != storage && count(victims, func(x *failure) bool { return len(x.Nodes) == 1 }) <= 1
	if networked && witnesses(without(victims, false)) <= serviceAccounts {
		return false
	}
	// If their programs have since done well somewhere, it takes many nodes to show that the place does not matter.
	nodes := fewNodes
	if victims[0].Family.ordinary() && 3*d.recovered(victims) > distinct(victims, func(x *failure) key { return x.Program }) {
		nodes = likeNodes
	}
	rest := without(victims, true)
	if 2*witnesses(rest) < witnesses(victims) {
		return false
	}
	for range nodes - 1 {
		rest = without(rest, true)
	}
	return len(rest) > 0
}

// recovered counts the programs that have succeeded in a run that began after one of some failures.
func (d *Detector) recovered(failures []*failure) int {
	since := slices.DeleteFunc(slices.Clone(failures), func(x *failure) bool { return d.Groups.get(x.Program).Controls <= x.Controls })
	return distinct(since, func(x *failure) key { return x.Program })
}

func (d *Detector) openService(victims []*failure, line string) {
	first := victims[len(victims)-1]
	// One outage may print several messages.
	f := d.latestFault(func(f *fault) bool {
		near := max(f.FirstSign-first.At, first.At-f.FirstSign) < hour || f.ResolvedAt == 0 && f.cause() == first.Cause || f.Looks.of(first.symptom()) > 0
		return f.Kind == service && near && d.continues(f, first.At)
	})
	if f == nil {
		f = d.newFault(Place{Kind: service, Part: noPart}, badService, first.Serial)
		if f.Score, f.Peak = opens, convincing; first.Family == storage {
			f.Mode = badStorage
		} else if first.Family != network {
			f.Line = line
		}
	}
	d.reopen(f)
	f.Onset = min(f.Onset, first.Serial)
	for _, x := range victims {
		f.Looks.add(x, 1)
	}
	f.Guess = cmp.Or(float64(len(victims))/float64(d.Last-first.Serial+1), f.Guess)
	d.settle(f)
}
