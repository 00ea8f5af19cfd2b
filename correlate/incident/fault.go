package incident

import (
	"slices"

	"inquest/internal/model"
)

// faultKey tells faults apart within one detector and its clones.
type faultKey int32

// The owners of a failure that are no fault.
const (
	nobody    faultKey = 0
	retracted faultKey = -1 // the job went on to succeed, or was part of a fluke
)

const (
	// heals is the evidence of jobs that run again at which a fault is over.
	heals = 9
	// deadly is the share of kills from which a part counts as dead, not flaky.
	deadly = .75
	// serviceCalm is how long a service must also go without a victim.
	serviceCalm = 10 * minute
	// priorVictims is how many victims a profile's own figures are worth.
	priorVictims = 6
)

type victim struct {
	serial  serial
	id      model.AttemptID
	job     string
	user    userID
	broke   int64
	outcome outcome
	cause   model.Cause
	// likely says that little else could have caused it.
	likely bool
}

// tally is a fault's record of the jobs that it was exposed to.
type tally struct {
	jobs, failed int
	// known is how many of them it explained as they ended, and totals leaves out.
	known int
	// hits and looks count its victims by how sure each is.
	hits  float64
	looks chances
	// cluster is the totals of the whole cluster at the last of them.
	cluster totals
}

// fault is an incident as the detector keeps it.
type fault struct {
	suspect
	key     faultKey
	profile *profile
	score   float64
	// trend is the evidence at its opening plus all since, and peak the most that has been.
	trend, peak float64
	// spared says that a job ran right through its first failures.
	spared bool
	rivals []suspect // parts that explain it about as well

	onset                           serial
	openedAt, firstSign, resolvedAt int64
	ending                          string          // why it counts as resolved
	closed                          bool            // by an admin, and never to reopen
	adopted                         *model.Incident // if it is older than all that the detector has seen

	victims []victim // in order
	// reviews counts how often its place was reviewed, and news the jobs since the last time.
	reviews, news int
	robbedBy      faultKey // the last fault that took a victim from it
	before        totals   // the cluster's, at the onset
	// sure is the tally up to the last sign that it is still broken, and calm is
	// the evidence of a repair since then, with which tally goes on.
	sure, tally tally
	sureUntil   serial
	sureAt      int64
	calm        float64

	wave bool // the loss of its nodes would have opened it
	lost []loss
	// signals are about the part itself, and details about a part of it.
	signals, details []model.Signal
	signalled        totals // the cluster's, at the last signal
}

func (f *fault) clone() *fault {
	clone := *f
	clone.victims, clone.rivals = slices.Clone(f.victims), slices.Clone(f.rivals)
	clone.lost, clone.signals = slices.Clone(f.lost), slices.Clone(f.signals)
	clone.details = slices.Clone(f.details)
	return &clone
}

// chronic reports whether a fault is only a rise in failures everywhere that names no
// cause and has lasted for hours. The usual rates then learn from its victims, so that
// a change in what users run does not stay the system's fault for ever.
func (f *fault) chronic(now int64) bool {
	named := f.tally.looks[storage] + f.tally.looks[fabric]
	return f.kind == model.IncidentService && len(f.signals) == 0 && 10*named < f.tally.hits && now-f.openedAt > 2*hour
}

func (f *fault) users() int {
	users := make([]userID, len(f.victims))
	for i, v := range f.victims {
		users[i] = v.user
	}
	return len(sorted(users))
}

// kills estimates the share of exposed jobs that the fault kills. Direct evidence
// alone, such as a cable that logs errors, says little about that.
func (f *fault) kills() float64 {
	t := &f.sure
	if len(f.signals) > 0 {
		t = &f.tally
	}
	return min(max((t.hits+priorVictims*f.profile.kills)/float64(t.jobs+priorVictims), .02), .95)
}

// causes is the chance that the fault makes an exposed job fail as this one did.
func (f *fault) causes(x *failure) float64 {
	looks := (f.tally.looks.of(x.outcome) + 2*priorVictims*f.profile.looks.of(x.outcome)) / (f.tally.hits + 2*priorVictims)
	return f.kills() * looks * x.blame(f.nodes)
}

// share is the chance that the fault, and not the job itself, caused a failure.
func (f *fault) share(x *failure) float64 {
	caused := f.causes(x)
	return caused / (caused + escape(x.outcome, f.kills())*x.habitual)
}

// exposes reports whether the fault could have killed a job that ran on its nodes.
func (f *fault) exposes(t trial, start int64) bool {
	if f.kind == model.IncidentOutage && len(f.lost) > 0 && start > f.lost[len(f.lost)-1].at+waveWindow {
		return false
	}
	return f.profile.exposes(t) || f.swept()
}

// count takes in one exposed job, which is its victim if claimed, and returns what it says for the fault.
func (f *fault) count(s serial, x *failure, claimed bool, cluster totals) float64 {
	kills := min(max(f.kills(), .1), .9)
	evidence := spared(kills)
	f.tally.jobs++
	if x != nil {
		evidence = struck(x.outcome, kills, f.causes(x), x.habitual)
		share := f.share(x)
		f.tally.hits += share
		f.tally.looks[x.outcome] += share
		if x.outcome != stopped || claimed {
			f.tally.failed++
		}
	}
	if claimed {
		f.add(x)
	}
	f.tally.cluster = cluster
	if f.calm = max(0, f.calm-evidence); f.calm == 0 && claimed {
		f.sure, f.sureUntil, f.sureAt = f.tally, s, x.at
	}
	return evidence
}

func (f *fault) add(x *failure) {
	i, found := f.search(x.serial)
	if !found {
		f.victims = slices.Insert(f.victims, i, victim{x.serial, x.id, x.job, x.user, x.broke, x.outcome, x.cause, f.share(x) > .85})
	}
}

func (f *fault) drop(s serial) {
	if i, found := f.search(s); found {
		f.victims = slices.Delete(f.victims, i, i+1)
	}
}

func (f *fault) search(s serial) (int, bool) {
	return slices.BinarySearchFunc(f.victims, s, func(v victim, s serial) int { return int(v.serial - s) })
}
