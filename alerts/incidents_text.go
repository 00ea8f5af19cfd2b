package alerts

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// describeIncident makes an alert say what its incident now is.
func (p *pass) describeIncident(ctx context.Context, d *trackedAlert, incident *model.Incident, folded hostlist.Set) error {
	incident = p.quotable(*incident)
	if d.Incident == nil || d.Nodes != incident.Nodes {
		partitions, err := p.Store.Partitions(ctx, incident.Nodes)
		if err != nil {
			return err
		}
		d.Partitions = union(d.Partitions, partitions)
	}
	d.Incident, d.Nodes = &incident.ID, incident.Nodes
	if !incident.FirstSeen.IsZero() && incident.FirstSeen.Before(d.Since) {
		d.Since = incident.FirstSeen.UTC()
	}
	d.Title = incidentTitle(incident)
	d.Summary = fmt.Sprintf("%s Confidence: %s.", sentence(clip(incident.Summary, maxSummary)), incident.Confidence)
	d.Cost = &model.Cost{
		Jobs: incident.JobCount, Users: incident.UserCount,
		NodeHoursLost: incident.NodeHoursLost, GPUHoursLost: incident.GPUHoursLost,
	}
	d.Evidence = p.incidentEvidence(incident, folded)
	if err := p.describeDrains(ctx, d); err != nil {
		return err
	}
	out := hostlist.NewSet(slices.Collect(maps.Keys(p.out))...)
	for _, drain := range d.Drains {
		if drain.Status == model.DrainDone { // which the last poll may not show yet
			out.Add(hostlist.Names(drain.Nodes)...)
		}
	}
	d.Advice = IncidentAdvice(incident, out, p.Dialect)
	d.URL = p.link("incidents", p.Cluster, strconv.FormatInt(int64(incident.ID), 10))
	return nil
}

func incidentTitle(incident *model.Incident) string {
	title := fmt.Sprintf("Incident %d (%s): %s", incident.ID, incident.Kind, clip(incident.Name, maxName))
	if count := countNodes(incident.Nodes); count > 1 {
		title += ", " + human.Count(count, "node")
	}
	return title
}

// incidentEvidence adds the present reasons of the incident's nodes to its own
// evidence, since those nodes get no alert of their own.
func (p *pass) incidentEvidence(incident *model.Incident, folded hostlist.Set) []model.Evidence {
	reasons := p.nodeEvidence(folded)
	reasons = reasons[:min(len(reasons), maxEvidence/2)]
	own := incident.Evidence[:min(len(incident.Evidence), maxEvidence-len(reasons))]
	evidence := append(append([]model.Evidence{}, own...), reasons...)
	for i := range evidence {
		evidence[i].Text = clip(evidence[i].Text, maxLine)
	}
	return evidence
}

// IncidentAdvice says what an admin should do about an incident, given the nodes that are out of service.
// Without a dialect, it has no commands.
func IncidentAdvice(incident *model.Incident, out hostlist.Set, dialect model.Dialect) []model.Advice {
	drain, inspect := model.Advice{Text: "Drain what is still in service, so that no more jobs start there."}, model.Advice{Text: inspection(incident.Kind)}
	serving := slices.DeleteFunc(hostlist.Names(incident.Nodes), out.Has)
	if dialect != nil && incident.Nodes != "" {
		drain.Command = dialect.Drain(hostlist.Compress(serving), fmt.Sprintf("inquest incident %d", incident.ID))
		inspect.Command = dialect.ShowNodes(incident.Nodes)
	}
	if len(serving) == 0 || !incident.Open() || incident.Kind == model.IncidentOutage || incident.Kind == model.IncidentService {
		return []model.Advice{inspect}
	}
	return []model.Advice{drain, inspect}
}

func inspection(kind model.IncidentKind) string {
	switch kind {
	case model.IncidentSwitch:
		return "Check the switch: its power, its uplinks and its log."
	case model.IncidentLink:
		return "Reseat or replace the cable, and check the ports at both ends."
	case model.IncidentOutage:
		return "Check what these nodes share: power, cooling and the management network."
	case model.IncidentService:
		return "Check the shared service that the evidence names. Draining nodes will not help."
	default:
		return "Read the node's logs, and test its hardware before it runs jobs again."
	}
}

// command returns a command in the scheduler's syntax, or nothing if that is unknown.
func (p *pass) command(format func(model.Dialect) string) string {
	if p.Dialect == nil {
		return ""
	}
	return format(p.Dialect)
}
