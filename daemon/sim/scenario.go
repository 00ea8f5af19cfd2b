package sim

import (
	"cmp"
	"time"

	"inquest/internal/model"
)

// Scenario is a messy site: one whose users fail together for reasons of their own, or whose fault is hard to see.
type Scenario struct {
	Name        string
	nodes, days int
	lowestFirst bool // the scheduler fills the lowest nodes first
	noOutput    bool
	setUp       func(*Cluster)
}

// Site returns the scenario's site, whose history ends at a given moment.
func (s Scenario) Site(seed uint64, end time.Time) Site {
	site := Typical(seed, end)
	site.Nodes, site.Length, site.Wiring, site.Fabric = cmp.Or(s.nodes, 128), time.Duration(cmp.Or(s.days, 7))*24*time.Hour, Consecutive, InfiniBand
	site.Start, site.Scenario = end.UTC().Truncate(24*time.Hour).Add(-site.Length), &s
	if s.noOutput {
		site.Readable = 0
	}
	return site
}

// moment returns some time in the working hours of a day of the history.
func (c *Cluster) moment(days int64) int64 {
	return c.site.Start.Unix() + days*day + c.between(9*hour, 15*hour)
}

// trouble is something that makes jobs on some nodes fail from the fourth day on.
type trouble struct {
	// kind is empty if the system is not at fault.
	kind    model.IncidentKind
	nodes   []int
	hours   int64
	kills   float64
	strikes timing
	fates   odds
	reaches func(*job) bool
	start   int64
}

func (c *Cluster) addTrouble(t trouble) *Fault {
	start := cmp.Or(t.start, c.moment(3))
	f := &Fault{
		Kind: t.kind, Style: Style(c.site.Scenario.Name), Name: c.hostlist(t.nodes), Nodes: c.hostlist(t.nodes), Start: stamp(start), End: stamp(start + t.hours*hour),
		Hard: true, nature: nature{network: t.kind == model.IncidentSwitch || t.fates == networkFates, strikes: t.strikes, fates: t.fates},
		nodes: t.nodes, kills: cmp.Or(t.kills, 1), reaches: t.reaches,
	}
	for _, n := range t.nodes {
		c.nodes[n].faults = append(c.nodes[n].faults, f)
	}
	if t.kind != "" {
		c.faults = append(c.faults, f)
	}
	return f
}

func (c *Cluster) someNode() []int { return []int{c.random.IntN(len(c.nodes))} }

// someLeaf returns the nodes of one of the first few leaves.
func (c *Cluster) someLeaf(among int) []int { return c.leaves[c.random.IntN(among)].nodes }

// besides gives most of the site its ordinary work, and returns the last few nodes as a pool.
func (c *Cluster) besides(partition string, count int) *pool {
	c.addWorkload(workload{pool: &pool{"batch", 0, len(c.nodes) - count}})
	return &pool{partition, len(c.nodes) - count, count}
}

// ordinary returns a scenario's set-up that adds some trouble to an ordinary week.
func ordinary(t func(*Cluster) trouble) func(*Cluster) {
	return func(c *Cluster) {
		c.addWorkload(workload{})
		c.addTrouble(t(c))
	}
}

// lab returns a set-up in which five users of one account bring trouble on themselves, on their own nodes.
func lab(nodes int, sizes []int, t trouble) func(*Cluster) {
	return func(c *Cluster) {
		own := c.besides("lab", nodes)
		c.addWorkload(workload{pool: own, firstUser: 100, users: 5, account: "lab", sizes: sizes, load: .35})
		t.nodes, t.hours = own.nodes(), 30
		c.addTrouble(t)
	}
}

// class returns a set-up in which beginners get their first programs wrong on three reserved nodes, on two afternoons.
func class(firstUser int, account string, names ...string) func(*Cluster) {
	return func(c *Cluster) {
		reserved := c.besides("batch", 3)
		for _, begin := range []int64{c.moment(2), c.moment(4)} {
			for student := range 35 {
				exercise := job{user: c.member(firstUser+student, account), name: choice(c, names...), size: 1, slots: 1, pool: reserved, length: 50, limit: 10 * minute}
				for try := range c.between(2, 7) {
					c.submit(begin+(try+1)*c.between(5*minute, 25*minute), exercise, c.pick(odds{succeeds: .3, raises: .3, segfaults: .2, missingCommand: .15, diesSilently: .05}))
				}
			}
		}
	}
}

// training returns a set-up in which three users keep most of the site full of huge jobs that requeue.
func training(t func(*Cluster) trouble) func(*Cluster) {
	return func(c *Cluster) {
		all := &pool{"gpu", 0, len(c.nodes)}
		for i, size := range []int{256, 128, 64, 64} {
			j := job{user: c.member(min(i, 2), ""), name: "pretrain", size: size, slots: slots, pool: all, length: 9 * hour, limit: day, requeue: true}
			for at := c.now + int64(i)*minute; at < c.site.End().Unix(); at += c.between(9*hour, 11*hour) {
				c.submit(at, j, c.pick(odds{succeeds: .67, raises: .12, outgrowsGPU: .05, isCancelled: .13, collectiveTimesOut: .03}))
			}
		}
		c.addTrouble(t(c))
	}
}
