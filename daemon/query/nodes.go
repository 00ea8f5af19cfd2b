package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// NodeReport is a node's state and, if it is out of service, what that fault has cost.
type NodeReport struct {
	Cluster string `json:"cluster"`
	model.Node
	// Jobs are those that the caller may see, of the JobCount that the fault killed.
	Jobs          []string          `json:"jobs"`
	VerdictIDs    []model.AttemptID `json:"verdict_ids"`
	JobCount      int               `json:"job_count"`
	NodeHoursLost float64           `json:"node_hours_lost"`
	// Record is given for one node, and in a ranking.
	Record *NodeRecord `json:"record,omitempty"`
}

func newNodeReport(cluster string, node model.Node) NodeReport {
	return NodeReport{Cluster: cluster, Node: node, Jobs: []string{}, VerdictIDs: []model.AttemptID{}}
}

// costBefore is how long before a node left service a failure that no incident explains counts as its cost.
const costBefore = 24 * time.Hour

// Nodes lists the nodes that are down, drained or draining or, with all, every node.
func (s *Service) Nodes(ctx context.Context, cluster string, all bool, paging Paging) (Page[NodeReport], error) {
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return Page[NodeReport]{}, err
	}
	var reports []NodeReport
	for _, cluster := range clusters {
		nodes, err := cluster.NodesOutOfService(ctx)
		if err == nil && all {
			nodes, err = allNodes(ctx, cluster, nodes)
		}
		if err != nil {
			return Page[NodeReport]{}, err
		}
		for _, node := range nodes {
			if all || node.Class != model.ReasonPowerSaving {
				reports = append(reports, newNodeReport(cluster.Name(), node))
			}
		}
	}
	return pageWithCosts(ctx, clusters, reports, paging)
}

// allNodes falls back on the nodes that events name, where no snapshot has listed them.
func allNodes(ctx context.Context, cluster *store.Cluster, out []model.Node) ([]model.Node, error) {
	if nodes, err := cluster.Nodes(ctx); err != nil || len(nodes) > 0 {
		return nodes, err
	}
	names, err := cluster.NodesWithEvents(ctx)
	inService := hostlist.NewSet(names...)
	for _, node := range out {
		delete(inService, node.Name)
	}
	for name := range inService {
		out = append(out, model.Node{Name: name, Availability: model.NodeInService})
	}
	slices.SortFunc(out, func(a, b model.Node) int { return hostlist.Compare(a.Name, b.Name) })
	return out, err
}

func pageWithCosts(ctx context.Context, clusters []*store.Cluster, reports []NodeReport, paging Paging) (Page[NodeReport], error) {
	page, err := PageOf(reports, paging)
	for i := 0; i < len(clusters) && err == nil; i++ {
		err = addCosts(ctx, clusters[i], page.Items)
	}
	return page, err
}

// addCosts gives those of the reports that are of a cluster's faulty nodes their costs.
func addCosts(ctx context.Context, cluster *store.Cluster, reports []NodeReport) error {
	out := map[string]*NodeReport{}
	var first time.Time
	for i := range reports {
		if r := &reports[i]; r.Cluster == cluster.Name() && r.Availability != model.NodeInService && !r.Class.Planned() {
			out[r.Name], first = r, earliest(cmp.Or(first, r.Since), r.Since)
		}
	}
	if len(out) == 0 {
		return nil
	}
	from := first.Add(-ReportSpan)
	failures, failuresErr := cluster.SystemFailures(ctx, from, time.Time{})
	incidents, incidentsErr := incidentsFor(ctx, &cluster.View, failures, first, time.Time{})
	events, eventsErr := cluster.Downtimes(ctx, first.Add(-costBefore), time.Time{})
	lastBack := map[string]time.Time{}
	for _, event := range events {
		if r := out[event.Node]; r != nil && !event.End.IsZero() && event.End.Before(r.Since.Add(-time.Minute)) {
			lastBack[event.Node] = latest(lastBack[event.Node], event.End)
		}
	}
	caller := access.CallerOf(ctx)
	for _, f := range slices.Backward(failures) {
		for _, name := range hostlist.Names(f.Suspects) {
			r := out[name]
			if r == nil || f.End.Before(lastBack[name]) || !r.explains(&f, incidents[f.Incident]) {
				continue
			}
			r.JobCount++
			r.NodeHoursLost += f.Usage.NodeSeconds / secondsPerHour
			if caller.Sees(f.User) {
				r.Jobs, r.VerdictIDs = append(r.Jobs, f.Job), append(r.VerdictIDs, f.ID)
			}
		}
	}
	return cmp.Or(failuresErr, incidentsErr, eventsErr)
}

// explains reports whether the fault for which the node is out is the one that killed a job on it.
func (r *NodeReport) explains(f *store.SystemFailure, incident *model.Incident) bool {
	named := (&model.NodeEvent{Reason: r.Reason, Class: r.Class}).Fault()
	// A dying node kills in these ways, whatever broke in it.
	general := f.Cause == model.CauseNodeFailure || f.Cause == model.CauseLaunch || f.Cause == model.CauseHardware
	fits := named == "" || named == f.Cause || named == model.CauseHardware || general
	switch {
	case incident == nil:
		return fits && !f.End.Before(r.Since.Add(-costBefore))
	case incident.ResolvedAt != nil && incident.ResolvedAt.Before(r.Since):
		return false
	case ownIncident(incident):
		return true
	default:
		return named == incident.Cause || (named == "" || general) && r.Since.Sub(f.End).Abs() <= drainSlack*time.Second
	}
}
