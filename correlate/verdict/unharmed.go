package verdict

import "inquest/internal/model"

// succeeded reports whether the attempt completed with no failed step. Its
// output cannot change that: jobs that succeed print errors too.
func (q *inquiry) succeeded() bool {
	return q.attempt.Ending == model.EndingCompleted && q.step == nil
}

func (q *inquiry) success() *theory {
	t := newTheory(model.CauseNone, model.ConfidenceHigh, "it completed")
	if q.outputShowsCause() {
		t.summary, t.confidence = "it completed, though its output holds an error", model.ConfidenceMedium
		t.advise("Check its results: a script can exit 0 after one of its commands has failed.", "")
	}
	return t
}

// unfinished says what is known so far. Silence is no evidence: many jobs print little.
func (q *inquiry) unfinished() *theory {
	if q.attempt.Start.IsZero() {
		return newTheory(model.CauseNone, model.ConfidenceHigh, "it has not started yet")
	}
	if q.outputShowsCause() && canHang(q.reading.Cause) {
		return stillRunning(q.fromOutput())
	}
	dead := q.eventsWhere(func(e *model.NodeEvent) bool {
		return died(e) && e.Start.After(q.attempt.Start) && e.End.IsZero()
	})
	if len(dead) > 0 {
		return stillRunning(deadNodes(dead))
	}
	if len(q.logs) > 0 {
		return newTheory(model.CauseNone, model.ConfidenceLow, "it has not ended, but its nodes have logged errors that may concern it")
	}
	if !q.outputRead {
		return newTheory(model.CauseNone, model.ConfidenceLow, "it has not ended, and no failure is known")
	}
	return newTheory(model.CauseNone, model.ConfidenceMedium, "it has not ended, and shows no failure so far")
}

func stillRunning(t *theory) *theory {
	t.summary += "; the job has not ended, and may be stuck"
	t.confidence = atMostMedium(t.confidence)
	return t
}
