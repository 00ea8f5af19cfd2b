package site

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
func (s *Site) addDirectEvidence(watch *daemon.Watch, rules *scan.Catalogue) {
	cluster := watch.Cluster
	if len(s.Config.NodeLogs.Files) == 0 {
		watch.Unchecked = append(watch.Unchecked, model.Unchecked{Source: model.SourceNodeLogs, Reason: "none are configured"})
	} else {
		source := s.NodeLogSource(cluster.Name(), rules, waitForNodes(cluster.Nodes))
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceNodeLogs})
		watch.Collectors = append(watch.Collectors, source)
	}
	if s.Config.Fabric.Enabled {
		source := s.FabricSource(cluster.Name(), cluster.Nodes)
		source.Topologies = cluster.Topologies
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceFabric})
		watch.Collectors = append(watch.Collectors, fabric.Metrics{Cluster: cluster.Name(), Health: source.Health})
	}
}

// nodesTimeout is how long the first poll of the node logs waits for the scheduler's.
const nodesTimeout = 10 * time.Second

// waitForNodes makes the first call wait until some nodes are known. On a new
// store, the logs' history would otherwise be read with no way to tell a node
// from any other host.
func waitForNodes(list nodeLister) nodeLister {
	const pause = 100 * time.Millisecond
	deadline := sync.OnceValue(func() time.Time { return time.Now().Add(nodesTimeout) })
	return func(ctx context.Context) ([]model.Node, error) {
		for {
			if nodes, err := list(ctx); err != nil || len(nodes) > 0 || time.Now().After(deadline()) {
				return nodes, err
			}
			time.Sleep(pause) // list ends with ctx
		}
	}
}

// NodeLogSource returns the source that follows the nodes' logs.
func (s *Site) NodeLogSource(cluster string, rules *scan.Catalogue, nodes nodeLister) *nodelog.Source {
	return &nodelog.Source{Cluster: cluster, Config: s.Config.NodeLogs, Rules: rules, Nodes: nodes}
}

// FabricSource returns the source that polls InfiniBand.
func (s *Site) FabricSource(cluster string, nodes nodeLister) *fabric.Source {
	settings := s.Config.Fabric
	return &fabric.Source{
		Cluster: cluster, Config: settings, Runner: s.Runner, Nodes: nodes, Clock: time.Now,
		Watch: &direct.Fabric{HostGrace: settings.HostGrace.Std(), Quiet: settings.Quiet.Std(), Ignore: hostlist.SetOf(settings.Ignore)},
	}
}
