package sim

import (
	"cmp"
	"fmt"
	"slices"
)

// pool is the nodes that some jobs may use: a partition, or a reservation within one.
type pool struct {
	partition    string
	first, count int
}

func (p *pool) nodes() []int { return run(p.first, p.count) }

func run(first, count int) (nodes []int) {
	for n := range count {
		nodes = append(nodes, first+n)
	}
	return nodes
}

// workload is some users who submit batches of like jobs. A broken batch fails as one, and is tried again.
// Its zero fields have the values of an ordinary site.
type workload struct {
	pool             *pool
	firstUser, users int
	account, name    string // if they share one
	sizes            []int
	slots            int
	run              int64   // the median run time
	load, broken     float64 // shares of the pool's time, and of the batches
	mistakes         odds
}

var commonMistakes = odds{raises: .4, segfaults: .08, missingCommand: .08, outgrowsMemory: .08, timesOut: .1, isCancelled: .18, diesSilently: .08}

func (c *Cluster) whole() *pool { return &pool{"batch", 0, len(c.nodes)} }

func (c *Cluster) member(number int, account string) *user {
	return &user{
		name: fmt.Sprint("user", number), uid: uint32(20_000 + number), account: cmp.Or(account, fmt.Sprint("proj", number%19)),
		program: []string{"cfd", "md", "dft"}[number%3],
	}
}

func choice[T any](c *Cluster, items ...T) T { return items[c.random.IntN(len(items))] }

// addWorkload submits batches, most of them in working hours, until they would fill its share of the pool.
func (c *Cluster) addWorkload(w workload) {
	w.pool, w.users, w.load, w.broken = cmp.Or(w.pool, c.whole()), cmp.Or(w.users, 50), cmp.Or(w.load, .6), cmp.Or(w.broken, .2)
	w.mistakes = cmp.Or(w.mistakes, commonMistakes)
	if w.sizes == nil {
		w.sizes = []int{1, 1, 1, 1, 1, 2, 4, 4, 8, 16}
	}
	var programs []job
	for number := range w.users {
		for range 2 {
			length := min(int64(c.logNormal(float64(cmp.Or(w.run, 40*minute)), .7)), 8*hour)
			program := job{
				user: c.member(w.firstUser+number, w.account), name: cmp.Or(w.name, choice(c, "job.sh", "run", "sim", "fit", "relax", "map")),
				size: choice(c, w.sizes...), slots: slots, pool: w.pool, length: length, limit: length*choice[int64](c, 2, 3, 5, 8) + 10*minute,
			}
			if program.size == 1 {
				program.slots = cmp.Or(w.slots, choice(c, 2, 4, 8, 8))
			}
			programs = append(programs, program)
		}
	}
	days := int64(c.site.Length.Seconds()) / day
	for room := int64(w.load * float64(w.pool.count*slots) * c.site.Length.Seconds()); room > 0; {
		// The first users are the busiest.
		program := programs[min(c.random.IntN(len(programs)), c.random.IntN(len(programs)))]
		at := c.now + c.between(0, days)*day + choice(c, c.between(0, day), c.between(8*hour, 18*hour))
		copies := choice(c, 1, 1, 1, 2, 4, 24/program.size/program.size+1)
		for broken, bug := c.chance(w.broken), c.pick(w.mistakes); ; broken = c.chance(.4) {
			for range copies {
				ending := succeeds
				switch {
				case broken && c.chance(.9):
					ending = bug
				case c.chance(.04):
					ending = c.pick(w.mistakes)
				case program.size > 1 && c.chance(.004):
					ending = cutOff
				}
				c.submit(at, program, ending)
				room -= program.length * int64(program.size*program.slots)
			}
			if at += program.length + c.between(3*minute, hour); !broken || c.chance(.3) {
				break
			}
		}
	}
}

// submit queues a copy of a job at a moment.
func (c *Cluster) submit(at int64, j job, ending fate) {
	c.at(at, func() {
		c.lastJob++
		j.raw, j.family, j.submit, j.near, j.fate, j.readable = c.lastJob, c.lastJob, c.now, anywhere, ending, c.chance(c.site.Readable)
		j.length = min(int64(c.logNormal(float64(j.length), .25))+5, j.limit-1)
		c.queue = append(c.queue, &j)
	})
}

func (c *Cluster) requeue(j *job) {
	again := job{user: j.user, name: j.name, size: j.size, slots: j.slots, pool: j.pool, length: max(j.length-(j.end-j.start), hour), limit: j.limit, requeue: true}
	c.submit(c.now+2*minute, again, succeeds)
}

// scheduleInPools starts the waiting jobs that fit, packing small ones onto nodes that are in use.
func (c *Cluster) scheduleInPools() {
	type shape struct {
		pool        *pool
		size, slots int
	}
	var full []shape
	c.queue = slices.DeleteFunc(c.queue, func(j *job) bool {
		if slices.Contains(full, shape{j.pool, j.size, j.slots}) {
			return false
		}
		free := slices.DeleteFunc(j.pool.nodes(), func(n int) bool { return !c.nodes[n].fits(j) })
		if len(free) < j.size {
			full = append(full, shape{j.pool, j.size, j.slots})
			return false
		}
		first := slices.IndexFunc(free, func(n int) bool { return c.nodes[n].used > 0 })
		if first < 0 && !c.site.Scenario.lowestFirst {
			first = c.random.IntN(len(free) - j.size + 1)
		}
		j.nodes = slices.Clone(free[max(first, 0):][:j.size])
		c.run(j)
		return true
	})
	c.at(c.now+3*cycle, c.scheduleInPools)
}
