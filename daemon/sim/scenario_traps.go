package sim

import "inquest/internal/model"

// Traps are the scenarios in which nothing is broken.
func Traps() []Scenario {
	return []Scenario{
		{Name: "an ordinary week", setUp: func(c *Cluster) { c.addWorkload(workload{}) }},
		{Name: "a class of one account", setUp: class(100, "course", "exercise")},
		{Name: "a workshop of many accounts", setUp: class(10, "", "hello", "try", "first", "a.out", "sbatch")},
		{Name: "a lab's broken environment", setUp: lab(4, []int{1}, trouble{kills: .95, strikes: atLaunch, fates: odds{brokenImport: 1}})},
		{Name: "a lab's container cannot start MPI", setUp: lab(16, []int{2, 4}, trouble{kills: .95, strikes: atLaunch, fates: odds{mpiCannotStart: 1}})},
		{Name: "a lab's MPI loses messages", setUp: lab(16, []int{2, 4}, trouble{kills: .9, strikes: suddenly, fates: odds{cutOff: 1}})},
		{Name: "a lab's inputs grow", setUp: lab(4, []int{1}, trouble{strikes: slowly})},
		{Name: "an account fills its quota", setUp: func(c *Cluster) {
			c.addWorkload(workload{load: .4})
			c.addWorkload(workload{firstUser: 100, users: 8, account: "lab", load: .2})
			c.addTrouble(trouble{nodes: c.whole().nodes(), hours: 24, kills: .9, strikes: suddenly, fates: odds{fillsQuota: 1}, reaches: func(j *job) bool { return j.user.account == "lab" }})
		}},
		{Name: "a debug partition", setUp: func(c *Cluster) {
			c.addWorkload(workload{pool: c.besides("debug", 4), sizes: []int{1, 1, 2}, run: 6 * minute, load: .08, broken: .7})
		}},
		{Name: "big-memory nodes", setUp: func(c *Cluster) {
			c.addWorkload(workload{pool: c.besides("batch", 2), name: "assemble", sizes: []int{1}, slots: 2, broken: .55, mistakes: odds{outgrowsMemory: .7, diesSilently: .2, segfaults: .1}})
		}},
		{Name: "interactive sessions", setUp: func(c *Cluster) {
			c.addWorkload(workload{pool: c.besides("batch", 4), name: "jupyter", sizes: []int{1}, slots: 1, load: .1, broken: .95, mistakes: odds{timesOut: .6, isCancelled: .4}})
		}},
		{Name: "tests land on the lowest nodes", lowestFirst: true, setUp: func(c *Cluster) {
			c.addWorkload(workload{load: .25})
			c.addWorkload(workload{name: "test", sizes: []int{1}, slots: 1, run: 4 * minute, load: .003, broken: .65})
		}},
		{Name: "a rush before a deadline", setUp: func(c *Cluster) {
			c.addWorkload(workload{load: .4})
			begin, all := c.moment(3), c.whole()
			for range 500 {
				j := job{user: c.member(c.random.IntN(50), ""), name: choice(c, "final", "figure", "rerun"), size: 1, slots: 2, pool: all, length: 10 * minute, limit: hour}
				c.submit(begin+c.between(0, 8*hour), j, choice(c, succeeds, c.pick(commonMistakes), c.pick(commonMistakes)))
			}
		}},
		{Name: "a huge array crashes", setUp: func(c *Cluster) {
			c.addWorkload(workload{})
			at, task := c.moment(3), job{user: c.member(100, ""), name: "sweep", size: 1, slots: 1, pool: c.whole(), length: 30, limit: hour}
			for range 3000 {
				c.submit(at, task, segfaults)
			}
		}},
		{Name: "guests are preempted together", setUp: func(c *Cluster) {
			c.addWorkload(workload{pool: c.besides("guest", 32), sizes: []int{1, 1, 2}})
			for days := range int64(6) {
				c.addTrouble(trouble{nodes: c.leaves[7].nodes, start: c.moment(days + 1), hours: 1, strikes: suddenly, fates: odds{isPreempted: .7, isTerminated: .3}})
			}
		}},
		{Name: "power saving and rolling reboots", setUp: func(c *Cluster) {
			c.addWorkload(workload{load: .4})
			reboot := c.moment(2)
			for n := range c.nodes {
				at := reboot + c.between(0, 3*hour)
				c.takeOut(n, at, at+8*minute, model.NodeEvent{Availability: model.NodeDown, Class: model.ReasonMaintenance, Reason: "Reboot ASAP"})
				for night := c.now + 22*hour; n >= 64 && night < c.site.End().Unix(); night += day {
					c.takeOut(n, night, night+9*hour, model.NodeEvent{Availability: model.NodeDown, Class: model.ReasonPowerSaving, Reason: "Powered down"})
				}
			}
		}},
		{Name: "a huge job crashes in a loop", nodes: 576, days: 14, lowestFirst: true, setUp: training(func(c *Cluster) trouble {
			return trouble{nodes: c.whole().nodes(), hours: 24, kills: 1.5, strikes: hourly, fates: odds{collectiveTimesOut: .5, raises: .5}, reaches: func(j *job) bool { return j.size == 128 }}
		})},
	}
}
