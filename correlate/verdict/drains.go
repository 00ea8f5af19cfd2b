package verdict

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

// drainedFor returns the nodes that left service for that kind of fault, during the attempt or soon after.
func (a *analysis) drainedFor(fault model.Cause) []string {
	return nodesOf(a.eventsWhere(func(e *model.NodeEvent) bool {
		return within(e.Start, a.attempt.Start, a.attempt.End.Add(EventsAfter)) &&
			lastsUntil(e, a.attempt.End.Add(-LogsBefore)) && e.Fault() == fault
	}))
}

// weighDrains counts a drain only where its reason fits what the job saw. A
// drain by itself explains nothing, since it lets running jobs finish.
func (a *analysis) weighDrains(d *diagnosis) *diagnosis {
	if len(a.Events) == 0 {
		return d
	}
	switch d.cause {
	case model.CauseFabric, model.CauseGPUFault, model.CauseHardware, model.CauseFilesystem:
		if nodes := a.drainedFor(d.cause); len(nodes) > 0 && d.blame == model.BlameSystem {
			d.suspects, d.confidence, d.weak, d.selfReported = nodes, model.ConfidenceHigh, false, false
		}
	case model.CauseHang, model.CauseCommSetup, model.CauseCommLibrary:
		if nodes := a.drainedFor(model.CauseFabric); len(nodes) > 0 && a.onlyNode() == "" {
			link := diagnose(model.CauseFabric, model.ConfidenceMedium, "its communication failed, and "+describeNodes(nodes)+" left service for a network fault")
			link.suspects, link.rule, link.onset, link.reporter = nodes, d.rule, d.onset, d.reporter
			return link
		}
	case model.CauseAppCrash:
		if node := cmp.Or(d.reporter, a.onlyNode()); slices.Contains(a.drainedFor(model.CauseHardware), node) {
			d.blame, d.confidence, d.suspects = model.BlameSystem, model.ConfidenceMedium, listOf(node)
			d.summary += "; " + node + " then left service for a hardware fault"
			d.advice, d.selfReported = nil, false
		}
	}
	return d
}
