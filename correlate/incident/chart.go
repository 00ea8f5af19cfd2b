package incident

import (
	"slices"

	"inquest/internal/model"
)

// newCluster merges topologies. Switches with the same nodes cannot be told
// apart by job outcomes, so the first of them stands for all.
func newCluster(topologies []model.Topology) cluster {
	c := cluster{byName: map[string]nodeID{}}
	byNodes := map[string]switchID{}
	// A map with addresses comes from the fabric itself, whose names admins know less well than their scheduler's.
	topologies = slices.SortedStableFunc(slices.Values(topologies), func(a, b model.Topology) int {
		return min(len(a.Addresses), 1) - min(len(b.Addresses), 1)
	})
	for _, topology := range topologies {
		chart := chart{cluster: &c, byNodes: byNodes, listed: map[string]model.Switch{}, added: map[string]switchID{}}
		for _, s := range topology.Switches {
			chart.listed[s.Name] = s
		}
		for _, s := range topology.Switches {
			chart.add(s.Name)
		}
	}
	return c
}

// chart adds one topology to a cluster.
type chart struct {
	*cluster
	byNodes map[string]switchID
	listed  map[string]model.Switch
	added   map[string]switchID
}

// add returns noSwitch for a switch without nodes, and for one that loops.
func (c *chart) add(name string) switchID {
	if id, done := c.added[name]; done {
		return id
	}
	c.added[name] = noSwitch
	s := fabricSwitch{name: name, nodes: c.ids(c.listed[name].Nodes)}
	if len(s.nodes) == 0 {
		for _, child := range c.listed[name].Switches {
			if id := c.add(child); id != noSwitch {
				s.below = append(s.below, id)
				s.nodes = append(s.nodes, c.switches[id].nodes...)
			}
		}
	}
	if s.nodes = sorted(s.nodes); len(s.nodes) == 0 {
		return noSwitch
	}
	key := c.hostlist(s.nodes)
	id, twin := c.byNodes[key]
	if !twin {
		id = switchID(len(c.switches))
		c.byNodes[key] = id
		c.switches = append(c.switches, s)
		c.wire(id, id)
	}
	c.added[name] = id
	return id
}

// wire tells everything under a switch that top is over it.
func (c *chart) wire(top, id switchID) {
	s := &c.switches[id]
	if id != top {
		if slices.Contains(s.above, top) {
			return
		}
		s.above = append(s.above, top)
	} else if len(s.below) == 0 {
		for _, n := range s.nodes {
			c.nodes[n].leaves = append(c.nodes[n].leaves, id)
		}
	}
	for _, child := range s.below {
		c.wire(top, child)
	}
}
