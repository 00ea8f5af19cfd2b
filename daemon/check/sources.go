package check

import (
	"cmp"
	"context"

	"inquest/alerts"
	"inquest/internal/model"
	"inquest/internal/scan"
)

func (c checker) checkDirectEvidence(ctx context.Context, rules *scan.Catalogue) []model.CheckResult {
	results := []model.CheckResult{{
		Name: "node logs", Status: model.CheckHint, Detail: "none are configured",
		Fix: "set node_logs.files to the central syslog, which explains jobs that leave no output",
	}}
	if len(c.Config.NodeLogs.Files) > 0 {
		source := c.NodeLogSource("", rules)
		source.CheckNodes, _ = c.storedNodes(ctx) // the check of the store reports a failure
		results = source.Check(ctx)
	}
	if c.Config.Fabric.Enabled {
		nodes, _ := c.storedNodes(ctx) // a store that cannot be read has a line of its own
		results = append(results, c.FabricSource().Check(ctx, nodes)...)
	}
	return results
}

// storedNodes lists the nodes of every cluster in the store. Before the
// daemon's first run there is no store, and so there are none.
func (c checker) storedNodes(ctx context.Context) ([]model.Node, error) {
	s, err := c.InspectStore(ctx)
	if err != nil {
		return nil, nil //nolint:nilerr // the check of the store reports any other cause
	}
	defer s.Close()
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return nil, err
	}
	var all []model.Node
	for _, cluster := range clusters {
		nodes, err := cluster.Nodes(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, nodes...)
	}
	return all, nil
}

// checkAlerts tries each destination and, with send, sends it a test alert.
func (c checker) checkAlerts(ctx context.Context, send bool) []model.CheckResult {
	destinations := alerts.Checker{Cluster: c.Config.Cluster, Destinations: c.Config.Alerts.Destinations, Send: send}
	if schedulers, err := c.Schedulers(); send && err == nil {
		destinations.Cluster, _ = c.ClusterName(ctx, schedulers[0], true) // the scheduler's own check reports a failure
	}
	destinations.Cluster = cmp.Or(destinations.Cluster, "unknown")
	results := destinations.Check(ctx)
	if len(destinations.Destinations) > 0 && c.Config.ExternalURL == "" {
		results = append(results, model.CheckResult{
			Name: "alerts", Status: model.CheckHint, Detail: "they have no link to their page", Fix: "set external_url",
		})
	}
	return results
}
