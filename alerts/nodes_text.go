package alerts

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// describeGroup makes a group's alert say how its nodes now are.
func (p *pass) describeGroup(group *trackedAlert) {
	names := hostlist.Names(group.Nodes)
	first := p.out[names[0]]
	state, reason := string(first.Availability), reasonOf(&first)
	var partitions []string
	for _, name := range names {
		node := p.out[name]
		if node.Availability != first.Availability {
			state = "out of service"
		}
		if node.Reason != first.Reason {
			reason = reasonOf(&first) + ", and other reasons"
		}
		if !node.Since.IsZero() && node.Since.Before(group.Since) {
			group.Since = node.Since.UTC()
		}
		partitions = append(partitions, node.Partitions...)
	}
	group.Partitions = union(group.Partitions, partitions)
	group.meta.Condition = state + ": " + clip(reason, maxName)
	group.Title = groupTitle(group)
	group.Summary = human.Count(len(names), "node") + " left service, and no incident explains it."
	if group.meta.Group == groupMaintenance {
		group.Summary = human.Count(len(names), "node") + " left service for maintenance."
	}
	evidence := p.nodeEvidence(hostlist.NewSet(names...))
	group.Evidence = evidence[:min(len(evidence), maxEvidence)]
	group.Advice = []model.Advice{
		{Text: "Show the nodes' state in the scheduler.", Command: p.command(func(d model.Dialect) string { return d.ShowNodes(group.Nodes) })},
		{Text: "After the repair, return them to service.", Command: p.command(func(d model.Dialect) string { return d.Resume(group.Nodes) })},
	}
	group.URL = p.link("nodes", p.Cluster, names[0])
}

func groupTitle(group *trackedAlert) string {
	return nameNodes(group.Nodes) + " " + group.meta.Condition
}

// nodeEvidence returns a line for each state and reason, the commonest first.
func (p *pass) nodeEvidence(nodes hostlist.Set) []model.Evidence {
	type line struct {
		text  string
		nodes []string
		since time.Time
	}
	var lines []*line
	byText := map[string]*line{}
	for _, name := range nodes.Sorted() {
		node := p.out[name]
		text := fmt.Sprintf("%s: %s", node.Availability, reasonOf(&node))
		if node.By != "" {
			text += " (set by " + clip(node.By, maxName) + ")"
		}
		same := byText[text]
		if same == nil {
			same = &line{text: text, since: node.Since}
			byText[text], lines = same, append(lines, same)
		}
		same.nodes = append(same.nodes, name)
		if node.Since.Before(same.since) {
			same.since = node.Since
		}
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return len(b.nodes) - len(a.nodes) })
	evidence := make([]model.Evidence, len(lines))
	for i, l := range lines {
		evidence[i] = model.Evidence{Time: l.since.UTC(), Source: model.SourceNodeEvents, Node: hostlist.Compress(l.nodes), Text: l.text}
	}
	return evidence
}

func reasonOf(node *model.Node) string { return cmp.Or(clip(node.Reason, maxLine), "no reason given") }

// nameNodes begins a sentence about a hostlist: "n1 is", "n[1-4] are", "300 nodes are".
func nameNodes(nodes string) string {
	switch count := countNodes(nodes); {
	case count == 1:
		return clip(nodes, maxName) + " is"
	case len(nodes) <= maxName:
		return clip(nodes, maxName) + " are"
	default:
		return human.Count(count, "node") + " are"
	}
}
