package sim

import (
	"fmt"
	"slices"
)

// hangingShare is how many of a dead switch's victims hang until their time limit.
const hangingShare = .08

// nearEnd is how often, in a scenario, the node that reports a broken connection is on the broken part.
const nearEnd = .4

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
		from, until := max(j.start, f.Start.Unix()), min(j.broke, f.End.Unix())
		if from >= until || f.network && j.size == 1 || f.reaches != nil && !f.reaches(j) || f.strikes != hourly && !c.chance(f.kills) {
			continue
		}
		at := c.between(from, until)
		switch {
		case f.strikes == atLaunch && (j.start < from || j.fate.atLaunch()):
			continue // it only turns new jobs away, and is not to blame for one that could never have run
		case f.strikes == atLaunch:
			at = from + c.between(1, 6)
		case f.strikes == slowly:
			c.slow(j, f)
			continue
		case f.strikes == hourly:
			if at = from + int64(c.random.ExpFloat64()*hour/f.kills); at >= until {
				continue
			}
		case f.fates[losesNode] > 0:
			at = max(from+1, f.Start.Unix()+noticed)
		case f.strikes == suddenly:
			at = from + c.between(10, 3*minute)
		}
		if at < j.broke {
			c.strike(j, f, max(at, j.start+1))
		}
	}
}

func (c *Cluster) strike(j *job, f *Fault, at int64) {
	j.killer, j.broke, j.end, j.fate = f, at, at, c.pick(f.fates)
	if j.fate == collectiveTimesOut && j.size == 1 {
		j.fate = diesSilently
	}
	if j.hangs = f.network && f.strikes == suddenly && j.fate == cutOff && c.chance(hangingShare); j.hangs {
		j.end = max(at, j.start+j.limit)
	}
	if j.fate == timesOut || j.fate == isCancelled {
		j.end = c.between(at, j.start+j.limit) // its owner notices that it hangs
	}
	if j.fate == timesOut {
		j.end = max(at, j.start+j.limit)
	}
	// A process crashes on the broken node, but any end of a connection may complain.
	if i := slices.IndexFunc(j.nodes, func(n int) bool { return slices.Contains(f.nodes, n) }); i >= 0 && j.fate != collectiveTimesOut && (!f.network || f.Hard && c.chance(nearEnd)) {
		if j.reporter = j.nodes[i]; f.network {
			j.reporter = choice(c, slices.DeleteFunc(slices.Clone(j.nodes), func(n int) bool { return !slices.Contains(f.nodes, n) })...)
		}
	}
}

func (c *Cluster) slow(j *job, f *Fault) {
	if j.fate != succeeds {
		return
	}
	if j.end = j.start + min(3*j.length, j.limit); 3*j.length >= j.limit {
		j.killer, j.fate = f, timesOut
	}
	j.broke = j.end
}

func cableName(node, leaf string, port int) string {
	return fmt.Sprintf("%s/1 - %s/%d", node, leaf, port)
}
