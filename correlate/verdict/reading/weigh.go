package reading

import (
	"cmp"
	"slices"
	"time"

	"inquest/internal/model"
)

// standing is a clue's claim to be the cause. The highest wins.
type standing int

const (
	standingSurvived   standing = iota // the job got past it
	standingEcho                       // something failed, and this does not say what
	standingAftermath                  // it follows failures, but suggests a cause
	standingBystander                  // it only saw another process go
	standingOutlived                   // a process died, and the job ran on
	standingHint                       // it could mean many things
	standingWarning                    // jobs often get past it
	standingEnding                     // the scheduler's last word
	standingLikely                     // an error that a more exact one may explain
	standingWitness                    // a peer fell silent, and nothing says that it died
	standingDeath                      // a likely error that explains a witness
	standingCertain                    // it names the cause
	standingConclusive                 // the scheduler's finding, made after the fact
)

// teardown is how long before the scheduler's own line its signals may land.
const teardown = 30 * time.Second

// weigh gives each clue its standing, and sorts them by it.
func (s *story) weigh() {
	for _, c := range s.clues {
		s.markRecovery(c)
	}
	s.ending = s.lastWord()
	for _, c := range s.clues {
		c.standing = s.standingOf(c)
	}
	for _, c := range s.clues {
		if c.is(model.RoleWitness) && c.standing >= standingBystander {
			s.crossExamine(c)
		}
	}
	for _, c := range s.clues {
		s.refine(c)
	}
	slices.SortStableFunc(s.clues, compareClues)
}

// lastWord prefers the ending that gives a reason to a bare cancellation.
func (s *story) lastWord() *clue {
	var best *clue
	for _, c := range s.clues {
		if c.is(model.RoleEnding) && !c.recovered && (best == nil || certainty(c) > certainty(best)) {
			best = c
		}
	}
	return best
}

func (s *story) standingOf(c *clue) standing {
	switch {
	case c == s.ending:
		return standingEnding
	case c.recovered && !c.fatal():
		return standingSurvived
	case c.cause == model.CauseUnknown && c.is(model.RoleWitness):
		return standingBystander
	case c.cause == model.CauseUnknown:
		return standingEcho
	case c.is(model.RoleAftermath):
		return standingAftermath
	case c.recovered:
		return standingOutlived
	case c.is(model.RoleEnding):
		return standingAftermath
	case c.rule.Late:
		return standingConclusive
	case s.ending != nil && s.yieldsToEnding(c):
		return standingAftermath
	default:
		return s.ownStanding(c)
	}
}

func (s *story) ownStanding(c *clue) standing {
	switch {
	case c.rule.Confidence == model.ConfidenceLow:
		return standingHint
	case c.rule.Severity == model.SeverityWarning && (c.rule.Confidence != model.ConfidenceHigh || !s.failsAfter(c)):
		return standingWarning
	case c.rule.Severity == model.SeverityWarning:
		return standingLikely
	case c.is(model.RoleWitness) && !c.rule.General:
		return standingWitness
	case c.rule.Confidence == model.ConfidenceMedium || c.overflowed:
		return standingLikely
	default:
		return standingCertain
	}
}

// yieldsToEnding reports whether the scheduler's ending explains the job better
// than c: c came of its signals, or did not stop the job.
func (s *story) yieldsToEnding(c *clue) bool {
	if c.rule.Severity == model.SeverityWarning || s.ranOnUntilEnded(c) {
		return true
	}
	if !s.ending.rule.Late && s.ending.precedes(c) {
		return true
	}
	ended, seen := s.ending.match.Time, c.match.Time
	return c.is(model.RoleWitness) && !seen.IsZero() && ended.Sub(seen).Abs() < teardown
}

// crossExamine looks for the death that a witness may merely have seen. Lines
// of different ranks arrive out of order, so it may be printed later.
func (s *story) crossExamine(witness *clue) {
	for _, c := range s.clues {
		if c.standing == standingBystander && witness.standing == standingHint {
			witness.standing = standingSurvived
		}
		if c.is(model.RoleWitness) || c.rule.Severity == model.SeverityWarning {
			continue
		}
		explains := c.standing >= standingLikely
		switch {
		case c.precedes(witness) && (explains || c.fatal() && !c.recovered && !c.sameProcess(witness)):
			witness.standing = standingSurvived
		case witness.standing == standingWitness && c.standing == standingLikely && !c.overflowed && c.elsewhere(witness):
			c.standing = standingDeath
		}
	}
}

// refine lets c decide in place of a catch-all that it explains: the errno in
// an exception's message, the text under a heading, or the failed start that a
// library's error led to.
func (s *story) refine(c *clue) {
	for _, other := range s.clues {
		switch {
		case !other.rule.General || c.vague() || !c.is(model.RoleCause):
		case other.vague() && c.sameLine(other) && c.standing < other.standing:
			c.standing, c.recovered = other.standing, other.recovered
		case other.heads(c) && !other.recovered:
			c.standing, c.recovered = max(c.standing, other.standing), false
			other.standing = min(other.standing, standingHint)
		case other.cause == model.CauseCommLibrary && c.cause == model.CauseCommSetup && c.standing >= standingLikely:
			other.standing = min(other.standing, standingHint)
		}
	}
}

// compareClues puts the strongest first. Among equals the earliest is the
// cause, except that the surest comes first where order says little.
func compareClues(a, b *clue) int {
	if a.standing != b.standing {
		return cmp.Compare(b.standing, a.standing)
	}
	if orderSaysLittle(a.standing) && certainty(a) != certainty(b) {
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

func orderSaysLittle(s standing) bool {
	return s == standingAftermath || s == standingConclusive
}

func certainty(c *clue) int {
	return slices.Index([]model.Confidence{model.ConfidenceLow, model.ConfidenceMedium, model.ConfidenceHigh}, c.rule.Confidence)
}
