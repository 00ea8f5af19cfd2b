package verdict

import (
	"fmt"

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
func (q *inquiry) memoryUse() memoryUse {
	use := memoryOf(q.attempt)
	if r := &q.reading; r.Cause == model.CauseMemoryLimit {
		use.peak = max(use.peak, r.Bytes)
		if r.Limit > 0 {
			use.limit = r.Limit
		}
	}
	return use
}

// memoryKill explains a step that the scheduler killed for its memory, or is nil.
func (q *inquiry) memoryKill() *theory {
	if q.step == nil {
		return nil
	}
	printed := q.reading.Cause == model.CauseMemoryLimit
	switch {
	case q.step.Ending == model.EndingMemoryLimit:
		if q.step.Kind == model.StepContainer && !printed {
			return q.memoryLimit(model.ConfidenceMedium)
		}
		return q.memoryLimit(model.ConfidenceHigh)
	case !killedByScheduler(q.step):
		return nil
	case printed || q.memoryUse().overLimit():
		return q.memoryLimit(model.ConfidenceHigh)
	case q.outputRead:
		return nil // such a kill always says so there, so root's own hand is likelier
	default:
		t := q.memoryLimit(model.ConfidenceMedium)
		t.summary, t.weak = stepTitle(q.step)+" was killed in root's name, as when a job passes its memory request", true
		return t
	}
}

// memoryKillByCancel explains a whole job that the scheduler cancelled for its memory, or is nil.
func (q *inquiry) memoryKillByCancel() *theory {
	switch {
	case q.attempt.Ending != model.EndingCancelled || !isRoot(q.attempt.CancelledBy):
		return nil
	case q.reading.Cause == model.CauseMemoryLimit && !q.reading.Recovered:
		return q.fromOutput()
	case !q.outputRead && q.memoryUse().overLimit():
		t := q.memoryLimit(model.ConfidenceMedium)
		t.weak = true
		return t
	default:
		return nil
	}
}

// killedNearMemoryLimit suspects memory where both a SIGKILL and the peak point to it, or is nil.
func (q *inquiry) killedNearMemoryLimit(seen string, exit model.Exit) *theory {
	use := q.memoryUse()
	if possibleSignal(exit) != sigKill || !use.nearLimit() {
		return nil
	}
	t := q.memoryLimit(model.ConfidenceLow)
	t.summary = fmt.Sprintf("%s, with %s in use of the %s that it asked for", seen, human.Bytes(use.peak), human.Bytes(use.limit))
	t.weak = true
	if use.overLimit() {
		t.confidence = model.ConfidenceMedium
	}
	return t
}

func (q *inquiry) memoryLimit(confidence model.Confidence) *theory {
	use := q.memoryUse()
	if !use.overLimit() && use.limit > 0 {
		// The job as a whole was within its request, so it was one node that passed its part.
		use = memoryUse{use.peak, use.limit / use.nodes, 1}
	}
	t := newTheory(model.CauseMemoryLimit, confidence, "it was killed for passing its memory request")
	if q.reading.Cause == model.CauseMemoryLimit {
		t.rule = q.reading.Rule
	}
	switch {
	case use.overLimit():
		t.summary = fmt.Sprintf("it was killed for using %s, with a limit of %s%s", human.Bytes(use.peak), human.Bytes(use.limit), q.perNode(use))
	case use.limit > 0:
		t.summary += " of " + human.Bytes(use.limit) + q.perNode(use)
	case use.peak > 0:
		t.summary += ", at a peak of " + human.Bytes(use.peak)
	}
	if use.peak > 0 && use.limit > 0 && !use.nearLimit() {
		t.evidence = append(t.evidence, model.Evidence{
			Source: model.SourceAccounting,
			Text:   "the highest sample was " + human.Bytes(use.peak) + ", but samples miss short peaks, and may be of one task",
		})
	}
	q.adviseMemory(t, use)
	return t
}

func (q *inquiry) perNode(use memoryUse) string {
	if q.attempt.NodeCount > 1 && use.nodes == 1 {
		return " a node"
	}
	return ""
}
