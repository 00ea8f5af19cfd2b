package verdict

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"inquest/internal/model"
)

// A topic is a kind of fault, and the words for it in the reasons that health
// checks and admins give. Memory in use and full disks are left out: jobs cause those.
type topic struct {
	cause model.Cause
	words []string
}

var topics = [...]topic{
	{model.CauseGPUFault, []string{"gpu", "gpus", "xid", "nvidia", "nvsmi", "nvlink", "dcgm", "rocm"}},
	{model.CauseFilesystem, []string{"lustre", "gpfs", "nfs", "beegfs", "mount", "mounted", "filesystem"}},
	{model.CauseFabric, []string{"link", "ib", "infiniband", "hca", "mlx", "hsn", "cxi", "opa", "nic", "eth", "cable", "switch", "fabric"}},
	{model.CauseHardware, []string{"mce", "mcelog", "ecc", "edac", "dimm"}},
}

// faultNamed returns the kind of fault that an event's reason names, or "".
func faultNamed(e *model.NodeEvent) model.Cause {
	if e.Class.Planned() || e.Class == model.ReasonCleanup || e.Class == model.ReasonLaunch {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(e.Reason), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, topic := range topics {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(topic.words, word) }) {
			return topic.cause
		}
	}
	return ""
}

// takenOutFor returns the nodes that left service for that kind of fault, during the attempt or soon after.
func (q *inquiry) takenOutFor(fault model.Cause) []string {
	return nodesOf(q.eventsWhere(func(e *model.NodeEvent) bool {
		return within(e.Start, q.attempt.Start, q.attempt.End.Add(EventsAfter)) &&
			lastsUntil(e, q.attempt.End.Add(-LogsBefore)) && faultNamed(e) == fault
	}))
}

// weighDrains counts a drain only where its reason fits what the job saw. A
// drain by itself explains nothing, since it lets running jobs finish.
func (q *inquiry) weighDrains(t *theory) *theory {
	if len(q.Events) == 0 {
		return t
	}
	switch t.cause {
	case model.CauseFabric, model.CauseGPUFault, model.CauseHardware, model.CauseFilesystem:
		if nodes := q.takenOutFor(t.cause); len(nodes) > 0 && t.blame == model.BlameSystem {
			t.suspects, t.confidence, t.weak = nodes, model.ConfidenceHigh, false
		}
	case model.CauseHang, model.CauseCommSetup, model.CauseCommLibrary:
		if nodes := q.takenOutFor(model.CauseFabric); len(nodes) > 0 && q.onlyNode() == "" {
			link := newTheory(model.CauseFabric, model.ConfidenceMedium, "its communication failed, and "+describeNodes(nodes)+" left service for a network fault")
			link.suspects, link.rule, link.onset, link.reporter = nodes, t.rule, t.onset, t.reporter
			return link
		}
	case model.CauseAppCrash:
		if node := cmp.Or(t.reporter, q.onlyNode()); slices.Contains(q.takenOutFor(model.CauseHardware), node) {
			t.blame, t.confidence, t.suspects = model.BlameSystem, model.ConfidenceMedium, listOf(node)
			t.summary += "; " + node + " then left service for a hardware fault"
			t.advice = nil
		}
	}
	return t
}
