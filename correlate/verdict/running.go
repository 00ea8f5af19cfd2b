package verdict

import "inquest/internal/model"

// succeeded reports whether the attempt completed, and neither a step nor its output shows a failure.
func (a *analysis) succeeded() bool {
	return a.attempt.Ending == model.EndingCompleted && a.step == nil && !a.failedUnnoticed()
}

// linesAfterFailure is how many lines a script may print on its way out after its program failed.
const linesAfterFailure = 2

// failedUnnoticed reports whether the output of a completed job shows that its program
// failed. Jobs that succeed print errors too, so a process must have died, or the error be its last word.
func (a *analysis) failedUnnoticed() bool {
	r := &a.reading
	rule, known := a.Rules.Rule(r.Rule)
	switch {
	case !known || !a.outputShowsCause() || rule.Confidence == model.ConfidenceLow || rule.Severity == model.SeverityWarning:
		return false
	case a.decisiveFile().Kind == model.LogTask:
		return false // a workflow that completed has retried or ignored that task
	case rule.Severity == model.SeverityFatal:
		return true
	case r.Cause == model.CauseEnvironment:
		return r.Decisive.Progress == 0 // scripts often go on well without a command or a file
	default:
		return r.Decisive.Progress <= linesAfterFailure
	}
}

func (a *analysis) success() *diagnosis {
	d := diagnose(model.CauseNone, model.ConfidenceHigh, "it completed")
	if a.outputShowsCause() {
		d.summary, d.confidence = "it completed, though its output holds an error", model.ConfidenceMedium
		d.advise("Check its results: a script can exit 0 after one of its commands has failed.", "")
	}
	return d
}

// unfinished says what is known so far.
func (a *analysis) unfinished() *diagnosis {
	if a.attempt.Start.IsZero() {
		return diagnose(model.CauseNone, model.ConfidenceHigh, "it has not started yet")
	}
	if a.attempt.Suspended {
		return diagnose(model.CauseNone, model.ConfidenceHigh, "it is suspended, by an admin or for a job of higher priority, and goes on when it is resumed")
	}
	if a.outputShowsCause() && canHang(a.reading.Cause) {
		return a.stoppedAfter(a.fromOutput())
	}
	dead := a.eventsWhere(func(e *model.NodeEvent) bool {
		return died(e) && e.Start.After(a.attempt.Start) && e.End.IsZero()
	})
	if len(dead) > 0 {
		return a.stoppedAfter(deadNodes(dead))
	}
	if len(a.logs) > 0 && !outputStopped(a.rhythm()) {
		return diagnose(model.CauseNone, model.ConfidenceLow, "it has not ended, but its nodes have logged errors that may concern it")
	}
	return a.progress()
}

func stillRunning(d *diagnosis) *diagnosis {
	d.summary += "; the job has not ended, and may be stuck"
	d.confidence = atMostMedium(d.confidence)
	return d
}
