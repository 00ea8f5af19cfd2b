package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// PostMortem is a verdict with the record that it is about.
type PostMortem struct {
	Verdict model.Verdict
	Attempt model.Attempt
	// Events are those on its nodes while it ran, and soon after.
	Events []model.NodeEvent
	// OutOfService holds those of the cluster's nodes that are so now.
	OutOfService hostlist.Set
	Overruled    bool
	// Incident, if it has one, lists neither victims nor evidence.
	Incident *model.Incident
}

// PostMortem returns all that is known of one attempt.
func (s *Service) PostMortem(ctx context.Context, id model.AttemptID) (PostMortem, error) {
	found, err := s.find(ctx, id)
	if err != nil {
		return PostMortem{}, err
	}
	verdicts, verdictErr := s.verdictsOf(ctx, []row{found})
	cases, casesErr := s.Examiner.Cases(ctx, &found.cluster.View, []*model.Attempt{&found.Attempt})
	if err := cmp.Or(verdictErr, casesErr); err != nil {
		return PostMortem{}, err
	}
	c := &cases[0]
	p := PostMortem{Verdict: verdicts[0], Attempt: found.Attempt, OutOfService: c.OutOfService, Overruled: c.Overruling != nil}
	byNode := map[string][]model.NodeEvent{}
	for _, event := range c.Events {
		byNode[event.Node] = append(byNode[event.Node], event)
	}
	for _, events := range byNode {
		p.Events = append(p.Events, withoutEchoes(events)...)
	}
	slices.SortFunc(p.Events, func(a, b model.NodeEvent) int {
		return cmp.Or(a.Start.Compare(b.Start), hostlist.Compare(a.Node, b.Node))
	})
	if c.Incident != nil && p.Verdict.Incident != nil {
		p.Incident = new(VisibleIncident(ctx, *c.Incident))
		p.Incident.Evidence, p.Incident.Actions = nil, nil
	}
	return p, nil
}

// NodeContext is what surrounds a node's history.
type NodeContext struct {
	Switches []string
	// Incidents are those that name it, newest first, without their victims and evidence.
	Incidents []model.Incident
	// Logs are the latest lines that rules matched, newest first. They may name
	// other people's jobs, so only those who see all get them.
	Logs []model.NodeLog
	// Known says that the topology or an incident names the node.
	Known bool
}

const maxNodeLogs = 50

// NodeContext returns a node's switches, incidents and log lines.
func (s *Service) NodeContext(ctx context.Context, name, node string) (NodeContext, error) {
	var found NodeContext
	cluster, err := s.Cluster(ctx, name)
	if err != nil {
		return found, err
	}
	topologies, topologiesErr := cluster.Topologies(ctx)
	incidents, incidentsErr := cluster.Incidents(ctx, time.Time{}, time.Time{})
	only := hostlist.NewSet(node)
	for _, topology := range topologies {
		for _, sw := range topology.Switches {
			if only.Overlaps(sw.Nodes) && !slices.Contains(found.Switches, sw.Name) {
				found.Switches = append(found.Switches, sw.Name)
			}
		}
	}
	for _, incident := range slices.Backward(incidents) {
		if only.Overlaps(incident.Nodes) {
			incident.Evidence, incident.Actions = nil, nil
			found.Incidents = append(found.Incidents, incident)
		}
	}
	if access.CallerOf(ctx).SeesAll() {
		found.Logs, err = cluster.NodeLogs(ctx, only, s.Now().Add(-ReportSpan), s.Now())
		slices.Reverse(found.Logs)
		found.Logs = found.Logs[:min(len(found.Logs), maxNodeLogs)]
	}
	found.Known = len(found.Switches)+len(found.Incidents)+len(found.Logs) > 0
	return found, cmp.Or(err, topologiesErr, incidentsErr)
}
