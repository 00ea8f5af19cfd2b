package verdict

import (
	"time"

	"inquest/internal/model"
)

// maxLaunch is the longest that a prolog is taken to run before it fails.
const maxLaunch = 15 * time.Minute

// neverStarted reports whether the attempt ended in the queue. An export may
// just lack the columns, so only a record that has its other times counts.
func (q *inquiry) neverStarted() bool {
	a := q.attempt
	if a.Nodes != "" || len(a.Steps) > 0 || a.End.IsZero() {
		return false
	}
	switch a.Ending {
	case model.EndingCancelled, model.EndingTimeLimit:
		return a.Start.IsZero() && !a.Submit.IsZero() || a.Start.Equal(a.End)
	case model.EndingFailed:
		return a.Start.IsZero() && !a.Submit.IsZero()
	default:
		return false
	}
}

func (q *inquiry) endedInQueue() *theory {
	switch q.attempt.Ending {
	case model.EndingCancelled:
		t := q.cancellation()
		t.summary += "; it had not started"
		return t
	case model.EndingTimeLimit:
		return newTheory(model.CauseTimeLimit, model.ConfidenceHigh, "it could not start in time to meet its deadline").
			advise("Set a later deadline, or ask for less time or fewer nodes so that it starts sooner.", "")
	default:
		t := guess(model.CauseLaunch, model.ConfidenceMedium, "the scheduler gave up on it before it started")
		t.blame = model.BlameUnknown
		return t.advise("Check that its queue and account allow what it asks for, and that what it depends on succeeded.", "")
	}
}

func setupFailure() *theory {
	return newTheory(model.CauseEnvironment, model.ConfidenceHigh, "its output file or working directory could not be opened, so nothing ran").
		advise("Create the directory before you submit, on a filesystem that the nodes mount, and check that you may write there.", "")
}

// launchFailure explains an attempt that the system could not start, or is nil.
// A failed prolog is recorded as root's cancellation, or as a requeue.
func (q *inquiry) launchFailure() *theory {
	stated := q.attempt.Ending == model.EndingLaunchFailed
	if !stated && !q.endedAtLaunch() {
		return nil
	}
	nodes := nodesOf(q.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class == model.ReasonLaunch && within(e.Start, q.attempt.Start, q.attempt.End.Add(slack))
	}))
	t := newTheory(model.CauseLaunch, model.ConfidenceHigh, "the scheduler could not start it")
	printed := q.reading.Cause == model.CauseLaunch && q.reading.Blame != model.BlameUser
	switch {
	case len(nodes) > 0:
		t.suspects = nodes
	case stated || printed:
		t.suspects = q.unlaunchableNodes()
	case q.stoppedBeforeScript():
		t.confidence, t.weak, t.suspects = model.ConfidenceMedium, true, listOf(q.onlyNode())
	default:
		return nil
	}
	if len(t.suspects) > 0 {
		t.summary += " on " + describeNodes(t.suspects)
	}
	if t.weak {
		t.summary += ": it ended before its script began, as when a prolog fails"
	}
	if printed {
		t.rule = q.reading.Rule
	}
	return t
}

// endedAtLaunch reports whether the ending fits a failed launch. The drain for
// another job's prolog is recorded when this one ends, so the drain is not enough.
func (q *inquiry) endedAtLaunch() bool {
	a := q.attempt
	switch {
	case a.Start.IsZero():
		return false
	case a.Ending == model.EndingFailed:
		return a.RunTime() <= slack && len(a.Steps) > 0 && !q.scriptRan() && !q.outputShowsCause()
	case a.Ending == model.EndingRequeued, a.Ending == model.EndingCancelled && isRoot(a.CancelledBy):
		return a.RunTime() <= slack || a.RunTime() <= maxLaunch && !q.scriptRan()
	default:
		return false
	}
}

// stoppedBeforeScript reports whether a script was recorded, but ended at once and with no status.
func (q *inquiry) stoppedBeforeScript() bool {
	return q.attempt.RunTime() <= time.Second && len(q.attempt.Steps) > 0 && !q.scriptRan() && len(q.downAtEnd()) == 0
}

func (q *inquiry) unlaunchableNodes() []string {
	if nodes := nodesOf(q.downAtEnd()); len(nodes) > 0 {
		return nodes
	}
	if nodes := q.ownNodes(append(listOf(q.attempt.FailedNode), q.reading.Suspects...)); len(nodes) > 0 {
		return nodes
	}
	return listOf(q.onlyNode())
}
