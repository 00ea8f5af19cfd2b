package sim

import (
	"slices"

	"inquest/internal/model"
)

// HardFaults are the scenarios in which something is broken, and hard to see.
func HardFaults() []Scenario {
	const node, leaf, service = model.IncidentNode, model.IncidentSwitch, model.IncidentService
	crashes := odds{segfaults: .4, busError: .3, diesSilently: .3}
	everyone := func(c *Cluster, hours int64, f fate, oneIn uint32) trouble {
		return trouble{kind: service, nodes: c.whole().nodes(), hours: hours, strikes: atLaunch, fates: only(f), reaches: func(j *job) bool { return j.user.uid%oneIn == 0 }}
	}
	return []Scenario{
		{Name: "a broken module", setUp: ordinary(func(c *Cluster) trouble { return everyone(c, 8, missingLibrary, 3) })},
		{Name: "a licence outage", setUp: ordinary(func(c *Cluster) trouble { return everyone(c, 6, noLicence, 4) })},
		{Name: "an unknown error on a half-idle site", lowestFirst: true, setUp: func(c *Cluster) {
			c.addWorkload(workload{load: .25})
			c.addTrouble(everyone(c, 10, unknownError, 2))
		}},
		{Name: "a flaky node under huge jobs", nodes: 576, days: 14, lowestFirst: true, setUp: training(func(c *Cluster) trouble {
			return trouble{kind: node, nodes: []int{c.random.IntN(448)}, hours: 96, kills: .4, strikes: hourly, fates: odds{gpuError: .5, collectiveTimesOut: .5}}
		})},
		{Name: "a dead switch under huge jobs", nodes: 576, days: 14, lowestFirst: true, setUp: training(func(c *Cluster) trouble {
			return trouble{kind: leaf, nodes: c.someLeaf(28), hours: 6, strikes: suddenly, fates: only(cutOff)}
		})},
		{Name: "a switch whose victims hang", setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: leaf, nodes: c.someLeaf(8), hours: 48, strikes: suddenly, fates: odds{timesOut: .65, isCancelled: .35}}
		})},
		{Name: "a dead switch and no output", noOutput: true, setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: leaf, nodes: c.someLeaf(8), hours: 8, strikes: suddenly, fates: networkFates}
		})},
		{Name: "a bad uplink", setUp: ordinary(func(c *Cluster) trouble {
			nodes := c.someLeaf(8)
			crosses := func(j *job) bool {
				return !slices.Contains(nodes, j.nodes[0]) || !slices.Contains(nodes, j.nodes[j.size-1])
			}
			return trouble{kind: leaf, nodes: nodes, hours: 48, kills: .7, fates: networkFates, reaches: crosses}
		})},
		{Name: "a bad cable", setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: node, nodes: c.someNode(), hours: 72, kills: .6, fates: networkFates}
		})},
		{Name: "a full /tmp", setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: node, nodes: c.someNode(), hours: 48, strikes: atLaunch, fates: only(fillsTmp), reaches: func(j *job) bool { return j.user.uid%2 == 0 }}
		})},
		{Name: "a missing mount", setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: node, nodes: c.someNode(), hours: 24, kills: .9, strikes: atLaunch, fates: only(missingInput)}
		})},
		{Name: "five nodes with an old image", setUp: func(c *Cluster) {
			c.addWorkload(workload{})
			start := c.moment(3)
			for _, n := range c.random.Perm(len(c.nodes))[:5] {
				c.addTrouble(trouble{kind: node, nodes: []int{n}, start: start, hours: 48, strikes: atLaunch, fates: only(missingLibrary)})
			}
		}},
		{Name: "one bad GPU of eight", setUp: func(c *Cluster) {
			gpus := c.besides("gpu", 8)
			c.addWorkload(workload{pool: gpus, firstUser: 20, users: 30, sizes: []int{1}, slots: 1, run: 150 * minute, mistakes: odds{raises: .5, outgrowsGPU: .2, isCancelled: .26, gpuError: .04}})
			c.addTrouble(trouble{kind: node, nodes: []int{choice(c, gpus.nodes()...)}, hours: 72, kills: .125, fates: only(gpuError)})
		}},
		{Name: "a slow node", nodes: 64, days: 14, setUp: ordinary(func(c *Cluster) trouble { return trouble{kind: node, nodes: c.someNode(), hours: 240, strikes: slowly} })},
		{Name: "a lemon that kills one job in seven", nodes: 64, days: 30, setUp: ordinary(func(c *Cluster) trouble {
			return trouble{kind: node, nodes: c.someNode(), hours: 25 * 24, kills: .15, fates: crashes}
		})},
		{Name: "a lemon where all share one account", setUp: func(c *Cluster) {
			c.addWorkload(workload{account: "default"})
			c.addTrouble(trouble{kind: node, nodes: c.someNode(), hours: 72, kills: .5, fates: crashes})
		}},
		{Name: "a black hole under one user", nodes: 64, setUp: func(c *Cluster) {
			c.addWorkload(workload{users: 1, sizes: []int{1}, broken: .1})
			c.addTrouble(trouble{kind: node, nodes: c.someNode(), hours: 24, strikes: atLaunch, fates: only(missingCommand)})
		}},
		{Name: "a node that crashes daily", nodes: 64, days: 14, setUp: func(c *Cluster) {
			c.addWorkload(workload{})
			bad := c.someNode()
			c.addTrouble(trouble{kind: node, nodes: bad, hours: 240, reaches: func(*job) bool { return false }}).Lost = true
			for days := range int64(8) {
				at := c.moment(4 + days)
				c.takeOut(bad[0], at, at+4*minute, model.NodeEvent{Availability: model.NodeDown, Class: model.ReasonNotResponding, Reason: "Not responding"})
			}
		}},
		{Name: "a night of failing epilogs", setUp: func(c *Cluster) {
			c.addWorkload(workload{})
			f := c.addTrouble(trouble{kind: model.IncidentOutage, nodes: c.random.Perm(len(c.nodes))[:12], hours: 12, reaches: func(*job) bool { return false }})
			f.Lost = true
			for _, n := range f.nodes {
				c.takeOut(n, f.Start.Unix()+c.between(0, 3*hour), f.End.Unix(), model.NodeEvent{Availability: model.NodeDrained, Class: model.ReasonCleanup, Reason: "Epilog error"})
			}
		}},
	}
}

func only(f fate) (o odds) {
	o[f] = 1
	return o
}
