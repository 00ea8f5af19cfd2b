package incident

import (
	"maps"
	"slices"

	"inquest/internal/hostlist"
)

type (
	nodeID int32
	partID int32
)

const (
	noNode nodeID = -1
	noPart partID = -1
)

// reach is how much a job depends on a part. Each includes those before it.
type reach uint8

const (
	unreached reach = iota
	anyJob          // it ran there
	multiNode       // its messages went through the part
	leaving         // and on to nodes beyond it
)

type modeID uint8

const (
	badNode modeID = iota
	badCable
	badLeaf
	badUplink
	badRack // the nodes of a leaf fail even jobs that need no network
	badSpine
	badRun
	nodesDown
	nodesDrained
	badService
	badStorage
)

type partClass uint8

const (
	nodePart partClass = iota
	leafPart
	spinePart // any switch above the leaves
	runPart   // a run of node names, which stands for a leaf that no topology names
)

var modesOf = [...][]modeID{nodePart: {badNode, badCable}, leafPart: {badLeaf, badUplink, badRack}, spinePart: {badSpine}, runPart: {badRun}}

// part is a node or a switch, and its recent record.
type part struct {
	Class     partClass
	Tested    bool // a job has succeeded on it
	Spared    successes
	Screen    screen
	Networked bool     // its screen holds a network error
	Fault     faultKey // the last that claimed a failure on it
	Name      string
	Nodes     []nodeID // sorted
	Marks     []mark   // only ever appended to or replaced, so that clones can share it
}

// successes counts the jobs that succeeded with at least each reach. It may wrap.
type successes [leaving]uint16

// mark is a failure on a part, and the part's successes before it.
type mark struct {
	Serial serial
	Spared successes
	Reach  reach
	First  bool // no success came before it
}

type node struct {
	Name    string
	Parts   []partID // its own first
	LastJob serial

	Out, Planned         int16 // its events that have not ended: all, and the planned ones
	Lost                 bool  // it is out of service unplanned
	LostAt, ExcusedUntil int64
}

// cluster is the nodes seen so far, and the parts that they belong to.
type cluster struct {
	Nodes  []node
	Parts  []part
	ByName map[string]nodeID
	Runs   map[runKey]partID
	Lowest map[string]int64 // the first number of each prefix of names

	// borrowed says that a clone has the maps too, so that they are copied before they change.
	borrowed bool
	inside   []int32 // scratch, by part
}

func (c *cluster) clone() cluster {
	c.borrowed = true
	clone := *c
	clone.Nodes, clone.Parts, clone.inside = slices.Clone(c.Nodes), slices.Clone(c.Parts), nil
	for i := range clone.Parts {
		clone.Parts[i].Marks = slices.Clip(clone.Parts[i].Marks)
	}
	return clone
}

// id returns a node's number, and takes note of a new node.
func (c *cluster) id(name string) nodeID {
	id, known := c.ByName[name]
	if !known {
		id = c.addNode(name)
		c.joinRuns(id)
	}
	return id
}

func (c *cluster) addNode(name string) nodeID {
	if c.borrowed {
		c.ByName, c.Runs, c.Lowest, c.borrowed = maps.Clone(c.ByName), maps.Clone(c.Runs), maps.Clone(c.Lowest), false
	}
	id := nodeID(len(c.Nodes))
	c.ByName[name] = id
	c.Nodes = append(c.Nodes, node{Name: name, Parts: []partID{c.addPart(part{Class: nodePart, Name: name, Nodes: []nodeID{id}})}})
	return id
}

func (c *cluster) addPart(p part) partID {
	c.Parts = append(c.Parts, p)
	return partID(len(c.Parts) - 1)
}

// ids returns the nodes of a hostlist as a set.
func (c *cluster) ids(list string) []nodeID {
	if id, one := c.ByName[list]; one {
		return c.Parts[c.Nodes[id].Parts[0]].Nodes
	}
	return sorted(mapped(hostlist.Names(list), c.id))
}

func (c *cluster) names(ids []nodeID) []string {
	return mapped(ids, func(id nodeID) string { return c.Nodes[id].Name })
}

func (c *cluster) hostlist(ids []nodeID) string { return hostlist.Compress(c.names(ids)) }

// exposure is a part that a job depends on.
type exposure struct {
	part  partID
	reach reach
}

// exposures appends the parts that a job on some nodes depends on.
func (c *cluster) exposures(to []exposure, nodes []nodeID) []exposure {
	c.inside = append(c.inside, make([]int32, len(c.Parts)-len(c.inside))...)
	for _, n := range nodes {
		for _, id := range c.Nodes[n].Parts {
			if c.inside[id]++; c.inside[id] == 1 {
				to = append(to, exposure{part: id})
			}
		}
	}
	inside := func(id partID) int { return int(c.inside[id]) }
	for i := range to {
		to[i].reach = c.reachBy(to[i].part, nodes, inside)
	}
	for _, e := range to {
		c.inside[e.part] = 0
	}
	return slices.DeleteFunc(to, func(e exposure) bool { return e.reach < c.least(e.part) })
}

// least is the reach from which a job can say anything of a part.
func (c *cluster) least(id partID) reach {
	if class := c.Parts[id].Class; class == spinePart || class == runPart {
		return multiNode
	}
	return anyJob
}

// reach returns how much a job on some nodes depends on one part.
func (c *cluster) reach(id partID, nodes []nodeID) reach {
	return c.reachBy(id, nodes, func(id partID) int { return shared(c.Parts[id].Nodes, nodes) })
}

func (c *cluster) reachBy(id partID, nodes []nodeID, inside func(partID) int) reach {
	p, r := &c.Parts[id], reachOf(inside(id), len(nodes))
	if r == multiNode && p.Class == spinePart && slices.ContainsFunc(c.Nodes[nodes[0]].Parts, func(lower partID) bool {
		return c.Parts[lower].Class != runPart && len(c.Parts[lower].Nodes) < len(p.Nodes) && inside(lower) == len(nodes)
	}) {
		return anyJob // a lower switch carries all of its messages
	}
	return r
}

// reachOf returns the reach of a job of some size that has so many nodes inside a part.
func reachOf(inside, size int) reach {
	switch {
	case inside == 0:
		return unreached
	case size == 1:
		return anyJob
	case inside == size:
		return multiNode
	default:
		return leaving
	}
}
