package incident

import (
	"slices"

	"inquest/internal/hostlist"
)

const (
	// widestGap is the most numbers that may be missing within a run of names.
	widestGap = 64
	// relayAfter is how long a few new nodes wait for their place.
	relayAfter = 10 * minute
	vacant     = nodeID(-1)
)

// shape is a way to cover the line with tiles: runs of nodes, or of every
// second node, that stand in for switches which no topology names.
type shape struct{ stride, width, step int }

var shapes = [...]shape{{1, 8, 8}, {1, 16, 8}, {1, 32, 16}, {2, 8, 8}, {2, 16, 8}, {2, 32, 16}}

// tilesAt returns the two tiles that cover a place, which may be one and the same.
func (s shape) tilesAt(place int) [2]int {
	lane, last := place%s.stride, place/s.stride/s.step
	first := max(0, last-s.width/s.step+1)
	return [2]int{first*s.stride + lane, last*s.stride + lane}
}

// span returns the places of a tile.
func (s shape) span(tile int) span {
	return span{first: tile/s.stride*s.step*s.stride + tile%s.stride, count: s.width, stride: s.stride}
}

// span is count places of the line, a stride apart.
type span struct{ first, count, stride int }

func (s span) last() int { return s.first + (s.count-1)*s.stride }

type tile struct {
	screen
	tried serial // the last job that touched it
}

// line is the nodes in the order of their names, with room for missing numbers.
// Neighbours on it tend to be neighbours in the machine room.
type line struct {
	nodes  []nodeID // by place
	origin []int    // by place: where its run of like names begins
	places []int    // by node
	tiles  [len(shapes)][]tile
	laidAt int64
}

func (l *line) clone() line {
	clone := *l
	for i := range l.tiles {
		clone.tiles[i] = slices.Clone(l.tiles[i])
	}
	return clone
}

// place returns where a node stands, unless it is too new to have a place.
func (l *line) place(id nodeID) (int, bool) {
	if int(id) >= len(l.places) {
		return 0, false
	}
	return l.places[id], true
}

// members returns the nodes of a span, sorted.
func (l *line) members(s span) []nodeID {
	var ids []nodeID
	for place := s.first; place <= s.last() && place < len(l.nodes); place += s.stride {
		if place >= 0 && l.nodes[place] != vacant {
			ids = append(ids, l.nodes[place])
		}
	}
	return sorted(ids)
}

// update makes room for new nodes, seldom enough that the cost stays small.
func (l *line) update(c *cluster, now int64) {
	waiting := len(c.nodes) - len(l.places)
	if waiting > len(l.places)/8 || waiting > 0 && now-l.laidAt >= relayAfter {
		l.lay(c, now)
	}
}

// lay places every known node.
func (l *line) lay(c *cluster, now int64) {
	if len(c.nodes) == len(l.places) {
		return
	}
	old := *l
	*l = line{places: make([]int, len(c.nodes)), laidAt: now}
	var previous hostlist.Numbered
	origin := 0
	for _, id := range old.order(c) {
		name := hostlist.Split(c.nodes[id].name)
		gap := name.Number - previous.Number - 1
		if name.Prefix != previous.Prefix || gap < 0 || gap > widestGap {
			origin, gap = len(l.nodes), 0
		}
		for range gap {
			l.nodes, l.origin = append(l.nodes, vacant), append(l.origin, origin)
		}
		l.places[id] = len(l.nodes)
		l.nodes, l.origin = append(l.nodes, id), append(l.origin, origin)
		previous = name
	}
	l.retile(&old)
}

// order merges the new nodes into those that are in order already.
func (l *line) order(c *cluster) []nodeID {
	byName := func(a, b nodeID) int { return hostlist.Compare(c.nodes[a].name, c.nodes[b].name) }
	placed := slices.DeleteFunc(slices.Clone(l.nodes), func(id nodeID) bool { return id == vacant })
	var fresh []nodeID
	for id := len(l.places); id < len(c.nodes); id++ {
		fresh = append(fresh, nodeID(id))
	}
	slices.SortFunc(fresh, byName)
	all := make([]nodeID, 0, len(c.nodes))
	for _, id := range fresh {
		before, _ := slices.BinarySearchFunc(placed, id, byName)
		all, placed = append(append(all, placed[:before]...), id), placed[before:]
	}
	return append(all, placed...)
}

// retile makes the tiles, each with the score of an old one that lay there.
func (l *line) retile(old *line) {
	for i, s := range shapes {
		l.tiles[i] = make([]tile, s.tilesAt(len(l.nodes))[1]+s.stride)
		for t := range l.tiles[i] {
			first := s.span(t).first
			if first >= len(l.nodes) || l.nodes[first] == vacant {
				continue
			}
			if place, placed := old.place(l.nodes[first]); placed {
				l.tiles[i][t] = old.tiles[i][s.tilesAt(place)[1]]
			}
		}
	}
}
