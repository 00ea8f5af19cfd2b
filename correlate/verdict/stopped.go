package verdict

import (
	"inquest/internal/human"
	"inquest/internal/model"
)

// stoppedOrStuck weighs a time limit or a cancellation against what came
// before it: a job that broke may hang until something ends it.
func (a *analysis) stoppedOrStuck(stopped *diagnosis, until string) *diagnosis {
	if d := a.memoryKillByCancel(); d != nil {
		return d
	}
	d := a.stuck()
	if d == nil {
		if a.outputShowsCause() && canHang(a.reading.Cause) && a.attempt.Ending == model.EndingTimeLimit {
			stopped.confidence = atMostMedium(stopped.confidence)
			stopped.advise("Its output also holds an error. Check that it worked on after that before you ask for more time.", "")
		}
		return stopped
	}
	d = a.weighDrains(a.weighNodeLogs(d))
	d.summary += "; the job then hung until " + until
	if a.attempt.Ending == model.EndingTimeLimit {
		d.advise("More time will not help: the job was already broken.", "")
	}
	return d
}

// stuck returns what broke a job that then did not end, or nil.
func (a *analysis) stuck() *diagnosis {
	if d := a.memoryKill(); d != nil && !a.carriedOn() {
		d.confidence = atMostMedium(d.confidence)
		return d
	}
	if d := a.stuckOnDeadNode(); d != nil {
		return d
	}
	if a.outputShowsCause() && a.precededStop() && (a.errorCanHang() || canHang(a.reading.Cause) && a.stoppedUntilEnd()) {
		d := a.fromJob()
		if a.step == nil {
			d.confidence = atMostMedium(d.confidence) // it may have worked on in silence
		}
		return d
	}
	// Output that shows no crash before the stop means a crash while being stopped.
	if a.stepFaulted() && (!a.outputRead || a.outputShowsCrash()) {
		return a.fromJob()
	}
	if d := a.stuckOnLoggedKill(); d != nil || !a.stoppedUntilEnd() {
		return d
	}
	return diagnose(model.CauseHang, model.ConfidenceMedium, "its steady output stopped "+human.Duration(a.attempt.End.Sub(a.rhythm().Last))+" before its end")
}

// stoppedUntilEnd reports whether the job was seen to have stopped, and not long before it ended.
func (a *analysis) stoppedUntilEnd() bool {
	r := a.rhythm()
	return outputStopped(r) && a.attempt.End.Sub(r.Checked) <= r.Silence()/3+slack
}

// outputShowsCrash reports whether the output shows a crash, however faintly, with no progress after it.
func (a *analysis) outputShowsCrash() bool {
	return a.reading.Cause == model.CauseAppCrash && !a.reading.Recovered
}

func (a *analysis) carriedOn() bool {
	return a.reading.Recovered && a.reading.Cause == model.CauseMemoryLimit
}

// precededStop reports whether the output's cause came before the scheduler's
// signal, and long enough to speak of a hang, as far as its time is known.
func (a *analysis) precededStop() bool {
	at := a.plausible(a.reading.Decisive.Time)
	return at.IsZero() || at.Before(a.attempt.End.Add(-min(slack, a.attempt.RunTime()/10)))
}

// canHang reports whether a failure of that kind leaves jobs stuck. A script
// that misses a command or a file just goes on to its next line.
func canHang(cause model.Cause) bool {
	switch cause {
	case model.CauseEnvironment, model.CauseTimeLimit, model.CauseCancelled, model.CausePreempted:
		return false
	default:
		return true
	}
}

// withRemark adds the scheduler's remark to a summary that covers several kinds of ending.
func (a *analysis) withRemark(summary string) string {
	if a.attempt.Remark == "" {
		return summary
	}
	return summary + " (" + a.attempt.Remark + ")"
}

func (a *analysis) preemption() *diagnosis {
	if by := a.preemptor(); by != "" {
		return diagnose(model.CausePreempted, model.ConfidenceHigh, "the scheduler took its nodes back for job "+by)
	}
	return diagnose(model.CausePreempted, model.ConfidenceHigh, a.withRemark("the scheduler took its nodes back"))
}

func resourceLimit() *diagnosis {
	return diagnose(model.CauseResourceLimit, model.ConfidenceHigh, "the scheduler killed it for having too many processes or threads").
		advise("Start fewer of them (threaded libraries follow OMP_NUM_THREADS), or ask for a higher limit.", "")
}

// requeue explains an attempt that was put back in the queue: the record does not say why.
func (a *analysis) requeue() *diagnosis {
	byPerson := a.attempt.CancelledBy != model.Actor{}
	switch {
	case len(a.downAtEnd()) > 0 || a.attempt.FailedNode != "":
		return a.weighNodeLogs(a.nodeLoss())
	case a.reading.Ending == model.CauseNodeFailure:
		d := a.nodeLoss()
		d.selfReported = true
		return a.weighNodeLogs(d)
	case a.reading.Ending == model.CausePreempted:
		return a.preemption()
	case !byPerson && a.attempt.Exit.Code != 0:
		return a.ownFailure()
	case byPerson:
		who := describeActor(a.attempt.CancelledBy) + " requeued it"
		return a.stoppedOrStuck(diagnose(model.CauseCancelled, model.ConfidenceHigh, who), who)
	default:
		requeued := diagnose(model.CauseCancelled, model.ConfidenceMedium, "a person, a policy or the job itself put it back in the queue")
		return a.stoppedOrStuck(requeued, "it was requeued")
	}
}

// resize explains a record that ended only because the job's set of nodes changed.
func (a *analysis) resize() *diagnosis {
	if len(a.downAtEnd()) == 0 && a.attempt.FailedNode == "" {
		return diagnose(model.CauseNone, model.ConfidenceHigh, "it changed size, and went on as its next attempt")
	}
	d := a.nodeLoss()
	d.summary += "; the job went on with its other nodes"
	return d
}
