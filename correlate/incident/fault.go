package incident

import (
	"cmp"
	"math"
	"slices"

	"inquest/internal/model"
)

// faultKey tells faults apart within one detector and its clones.
type faultKey int32

// Place is what is broken.
type Place struct {
	Kind  model.IncidentKind
	Name  string // empty if only its nodes can name it
	Nodes []nodeID
	Part  partID
}

// fault is an incident as the detector keeps it.
type fault struct {
	Place
	Key  faultKey
	Mode modeID
	Line string // the signature of a service

	// Score is what job outcomes say for it, and Peak the most that they ever said.
	Score, Peak float64
	// Tied says that other parts explain it about as well, and Ties lists those of its own class.
	Tied bool
	Ties []partID
	News int // the jobs that have called for a review

	Onset                           serial
	OpenedAt, FirstSign, ResolvedAt int64
	Ending                          string          // why it counts as resolved
	Closed                          bool            // by an admin, and never to reopen
	Adopted                         *model.Incident // if it is older than all that the detector has seen

	Victims []*failure // in order
	Lost    int        // of those that opened it, to other faults
	Looks   looks
	// Guess is its kill rate before its jobs are counted.
	Guess float64
	// Spared counts the jobs that did not fall to it up to SureAt, the last sign that it is
	// still broken. Since counts those after that, and Calm is their score for a repair.
	Spared, Since int
	SureAt        int64
	Calm          float64
	// Witnessed says that a job ran right through its first failures.
	Witnessed   bool
	LastProgram key
	// Others is how the victims' programs fared in their other runs.
	Others struct{ Jobs, Failed uint32 }

	Losses []loss
	// Unchecked is how many of its nodes may return before it is worth counting those that are still out.
	Unchecked int
	// Signals are about the part itself, and Details about a part of it.
	Signals, Details []model.Signal
}

func (f *fault) clone() *fault {
	clone := *f
	clone.Victims, clone.Looks.Counts, clone.Losses = slices.Clone(f.Victims), slices.Clone(f.Looks.Counts), slices.Clone(f.Losses)
	clone.Signals, clone.Details = slices.Clone(f.Signals), slices.Clone(f.Details)
	return &clone
}

// suspects returns the nodes of a fault and of the parts that tie with it.
func (d *Detector) suspects(f *fault) []nodeID {
	if len(f.Ties) == 0 {
		return f.Nodes
	}
	return sorted(slices.Concat(append(mapped(f.Ties, func(id partID) []nodeID { return d.Parts[id].Nodes }), f.Nodes)...))
}

// movable reports whether job outcomes alone say where it is.
func (f *fault) movable() bool {
	return len(f.Signals) == 0 && !f.swept() && f.Adopted == nil && !f.Closed
}

// kills estimates the share of its jobs that it kills, with so many more that it spared.
func (f *fault) kills(more int) float64 {
	victims := float64(len(f.Victims))
	if f.Kind == service {
		victims = f.Looks.Total // an array that dies at once would make it seem to kill all
	}
	return min((victims+priorJobs*f.Guess)/(victims+float64(f.Spared+more)+priorJobs), killRates[len(killRates)-1])
}

// resembles returns the share of a fault's victims that look like a failure.
func (f *fault) resembles(x *failure) float64 {
	p := modes[f.Mode].looks
	known, guess := f.Looks.of(x.symptom()), p.shares[x.Family]
	switch x.Family {
	case stopped: // its owner may have seen it hang
		known = f.Looks.of(weakKey(overrun)) / 2
	case overrun:
		known += f.Looks.of(weakKey(slow)) / 2
	case message: // one line proves nothing; it must recur
		known, guess = max(known-1, 0), 0
	}
	if x.atOnce() && f.Kind != service {
		known = max(known, reworded*(f.Looks.of(x.Keys[byStatus])-1))
	}
	return (known + p.weight*guess) / (f.Looks.Total + p.weight)
}

// chanceOf is the chance that the fault makes a job on it fail as this one did.
func (f *fault) chanceOf(x *failure) float64 {
	return f.kills(f.Since) * f.resembles(x) * x.pointing(f.Nodes)
}

// odds returns how much likelier it is that a fault caused a failure than that the job did.
func (d *Detector) odds(f *fault, x *failure) float64 {
	if f.resembles(x) < resemblance || x.Family == stopped && x.atOnce() {
		return 0
	}
	innocent := x.innocent()
	if e := d.find(x.Earlier); e == nil || e.Owner > nobody || f.Kind == service && x.Earlier >= f.Onset {
		innocent = float64(x.Usual[x.level()]) // a victim does not make the next one its owner's fault
	}
	return f.chanceOf(x) / ((1 - f.kills(f.Since)*(1-preempts)) * innocent)
}

// exposes reports whether a fault could have killed a job.
func (d *Detector) exposes(f *fault, nodes []nodeID, start int64) bool {
	needed := modes[f.Mode].reach
	switch {
	case f.Kind == service:
		return true
	case f.Kind == model.IncidentOutage && len(f.Losses) > 0 && start > f.Losses[len(f.Losses)-1].At+together:
		return false
	case f.Mode == badSpine && f.Part != noPart:
		return d.reach(f.Part, nodes) >= needed
	default:
		return reachOf(shared(f.Nodes, nodes), len(nodes)) >= needed
	}
}

// offer shows a new failure to the faults that it ran on, and returns the one that explains it, or nil.
func (d *Detector) offer(x *failure) (owner *fault) {
	best := 1.0
	for _, f := range d.Faults {
		// A job that a fault hung may end long after the repair.
		hung := x.Broke >= f.FirstSign && x.Broke <= f.SureAt || x.Start <= f.SureAt && f.kills(0) >= deadly && f.Kind != service
		if (f.ResolvedAt == 0 || hung && !f.Closed) && d.exposes(f, x.Nodes, x.Start) {
			if odds := d.odds(f, x); odds > best {
				owner, best = f, odds
			}
		}
	}
	if owner == nil {
		return nil
	}
	d.give(d.find(x.Serial), owner.Key)
	if x.Family != stopped {
		owner.Looks.add(x, 1-x.innocent())
	}
	if x.Start > owner.SureAt || owner.Calm == 0 {
		if owner.Calm = max(0, owner.Calm-math.Log(best)); owner.Calm == 0 && owner.ResolvedAt == 0 {
			owner.SureAt, owner.Spared, owner.Since = max(owner.SureAt, x.hitBy()), owner.Spared+owner.Since, 0
		}
	}
	return owner
}

// hitBy is when a victim proves that its fault still lasted. One that hung may have been hit as it began.
func (x *failure) hitBy() int64 {
	if x.Family >= overrun && x.Family != lost {
		return x.Start
	}
	return x.Broke
}

// give hands a failure to a new owner.
func (d *Detector) give(e *entry, to faultKey) {
	search := func(f *fault) (int, bool) {
		return slices.BinarySearchFunc(f.Victims, e.Serial, func(x *failure, s serial) int { return cmp.Compare(x.Serial, s) })
	}
	if f := d.fault(e.Owner); f != nil {
		if i, found := search(f); found {
			f.Victims = slices.Delete(f.Victims, i, i+1)
		}
	}
	e.Owner = to
	if f := d.fault(to); f != nil {
		if i, found := search(f); !found {
			f.Victims = slices.Insert(f.Victims, i, e.Failure)
		}
		d.unlearn(e)
	}
}

// claim goes through the failures since a fault's onset afresh, and takes those that it explains best.
func (d *Detector) claim(f *fault) {
	for _, x := range slices.Clone(f.Victims) {
		if e := d.find(x.Serial); e != nil && (x.Serial < f.Onset || !d.exposes(f, x.Nodes, x.Start)) {
			d.give(e, nobody)
		}
	}
	failures, before := d.since(f.Onset), len(f.Victims)
	for i := range failures {
		e := &failures[i]
		x, other := e.Failure, d.fault(e.Owner)
		switch {
		case e.Owner == f.Key, e.Owner == spent, e.Sequel == moved && f.Kind == model.IncidentNode && x.Family != lost:
		case e.Owner > nobody && (other == nil || other.Closed):
		case !d.exposes(f, x.Nodes, x.Start) || d.odds(f, x) <= 1:
		case other == nil || f.chanceOf(x) > other.chanceOf(x):
			if other != nil && x.At <= other.OpenedAt {
				other.Lost++
			}
			d.give(e, f.Key)
		}
	}
	if before == 0 && len(f.Victims) > 0 {
		d.countSpared(f)
	}
	d.compare(f)
}

// countSpared counts the successes between a new fault's onset and its opening.
func (d *Detector) countSpared(f *fault) {
	if f.Kind == service {
		f.Spared = int(d.Last-f.Onset) + 1 - len(d.since(f.Onset))
	} else if f.Part != noPart {
		p, at := &d.Parts[f.Part], modes[f.Mode].reach-1
		if i := slices.IndexFunc(p.Marks, func(m mark) bool { return m.Serial >= f.Onset }); i >= 0 {
			f.Spared = int(p.Spared[at] - p.Marks[i].Spared[at])
		}
	}
}

// compare notes how the victims' programs fared in all their other runs.
func (d *Detector) compare(f *fault) {
	f.Others.Jobs, f.Others.Failed = 0, 0
	jobs, failed := 0, 0
	for _, program := range sorted(mapped(f.Victims, func(x *failure) key { return x.Program })) {
		jobs, failed = jobs+int(d.Groups.get(program).Jobs), failed+int(d.Groups.get(program).Failed)
	}
	f.Others.Jobs = uint32(max(jobs-len(f.Victims), 0))
	f.Others.Failed = uint32(max(failed-count(f.Victims, func(x *failure) bool { return x.Family != slow && x.Family != stopped }), 0))
}
