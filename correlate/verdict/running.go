package verdict

import "inquest/internal/model"

// succeeded reports whether the attempt completed with no failed step. Its
// output cannot change that: jobs that succeed print errors too.
func (a *analysis) succeeded() bool {
	return a.attempt.Ending == model.EndingCompleted && a.step == nil
}

func (a *analysis) success() *diagnosis {
	d := diagnose(model.CauseNone, model.ConfidenceHigh, "it completed")
	if a.outputShowsCause() {
		d.summary, d.confidence = "it completed, though its output holds an error", model.ConfidenceMedium
		d.advise("Check its results: a script can exit 0 after one of its commands has failed.", "")
	}
	return d
}

// unfinished says what is known so far. Silence is no evidence: many jobs print little.
func (a *analysis) unfinished() *diagnosis {
	if a.attempt.Start.IsZero() {
		return diagnose(model.CauseNone, model.ConfidenceHigh, "it has not started yet")
	}
	if a.outputShowsCause() && canHang(a.reading.Cause) {
		return stillRunning(a.fromOutput())
	}
	dead := a.eventsWhere(func(e *model.NodeEvent) bool {
		return died(e) && e.Start.After(a.attempt.Start) && e.End.IsZero()
	})
	if len(dead) > 0 {
		return stillRunning(deadNodes(dead))
	}
	if len(a.logs) > 0 {
		return diagnose(model.CauseNone, model.ConfidenceLow, "it has not ended, but its nodes have logged errors that may concern it")
	}
	if !a.outputRead {
		return diagnose(model.CauseNone, model.ConfidenceLow, "it has not ended, and no failure is known")
	}
	return diagnose(model.CauseNone, model.ConfidenceMedium, "it has not ended, and shows no failure so far")
}

func stillRunning(d *diagnosis) *diagnosis {
	d.summary += "; the job has not ended, and may be stuck"
	d.confidence = atMostMedium(d.confidence)
	return d
}
