package verdict

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

// weighNodeLogs lets the nodes' logs confirm a theory, or name the fault behind it.
func (q *inquiry) weighNodeLogs(t *theory) *theory {
	for _, line := range q.logs {
		switch {
		case line.Rule == t.rule:
			return t // a line cannot confirm itself
		case line.rule.Cause == t.cause:
			return q.confirmed(t, line)
		case q.liesBehind(line, t):
			logged := q.fromLog(line)
			if t.cause == model.CauseNodeFailure {
				logged.summary += "; the node was then lost"
			} else if t.cause != model.CauseUnknown && !line.named {
				logged.confidence = atMostMedium(logged.confidence)
			}
			logged.reporter = t.reporter
			return logged
		}
	}
	return t
}

func (q *inquiry) liesBehind(line logLine, t *theory) bool {
	cause := line.rule.Cause
	switch {
	case line.rule.Severity == model.SeverityWarning:
		return false
	case t.cause == model.CauseMemoryLimit && cause == model.CauseMemoryExhausted:
		return line.named || !q.sharesNodes() && !q.memoryUse().overLimit()
	case t.cause == model.CauseNodeFailure:
		onLostNode := len(t.suspects) == 0 || slices.Contains(t.suspects, line.Node)
		return onLostNode && !line.secondHand() && t.canFollow(cause) && q.logConfidence(line) != model.ConfidenceLow
	case line.named:
		return t.canFollow(cause) || t.cause == model.CauseAppError && q.nearEnd(line.End(), LogsBefore, LogsAfter)
	default:
		return t.canFollow(cause) && (t.cause == model.CauseUnknown || q.logConfidence(line) != model.ConfidenceLow)
	}
}

func (q *inquiry) confirmed(t *theory, line logLine) *theory {
	logged := q.fromLog(line)
	if t.weak && !logged.weak {
		logged.confidence, logged.reporter = surer(logged.confidence, t.confidence), cmp.Or(t.reporter, logged.reporter)
		return logged
	}
	t.confidence, t.onset = surer(t.confidence, logged.confidence), earliest(t.onset, logged.onset)
	if len(logged.suspects) > 0 && (t.cause != model.CauseNodeFailure || len(t.suspects) == 0) {
		t.suspects = logged.suspects
	}
	return t
}

func (q *inquiry) fromLog(line logLine) *theory {
	rule := line.rule
	t := newTheory(rule.Cause, q.logConfidence(line), cmp.Or(rule.Explanation, line.Text)+" (log of "+line.Node+")")
	t.blame, t.advice = cmp.Or(rule.Blame, t.blame), slices.Clone(rule.Advice)
	switch {
	case rule.Cause == model.CauseMemoryLimit:
		t = q.memoryLimit(t.confidence)
	case rule.Cause == model.CauseMemoryExhausted && q.sharesNodes() && !line.named:
		t.blame = model.BlameUnknown
		t.advise("Another job on the node may have used the memory up: resubmit, and ask for whole nodes if it happens again.", "")
	case rule.Cause == model.CauseMemoryExhausted:
		t.advise("The node itself had no more memory. Spread the work over more nodes, or use nodes that have more.", "")
	case t.blame == model.BlameSystem && t.confidence == model.ConfidenceLow:
		t.blame = model.BlameUnknown
	case t.blame == model.BlameSystem && rule.Cause != model.CauseFilesystem:
		t.suspects = q.accusedByLogs(rule.Cause)
	}
	t.rule, t.reporter, t.weak = rule.ID, line.Node, t.confidence == model.ConfidenceLow
	if line.Time.After(q.attempt.Start) {
		t.onset = line.Time
	}
	return t
}

func (q *inquiry) accusedByLogs(cause model.Cause) []string {
	var names []string
	for _, line := range q.logs {
		switch {
		case line.rule.Cause != cause:
		case line.secondHand():
			names = append(names, line.Peer)
		default:
			names = append(names, line.Node)
		}
	}
	return q.ownNodes(names)
}

// logConfidence is the rule's own, less a degree for each reason to doubt that the line is about this job.
func (q *inquiry) logConfidence(line logLine) model.Confidence {
	confidence := cmp.Or(line.rule.Confidence, model.ConfidenceHigh)
	if line.named {
		return confidence
	}
	if line.rule.Cause == model.CauseFabric && q.onlyNode() != "" && q.attempt.Ending != model.EndingNodeLost {
		return model.ConfidenceLow // a job on one node needs the fabric only to reach its files
	}
	lead := 2 * slack
	if q.attempt.Ending == model.EndingNodeLost {
		lead = noticeDelay
	}
	if line.End().Before(q.attempt.End.Add(-lead)) || line.Time.After(q.attempt.End.Add(slack)) {
		confidence = confidence.Lower()
	}
	if line.ofOneProcess() && q.sharesNodes() {
		confidence = confidence.Lower()
	}
	if line.ofOneProcess() && !q.statusFits(line.rule.Cause) {
		confidence = confidence.Lower()
	}
	return confidence
}

func (q *inquiry) statusFits(cause model.Cause) bool {
	_, exit := q.status()
	if cause == model.CauseAppCrash {
		return isCrash(possibleSignal(exit))
	}
	return possibleSignal(exit) == sigKill || q.attempt.Ending == model.EndingMemoryLimit || q.attempt.Ending == model.EndingNodeLost
}

// stuckOnLoggedKill explains a stopped job by a line that names it, or is nil.
// Other lines near a time limit or a cancellation merely coincide with it.
func (q *inquiry) stuckOnLoggedKill() *theory {
	if len(q.logs) == 0 || !q.logs[0].named || q.reading.Recovered || !q.logs[0].Time.Before(q.attempt.End) {
		return nil
	}
	t := q.fromLog(q.logs[0])
	t.confidence = atMostMedium(t.confidence)
	return t
}
