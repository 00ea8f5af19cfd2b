package incident

import (
	"maps"
	"slices"

	"inquest/internal/hostlist"
)

// Spans of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// widestLeaf is the most nodes that one switch can plausibly serve. A map that
// hangs more on it says nothing about them, and their groups are inferred.
const widestLeaf = 128

type (
	nodeID   int32
	switchID int32
)

const noSwitch switchID = -1

type node struct {
	part
	name   string
	leaves []switchID
	faults []*fault // the open ones that it is part of

	out, planned int   // its events that have not ended: all, and the planned ones
	lost         bool  // it is out of service unplanned
	lostAt       int64 // when it last left service unplanned
	excusedUntil int64
}

// fabricSwitch is a switch of the topology.
type fabricSwitch struct {
	part
	name  string
	nodes []nodeID // all below it, sorted
	// above is every switch over a leaf.
	above []switchID
	// below is what hangs directly on a switch that is no leaf.
	below []switchID
}

// cluster is the nodes seen so far, and the switches that join them.
type cluster struct {
	byName map[string]nodeID
	// shared says that a clone has byName too, so that it is copied before it changes.
	shared   bool
	nodes    []node
	switches []fabricSwitch
}

func (c *cluster) clone() cluster {
	c.shared = true
	clone := cluster{byName: c.byName, shared: true, nodes: slices.Clone(c.nodes), switches: slices.Clone(c.switches)}
	for i := range clone.nodes {
		clone.nodes[i].detach()
	}
	for i := range clone.switches {
		clone.switches[i].detach()
	}
	return clone
}

// id returns a node's number, and takes note of a new node.
func (c *cluster) id(name string) nodeID {
	id, known := c.byName[name]
	if !known {
		if c.shared {
			c.byName, c.shared = maps.Clone(c.byName), false
		}
		id = nodeID(len(c.nodes))
		c.byName[name] = id
		c.nodes = append(c.nodes, node{name: name})
	}
	return id
}

// ids returns the nodes of a hostlist, sorted and without repeats.
func (c *cluster) ids(list string) []nodeID {
	names := hostlist.Names(list)
	ids := make([]nodeID, len(names))
	for i, name := range names {
		ids[i] = c.id(name)
	}
	return sorted(ids)
}

func (c *cluster) hostlist(ids []nodeID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = c.nodes[id].name
	}
	return hostlist.Compress(names)
}

// charted reports whether the topology says which switch a node hangs on.
func (c *cluster) charted(id nodeID) bool {
	return slices.ContainsFunc(c.nodes[id].leaves, func(s switchID) bool { return len(c.switches[s].nodes) <= widestLeaf })
}

// crossed returns the switches that carry the traffic between some nodes: their
// leaves, and those above that join leaves which no lower switch joins.
func (c *cluster) crossed(nodes []nodeID) []switchID {
	if len(nodes) < 2 || len(c.switches) == 0 {
		return nil
	}
	crossed := make([]switchID, 0, 8)
	for _, id := range nodes {
		for _, leaf := range c.nodes[id].leaves {
			if len(crossed) == 0 || crossed[len(crossed)-1] != leaf {
				crossed = append(crossed, leaf)
			}
		}
	}
	crossed = sorted(crossed)
	if len(crossed) < 2 {
		return crossed
	}
	var above []switchID
	for _, leaf := range crossed {
		above = append(above, c.switches[leaf].above...)
	}
	above = sorted(above)
	// A switch that holds all of the nodes holds the first, and spares those above it.
	for _, leaf := range c.nodes[nodes[0]].leaves {
		for _, s := range append([]switchID{leaf}, c.switches[leaf].above...) {
			if over := c.switches[s].above; len(over) > 0 && c.holdsAll(s, nodes) {
				above = slices.DeleteFunc(above, func(id switchID) bool { return slices.Contains(over, id) })
			}
		}
	}
	return sorted(append(crossed, above...))
}

func (c *cluster) holdsAll(s switchID, nodes []nodeID) bool {
	return !slices.ContainsFunc(nodes, func(id nodeID) bool { return !has(c.switches[s].nodes, id) })
}

// known returns those nodes of a hostlist that have been seen, sorted.
func (c *cluster) known(list string) []nodeID {
	var ids []nodeID
	for _, name := range hostlist.Names(list) {
		if id, known := c.byName[name]; known {
			ids = append(ids, id)
		}
	}
	return sorted(ids)
}
