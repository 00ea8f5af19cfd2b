package incident

import (
	"cmp"
	"maps"
	"slices"

	"inquest/internal/model"
)

// serial numbers the jobs from 1, in the order in which they were observed.
type serial uint32

// failure is a job that did not plainly succeed. It never changes once it is recorded.
type failure struct {
	ID     model.AttemptID
	Serial serial
	Nodes  []nodeID
	// Start and At are when it began and when it became known; Broke is when it went wrong.
	Start, At, Broke int64

	Cause  model.Cause
	Family family
	// Habitual says that Named may be so by habit: a program's own errors tend to come from one rank.
	Habitual bool
	// Named is the node that its output points at, or noNode.
	Named nodeID
	Keys  [levels]key

	Program, User, Account, Partition key
	// Witness is its account or, where nearly everyone has the same, its user.
	Witness key
	// PartitionJobs and Controls are its partition's Jobs and its program's Controls before it.
	PartitionJobs, Controls uint32

	// With nothing broken, FamilyUsual is the chance of its family, Usual that of its symptom,
	// and Innocent that of its symptom after what had just befallen its groups.
	FamilyUsual     float32
	Usual, Innocent [levels]float32
	// Earlier is the failure that makes Innocent greater than Usual, if one does.
	Earlier serial
}

func (x *failure) atOnce() bool { return x.At-x.Start <= instant }

// level is the closest at which it can be compared.
func (x *failure) level() level {
	if x.Keys[bySymptom] == 0 {
		return byStatus
	}
	return bySymptom
}

func (x *failure) symptom() key { return x.Keys[x.level()] }

func (x *failure) innocent() float64 { return float64(x.Innocent[x.level()]) }

// pointing is how much likelier the node that a failure names is, if some nodes are to blame.
func (x *failure) pointing(nodes []nodeID) float64 {
	if x.Named == noNode || x.Habitual || len(nodes) == 0 {
		return 1
	}
	t := trust[x.Family]
	if !has(nodes, x.Named) {
		return 1 - t
	}
	return 1 - t + t*float64(len(x.Nodes))/float64(shared(nodes, x.Nodes))
}

// entry is a failure, and what explains it.
type entry struct {
	Serial serial
	Owner  faultKey
	Sequel sequel
	// Weight is what it adds to the usual rates, in hundredths.
	Weight  uint8
	Failure *failure
}

// The owners that are no fault.
const (
	nobody faultKey = 0
	spent  faultKey = -1 // it ran into maintenance, went on to succeed, or was heard and dismissed
)

// sequel is what a program's later runs say of one of its failures.
type sequel uint8

const (
	alone sequel = iota + 1 // others of its batch succeeded
	moved                   // the program went on to fail in the same way on other nodes
)

func (d *Detector) learn(s serial, later sequel) {
	if e := d.find(s); e != nil {
		e.Sequel = max(e.Sequel, later)
	}
}

// since returns the failures from a serial on.
func (d *Detector) since(s serial) []entry {
	i, _ := slices.BinarySearchFunc(d.Failures, s, func(e entry, s serial) int { return cmp.Compare(e.Serial, s) })
	return d.Failures[i:]
}

// find returns a failure, or nil if it has been forgotten.
func (d *Detector) find(s serial) *entry {
	if later := d.since(s); len(later) > 0 && later[0].Serial == s {
		return &later[0]
	}
	return nil
}

// serialAt returns the serial of the first failure at or after a time, or the next serial.
func (d *Detector) serialAt(at int64) serial {
	i, _ := slices.BinarySearchFunc(d.Failures, at, func(e entry, at int64) int { return cmp.Compare(e.Failure.At, at) })
	if i < len(d.Failures) {
		return d.Failures[i].Serial
	}
	return d.Last + 1
}

// reassign gives a failure to another owner, if it still has the one expected.
func (d *Detector) reassign(s serial, from, to faultKey) {
	if e := d.find(s); e != nil && e.Owner == from {
		e.Owner = to
	}
}

// forgetOld drops what is too old and, of all but the newest failures, those that count against no part.
func (d *Detector) forgetOld() {
	oldest := d.serialAt(d.Now - memory)
	d.Failures = d.since(oldest)
	if older := len(d.Failures) - keptFailures; older > 0 {
		newest := d.Failures[older].Serial
		marked := make([]bool, newest-oldest)
		for i := range d.Parts {
			for _, m := range d.Parts[i].Marks {
				if m.Serial >= oldest && m.Serial < newest {
					marked[m.Serial-oldest] = true
				}
			}
		}
		d.Failures = slices.DeleteFunc(d.Failures, func(e entry) bool { return e.Serial < newest && !marked[e.Serial-oldest] })
	}
	maps.DeleteFunc(d.Running, func(_ model.AttemptID, s serial) bool { return s < oldest })
	d.Losses = slices.DeleteFunc(d.Losses, func(l loss) bool { return l.At < d.Now-memory })
	d.Groups.expire(d.Now - memory)
	maps.DeleteFunc(d.Awaited, func(program key, _ partID) bool { return d.Groups.Rows[program] == nil })
	d.RunTimes.expire(d.Now - memory)
	d.Symptoms.expire(d.Now - memory)
}
