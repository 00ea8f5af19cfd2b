package sim

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"inquest/internal/model"
)

// Spans of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

type node struct {
	name   string
	used   int              // of its slots
	event  *model.NodeEvent // that keeps it out of service
	faults []*Fault         // that are planted on it
}

// Cluster is a running simulation. It is a model.Source of its history and
// then its present, and a model.OutputReader. It is safe for concurrent use.
type Cluster struct {
	site    Site
	scanner Scanner

	mutex  sync.Mutex
	random *rand.Rand
	now    int64
	agenda agenda
	nodes  []node
	leaves []leaf
	users  []user

	free     int
	queue    []*job
	running  map[model.AttemptID]*job
	failed   map[model.AttemptID]*job // whose output may be asked for
	lastJob  int64
	faults   []*Fault
	services []*Fault

	// news is what has happened since the last batch was emitted.
	news model.Facts
}

// New returns a site at the start of its history.
func New(site Site, scanner Scanner) *Cluster {
	c := &Cluster{
		site: site, scanner: scanner, random: rand.New(rand.NewPCG(site.Seed, 0)), now: site.Start.Unix(),
		nodes: make([]node, site.Nodes), leaves: site.leaves(), free: site.Nodes, lastJob: 4_100_000,
		running: map[model.AttemptID]*job{}, failed: map[model.AttemptID]*job{},
	}
	for i := range c.nodes {
		c.nodes[i].name = site.nodeName(i)
	}
	if site.Topology {
		c.news.Topology = c.topology()
	}
	if site.Scenario != nil {
		site.Scenario.setUp(c)
		c.at(c.now, c.scheduleInPools)
		return c
	}
	c.addUsers()
	for _, staged := range site.Staged {
		start := site.End().Add(staged.From).Unix()
		c.plant(staged.Style, start, start+int64(staged.Span.Seconds()))
	}
	c.plan(c.now)
	c.at(c.now, c.arrive)
	c.at(c.now, c.schedule)
	return c
}

// runUntil does everything that happens before a moment.
func (c *Cluster) runUntil(until int64) {
	for len(c.agenda.items) > 0 && c.agenda.items[0].at < until {
		next := heap.Pop(&c.agenda).(appointment)
		c.now = next.at
		next.do()
	}
	c.now = max(c.now, until)
}

func (c *Cluster) at(when int64, do func()) {
	c.agenda.made++
	heap.Push(&c.agenda, appointment{at: max(when, c.now), order: c.agenda.made, do: do})
}

func (c *Cluster) chance(p float64) bool { return c.random.Float64() < p }

func (c *Cluster) between(low, high int64) int64 { return low + c.random.Int64N(max(1, high-low)) }

// logNormal draws a number with that median, which is e^spread times off about a third of the time.
func (c *Cluster) logNormal(median, spread float64) float64 {
	return median * math.Exp(spread*c.random.NormFloat64())
}

func stamp(seconds int64) time.Time { return model.FromSeconds(seconds) }

type appointment struct {
	at, order int64
	do        func()
}

// agenda is a heap of what is to happen, the soonest first.
type agenda struct {
	items []appointment
	made  int64
}

func (a *agenda) Len() int      { return len(a.items) }
func (a *agenda) Swap(i, j int) { a.items[i], a.items[j] = a.items[j], a.items[i] }
func (a *agenda) Push(item any) { a.items = append(a.items, item.(appointment)) }

func (a *agenda) Less(i, j int) bool {
	x, y := &a.items[i], &a.items[j]
	return x.at < y.at || x.at == y.at && x.order < y.order
}

func (a *agenda) Pop() any {
	last := a.items[len(a.items)-1]
	a.items = a.items[:len(a.items)-1]
	return last
}
