package verdict

import (
	"time"

	"inquest/internal/model"
)

// maxLaunch is the longest that a prolog is taken to run before it fails.
const maxLaunch = 15 * time.Minute

// neverStarted reports whether the attempt ended in the queue. An export may
// just lack the columns, so only a record that has its other times counts.
func (a *analysis) neverStarted() bool {
	job := a.attempt
	if job.Nodes != "" || len(job.Steps) > 0 || job.End.IsZero() {
		return false
	}
	switch job.Ending {
	case model.EndingCancelled, model.EndingTimeLimit:
		return job.Start.IsZero() && !job.Submit.IsZero() || job.Start.Equal(job.End)
	case model.EndingFailed:
		return job.Start.IsZero() && !job.Submit.IsZero()
	default:
		return false
	}
}

func (a *analysis) endedInQueue() *diagnosis {
	switch a.attempt.Ending {
	case model.EndingCancelled:
		d := a.cancellation()
		d.summary += "; it had not started"
		return d
	case model.EndingTimeLimit:
		return diagnose(model.CauseTimeLimit, model.ConfidenceHigh, "it could not start in time to meet its deadline").
			advise("Set a later deadline, or ask for less time or fewer nodes so that it starts sooner.", "")
	default:
		d := guess(model.CauseLaunch, model.ConfidenceMedium, "the scheduler gave up on it before it started")
		d.blame = model.BlameUnknown
		return d.advise("Check that its queue and account allow what it asks for, and that what it depends on succeeded.", "")
	}
}

func setupFailure() *diagnosis {
	return diagnose(model.CauseEnvironment, model.ConfidenceHigh, "its output file or working directory could not be opened, so nothing ran").
		advise("Create the directory before you submit, on a filesystem that the nodes mount, and check that you may write there.", "")
}

// launchFailure explains an attempt that the system could not start, or is nil.
// A failed prolog is recorded as root's cancellation, or as a requeue.
func (a *analysis) launchFailure() *diagnosis {
	stated := a.attempt.Ending == model.EndingLaunchFailed || a.attempt.HeldAfterLaunch
	if !stated && !a.endedAtLaunch() {
		return nil
	}
	nodes := nodesOf(a.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class == model.ReasonLaunch && within(e.Start, a.attempt.Start, a.attempt.End.Add(slack))
	}))
	for _, line := range a.logs {
		if line.named && line.rule.Cause == model.CauseLaunch && line.rule.Severity == model.SeverityFatal {
			nodes = append(nodes, line.Node)
		}
	}
	d := diagnose(model.CauseLaunch, model.ConfidenceHigh, "the scheduler could not start it")
	printed := a.reading.Cause == model.CauseLaunch && a.reading.Blame != model.BlameUser
	switch {
	case len(nodes) > 0:
		d.suspects = a.ownNodes(nodes)
	case stated || printed:
		d.suspects, d.selfReported = a.unlaunchableNodes(), !stated && a.scriptRan()
	case a.stoppedBeforeScript():
		d.confidence, d.weak, d.suspects = model.ConfidenceMedium, true, listOf(a.onlyNode())
	default:
		return nil
	}
	if len(d.suspects) > 0 {
		d.summary += " on " + describeNodes(d.suspects)
	}
	if d.weak {
		d.summary += ": it ended before its script began, as when a prolog fails"
	}
	if printed {
		d.rule = a.reading.Rule
	}
	return d
}

// endedAtLaunch reports whether the ending fits a failed launch. The drain for
// another job's prolog is recorded when this one ends, so the drain is not enough.
func (a *analysis) endedAtLaunch() bool {
	job := a.attempt
	switch {
	case job.Start.IsZero():
		return false
	case job.Ending == model.EndingFailed:
		return job.RunTime() <= slack && len(job.Steps) > 0 && !a.scriptRan() && !a.outputShowsCause()
	case job.Ending == model.EndingRequeued, job.Ending == model.EndingCancelled && isRoot(job.CancelledBy):
		return job.RunTime() <= slack || job.RunTime() <= maxLaunch && !a.scriptRan()
	default:
		return false
	}
}

// stoppedBeforeScript reports whether a script was recorded, but ended at once and with no status.
func (a *analysis) stoppedBeforeScript() bool {
	return a.attempt.RunTime() <= time.Second && len(a.attempt.Steps) > 0 && !a.scriptRan() && len(a.downAtEnd()) == 0
}

func (a *analysis) unlaunchableNodes() []string {
	if nodes := nodesOf(a.downAtEnd()); len(nodes) > 0 {
		return nodes
	}
	if nodes := a.ownNodes(append(listOf(a.attempt.FailedNode), a.reading.Suspects...)); len(nodes) > 0 {
		return nodes
	}
	return listOf(a.onlyNode())
}
