package incident

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"inquest/internal/model"
)

// How much of the past is kept, which bounds both memory and the work for a job.
const (
	nodeTrials    = 160
	switchTrials  = 512
	serviceTrials = 4096
	maxFailures   = 60_000
	failureAge    = 14 * day
)

// serial numbers the jobs in the order in which they were observed.
type serial int64

const never serial = math.MaxInt64 >> trialFlags

// trial is one job in a part's history: its serial, and two flags.
type trial int64

const (
	trialFailed trial = 1 << iota
	trialNetworked
	trialFlags = iota
)

func (t trial) serial() serial  { return serial(t >> trialFlags) }
func (t trial) failed() bool    { return t&trialFailed != 0 }
func (t trial) networked() bool { return t&trialNetworked != 0 }

// part is anything that jobs put to the test.
type part struct {
	screen
	history []trial // only ever appended to, so that clones can share it
}

// add keeps at least the newest few trials, but need keep none before the first that is of use.
func (p *part) add(t trial, keep int, first serial) {
	most := keep + keep/4
	if len(p.history) >= most {
		p.history = slices.Clip(p.history[len(p.history)-keep:])
	}
	if len(p.history) == cap(p.history) {
		useful := since(p.history, first)
		p.history = append(make([]trial, 0, min(len(useful)*5/4+4, most)), useful...)
	}
	p.history = append(p.history, t)
}

// detach makes the next addition copy the history.
func (p *part) detach() { p.history = slices.Clip(p.history) }

// since returns the trials from a serial on.
func since(trials []trial, first serial) []trial {
	i, _ := slices.BinarySearch(trials, trial(first)<<trialFlags)
	return trials[i:]
}

// between returns the trials from one serial up to but not including another.
func between(trials []trial, first, end serial) []trial {
	trials = since(trials, first)
	return trials[:len(trials)-len(since(trials, end))]
}

// totals counts the jobs of the whole cluster so far. Index 1 is for those on several nodes.
type totals struct {
	// It leaves out the victims of faults that were known when they ended.
	jobs, failed [2]int
	// telling is the weight of the failures that hint at the system and that no
	// fault explained, and expected is what the site's rates foretold of it.
	telling, expected float64
}

func (t *totals) count(r *run) {
	kind := min(len(r.nodes), 2) - 1
	t.jobs[kind]++
	if r.failure != nil && r.failure.outcome != stopped {
		t.failed[kind]++
	}
}

// failure is a job that did not survive. It never changes once it is recorded.
type failure struct {
	serial  serial
	id      model.AttemptID
	job     string
	user    userID
	nodes   []nodeID
	crossed []switchID
	// start and at are when it began and when it became known; broke is when it went wrong.
	start, at, broke int64
	outcome          outcome
	cause            model.Cause
	// usual is the chance that it would have ended so with nothing broken.
	usual float64
	// habitual is that chance if its user's streak is taken for half a coincidence,
	// as it may be when a known fault has been killing their jobs.
	habitual float64
	weight   float64 // in totals.telling
	// pointsAt holds the nodes that its own evidence accuses.
	pointsAt []nodeID
	// pinned says that those nodes were lost under it, which clears all others.
	pinned bool
	// excused says that it ran into maintenance, and accuses nothing.
	excused bool
	before  totals
}

func (f *failure) networked() bool { return len(f.nodes) > 1 }

// record is the recent failures of the whole cluster, and what explains each.
type record struct {
	last serial
	// first follows the last failure that made room for others. Trials before it prove nothing.
	first    serial
	totals   totals
	failures []*failure
	owners   []faultKey // of the failures, index for index
	// running finds the failure of a job that has shown an error but not ended.
	running map[model.AttemptID]serial
}

func newRecord() record { return record{running: map[model.AttemptID]serial{}} }

func (r *record) clone() record {
	clone := *r
	clone.failures, clone.owners, clone.running = slices.Clip(r.failures), slices.Clone(r.owners), maps.Clone(r.running)
	return clone
}

func (r *record) add(f *failure) {
	r.failures, r.owners = append(r.failures, f), append(r.owners, nobody)
	if len(r.failures) <= maxFailures && f.at-r.failures[0].at <= failureAge+day {
		return
	}
	drop := max(len(r.failures)-maxFailures*3/4, r.indexAt(f.at-failureAge))
	if len(r.failures) > maxFailures {
		r.first = r.failures[drop-1].serial + 1
	}
	r.failures, r.owners = slices.Clone(r.failures[drop:]), slices.Clone(r.owners[drop:])
	maps.DeleteFunc(r.running, func(_ model.AttemptID, s serial) bool { return s < r.failures[0].serial })
}

// find returns a failure and its owner, or nil if it has been forgotten.
func (r *record) find(s serial) (*failure, *faultKey) {
	i, found := slices.BinarySearchFunc(r.failures, s, func(f *failure, s serial) int { return cmp.Compare(f.serial, s) })
	if !found {
		return nil, nil
	}
	return r.failures[i], &r.owners[i]
}

// indexAt returns the place of the first failure at or after a time.
func (r *record) indexAt(at int64) int {
	i, _ := slices.BinarySearchFunc(r.failures, at, func(f *failure, at int64) int { return cmp.Compare(f.at, at) })
	return i
}

// serialAt returns the serial of the first failure at or after a time, or the next serial.
func (r *record) serialAt(at int64) serial {
	if i := r.indexAt(at); i < len(r.failures) {
		return r.failures[i].serial
	}
	return r.last + 1
}

// reassign gives a failure to another owner, if it still has the one expected.
func (r *record) reassign(s serial, from, to faultKey) {
	if _, owner := r.find(s); owner != nil && *owner == from {
		*owner = to
	}
}
