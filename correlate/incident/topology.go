package incident

import (
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// newCluster merges topologies. Switches with the same nodes cannot be told
// apart by job outcomes, so the first of them stands for all.
func newCluster(topologies []model.Topology) cluster {
	c := cluster{ByName: map[string]nodeID{}, Runs: map[runKey]partID{}, Lowest: map[string]int64{}}
	byNodes := map[string]partID{}
	// A map with addresses comes from the fabric itself, whose names admins know less well than their scheduler's.
	topologies = slices.SortedStableFunc(slices.Values(topologies), func(a, b model.Topology) int {
		return min(len(a.Addresses), 1) - min(len(b.Addresses), 1)
	})
	for _, topology := range topologies {
		t := tree{cluster: &c, byNodes: byNodes, listed: map[string]model.Switch{}, added: map[string]partID{}}
		for _, s := range topology.Switches {
			t.listed[s.Name] = s
		}
		for _, s := range topology.Switches {
			t.add(s.Name)
		}
	}
	for id := range c.Nodes {
		c.joinRuns(nodeID(id))
	}
	return c
}

// tree adds one topology to a cluster.
type tree struct {
	*cluster
	byNodes map[string]partID
	listed  map[string]model.Switch
	added   map[string]partID
}

// add returns noPart for a switch without nodes, and for one that loops.
func (t *tree) add(name string) partID {
	if id, done := t.added[name]; done {
		return id
	}
	t.added[name] = noPart
	p := part{Class: leafPart, Name: name}
	for _, host := range hostlist.Names(t.listed[name].Nodes) {
		id, known := t.ByName[host]
		if !known {
			id = t.addNode(host)
		}
		p.Nodes = append(p.Nodes, id)
	}
	if len(p.Nodes) == 0 {
		for _, child := range t.listed[name].Switches {
			if id := t.add(child); id != noPart {
				p.Class, p.Nodes = spinePart, append(p.Nodes, t.Parts[id].Nodes...)
			}
		}
	}
	if p.Nodes = sorted(p.Nodes); len(p.Nodes) == 0 {
		return noPart
	}
	if len(p.Nodes) > widestLeaf {
		p.Class = spinePart
	}
	key := t.hostlist(p.Nodes)
	id, known := t.byNodes[key]
	if !known {
		id = t.addPart(p)
		t.byNodes[key] = id
		for _, n := range p.Nodes {
			t.Nodes[n].Parts = append(t.Nodes[n].Parts, id)
		}
	}
	t.added[name] = id
	return id
}

// partsOf returns a node's parts of one class.
func (c *cluster) partsOf(n nodeID, class partClass) []partID {
	return slices.DeleteFunc(slices.Clone(c.Nodes[n].Parts), func(id partID) bool { return c.Parts[id].Class != class })
}

// runShape is a way to divide numbered names into runs.
type runShape struct{ size, stride, offset int64 }

type runKey struct {
	Prefix       string
	Shape, Index int64
}

// joinRuns puts a node that is on no known leaf into the runs of names that it belongs to.
// They count from the lowest number, so a new lowest one lays them all out again.
func (c *cluster) joinRuns(n nodeID) {
	name := hostlist.Split(c.Nodes[n].Name)
	if name.Width == 0 || len(c.partsOf(n, leafPart)) > 0 {
		return
	}
	members := []nodeID{n}
	if lowest, known := c.Lowest[name.Prefix]; !known {
		c.Lowest[name.Prefix] = name.Number
	} else if name.Number < lowest {
		c.Lowest[name.Prefix] = name.Number
		for key, id := range c.Runs {
			if key.Prefix == name.Prefix {
				members, c.Parts[id] = append(members, c.Parts[id].Nodes...), part{Class: runPart}
			}
		}
	}
	for _, member := range sorted(members) {
		place := hostlist.Split(c.Nodes[member].Name).Number - c.Lowest[name.Prefix]
		parts := slices.DeleteFunc(slices.Clone(c.Nodes[member].Parts), func(id partID) bool { return c.Parts[id].Class == runPart })
		for i, s := range runShapes {
			key := runKey{name.Prefix, int64(i), (place/s.stride+s.offset)/s.size*s.stride + place%s.stride}
			id, known := c.Runs[key]
			if !known {
				id = c.addPart(part{Class: runPart})
				c.Runs[key] = id
			}
			c.Parts[id].Nodes, parts = append(slices.Clip(c.Parts[id].Nodes), member), append(parts, id)
		}
		c.Nodes[member].Parts = parts
	}
}
