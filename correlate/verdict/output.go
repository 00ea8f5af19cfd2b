package verdict

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

// outputShowsCause reports whether the output names a cause of its own, as
// opposed to aftermath, an error that the job got past, or the scheduler's notice of the end.
func (a *analysis) outputShowsCause() bool {
	r := &a.reading
	if r.Cause == model.CauseNone || r.Cause == model.CauseUnknown || r.Cause == r.Ending || r.Recovered {
		return false
	}
	if !r.Weak {
		return true
	}
	// A catch-all may not know why a process died, but it does know that one did.
	rule, known := a.Rules.Rule(r.Rule)
	return known && rule.Role == model.RoleCause && rule.Severity == model.SeverityFatal && rule.Confidence != model.ConfidenceLow
}

// fromOutput is the output's own diagnosis, or nil if it has none.
func (a *analysis) fromOutput() *diagnosis {
	r := &a.reading
	var d *diagnosis
	kind := a.decisiveFile().Kind
	switch {
	case r.Cause == model.CauseNone, r.Cause == model.CauseUnknown:
		return nil
	case r.Cause == model.CauseCancelled:
		return nil // the scheduler announces every kill so, whatever its reason
	case r.Cause == model.CauseMemoryLimit && kind != model.LogTask:
		d = a.memoryLimit(r.Confidence)
		if r.Weak {
			d.summary = r.Summary
		}
	default:
		d = diagnose(r.Cause, r.Confidence, r.Summary)
		d.blame, d.advice = cmp.Or(r.Blame, d.blame), slices.Clone(r.Advice)
	}
	d.weak, d.rule, d.selfReported = r.Weak || r.Recovered, r.Rule, true
	d.onset, d.reporter = a.plausible(r.Decisive.Time), a.ownNode(r.FirstNode)
	switch kind {
	case model.LogTask:
		d.summary = "a task of its workflow failed: " + d.summary
	case model.LogAppend:
		d.confidence = atMostMedium(d.confidence)
		d.summary += " (in a log that earlier runs may have written to as well)"
	}
	if r.Recovered {
		d.confidence = model.ConfidenceLow
	}
	if d.blame == model.BlameSystem {
		d.suspects = a.suspectsInOutput(d)
	}
	return d
}

// decisiveFile returns the file that has the line which decided the reading, or an empty one.
func (a *analysis) decisiveFile() *model.OutputFile {
	if a.outputRead {
		for i := range a.Output.Files {
			if file := &a.Output.Files[i]; slices.ContainsFunc(file.Findings, func(f model.Finding) bool {
				return f.Rule == a.reading.Rule && (f.First.Line == a.reading.Decisive.Line || f.Last.Line == a.reading.Decisive.Line)
			}) {
				return file
			}
		}
	}
	return &model.OutputFile{}
}

// suspectsInOutput returns the suspects of a diagnosis drawn from the output. The
// node that complains is one only if it complains of its own parts.
func (a *analysis) suspectsInOutput(d *diagnosis) []string {
	if named := a.ownNodes(a.reading.Suspects); len(named) > 0 {
		return named
	}
	if peer := a.ownNode(a.commonestPeer()); peer != "" {
		return listOf(peer)
	}
	if d.cause == model.CauseHardware || d.cause == model.CauseGPUFault {
		return listOf(cmp.Or(d.reporter, a.onlyNode()))
	}
	return nil
}

// commonestPeer returns the peer that most of the decisive messages name, or "".
// It may be an address, which the output alone cannot resolve.
func (a *analysis) commonestPeer() string {
	for _, file := range a.Output.Files {
		for i := range file.Findings {
			finding := &file.Findings[i]
			if finding.Rule == a.reading.Rule && len(finding.Peers) > 0 && 2*finding.Peers[0].Count > finding.Count {
				return finding.Peers[0].Name
			}
		}
	}
	return ""
}
