package verdict

import (
	"fmt"

	"inquest/internal/exitcode"
	"inquest/internal/human"
	"inquest/internal/model"
)

// memoryUse is a peak and the limit that applied to it, in bytes; 0 is "not known".
type memoryUse struct {
	peak, limit int64
	nodes       int64 // how many nodes the two figures cover
}

func (m memoryUse) overLimit() bool { return m.limit > 0 && m.peak > m.limit }
func (m memoryUse) nearLimit() bool { return m.limit > 0 && m.peak >= m.limit-m.limit/20 }

func memoryOf(a *model.Attempt) memoryUse {
	nodes := int64(max(a.NodeCount, 1))
	if a.Memory.PeakIsTotal {
		return memoryUse{a.Memory.Peak, a.Memory.Request, nodes}
	}
	use := memoryUse{a.Memory.Peak, a.Memory.Request / nodes, 1}
	for i := range a.Steps {
		use.peak = max(use.peak, a.Steps[i].PeakMemory)
	}
	return use
}

// memoryUse prefers the figures in the message of the kill to accounting's samples.
func (a *analysis) memoryUse() memoryUse {
	use := memoryOf(a.attempt)
	if r := &a.reading; r.Cause == model.CauseMemoryLimit {
		use.peak = max(use.peak, r.Bytes)
		if r.Limit > 0 {
			use.limit = r.Limit
		}
	}
	return use
}

// memoryKill explains a step that the scheduler killed for its memory, or is nil.
func (a *analysis) memoryKill() *diagnosis {
	if a.step == nil {
		return nil
	}
	printed := a.reading.Cause == model.CauseMemoryLimit
	switch {
	case a.step.Ending == model.EndingMemoryLimit:
		if a.step.Kind == model.StepContainer && !printed {
			return a.memoryLimit(model.ConfidenceMedium)
		}
		return a.memoryLimit(model.ConfidenceHigh)
	case !killedByScheduler(a.step):
		return nil
	case printed || a.memoryUse().overLimit():
		return a.memoryLimit(model.ConfidenceHigh)
	case a.outputRead:
		return nil // such a kill always says so there, so a kill by an admin is likelier
	default:
		d := a.memoryLimit(model.ConfidenceMedium)
		d.summary, d.weak = stepTitle(a.step)+" was killed by root, as when a job passes its memory request", true
		return d
	}
}

// memoryKillByCancel explains a whole job that the scheduler cancelled for its memory, or is nil.
func (a *analysis) memoryKillByCancel() *diagnosis {
	switch {
	case a.attempt.Ending != model.EndingCancelled || !isRoot(a.attempt.CancelledBy):
		return nil
	case a.reading.Cause == model.CauseMemoryLimit && !a.reading.Recovered:
		return a.fromOutput()
	case !a.outputRead && a.memoryUse().overLimit():
		d := a.memoryLimit(model.ConfidenceMedium)
		d.weak = true
		return d
	default:
		return nil
	}
}

// killedNearMemoryLimit suspects memory where both a SIGKILL and the peak point to it, or is nil.
func (a *analysis) killedNearMemoryLimit(seen string, exit model.Exit) *diagnosis {
	use := a.memoryUse()
	if exitcode.PossibleSignal(exit) != exitcode.Kill || !use.nearLimit() {
		return nil
	}
	d := a.memoryLimit(model.ConfidenceLow)
	d.summary = fmt.Sprintf("%s, with %s in use of the %s that it asked for", seen, human.Bytes(use.peak), human.Bytes(use.limit))
	d.weak = true
	if use.overLimit() {
		d.confidence = model.ConfidenceMedium
	}
	return d
}

func (a *analysis) memoryLimit(confidence model.Confidence) *diagnosis {
	use := a.memoryUse()
	d := diagnose(model.CauseMemoryLimit, confidence, "it was killed for passing its memory request")
	if use.nodes > 1 && use.limit > 0 && a.attempt.Memory.LimitScope != model.LimitPerJob && !use.overLimit() {
		// One node passed its part of the request, and the total does not say by how much.
		if use.peak > 0 {
			d.evidence = append(d.evidence, model.Evidence{
				Source: model.SourceAccounting,
				Text:   fmt.Sprintf("its %d nodes together peaked at %s; no one node's peak is recorded", use.nodes, human.Bytes(use.peak)),
			})
		}
		use = memoryUse{0, use.limit / use.nodes, 1}
	}
	if a.reading.Cause == model.CauseMemoryLimit {
		d.rule = a.reading.Rule
	}
	switch {
	case use.overLimit():
		d.summary = fmt.Sprintf("it was killed for using %s, with a limit of %s%s", human.Bytes(use.peak), human.Bytes(use.limit), a.perNode(use))
	case use.limit > 0:
		d.summary += " of " + human.Bytes(use.limit) + a.perNode(use)
	case use.peak > 0:
		d.summary += ", at a peak of " + human.Bytes(use.peak)
	}
	if use.peak > 0 && use.limit > 0 && !use.nearLimit() {
		d.evidence = append(d.evidence, model.Evidence{
			Source: model.SourceAccounting,
			Text:   "the highest sample was " + human.Bytes(use.peak) + ", but samples miss short peaks, and may be of one task",
		})
	}
	a.adviseMemory(d, use)
	return d
}

func (a *analysis) perNode(use memoryUse) string {
	switch {
	case a.attempt.NodeCount <= 1:
		return ""
	case use.nodes == 1:
		return " a node"
	default:
		return " for the whole job"
	}
}
