package incident

import (
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// observe takes in a finished job, or a running one that has shown an error.
func (d *Detector) observe(o *model.Observation) {
	f := familyOf(&o.Symptom)
	if o.Start.IsZero() || d.seenRunning(o, f) || f == ignored || o.Running && (f == succeeded || f == stopped) {
		return
	}
	if o.User == "" && f.ordinary() && f != lost {
		return // without an owner, nothing tells it from a bug that fails again and again
	}
	nodes, start := d.ids(o.Nodes), o.Start.Unix()
	if len(nodes) == 0 {
		return
	}
	d.learnRates()
	d.Last++
	for _, n := range nodes {
		d.Nodes[n].LastJob = d.Last
	}
	keys := groupKeys(o, len(nodes))
	if f == succeeded || f == stopped {
		f = d.RunTimes.edit(keys[byProgram].withNumber(int(o.TimeLimit.Seconds())).withNumber(o.CPUs), d.Now).judge(f, d.Now-start)
	}
	all := d.groupsOf(keys)
	d.exposed = d.exposures(d.exposed[:0], nodes)
	if f == succeeded {
		d.learnFromSibling(all[byProgram], o.ID.Submit)
		if all.succeed(nodes, o.ID.Submit, start) {
			d.Batches++
		}
		d.spare(nodes, start, keys[byProgram])
		return
	}

	x := d.newFailure(o, f, nodes, keys, &all)
	d.Failures = append(d.Failures, entry{Serial: x.Serial, Failure: x})
	if o.Running {
		d.Running[o.ID] = x.Serial
	}
	if slices.ContainsFunc(nodes, d.excused) {
		d.Failures[len(d.Failures)-1].Owner = spent
		return
	}
	// A repeat says little about how common the symptom is, and a known fault's victim nothing.
	weight, owner := float32(1), d.offer(x)
	if owner != nil {
		weight = 0
	} else if x.Earlier != 0 {
		weight -= float32(x.innocent())
	}
	if earlier := all.fail(x, weight); earlier != 0 && x.innocent() > preempts {
		d.learn(earlier, moved)
	}
	d.find(x.Serial).Weight = uint8(100 * weight)
	d.countSymptom(x, o.Symptom.Signature, weight)
	switch f {
	case lost:
		d.loseUnder(x)
	case stopped:
	default:
		d.accuse(x, owner)
		d.checkService(x, all[wholeSite])
	}
}

// learnFromSibling takes a success to show that a lone failure of its batch was no bug of the whole batch.
func (d *Detector) learnFromSibling(program *group, submit int64) {
	for _, e := range program.Episodes {
		if oneBatch(e.Submit, submit) && e.Run == 1 {
			d.learn(e.Last, alone)
		}
	}
}

// seenRunning reports whether the job was counted while it ran. If it went on
// to succeed, the error was none, and is taken back.
func (d *Detector) seenRunning(o *model.Observation, f family) bool {
	earlier, seen := d.Running[o.ID]
	if !seen || o.Running {
		return seen
	}
	delete(d.Running, o.ID)
	if e := d.find(earlier); e != nil && f == succeeded {
		d.give(e, spent)
	}
	return f != succeeded
}

func (d *Detector) newFailure(o *model.Observation, f family, nodes []nodeID, keys [groupKinds]key, all *groups) *failure {
	x := &failure{
		ID: o.ID, Serial: d.Last, Nodes: nodes, Start: o.Start.Unix(), At: d.Now, Broke: d.Now, Cause: o.Symptom.Cause, Family: f,
		Program: keys[byProgram], User: keys[byUser], Account: keys[byAccount], Witness: keys[byAccount],
		Partition: keys[byPartition], PartitionJobs: all[byPartition].Jobs, Controls: all[byProgram].Controls,
	}
	if all.catchAll(byAccount) {
		x.Witness = x.User
	}
	if onset := model.Seconds(o.Symptom.Onset); onset >= x.Start && onset < x.At {
		x.Broke = onset
	}
	x.Keys = symptomOf(f, &o.Symptom, x.atOnce())

	rate, excess := all.usual(f)
	x.FamilyUsual = float32(rate * excess)
	var again [levels]float64
	for at := x.level(); at < levels; at++ {
		var earlier serial
		x.Usual[at] = float32(min(max(d.symptomRate(x.Keys[at], all[wholeSite]), rarest)*excess, 1))
		if again[at], earlier = all.again(x, at, d.explainedElsewhere(x)); at == x.level() && again[at] > float64(x.Usual[at]) {
			x.Earlier = earlier
		}
	}
	if f.ordinary() {
		again[bySymptom] = max(again[bySymptom], again[byStatus]*min(float64(x.Usual[bySymptom]/x.Usual[byStatus]), 1)) // one bug has many wordings
	}
	for at := range levels {
		x.Innocent[at] = max(x.Usual[at], float32(again[at]))
	}
	d.name(x, &o.Symptom)
	return x
}

// explainedElsewhere returns a test for the failures that a broken part caused, which this job did not run on.
func (d *Detector) explainedElsewhere(x *failure) func(serial) bool {
	return func(s serial) bool {
		if len(d.Faults) == 0 {
			return false
		}
		e := d.find(s)
		return e != nil && d.fault(e.Owner) != nil && !d.exposes(d.fault(e.Owner), x.Nodes, 0)
	}
}

// name finds the one node of a job that its own evidence points at.
func (d *Detector) name(x *failure, s *model.Symptom) {
	x.Named = noNode
	names := hostlist.Names(s.Suspects)
	if len(names) == 0 {
		names = []string{s.Reporter}
	}
	id, known := d.ByName[names[0]]
	if !known || len(names) > 1 || len(x.Nodes) == 1 || !has(x.Nodes, id) {
		return
	}
	x.Named = id
	if x.Family.ordinary() && x.Family != lost {
		earlier := d.find(x.Earlier)
		x.Habitual = names[0] == slices.MinFunc(d.names(x.Nodes), hostlist.Compare) ||
			earlier != nil && x.replays(earlier.Failure)
	}
}

// replays reports whether a failure came from the same rank after the same time as another, as a bug does.
func (x *failure) replays(other *failure) bool {
	ran, before := x.At-x.Start, other.At-other.Start
	return x.Program == other.Program && x.Named == other.Named && max(ran-before, before-ran) <= max(ran/4, instant)
}
