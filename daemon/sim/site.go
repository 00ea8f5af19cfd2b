// Package sim simulates a cluster: its users, scheduler and job output, with
// faults planted in it whose truth is known. It feeds `inquest demo` and the
// tests of the search for incidents. The same Site always gives the same history.
package sim

import (
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Wiring is how nodes hang on leaf switches.
type Wiring string

// The wirings.
const (
	Consecutive Wiring = "consecutive"
	EvenOdd     Wiring = "even-odd"  // two switches share a run of nodes, as on Cray systems
	DualRail    Wiring = "dual-rail" // each node hangs on one switch of each of those kinds
)

// Naming is how nodes are named.
type Naming string

// The namings.
const (
	NID      Naming = "nid"      // nid001017
	Unpadded Naming = "unpadded" // node17
	Racked   Naming = "racked"   // r01n17, two leaves to a rack
)

// Fabric is the interconnect, which decides what its victims print.
type Fabric string

// The fabrics.
const (
	Slingshot  Fabric = "slingshot"
	InfiniBand Fabric = "infiniband"
)

// ClusterName is what a simulated cluster is called, so that it shows as such wherever it shows.
const ClusterName = "simulated"

// Site describes a simulated cluster.
type Site struct {
	Name      string
	Scheduler model.Scheduler
	Seed      uint64
	// Start and Length are the span of its history. It runs on after that.
	Start  time.Time
	Length time.Duration

	Nodes, LeafSize, Users int
	Wiring                 Wiring
	Naming                 Naming
	Fabric                 Fabric
	// Topology says that the site publishes its wiring.
	Topology bool
	// Readable is the share of job output that can be read.
	Readable float64
	// TypicalRun is the median run time of a job.
	TypicalRun time.Duration
	// Load is the share of the cluster that its users ask for.
	Load float64
	// LargestJob is the most nodes that one job takes.
	LargestJob int

	// Faults are planted at seeded places and times in each span of Length.
	Faults []Style
	// Staged are planted once, as they are.
	Staged []Staged
	// Scenario, if set, takes the place of the users and the faults above.
	Scenario *Scenario
}

// Staged is a fault at a chosen time, counted from the end of the history.
type Staged struct {
	Style      Style
	From, Span time.Duration
}

// Typical returns a mid-sized Slurm site with one fault of every style, whose
// history ends at a given moment.
func Typical(seed uint64, end time.Time) Site {
	const length = 6 * 24 * time.Hour
	return Site{
		Name: ClusterName, Scheduler: model.Slurm, Seed: seed, Start: end.UTC().Truncate(time.Second).Add(-length), Length: length,
		Nodes: 256, LeafSize: 16, Users: 80, Wiring: EvenOdd, Naming: NID, Fabric: Slingshot,
		Topology: true, Readable: .92, TypicalRun: 35 * time.Minute, Load: 1, LargestJob: 32, Faults: Styles(),
	}
}

// End is when the site's history ends.
func (s *Site) End() time.Time { return s.Start.Add(s.Length) }

func (s *Site) nodeName(i int) string {
	switch s.Naming {
	case Unpadded:
		return fmt.Sprintf("node%d", i+1)
	case Racked:
		return fmt.Sprintf("r%02dn%02d", i/(2*s.LeafSize)+1, i%(2*s.LeafSize)+1)
	default:
		return fmt.Sprintf("nid%06d", 1000+i)
	}
}

// leaf is a switch, and the numbers of its nodes in order.
type leaf struct {
	name  string
	nodes []int
}

func (s *Site) leaves() []leaf {
	consecutive := func(i int) int { return i / s.LeafSize }
	evenOdd := func(i int) int { return i/(2*s.LeafSize)*2 + i%2 }
	rails := []func(int) int{consecutive}
	switch s.Wiring {
	case EvenOdd:
		rails = []func(int) int{evenOdd}
	case DualRail:
		rails = append(rails, evenOdd)
	}
	var leaves []leaf
	for _, leafOf := range rails {
		first := len(leaves)
		for i := range s.Nodes {
			for first+leafOf(i) >= len(leaves) {
				leaves = append(leaves, leaf{name: fmt.Sprintf("leaf%02d", len(leaves))})
			}
			leaves[first+leafOf(i)].nodes = append(leaves[first+leafOf(i)].nodes, i)
		}
	}
	return slices.Clip(leaves)
}

func (c *Cluster) hostlist(nodes []int) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = c.nodes[n].name
	}
	return hostlist.Compress(names)
}

func (c *Cluster) topology() *model.Topology {
	spine := model.Switch{Name: "spine"}
	var topology model.Topology
	for _, l := range c.leaves {
		topology.Switches = append(topology.Switches, model.Switch{Name: l.name, Nodes: c.hostlist(l.nodes)})
		spine.Switches = append(spine.Switches, l.name)
	}
	topology.Switches = append(topology.Switches, spine)
	return &topology
}
