package verdict

import (
	"time"

	"inquest/internal/model"
)

// A diagnosis is one explanation of an attempt. The best one becomes its verdict.
type diagnosis struct {
	cause      model.Cause
	blame      model.Blame
	confidence model.Confidence
	summary    string // a clause, without capital or full stop
	weak       bool   // it rests on an exit status, aftermath or a catch-all
	// selfReported says that it rests on the job's output alone, which its owner can write.
	selfReported bool
	rule         model.RuleID
	onset        time.Time
	reporter     string
	suspects     []string
	// evidence and advice are what only this diagnosis has to say. What is on
	// record about the attempt, and whether to resubmit, is added to any diagnosis.
	evidence []model.Evidence
	advice   []model.Advice

	stopped     model.DelayReason // set if the job runs, but has stopped
	maintenance bool              // planned work excuses it
	incident    *model.Incident   // that revised it
}

func diagnose(cause model.Cause, confidence model.Confidence, summary string) *diagnosis {
	return &diagnosis{cause: cause, blame: cause.Blame(), confidence: confidence, summary: summary}
}

// guess is a diagnosis that better evidence should replace.
func guess(cause model.Cause, confidence model.Confidence, summary string) *diagnosis {
	d := diagnose(cause, confidence, summary)
	d.weak = true
	return d
}

func (d *diagnosis) advise(text, command string) *diagnosis {
	d.advice = append(d.advice, model.Advice{Text: text, Command: command})
	return d
}

// vague reports whether the diagnosis says only how the attempt ended, and nothing of what broke.
func (d *diagnosis) vague() bool {
	return d.cause == model.CauseUnknown || d.cause == model.CauseTimeLimit || d.cause == model.CauseCancelled
}

// canFollow reports whether what the diagnosis saw may be the effect of a fault of that kind.
func (d *diagnosis) canFollow(fault model.Cause) bool {
	brokenPart := fault == model.CauseHardware || fault == model.CauseGPUFault
	switch d.cause {
	case model.CauseUnknown, model.CauseHang:
		return true
	case model.CauseFabric, model.CauseCommSetup, model.CauseCommLibrary:
		return fault != model.CauseFilesystem
	case model.CauseAppCrash:
		return brokenPart
	case model.CauseAppError:
		return d.weak || brokenPart
	case model.CauseNodeFailure:
		return brokenPart || fault == model.CauseFabric || fault == model.CauseMemoryExhausted
	default:
		return d.weak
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
