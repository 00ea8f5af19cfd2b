package sim

import (
	"fmt"
	"slices"
)

// hangingShare is how many of a dead switch's victims hang until their time limit.
const hangingShare = .08

// expose lets the faults on a job's nodes cut it short. The first to strike wins.
func (c *Cluster) expose(j *job) {
	met := slices.Clone(c.services)
	for _, n := range j.nodes {
		for _, f := range c.nodes[n].faults {
			if !slices.Contains(met, f) {
				met = append(met, f)
			}
		}
	}
	for _, f := range met {
		nature := natures[f.Style]
		from, until := max(j.start, f.Start.Unix()), min(j.broke, f.End.Unix())
		if from >= until || nature.network && j.size == 1 || !c.chance(f.kills) {
			continue
		}
		at := c.between(from, until)
		switch {
		case f.Style == BlackHole && (j.start < from || j.fate == missingCommand):
			continue // it only turns new jobs away, and is not to blame for one that could never have run
		case f.Style == BlackHole:
			at = from + c.between(1, 6)
		case nature.fates[losesNode] > 0:
			at = max(from+1, f.Start.Unix()+noticed)
		case nature.sudden:
			at = from + c.between(10, 3*minute)
		}
		if at < j.broke {
			c.strike(j, f, max(at, j.start+1))
		}
	}
}

func (c *Cluster) strike(j *job, f *Fault, at int64) {
	nature := natures[f.Style]
	j.killer, j.broke, j.end, j.fate = f, at, at, c.pick(nature.fates)
	if j.fate == collectiveTimesOut && j.size == 1 {
		j.fate = diesSilently
	}
	if j.hangs = nature.network && nature.sudden && j.fate == cutOff && c.chance(hangingShare); j.hangs {
		j.end = max(at, j.start+j.limit)
	}
	// A process crashes on the broken node, but any end of a connection may complain.
	if i := slices.IndexFunc(j.nodes, func(n int) bool { return slices.Contains(f.nodes, n) }); i >= 0 && !nature.network && j.fate != collectiveTimesOut {
		j.reporter = j.nodes[i]
	}
}

func cableName(node, leaf string, port int) string {
	return fmt.Sprintf("%s/1 - %s/%d", node, leaf, port)
}
