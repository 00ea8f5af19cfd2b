package alerts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// foldMargin is how near to the start of an outage a node must have been drained
// to be part of it. An outage can span the whole cluster for days, and must not
// hide every other fault.
const foldMargin = 30 * time.Minute

// explainedBy returns the nodes that are out of service because of an incident.
func (p *pass) explainedBy(incident *model.Incident) hostlist.Set {
	explained := hostlist.NewSet()
	if incident.Kind == model.IncidentService {
		// It names no nodes, but health checks drain them for it: "/scratch is not mounted".
		for name, node := range p.out {
			if incident.Name != "" && strings.Contains(strings.ToLower(node.Reason), strings.ToLower(incident.Name)) {
				explained.Add(name)
			}
		}
		return explained
	}
	for _, name := range hostlist.Names(incident.Nodes) {
		if node, out := p.out[name]; out && explains(incident, &node) {
			explained.Add(name)
		}
	}
	return explained
}

func explains(incident *model.Incident, node *model.Node) bool {
	if incident.Kind != model.IncidentOutage || node.Availability == model.NodeDown || node.Since.IsZero() {
		return true
	}
	return node.Since.After(incident.FirstSeen.Add(-foldMargin)) && node.Since.Before(incident.DetectedAt.Add(foldMargin))
}

// largestGroupWithin returns the firing group with the most nodes, of those
// that have no node outside a set.
func (p *pass) largestGroupWithin(nodes hostlist.Set) *trackedAlert {
	var largest *trackedAlert
	most := 0
	for _, group := range p.firing(model.AlertNodes) {
		members := p.stillOut(group)
		outside := slices.ContainsFunc(members, func(name string) bool { return !nodes.Has(name) })
		if !outside && len(members) > most {
			largest, most = group, len(members)
		}
	}
	return largest
}

// fold hands nodes over to their incident's alert.
func (p *pass) fold(id model.IncidentID, nodes hostlist.Set) {
	if p.folded == nil {
		p.folded = map[string]model.IncidentID{}
	}
	for name := range nodes {
		p.folded[name] = id
	}
}

// foldInto ends an alert whose fault now belongs to another alert.
func (d *trackedAlert) foldInto(id model.IncidentID, now time.Time) {
	d.resolve(model.EventFolded, now, fmt.Sprintf("This fault is now reported as part of incident %d.", id))
}

// closeGroup ends the alert of a group that has no node left.
func (p *pass) closeGroup(group *trackedAlert, lastOut []string) {
	if len(lastOut) > 0 {
		group.foldInto(p.folded[lastOut[0]], p.now)
		return
	}
	group.Nodes = group.meta.Members
	group.Title = groupTitle(group)
	group.resolve(model.EventResolved, p.now, nameNodes(group.Nodes)+" back in service.")
}
