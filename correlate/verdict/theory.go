package verdict

import (
	"time"

	"inquest/internal/model"
)

// A theory is one explanation of an attempt. The best one becomes its verdict.
type theory struct {
	cause      model.Cause
	blame      model.Blame
	confidence model.Confidence
	summary    string // a clause, without capital or full stop
	weak       bool   // it rests on an exit status, aftermath or a catch-all
	rule       model.RuleID
	onset      time.Time
	reporter   string
	suspects   []string
	// evidence and advice are what only this theory has to say. What is on
	// record about the attempt, and whether to resubmit, is added to any theory.
	evidence []model.Evidence
	advice   []model.Advice

	maintenance bool            // planned work excuses it
	incident    *model.Incident // that revised it
}

func newTheory(cause model.Cause, confidence model.Confidence, summary string) *theory {
	return &theory{cause: cause, blame: cause.Blame(), confidence: confidence, summary: summary}
}

// guess is a theory that better evidence should replace.
func guess(cause model.Cause, confidence model.Confidence, summary string) *theory {
	t := newTheory(cause, confidence, summary)
	t.weak = true
	return t
}

func (t *theory) advise(text, command string) *theory {
	t.advice = append(t.advice, model.Advice{Text: text, Command: command})
	return t
}

// vague reports whether the theory says only how the attempt ended, and nothing of what broke.
func (t *theory) vague() bool {
	return t.cause == model.CauseUnknown || t.cause == model.CauseTimeLimit || t.cause == model.CauseCancelled
}

// canFollow reports whether what the theory saw may be the effect of a fault of that kind.
func (t *theory) canFollow(fault model.Cause) bool {
	brokenPart := fault == model.CauseHardware || fault == model.CauseGPUFault
	switch t.cause {
	case model.CauseUnknown, model.CauseHang:
		return true
	case model.CauseFabric, model.CauseCommSetup, model.CauseCommLibrary:
		return fault != model.CauseFilesystem
	case model.CauseAppCrash:
		return brokenPart
	case model.CauseAppError:
		return t.weak || brokenPart
	case model.CauseNodeFailure:
		return brokenPart || fault == model.CauseFabric || fault == model.CauseMemoryExhausted
	default:
		return t.weak
	}
}

func surer(a, b model.Confidence) model.Confidence {
	if a == model.ConfidenceHigh || b == model.ConfidenceLow {
		return a
	}
	return b
}

func atMostMedium(c model.Confidence) model.Confidence {
	if c == model.ConfidenceHigh {
		return model.ConfidenceMedium
	}
	return c
}
