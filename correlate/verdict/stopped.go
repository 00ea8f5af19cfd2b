package verdict

import "inquest/internal/model"

// stoppedOrStuck weighs a time limit or a cancellation against what came
// before it: a job that broke may hang until something ends it.
func (q *inquiry) stoppedOrStuck(stopped *theory, until string) *theory {
	if t := q.memoryKillByCancel(); t != nil {
		return t
	}
	t := q.stuck()
	if t == nil {
		return stopped
	}
	t = q.weighDrains(q.weighNodeLogs(t))
	t.summary += "; the job then hung until " + until
	if q.attempt.Ending == model.EndingTimeLimit {
		t.advise("More time will not help: the job was already broken.", "")
	}
	return t
}

// stuck returns what broke a job that then did not end, or nil.
func (q *inquiry) stuck() *theory {
	if t := q.memoryKill(); t != nil && !q.carriedOn() {
		t.confidence = atMostMedium(t.confidence)
		return t
	}
	if t := q.stuckOnDeadNode(); t != nil {
		return t
	}
	if q.outputShowsCause() && q.precededStop() && canHang(q.reading.Cause) {
		t := q.shownByJob()
		if q.step == nil {
			t.confidence = atMostMedium(t.confidence) // it may have worked on in silence
		}
		return t
	}
	// Output that shows no crash before the stop means a crash while being stopped.
	if q.stepFaulted() && (!q.outputRead || q.outputShowsCrash()) {
		return q.shownByJob()
	}
	return q.stuckOnLoggedKill()
}

// outputShowsCrash reports whether the output shows a crash, however faintly, with no progress after it.
func (q *inquiry) outputShowsCrash() bool {
	return q.reading.Cause == model.CauseAppCrash && !q.reading.Recovered
}

func (q *inquiry) carriedOn() bool {
	return q.reading.Recovered && q.reading.Cause == model.CauseMemoryLimit
}

// precededStop reports whether the output's cause came before the scheduler's
// signal, as far as its time is known.
func (q *inquiry) precededStop() bool {
	at := q.plausible(q.reading.Decisive.Time)
	return at.IsZero() || at.Before(q.attempt.End)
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

// inSchedulersWords adds the scheduler's remark to a summary that covers several kinds of ending.
func (q *inquiry) inSchedulersWords(summary string) string {
	if q.attempt.Remark == "" {
		return summary
	}
	return summary + " (" + q.attempt.Remark + ")"
}

func (q *inquiry) preemption() *theory {
	return newTheory(model.CausePreempted, model.ConfidenceHigh, q.inSchedulersWords("the scheduler took its nodes back"))
}

func resourceLimit() *theory {
	return newTheory(model.CauseResourceLimit, model.ConfidenceHigh, "the scheduler killed it for having too many processes or threads").
		advise("Start fewer of them (threaded libraries follow OMP_NUM_THREADS), or ask for a higher limit.", "")
}

// requeue explains an attempt that was put back in the queue: the record does not say why.
func (q *inquiry) requeue() *theory {
	byPerson := q.attempt.CancelledBy != model.Actor{}
	switch {
	case len(q.downAtEnd()) > 0 || q.reading.Ending == model.CauseNodeFailure:
		return q.weighNodeLogs(q.nodeLoss())
	case q.reading.Ending == model.CausePreempted:
		return q.preemption()
	case !byPerson && q.attempt.Exit.Code != 0:
		return q.ownFailure()
	case byPerson:
		who := describeActor(q.attempt.CancelledBy) + " requeued it"
		return q.stoppedOrStuck(newTheory(model.CauseCancelled, model.ConfidenceHigh, who), who)
	default:
		requeued := newTheory(model.CauseCancelled, model.ConfidenceMedium, "a person, a policy or the job itself put it back in the queue")
		return q.stoppedOrStuck(requeued, "it was requeued")
	}
}

// resize explains a record that ended only because the job's set of nodes changed.
func (q *inquiry) resize() *theory {
	if len(q.downAtEnd()) == 0 && q.attempt.FailedNode == "" {
		return newTheory(model.CauseNone, model.ConfidenceHigh, "it changed size, and went on as its next attempt")
	}
	t := q.nodeLoss()
	t.summary += "; the job went on with its other nodes"
	return t
}
