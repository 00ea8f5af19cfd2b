package site

import (
	"time"

	"inquest/collectors/fabric"
	"inquest/collectors/nodelog"
	"inquest/correlate/incident/direct"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// addDirectEvidence gives a watch the sources of node logs and of the fabric, if they are configured.
func (s *Site) addDirectEvidence(watch *daemon.Watch, rules *scan.Catalogue) {
	cluster := watch.Cluster
	if len(s.Config.NodeLogs.Files) == 0 {
		watch.Unchecked = append(watch.Unchecked, model.Unchecked{Source: model.SourceNodeLogs, Reason: "none are configured"})
	} else {
		source := s.NodeLogSource(cluster.Name(), rules)
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceNodeLogs})
		watch.Collectors = append(watch.Collectors, source)
	}
	if s.Config.Fabric.Enabled {
		settings := s.Config.Fabric
		source := &pipeline.Fabric{
			FabricSource: s.FabricSource(),
			Judge:        &direct.Fabric{HostGrace: settings.HostGrace.Std(), Quiet: settings.Quiet.Std(), Ignore: hostlist.SetOf(settings.Ignore)},
		}
		watch.Sources = append(watch.Sources, pipeline.Source{Source: source, Gives: model.SourceFabric})
		watch.Collectors = append(watch.Collectors, fabric.Metrics{Cluster: cluster.Name(), Health: source.Health})
	}
}

// NodeLogSource returns the source that follows the nodes' logs.
func (s *Site) NodeLogSource(cluster string, rules *scan.Catalogue) *nodelog.Source {
	return &nodelog.Source{Cluster: cluster, Config: s.Config.NodeLogs, Rules: rules}
}

// FabricSource returns the source that polls InfiniBand.
func (s *Site) FabricSource() *fabric.Source {
	return &fabric.Source{Config: s.Config.Fabric, Runner: s.Runner, Clock: time.Now}
}
