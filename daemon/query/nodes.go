package query

import (
	"context"
	"errors"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// NodeReport is a node's state and, if it is out of service, what that has cost.
type NodeReport struct {
	Cluster string `json:"cluster"`
	model.Node
	// Jobs are those that the caller may see, of the JobCount whose verdicts suspect the node.
	Jobs          []string          `json:"jobs"`
	VerdictIDs    []model.AttemptID `json:"verdict_ids"`
	JobCount      int               `json:"job_count"`
	NodeHoursLost float64           `json:"node_hours_lost"`
}

// NodeHistory is a NodeReport with the node's events, newest first.
type NodeHistory struct {
	NodeReport
	Events []model.NodeEvent `json:"events"`
}

const (
	// costBefore is how long before a node was taken out of service its failures count as its cost.
	costBefore    = 24 * time.Hour
	maxSuspicions = 20_000
	maxEvents     = 200
)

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
		nodes = slices.DeleteFunc(nodes, func(n model.Node) bool { return !all && n.Class == model.ReasonPowerSaving })
		costed, err := withCosts(ctx, cluster, nodes)
		if err != nil {
			return Page[NodeReport]{}, err
		}
		reports = append(reports, costed...)
	}
	return PageOf(reports, paging)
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

func withCosts(ctx context.Context, cluster *store.Cluster, nodes []model.Node) ([]NodeReport, error) {
	reports := make([]NodeReport, len(nodes))
	out := map[string]*NodeReport{}
	var earliest time.Time
	for i, node := range nodes {
		reports[i] = NodeReport{Cluster: cluster.Name(), Node: node, Jobs: []string{}, VerdictIDs: []model.AttemptID{}}
		if node.Availability != model.NodeInService {
			if out[node.Name] = &reports[i]; earliest.IsZero() || node.Since.Before(earliest) {
				earliest = node.Since
			}
		}
	}
	if len(out) == 0 {
		return reports, nil
	}
	suspicions, err := cluster.SuspectJobs(ctx, earliest.Add(-costBefore), maxSuspicions)
	caller := access.CallerOf(ctx)
	for _, s := range suspicions {
		for _, name := range hostlist.Names(s.Suspects) {
			report := out[name]
			if report == nil || s.End.Before(report.Since.Add(-costBefore)) {
				continue
			}
			report.JobCount++
			report.NodeHoursLost += s.NodeHours
			if caller.Sees(s.User) {
				report.Jobs, report.VerdictIDs = append(report.Jobs, s.Job), append(report.VerdictIDs, s.ID)
			}
		}
	}
	return reports, err
}

// Node returns a node's history, in each cluster that has a node of that name.
func (s *Service) Node(ctx context.Context, cluster, name string) ([]NodeHistory, error) {
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return nil, err
	}
	var histories []NodeHistory
	for _, cluster := range clusters {
		history, err := historyOf(ctx, cluster, name)
		if err == nil {
			histories = append(histories, history)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	if len(histories) == 0 {
		return nil, Refuse(NotFound, "nothing is known of a node %q", name)
	}
	return histories, nil
}

func historyOf(ctx context.Context, cluster *store.Cluster, name string) (NodeHistory, error) {
	events, err := cluster.EventsOfNode(ctx, name, maxEvents)
	if err != nil {
		return NodeHistory{}, err
	}
	node, err := cluster.Node(ctx, name)
	if errors.Is(err, store.ErrNotFound) && len(events) > 0 {
		if node, err = (model.Node{Name: name, Availability: model.NodeInService}), nil; events[0].End.IsZero() {
			node = events[0].AsNode()
		}
	}
	if err != nil {
		return NodeHistory{}, err
	}
	reports, err := withCosts(ctx, cluster, []model.Node{node})
	return NodeHistory{NodeReport: reports[0], Events: withoutEchoes(events)}, err
}

// withoutEchoes drops the recorded events that an observed one describes too.
// The observed one has the true time and user of a drain.
func withoutEchoes(events []model.NodeEvent) []model.NodeEvent {
	kept := []model.NodeEvent{}
	for _, event := range events {
		if event.Observed || !slices.ContainsFunc(events, func(seen model.NodeEvent) bool {
			return seen.Observed && seen.Reason == event.Reason && !event.Start.Before(seen.Start.Add(-time.Minute)) &&
				(seen.End.IsZero() || event.Start.Before(seen.End))
		}) {
			kept = append(kept, event)
		}
	}
	return kept
}
