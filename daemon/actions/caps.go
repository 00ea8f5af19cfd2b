package actions

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// usage is how much of the caps is used up. A dry run counts what it would have drained.
type usage struct {
	*step
	nodes  map[string]*model.Node
	drains []model.Drain // the active ones, the last hour's and those of the open incidents
	held   hostlist.Set
}

func (s *step) loadUsage(ctx context.Context, open []model.Incident) (*usage, error) {
	since, isOpen := s.now.Add(-time.Hour), map[model.IncidentID]bool{}
	for _, incident := range open {
		if isOpen[incident.ID] = true; incident.FirstSeen.Before(since) {
			since = incident.FirstSeen
		}
	}
	nodes, err := s.cluster.Nodes(ctx)
	if err != nil {
		return nil, err
	}
	u := &usage{step: s, nodes: make(map[string]*model.Node, len(nodes)), held: hostlist.NewSet()}
	for i := range nodes {
		u.nodes[nodes[i].Name] = &nodes[i]
	}
	u.drains, err = s.cluster.Drains(ctx, since)
	for _, drain := range u.drains {
		if drain.Status.Active() || u.counts(&drain) && drain.Status == model.DrainDryRun && isOpen[drain.Incident] {
			u.held.Add(hostlist.Names(drain.Nodes)...)
		}
	}
	return u, err
}

func (u *usage) counts(drain *model.Drain) bool {
	switch drain.Status {
	case model.DrainDryRun:
		return !u.Config.Enabled
	case model.DrainSkipped, model.DrainCapped, model.DrainAborted, model.DrainFailed:
		return false
	default:
		return true
	}
}

func (u *usage) cappedBeforeReset(incident model.IncidentID) bool {
	return slices.ContainsFunc(u.drains, func(drain model.Drain) bool {
		return drain.Incident == incident && drain.Status == model.DrainCapped && !drain.At.After(u.state.ResetAt)
	})
}

// capPassedBy describes the first cap that draining more nodes would pass, or returns "".
func (u *usage) capPassedBy(incident model.IncidentID, nodes []string) string {
	ofIncident, inHour := hostlist.NewSet(nodes...), len(nodes)
	for _, drain := range u.drains {
		if !u.counts(&drain) {
			continue
		}
		names := hostlist.Names(drain.Nodes)
		if drain.Incident == incident {
			ofIncident.Add(names...)
		}
		if u.now.Sub(drain.At) < time.Hour && !drain.At.Before(u.state.ResetAt) {
			inHour += len(names)
		}
	}
	switch {
	case len(ofIncident) > u.Config.MaxPerIncident:
		return fmt.Sprintf("%d nodes for one incident are more than max_per_incident, %d", len(ofIncident), u.Config.MaxPerIncident)
	case inHour > u.Config.MaxPerHour:
		return fmt.Sprintf("%d nodes in one hour are more than max_per_hour, %d", inHour, u.Config.MaxPerHour)
	default:
		return u.partitionCapPassedBy(hostlist.NewSet(nodes...))
	}
}

// wholeCluster stands in for the partition of a node that has none, as on LSF.
const wholeCluster = "the cluster"

func (u *usage) partitionCapPassedBy(nodes hostlist.Set) string {
	size, drained, touched := map[string]int{}, map[string]int{}, map[string]bool{}
	for name, node := range u.nodes {
		partitions := node.Partitions
		if len(partitions) == 0 {
			partitions = []string{wholeCluster}
		}
		for _, partition := range partitions {
			if size[partition]++; nodes.Has(name) || u.held.Has(name) {
				drained[partition]++
			}
			touched[partition] = touched[partition] || nodes.Has(name)
		}
	}
	for _, partition := range slices.Sorted(maps.Keys(touched)) {
		if touched[partition] && drained[partition] > max(1, size[partition]*u.Config.MaxPartitionPercent/100) {
			return fmt.Sprintf("%d of the %s of %s are more than max_partition_percent, %d",
				drained[partition], human.Count(size[partition], "node"), partition, u.Config.MaxPartitionPercent)
		}
	}
	return ""
}
