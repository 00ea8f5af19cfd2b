package verdict

import (
	"cmp"
	"strconv"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Judge gives verdicts. It is safe for concurrent use.
type Judge struct {
	Rules   model.RuleBook
	Dialect model.Dialect // without one, advice has no commands
}

// Verdict judges one attempt. It is deterministic, and leaves Revision and
// UpdatedAt to the caller. The symptom ignores the case's Incident and Overruling.
func (j Judge) Verdict(c *Case) (model.Verdict, model.Symptom) {
	q := j.open(c)
	t := q.explain()
	q.excuseMaintenance(t)
	symptom := q.symptom(t)

	q.reviseByIncident(t)
	q.reviseByAdmin(t)
	verdict := header(c)
	verdict.Judgement = model.Judgement{
		Cause:      t.cause,
		Blame:      t.blame,
		Confidence: t.confidence,
		Summary:    t.summary,
		Suspects:   hostlist.Compress(t.suspects),
		Evidence:   q.evidence(t),
		Advice:     q.advice(t),
		Unchecked:  q.unchecked(),
	}
	if t.incident != nil {
		verdict.Incident = new(t.incident.ID)
	}
	return verdict, symptom
}

// explain finds the theory that the attempt's own evidence supports best.
func (q *inquiry) explain() *theory {
	switch {
	case !q.attempt.Finished():
		return q.unfinished()
	case q.succeeded():
		return q.success()
	case q.neverStarted():
		return q.endedInQueue()
	}
	if t := q.launchFailure(); t != nil {
		return t
	}
	switch q.attempt.Ending {
	case model.EndingNodeLost:
		return q.weighNodeLogs(q.nodeLoss())
	case model.EndingMemoryLimit:
		return q.weighNodeLogs(q.memoryLimit(model.ConfidenceHigh))
	case model.EndingTimeLimit:
		return q.stoppedOrStuck(q.timeLimit(), "its time ran out")
	case model.EndingCancelled:
		return q.stoppedOrStuck(q.cancellation(), q.whoCancelled())
	case model.EndingPreempted:
		return q.preemption()
	case model.EndingRequeued:
		return q.requeue()
	case model.EndingResized:
		return q.resize()
	case model.EndingResourceLimit:
		return resourceLimit()
	case model.EndingSetupFailed:
		return setupFailure()
	default:
		return q.ownFailure()
	}
}

// ownFailure explains an attempt, or a step of it, that ended by itself: first
// from what it shows, and then from what its nodes add.
func (q *inquiry) ownFailure() *theory {
	t := q.weighDrains(q.weighNodeLogs(q.weighDeadPeer(q.shownByJob())))
	if q.attempt.Ending == model.EndingCompleted {
		t.summary += "; the job's script still exited 0"
	}
	return t
}

// shownByJob weighs the steps, the output and the exit status.
func (q *inquiry) shownByJob() *theory {
	if t := q.memoryKill(); t != nil {
		return t
	}
	shown, status := q.fromOutput(), q.fromStatus()
	switch {
	case shown == nil:
		return status
	case q.outputShowsCrash() && q.statusFits(model.CauseAppCrash) && shown.confidence != model.ConfidenceLow:
		shown.confidence = model.ConfidenceHigh // two sources agree
		return shown
	case shown.cause == status.cause:
		shown.confidence = surer(shown.confidence, status.confidence)
		return shown
	case shown.weak && status.confidence != model.ConfidenceLow:
		return status
	case shown.cause == model.CauseFabric && q.stepFaulted():
		status.summary += ", and its peers then lost their connections to it"
		return status
	default:
		return shown
	}
}

func (q *inquiry) symptom(t *theory) model.Symptom {
	symptom := model.Symptom{
		Cause: t.cause, Blame: t.blame, Weak: t.weak, OutputRead: q.outputRead, Rule: t.rule,
		Reporter: t.reporter, Suspects: hostlist.Compress(t.suspects),
	}
	if !q.attempt.Finished() || t.onset.Before(q.attempt.End) {
		symptom.Onset = t.onset
	}
	return symptom
}

func header(c *Case) model.Verdict {
	a := &c.Attempt
	verdict := model.Verdict{
		ID: a.ID, Cluster: a.Cluster, Job: a.Job, Attempt: max(c.Number, 1), Name: a.Name,
		User: nameOf(a.User), Account: a.Account, Partition: a.Partition, State: a.State,
		Nodes: a.Nodes, NodeCount: a.NodeCount,
		Submit: model.OptionalTime(a.Submit), Start: model.OptionalTime(a.Start),
	}
	if !a.Finished() {
		return verdict
	}
	verdict.End = model.OptionalTime(a.End)
	if a.Exit.Signal != 0 {
		verdict.Signal = new(a.Exit.Signal)
	} else if a.Exit.Known || a.Exit.Code != 0 {
		verdict.ExitCode = new(a.Exit.Code)
	}
	return verdict
}

// nameOf returns an actor's name, or failing that their uid.
func nameOf(actor model.Actor) string {
	if !actor.HasUID {
		return actor.Name
	}
	return cmp.Or(actor.Name, strconv.FormatUint(uint64(actor.UID), 10))
}
