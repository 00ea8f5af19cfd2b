package incident

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// outcomeEvidence gives the counts that an admin can check against the accounting.
func outcomeEvidence(f *fault, incident *model.Incident) string {
	noun, first := "job", 0
	if f.profile.network && !f.swept() {
		noun, first = "multi-node job", 1
	}
	where := " on " + incident.Name
	if f.kind == model.IncidentService {
		where = ""
	}
	failed := max(f.sure.failed, 1)
	text := fmt.Sprintf("%d of %s%s failed since %s, from %s", failed, human.Count(max(f.sure.jobs, failed), noun), where,
		model.FromSeconds(f.victims[0].broke).Format("2006-01-02 15:04 MST"), human.Count(incident.UserCount, "user"))

	var jobsBefore, failedBefore, jobsSince, failedSince int
	for kind := first; kind < len(f.before.jobs); kind++ {
		jobsBefore, failedBefore = jobsBefore+f.before.jobs[kind], failedBefore+f.before.failed[kind]
		jobsSince, failedSince = jobsSince+f.sure.cluster.jobs[kind], failedSince+f.sure.cluster.failed[kind]
	}
	jobsElsewhere, failedElsewhere := jobsSince-jobsBefore-(f.sure.jobs-f.sure.known), failedSince-failedBefore-(f.sure.failed-f.sure.known)
	const enough = 10
	switch {
	case f.kind != model.IncidentService && jobsElsewhere >= enough:
		return fmt.Sprintf("%s, against %d%% elsewhere", text, percent(failedElsewhere, jobsElsewhere))
	case jobsBefore >= enough:
		return fmt.Sprintf("%s, against %d%% on the whole cluster before", text, percent(failedBefore, jobsBefore))
	default:
		return text
	}
}

func percent(part, whole int) int { return (200*min(max(part, 0), whole) + whole) / (2 * whole) }

// symptomEvidence says how the victims looked, each by itself.
func symptomEvidence(f *fault) string {
	counts := map[model.Cause]int{}
	for _, v := range f.victims {
		counts[v.cause]++
	}
	causes := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(causes, func(a, b model.Cause) int { return cmp.Compare(counts[b], counts[a]) })
	var parts []string
	for _, cause := range causes {
		parts = append(parts, fmt.Sprintf("%d %s", counts[cause], cause))
	}
	return "on their own evidence its victims looked like: " + strings.Join(parts, ", ")
}

func (d *Detector) lossEvidence(f *fault) (nodes, text string) {
	ids, reasons := make([]nodeID, len(f.lost)), make([]string, len(f.lost))
	for i, l := range f.lost {
		ids[i], reasons[i] = l.node, l.reason
	}
	reason, _ := commonest(reasons)
	text = "it left service"
	if len(f.nodes) > 1 {
		text = fmt.Sprintf("%d of its %d nodes left service", len(ids), max(len(f.nodes), len(ids)))
	}
	if reason != "" {
		text += fmt.Sprintf(": %q", reason)
	}
	return d.cluster.hostlist(ids), text
}

// outline returns the first and last of some nodes, and "even" or "odd" if they are every second one.
func (d *Detector) outline(nodes []nodeID) (first, last hostlist.Numbered, parity string) {
	names := make([]string, len(nodes))
	for i, id := range nodes {
		names[i] = d.cluster.nodes[id].name
	}
	first, last = hostlist.Split(slices.MinFunc(names, hostlist.Compare)), hostlist.Split(slices.MaxFunc(names, hostlist.Compare))
	for _, name := range names {
		if n := hostlist.Split(name); n.Prefix != first.Prefix || n.Number%2 != first.Number%2 {
			return first, last, ""
		}
	}
	return first, last, [...]string{"even", "odd"}[first.Number%2]
}

func joinEnds(first, last hostlist.Numbered) string {
	if first.Prefix != last.Prefix || first.Width == 0 {
		return first.String() + " to " + last.String()
	}
	return fmt.Sprintf("%s[%0*d-%0*d]", first.Prefix, first.Width, first.Number, last.Width, last.Number)
}
