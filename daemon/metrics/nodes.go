package metrics

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// The most nodes and switches that get series of their own, whatever the cluster's size.
const (
	maxNodesOut   = 1000
	maxNodesNamed = 300
	maxSwitches   = 100
)

// nodeGauges are those of the present state of nodes and switches.
type nodeGauges struct {
	nodes, unavailable, out, suspect  *prometheus.GaugeVec
	switchOut, switchSuspect, omitted *prometheus.GaugeVec
}

func newNodeGauges(v *vectors) nodeGauges {
	return nodeGauges{
		nodes:         v.gauge("inquest_nodes", "Nodes that the scheduler knows."),
		unavailable:   v.gauge("inquest_nodes_unavailable", "Nodes that are down, drained or draining, by class of reason.", "availability", "reason"),
		out:           v.gauge("inquest_node_out", "1 for a node that is down, drained or draining, unless to save power.", "node", "availability", "reason"),
		suspect:       v.gauge("inquest_node_suspect", "1 for a node that an open incident of a node, link or switch names.", "node", "incident", "kind"),
		switchOut:     v.gauge("inquest_switch_nodes_out", "Nodes on a switch that are out of service for a fault.", "switch"),
		switchSuspect: v.gauge("inquest_switch_suspect", "1 for a switch with an open incident.", "switch", "incident"),
		omitted:       v.gauge("inquest_omitted_series", "Series that a metric left out to stay within its limit.", "metric"),
	}
}

func (s *scrape) readNodes(ctx context.Context) error {
	count, countErr := s.Cluster.NodeCount(ctx)
	out, outErr := s.Cluster.NodesOutOfService(ctx)
	incidents, incidentsErr := s.Cluster.OpenIncidents(ctx)
	if err := errors.Join(countErr, outErr, incidentsErr); err != nil {
		return err
	}
	s.nodes.WithLabelValues().Set(float64(count))
	for _, availability := range []model.Availability{model.NodeDown, model.NodeDrained, model.NodeDraining} {
		for _, class := range model.ReasonClasses() {
			s.unavailable.WithLabelValues(string(availability), string(class))
		}
	}
	// Faults come before maintenance, and of those the newest.
	slices.SortStableFunc(out, func(a, b model.Node) int {
		return cmp.Or(cmp.Compare(oneIf(a.Class.Planned()), oneIf(b.Class.Planned())), b.Since.Compare(a.Since))
	})
	var series []sample
	faulty := hostlist.Set{}
	for _, node := range out {
		availability, reason := string(node.Availability), string(cmp.Or(node.Class, model.ReasonOther))
		if s.unavailable.WithLabelValues(availability, reason).Inc(); node.Class != model.ReasonPowerSaving {
			series = append(series, sample{1, []string{node.Name, availability, reason}})
		}
		if !node.Class.Planned() {
			faulty.Add(node.Name)
		}
	}
	s.setAtMost(maxNodesOut, s.out, "inquest_node_out", series)
	s.setSuspects(incidents)
	return s.readSwitches(ctx, faulty)
}

type sample struct {
	value  float64
	labels []string
}

func (g *nodeGauges) setAtMost(limit int, gauge *prometheus.GaugeVec, name string, samples []sample) {
	g.omitted.WithLabelValues(name).Set(float64(max(len(samples)-limit, 0)))
	for _, s := range samples[:min(len(samples), limit)] {
		gauge.WithLabelValues(s.labels...).Set(s.value)
	}
}

func (g *nodeGauges) setSuspects(incidents []model.Incident) {
	var nodes, switches []sample
	for _, kind := range []model.IncidentKind{model.IncidentNode, model.IncidentLink, model.IncidentSwitch} {
		for _, incident := range slices.Backward(incidents) {
			if incident.Kind != kind {
				continue
			}
			id := strconv.FormatInt(int64(incident.ID), 10)
			for _, node := range hostlist.Names(incident.Nodes) {
				nodes = append(nodes, sample{1, []string{node, id, string(kind)}})
			}
			if kind == model.IncidentSwitch {
				switches = append(switches, sample{1, []string{incident.Name, id}})
			}
		}
	}
	g.setAtMost(maxNodesNamed, g.suspect, "inquest_node_suspect", nodes)
	g.setAtMost(maxSwitches, g.switchSuspect, "inquest_switch_suspect", switches)
}

func (s *scrape) readSwitches(ctx context.Context, faulty hostlist.Set) (err error) {
	var topologies []model.Topology
	if len(faulty) > 0 {
		topologies, err = s.Cluster.Topologies(ctx)
	}
	counts := map[string]float64{}
	for _, topology := range topologies {
		for _, sw := range topology.Switches {
			if out := slices.DeleteFunc(hostlist.Names(sw.Nodes), func(node string) bool { return !faulty.Has(node) }); len(out) > 0 {
				counts[sw.Name] = float64(len(out))
			}
		}
	}
	var series []sample
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }) {
		series = append(series, sample{counts[name], []string{name}})
	}
	s.setAtMost(maxSwitches, s.switchOut, "inquest_switch_nodes_out", series)
	return err
}
