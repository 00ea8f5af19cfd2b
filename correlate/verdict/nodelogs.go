package verdict

import (
	"cmp"
	"slices"

	"inquest/internal/exitcode"
	"inquest/internal/model"
)

// weighNodeLogs lets the nodes' logs confirm a diagnosis, or name the fault behind it.
func (a *analysis) weighNodeLogs(d *diagnosis) *diagnosis {
	for _, line := range a.logs {
		switch {
		case line.Rule == d.rule:
			return d // a line cannot confirm itself
		case line.rule.Cause == d.cause:
			return a.confirmed(d, line)
		case a.isRootCause(line, d):
			logged := a.fromLog(line)
			if d.cause == model.CauseNodeFailure {
				logged.summary += "; the node was then lost"
			} else if d.cause != model.CauseUnknown && !line.named {
				logged.confidence = atMostMedium(logged.confidence)
			}
			logged.reporter = d.reporter
			return logged
		}
	}
	return d
}

func (a *analysis) isRootCause(line logLine, d *diagnosis) bool {
	cause := line.rule.Cause
	switch {
	case line.rule.Severity == model.SeverityWarning:
		return false
	case d.cause == model.CauseMemoryLimit && cause == model.CauseMemoryExhausted:
		return line.named || !a.sharesNodes() && !a.memoryUse().overLimit()
	case d.cause == model.CauseNodeFailure:
		onLostNode := len(d.suspects) == 0 || slices.Contains(d.suspects, line.Node)
		return onLostNode && !line.aboutPeer() && d.canFollow(cause) && a.logConfidence(line) != model.ConfidenceLow
	case line.named:
		return d.canFollow(cause) || d.cause == model.CauseAppError && a.nearEnd(line.End(), LogsBefore, LogsAfter)
	default:
		return d.canFollow(cause) && (d.cause == model.CauseUnknown || a.logConfidence(line) != model.ConfidenceLow)
	}
}

func (a *analysis) confirmed(d *diagnosis, line logLine) *diagnosis {
	logged := a.fromLog(line)
	if d.weak && !logged.weak {
		logged.confidence, logged.reporter = surer(logged.confidence, d.confidence), cmp.Or(d.reporter, logged.reporter)
		return logged
	}
	d.confidence, d.onset = surer(d.confidence, logged.confidence), earliest(d.onset, logged.onset)
	d.selfReported = d.selfReported && logged.weak
	if len(logged.suspects) > 0 && (d.cause != model.CauseNodeFailure || len(d.suspects) == 0) {
		d.suspects = logged.suspects
	}
	return d
}

func (a *analysis) fromLog(line logLine) *diagnosis {
	rule := line.rule
	d := diagnose(rule.Cause, a.logConfidence(line), cmp.Or(rule.Explanation, line.Text)+" (log of "+line.Node+")")
	d.blame, d.advice = cmp.Or(rule.Blame, d.blame), slices.Clone(rule.Advice)
	switch {
	case rule.Cause == model.CauseMemoryLimit:
		d = a.memoryLimit(d.confidence)
	case rule.Cause == model.CauseMemoryExhausted && a.sharesNodes() && !line.named:
		d.blame = model.BlameUnknown
		d.advise("Another job on the node may have used the memory up: resubmit, and ask for whole nodes if it happens again.", "")
	case rule.Cause == model.CauseMemoryExhausted:
		d.advise("The node itself had no more memory. Spread the work over more nodes, or use nodes that have more.", "")
	case d.blame == model.BlameSystem && d.confidence == model.ConfidenceLow:
		d.blame = model.BlameUnknown
	case d.blame == model.BlameSystem && rule.Cause != model.CauseFilesystem:
		d.suspects = a.suspectsInLogs(rule.Cause)
	}
	d.rule, d.reporter, d.weak = rule.ID, line.Node, d.confidence == model.ConfidenceLow
	if line.Time.After(a.attempt.Start) {
		d.onset = line.Time
	}
	return d
}

func (a *analysis) suspectsInLogs(cause model.Cause) []string {
	var names []string
	for _, line := range a.logs {
		switch {
		case line.rule.Cause != cause:
		case line.aboutPeer():
			names = append(names, line.Peer)
		default:
			names = append(names, line.Node)
		}
	}
	return a.ownNodes(names)
}

// logConfidence is the rule's own, less a degree for each reason to doubt that the line is about this job.
func (a *analysis) logConfidence(line logLine) model.Confidence {
	confidence := cmp.Or(line.rule.Confidence, model.ConfidenceHigh)
	if line.named {
		return confidence
	}
	if line.rule.Cause == model.CauseFabric && a.onlyNode() != "" && a.attempt.Ending != model.EndingNodeLost {
		return model.ConfidenceLow // a job on one node needs the fabric only to reach its files
	}
	lead := 2 * slack
	if a.attempt.Ending == model.EndingNodeLost {
		lead = noticeDelay
	}
	if line.End().Before(a.attempt.End.Add(-lead)) || line.Time.After(a.attempt.End.Add(slack)) {
		confidence = confidence.Lower()
	}
	mayUseNoGPU := line.rule.Cause == model.CauseGPUFault && a.attempt.GPUs == 0 && a.reading.Cause != model.CauseGPUFault
	if a.sharesNodes() && (line.ofOneProcess() || mayUseNoGPU) {
		confidence = confidence.Lower()
	}
	if line.ofOneProcess() && !a.statusFits(line.rule.Cause) {
		confidence = confidence.Lower()
	}
	return confidence
}

func (a *analysis) statusFits(cause model.Cause) bool {
	_, exit := a.status()
	if cause == model.CauseAppCrash {
		return exitcode.IsCrash(exitcode.PossibleSignal(exit))
	}
	return exitcode.PossibleSignal(exit) == exitcode.Kill || a.attempt.Ending == model.EndingMemoryLimit || a.attempt.Ending == model.EndingNodeLost
}

// stuckOnLoggedKill explains a stopped job by a line that names it, or is nil.
// Other lines near a time limit or a cancellation merely coincide with it.
func (a *analysis) stuckOnLoggedKill() *diagnosis {
	if len(a.logs) == 0 || !a.logs[0].named || a.reading.Recovered || !a.logs[0].Time.Before(a.attempt.End) {
		return nil
	}
	d := a.fromLog(a.logs[0])
	d.confidence = atMostMedium(d.confidence)
	return d
}
