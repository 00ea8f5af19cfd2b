package main

import (
	"context"
	"sync"
	"time"

	"inquest/collectors/fabric"
	"inquest/collectors/nodelog"
	"inquest/correlate/direct"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// nodeLister lists a cluster's nodes.
type nodeLister = func(context.Context) ([]model.Node, error)

// addDirectEvidence gives a watch the sources of node logs and of the fabric, if they are configured.
func (a *app) addDirectEvidence(watch *daemon.Watch, rules *scan.Catalogue) {
	cluster := watch.Cluster
	if len(a.config.NodeLogs.Files) == 0 {
		watch.Unchecked = append(watch.Unchecked, model.Unchecked{Source: model.SourceNodeLogs, Reason: "none are configured"})
	} else {
		source := a.nodeLogSource(cluster.Name(), rules, patiently(cluster.Nodes))
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceNodeLogs})
		watch.Collectors = append(watch.Collectors, source)
	}
	if a.config.Fabric.Enabled {
		source := a.fabricSource(cluster.Name(), cluster.Nodes)
		source.Topologies = cluster.Topologies
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceFabric})
		watch.Collectors = append(watch.Collectors, fabric.Metrics{Cluster: cluster.Name(), Health: source.Health})
	}
}

// nodesPatience is how long the first poll of the node logs waits for the scheduler's.
const nodesPatience = 10 * time.Second

// patiently makes the first call wait until some nodes are known. On a new
// store, the logs' history would otherwise be read with no way to tell a node
// from any other host.
func patiently(list nodeLister) nodeLister {
	const pause = 100 * time.Millisecond
	deadline := sync.OnceValue(func() time.Time { return time.Now().Add(nodesPatience) })
	return func(ctx context.Context) ([]model.Node, error) {
		for {
			if nodes, err := list(ctx); err != nil || len(nodes) > 0 || time.Now().After(deadline()) {
				return nodes, err
			}
			time.Sleep(pause) // list ends with ctx
		}
	}
}

func (a *app) nodeLogSource(cluster string, rules *scan.Catalogue, nodes nodeLister) *nodelog.Source {
	return &nodelog.Source{Cluster: cluster, Config: a.config.NodeLogs, Rules: rules, Nodes: nodes}
}

func (a *app) fabricSource(cluster string, nodes nodeLister) *fabric.Source {
	settings := a.config.Fabric
	return &fabric.Source{
		Cluster: cluster, Config: settings, Runner: a.runner, Nodes: nodes, Clock: time.Now,
		Watch: &direct.Fabric{HostGrace: settings.HostGrace.Std(), Quiet: settings.Quiet.Std(), Ignore: hostlist.SetOf(settings.Ignore)},
	}
}

func (a *app) checkDirectEvidence(ctx context.Context, rules *scan.Catalogue) []model.CheckResult {
	results := []model.CheckResult{{
		Name: "node logs", Status: model.CheckHint, Detail: "none are configured",
		Fix: "set node_logs.files to the central syslog, which explains jobs that leave no output",
	}}
	if len(a.config.NodeLogs.Files) > 0 {
		results = a.nodeLogSource("", rules, a.storedNodes).Check(ctx)
	}
	if a.config.Fabric.Enabled {
		results = append(results, a.fabricSource("", a.storedNodes).Check(ctx)...)
	}
	return results
}

// storedNodes lists the nodes of every cluster in the store. Before the
// daemon's first run there is no store, and so there are none.
func (a *app) storedNodes(ctx context.Context) ([]model.Node, error) {
	s, err := a.openStore(ctx, false)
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
