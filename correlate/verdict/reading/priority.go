package reading

import (
	"cmp"
	"slices"
	"time"

	"inquest/internal/model"
)

// priority is a candidate's claim to be the cause. The highest wins.
type priority int

const (
	priorityRecovered   priority = iota // the job got past it
	priorityUnexplained                 // something failed, and this does not say what
	priorityAftermath                   // it follows failures, but suggests a cause
	priorityPeerGone                    // it only saw another process go
	priorityRanOn                       // a process died, and the job ran on
	priorityHint                        // it could mean many things
	priorityWarning                     // jobs often get past it
	priorityEnding                      // the scheduler's ending
	priorityLikely                      // an error that a more exact one may explain
	priorityWitness                     // a peer fell silent, and nothing says that it died
	priorityPeerError                   // a likely error that explains a witness
	priorityCertain                     // it names the cause
	priorityConclusive                  // the scheduler's finding, made after the fact
)

// teardown is how long before the scheduler's own line its signals may land.
const teardown = 30 * time.Second

// prioritize gives each candidate its priority, and sorts them by it.
func (a *assessment) prioritize() {
	for _, c := range a.candidates {
		a.markRecovery(c)
	}
	a.ending = a.schedulerEnding()
	for _, c := range a.candidates {
		c.priority = a.priorityOf(c)
	}
	for _, c := range a.candidates {
		if c.is(model.RoleWitness) && c.priority >= priorityPeerGone {
			a.checkWitness(c)
		}
	}
	for _, c := range a.candidates {
		a.refine(c)
	}
	slices.SortStableFunc(a.candidates, compareCandidates)
}

// schedulerEnding prefers the ending that gives a reason to a bare cancellation.
func (a *assessment) schedulerEnding() *candidate {
	var best *candidate
	for _, c := range a.candidates {
		if c.is(model.RoleEnding) && !c.recovered && (best == nil || certainty(c) > certainty(best)) {
			best = c
		}
	}
	return best
}

func (a *assessment) priorityOf(c *candidate) priority {
	switch {
	case c == a.ending:
		return priorityEnding
	case c.recovered && !c.fatal():
		return priorityRecovered
	case c.cause == model.CauseUnknown && c.is(model.RoleWitness):
		return priorityPeerGone
	case c.cause == model.CauseUnknown:
		return priorityUnexplained
	case c.is(model.RoleAftermath):
		return priorityAftermath
	case c.recovered:
		return priorityRanOn
	case c.is(model.RoleEnding):
		return priorityAftermath
	case c.missesFile() && a.failsBefore(c):
		return priorityRecovered // it is the result of the program that failed
	case c.rule.Late:
		return priorityConclusive
	case a.ending != nil && a.yieldsToEnding(c):
		return priorityAftermath
	default:
		return a.ownPriority(c)
	}
}

func (a *assessment) ownPriority(c *candidate) priority {
	switch {
	case c.rule.Confidence == model.ConfidenceLow:
		return priorityHint
	case c.rule.Severity == model.SeverityWarning && (c.rule.Confidence != model.ConfidenceHigh || !a.failsAfter(c)):
		return priorityWarning
	case c.rule.Severity == model.SeverityWarning:
		return priorityLikely
	case c.is(model.RoleWitness) && !c.rule.General:
		return priorityWitness
	case c.rule.Confidence == model.ConfidenceMedium || c.overflowed:
		return priorityLikely
	default:
		return priorityCertain
	}
}

// yieldsToEnding reports whether the scheduler's ending explains the job better
// than c: c came of its signals, or did not stop the job.
func (a *assessment) yieldsToEnding(c *candidate) bool {
	if c.rule.Severity == model.SeverityWarning || a.ranOnUntilEnded(c) {
		return true
	}
	if !a.ending.rule.Late && a.ending.precedes(c) {
		return true
	}
	ended, seen := a.ending.match.Time, c.match.Time
	return c.is(model.RoleWitness) && !seen.IsZero() && ended.Sub(seen).Abs() < teardown
}

// checkWitness looks for the death that a witness may merely have seen. Lines
// of different ranks arrive out of order, so it may be printed later.
func (a *assessment) checkWitness(witness *candidate) {
	for _, c := range a.candidates {
		if c.priority == priorityPeerGone && witness.priority == priorityHint {
			witness.priority = priorityRecovered
		}
		if c.is(model.RoleWitness) || c.rule.Severity == model.SeverityWarning {
			continue
		}
		explains := c.priority >= priorityLikely
		switch {
		case c.precedes(witness) && (explains || c.fatal() && !c.recovered && !c.sameProcess(witness)):
			witness.priority = priorityRecovered
		case witness.priority == priorityWitness && c.priority == priorityLikely && !c.overflowed && c.elsewhere(witness):
			c.priority = priorityPeerError
		}
	}
}

// refine lets c decide in place of a catch-all that it explains: the errno in
// an exception's message, the text under a heading, the failed start that a
// library's error led to, or the exit code of a workflow's task.
func (a *assessment) refine(c *candidate) {
	for _, other := range a.candidates {
		switch {
		case other.is(model.RoleAftermath) && other.cause == model.CauseAppError && other.rule.Context.Heads() && c.explainedByExitCode():
			other.priority = min(other.priority, priorityUnexplained)
		case !other.rule.General || c.vague() || !c.is(model.RoleCause):
		case other.vague() && c.sameLine(other) && c.priority < other.priority:
			c.priority, c.recovered = other.priority, other.recovered
		case other.heads(c) && !other.recovered:
			c.priority, c.recovered = max(c.priority, other.priority), false
			other.priority = min(other.priority, priorityHint)
		case other.cause == model.CauseCommLibrary && c.cause == model.CauseCommSetup && c.priority >= priorityLikely:
			other.priority = min(other.priority, priorityHint)
		}
	}
}

// compareCandidates puts the strongest first. Among equals the earliest is the
// cause, except that the surest comes first where order says little.
func compareCandidates(a, b *candidate) int {
	if a.priority != b.priority {
		return cmp.Compare(b.priority, a.priority)
	}
	if orderSaysLittle(a.priority) && certainty(a) != certainty(b) {
		return cmp.Compare(certainty(b), certainty(a))
	}
	switch {
	case a.precedes(b):
		return -1
	case b.precedes(a):
		return 1
	case a.vague() == b.vague():
		return cmp.Compare(certainty(b), certainty(a))
	case b.vague():
		return -1
	default:
		return 1
	}
}

func orderSaysLittle(s priority) bool {
	return s == priorityAftermath || s == priorityConclusive
}

func certainty(c *candidate) int {
	return slices.Index([]model.Confidence{model.ConfidenceLow, model.ConfidenceMedium, model.ConfidenceHigh}, c.confidence)
}
