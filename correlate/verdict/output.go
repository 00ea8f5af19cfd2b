package verdict

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

// outputShowsCause reports whether the output names a cause of its own, as
// opposed to aftermath, an error that the job got past, or the scheduler's last word.
func (q *inquiry) outputShowsCause() bool {
	r := &q.reading
	if r.Cause == model.CauseNone || r.Cause == model.CauseUnknown || r.Cause == r.Ending || r.Recovered {
		return false
	}
	if !r.Weak {
		return true
	}
	// A catch-all may not know why a process died, but it does know that one did.
	rule, known := q.Rules.Rule(r.Rule)
	return known && rule.Role == model.RoleCause && rule.Severity == model.SeverityFatal && r.Confidence != model.ConfidenceLow
}

// fromOutput is the output's own theory, or nil if it has none.
func (q *inquiry) fromOutput() *theory {
	r := &q.reading
	var t *theory
	switch r.Cause {
	case model.CauseNone, model.CauseUnknown:
		return nil
	case model.CauseCancelled:
		return nil // the scheduler announces every kill so, whatever its reason
	case model.CauseMemoryLimit:
		t = q.memoryLimit(r.Confidence)
		if r.Weak {
			t.summary = r.Summary
		}
	default:
		t = newTheory(r.Cause, r.Confidence, r.Summary)
		t.blame, t.advice = cmp.Or(r.Blame, t.blame), slices.Clone(r.Advice)
	}
	t.weak, t.rule = r.Weak || r.Recovered, r.Rule
	t.onset, t.reporter = q.plausible(r.Decisive.Time), q.ownNode(r.FirstNode)
	if r.Recovered {
		t.confidence = model.ConfidenceLow
	}
	if t.blame == model.BlameSystem {
		t.suspects = q.accusedByOutput(t)
	}
	return t
}

// accusedByOutput returns the suspects of a theory drawn from the output. The
// node that complains is one only if it complains of its own parts.
func (q *inquiry) accusedByOutput(t *theory) []string {
	if named := q.ownNodes(q.reading.Suspects); len(named) > 0 {
		return named
	}
	if peer := q.ownNode(q.commonestPeer()); peer != "" {
		return listOf(peer)
	}
	if t.cause == model.CauseHardware || t.cause == model.CauseGPUFault {
		return listOf(cmp.Or(t.reporter, q.onlyNode()))
	}
	return nil
}

// commonestPeer returns the peer that most of the decisive messages name, or "".
// It may be an address, which the output alone cannot resolve.
func (q *inquiry) commonestPeer() string {
	for _, file := range q.Output.Files {
		for i := range file.Findings {
			finding := &file.Findings[i]
			if finding.Rule == q.reading.Rule && len(finding.Peers) > 0 && 2*finding.Peers[0].Count > finding.Count {
				return finding.Peers[0].Name
			}
		}
	}
	return ""
}
