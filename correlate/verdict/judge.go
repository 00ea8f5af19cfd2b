package verdict

import (
	"cmp"
	"strconv"

	"inquest/internal/exitcode"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// Judge gives verdicts. It is safe for concurrent use.
type Judge struct {
	Rules   model.RuleBook
	Dialect model.Dialect // without one, advice has no commands
}

// Verdict judges one attempt. It is deterministic, and leaves Revision and
// UpdatedAt to the caller. The symptom ignores the case's Incident and Overruling.
func (j Judge) Verdict(c *Case) (model.Verdict, model.Symptom) {
	c = withJobEvents(c)
	a := j.analyze(c)
	d := a.explain()
	a.limitSelfReported(d)
	a.excuseMaintenance(d)
	symptom := a.symptom(d)

	a.reviseByIncident(d)
	a.reviseByAdmin(d)
	verdict := header(c)
	verdict.Judgement = model.Judgement{
		Cause:      d.cause,
		Blame:      d.blame,
		Confidence: d.confidence,
		Summary:    d.summary,
		Suspects:   hostlist.Compress(d.suspects),
		Evidence:   a.evidence(d),
		Advice:     a.advice(d),
		Unchecked:  a.unchecked(),
	}
	verdict.Corroborated = d.blame == model.BlameSystem && !d.selfReported
	if d.incident != nil {
		verdict.Incident = new(d.incident.ID)
	}
	return verdict, symptom
}

// explain finds the diagnosis that the attempt's own evidence supports best.
func (a *analysis) explain() *diagnosis {
	switch {
	case !a.attempt.Finished():
		return a.unfinished()
	case a.succeeded():
		return a.success()
	case a.neverStarted():
		return a.endedInQueue()
	}
	if d := a.launchFailure(); d != nil {
		return d
	}
	switch a.attempt.Ending {
	case model.EndingNodeLost:
		return a.weighNodeLogs(a.nodeLoss())
	case model.EndingMemoryLimit:
		return a.weighNodeLogs(a.memoryLimit(model.ConfidenceHigh))
	case model.EndingTimeLimit:
		return a.stoppedOrStuck(a.timeLimit(), "its time ran out")
	case model.EndingCancelled:
		return a.stoppedOrStuck(a.cancellation(), a.whoCancelled())
	case model.EndingPreempted:
		return a.preemption()
	case model.EndingRequeued:
		return a.requeue()
	case model.EndingResized:
		return a.resize()
	case model.EndingResourceLimit:
		return resourceLimit()
	case model.EndingSetupFailed:
		return setupFailure()
	default:
		return a.ownFailure()
	}
}

// ownFailure explains an attempt, or a step of it, that ended by itself: first
// from what it shows, and then from what its nodes add.
func (a *analysis) ownFailure() *diagnosis {
	d := a.weighDrains(a.weighNodeLogs(a.weighDeadPeer(a.fromJob())))
	if a.attempt.Ending == model.EndingCompleted {
		d.summary += "; the job's script still exited 0"
		if a.step == nil {
			d.confidence = atMostMedium(d.confidence) // the script may have expected that failure
		}
	}
	return d
}

// fromJob weighs the steps, the output and the exit status.
func (a *analysis) fromJob() *diagnosis {
	if d := a.memoryKill(); d != nil {
		return d
	}
	shown, status := a.fromOutput(), a.fromStatus()
	switch {
	case shown == nil:
		return status
	case a.outputShowsCrash() && a.statusFits(model.CauseAppCrash) && shown.confidence != model.ConfidenceLow:
		shown.confidence = model.ConfidenceHigh // two sources agree
		return shown
	case shown.cause == status.cause:
		shown.confidence = surer(shown.confidence, status.confidence)
		return shown
	case shown.weak && status.confidence != model.ConfidenceLow:
		return status
	case shown.cause == model.CauseFabric && a.stepFaulted():
		status.summary += ", and its peers then lost their connections to it"
		return status
	default:
		return shown
	}
}

func (a *analysis) symptom(d *diagnosis) model.Symptom {
	symptom := model.Symptom{
		Cause: d.cause, Blame: d.blame, Weak: d.weak, OutputRead: a.outputRead, Rule: d.rule,
		Reporter: d.reporter, Suspects: hostlist.Compress(d.suspects), Signature: a.signature(), Exit: a.attempt.Exit.Code,
	}
	if signal := exitcode.PossibleSignal(a.attempt.Exit); signal != 0 {
		symptom.Exit = 128 + signal
	}
	if !a.attempt.Finished() || d.onset.Before(a.attempt.End) {
		symptom.Onset = d.onset
	}
	return symptom
}

// signature is the masked line of the job's own error, or "" if the scheduler's last word is all that it printed.
func (a *analysis) signature() string {
	if r := &a.reading; r.Cause != r.Ending && r.Cause != model.CauseNone && !r.Recovered {
		return scan.Signature(r.KeyLine, a.attempt.User.Name)
	}
	return ""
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
