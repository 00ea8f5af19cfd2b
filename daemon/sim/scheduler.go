package sim

import (
	"fmt"
	"slices"

	"inquest/internal/model"
)

const (
	// cycle is how often the scheduler starts jobs, in seconds.
	cycle        = 10
	longestQueue = 400
	longestRun   = 12 * hour
	anywhere     = -1
	// slots is how many jobs can share a node.
	slots = 8
)

type job struct {
	id                 model.AttemptID
	raw, family, index int64
	user               *user
	name               string
	size               int
	near               int // the node that it asks to be near, or anywhere
	nodes              []int
	// It takes so many slots of each node, and in a scenario only nodes of a pool.
	slots   int
	pool    *pool
	requeue bool // it runs again at once if a fault kills it
	// length is how long it would run if nothing went wrong, and limit how long it may.
	length, limit int64
	// broke is when it went wrong, which is before its end if it hung.
	submit, start, broke, end int64

	fate     fate
	hangs    bool
	reporter int // the node that complains
	killer   *Fault
	readable bool
}

func (c *Cluster) newJob(u *user, size int) *job {
	c.lastJob++
	length := min(max(int64(c.logNormal(c.site.TypicalRun.Seconds(), .95)), 2*minute), longestRun-hour)
	return &job{
		raw: c.lastJob, family: c.lastJob, user: u, name: fmt.Sprintf("%s-%d", u.program, size), size: size, near: anywhere, slots: slots,
		submit: c.now, length: length, limit: (length/hour + 1) * hour, readable: c.chance(c.site.Readable),
	}
}

// schedule starts the waiting jobs that fit. It holds nodes back for one that has waited long.
func (c *Cluster) schedule() {
	reserved := 0
	c.queue = slices.DeleteFunc(c.queue, func(j *job) bool {
		if j.size > c.free-reserved {
			if reserved == 0 && c.now-j.submit > hour {
				reserved = j.size
			}
			return false
		}
		c.start(j)
		return true
	})
	c.at(c.now+cycle, c.schedule)
}

func (c *Cluster) start(j *job) {
	next := j.near
	if next == anywhere {
		next = c.random.IntN(len(c.nodes))
	}
	for ; len(j.nodes) < j.size; next = (next + 1) % len(c.nodes) {
		if c.nodes[next].fits(j) {
			j.nodes = append(j.nodes, next)
		}
	}
	c.run(j)
}

func (n *node) fits(j *job) bool { return n.used+j.slots <= slots && n.event == nil }

// run starts a job on its nodes.
func (c *Cluster) run(j *job) {
	slices.Sort(j.nodes)
	for _, n := range j.nodes {
		if c.nodes[n].used += j.slots; c.nodes[n].used == j.slots {
			c.free--
		}
	}
	j.start, j.reporter = c.now, j.nodes[c.random.IntN(j.size)]
	j.id = model.NewAttemptID(c.site.Name, j.raw, stamp(j.submit))
	if c.site.Scheduler == model.LSF {
		j.id = model.NewAttemptID(c.site.Name, j.family, stamp(j.submit)).WithPart(j.index, stamp(j.start))
	}
	j.end = j.start + c.lifetime(j)
	j.broke = j.end
	c.expose(j)
	c.running[j.id] = j
	c.at(j.end, func() { c.finish(j) })
}

// lifetime is how long a job runs until its own fate overtakes it.
func (c *Cluster) lifetime(j *job) int64 {
	switch {
	case j.fate == succeeds || j.near != anywhere:
		return j.length
	case j.fate == timesOut:
		return j.limit
	case j.fate.atLaunch() || j.fate == raises && c.chance(.3):
		return c.between(1, 25)
	default:
		return c.between(20, j.length)
	}
}

func (c *Cluster) finish(j *job) {
	for _, n := range j.nodes {
		if c.nodes[n].used -= j.slots; c.nodes[n].used == 0 && c.nodes[n].event == nil {
			c.free++
		}
	}
	delete(c.running, j.id)
	attempt := c.attempt(j, true)
	c.news.Attempts = append(c.news.Attempts, attempt)
	if j.killer != nil {
		j.killer.Victims = append(j.killer.Victims, Victim{ID: j.id, Job: attempt.Job, User: j.user.name})
		if j.requeue {
			c.requeue(j)
		}
	}
	if j.fate != succeeds {
		c.failed[j.id] = j
		c.at(c.now+int64(c.site.Length.Seconds())+day, func() { delete(c.failed, j.id) })
	}
}

// takeOut keeps a node out of service for a time, unless it is out already.
func (c *Cluster) takeOut(index int, from, until int64, event model.NodeEvent) {
	n := &c.nodes[index]
	event.Node, event.Start, event.State = n.name, stamp(from), c.nodeState(event.Availability)
	c.at(from, func() {
		if n.event != nil {
			return
		}
		if n.event = &event; n.used == 0 {
			c.free--
		}
		c.news.NodeEvents = append(c.news.NodeEvents, event)
		c.at(until, func() {
			if n.event = nil; n.used == 0 {
				c.free++
			}
			event.End = stamp(c.now)
			c.news.NodeEvents = append(c.news.NodeEvents, event)
		})
	})
}
