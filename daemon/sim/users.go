package sim

import (
	"fmt"
	"math"
	"slices"
)

type user struct {
	name, account, program string
	uid                    uint32
	// upTo is this user's share of all jobs, added to that of those before.
	upTo float64
	// fails is how often a job fails of its own fault.
	fails float64
	// stuck is how the last job failed, which the next may well repeat.
	stuck fate
	gpus  bool
}

func (c *Cluster) addUsers() {
	programs := []string{"cfd", "train", "md", "climate", "qcd", "assemble", "dft", "nbody"}
	var total float64
	for i := range c.site.Users {
		total += 1 / float64(i+4)
		program := programs[c.random.IntN(len(programs))]
		c.users = append(c.users, user{
			name: fmt.Sprintf("user%d", i+1), account: fmt.Sprintf("proj%d", 1+i%max(1, c.site.Users/5)), uid: uint32(20_001 + i),
			program: program, upTo: total, fails: min(c.logNormal(.06, .8), .5), gpus: program == "train" || program == "md",
		})
	}
}

func (c *Cluster) someUser() *user {
	draw := c.random.Float64() * c.users[len(c.users)-1].upTo
	i, _ := slices.BinarySearchFunc(c.users, draw, func(u user, draw float64) int { return int(math.Copysign(1, u.upTo-draw)) })
	return &c.users[min(i, len(c.users)-1)]
}

// Each doubling of a job's size is this much rarer, after the half that take one node.
const sizeOdds = .72

func (c *Cluster) someSize() int {
	if c.chance(.5) {
		return 1
	}
	size := 2
	for 2*size <= c.site.LargestJob && c.chance(sizeOdds) {
		size *= 2
	}
	return size
}

func (c *Cluster) meanSize() float64 {
	mean, reached, size := .5, .5, 2
	for ; 2*size <= c.site.LargestJob; size *= 2 {
		mean, reached = mean+reached*(1-sizeOdds)*float64(size), reached*sizeOdds
	}
	return mean + reached*float64(size)
}

// arrive submits the jobs of the next few seconds.
func (c *Cluster) arrive() {
	const tick, meanOverMedian = 10, 1.5
	perTick := tick * c.site.Load * float64(c.site.Nodes) / (c.meanSize() * c.site.TypicalRun.Seconds() * meanOverMedian)
	for waited := c.random.ExpFloat64(); waited < perTick; waited += c.random.ExpFloat64() {
		if len(c.queue) < longestQueue {
			u := c.someUser()
			j := c.newJob(u, c.someSize())
			j.fate = c.ownFate(u, j.size)
			c.queue = append(c.queue, j)
		}
	}
	c.at(c.now+tick, c.arrive)
}

// ownFate decides how a job ends if the system lets it.
func (c *Cluster) ownFate(u *user, size int) fate {
	switch {
	case u.stuck != succeeds && c.chance(.3):
	case c.chance(u.fails):
		u.stuck = c.pick(odds{raises: .42, segfaults: .23, missingCommand: .2, diesSilently: .15})
	default:
		u.stuck = succeeds
		if size > 1 && c.chance(.006) {
			return c.pick(odds{cutOff: .4, collectiveTimesOut: .6})
		}
		return c.pick(odds{succeeds: .925, timesOut: .025, isCancelled: .025, outgrowsMemory: .02, fillsQuota: .002, outgrowsGPU: .003})
	}
	return u.stuck
}

// breakArray submits one user's array whose every task fails at once. It is no fault of the system.
func (c *Cluster) breakArray() {
	u := c.someUser()
	family := c.lastJob + 1
	for index := range c.between(60, 250) {
		j := c.newJob(u, 1)
		j.family, j.index, j.fate = family, index+1, missingCommand
		c.queue = append(c.queue, j)
	}
}

// debug has one user run a broken MPI code on the same few nodes again and again. It is no fault of the system.
func (c *Cluster) debug(u *user, firstNode, tries int) {
	j := c.newJob(u, min(4, c.site.Nodes))
	j.name, j.fate, j.near, j.length = "debug", cutOff, firstNode, c.between(2*minute, 8*minute)
	c.queue = slices.Insert(c.queue, 0, j)
	if tries > 1 {
		c.at(c.now+c.between(5*minute, 40*minute), func() { c.debug(u, firstNode, tries-1) })
	}
}
