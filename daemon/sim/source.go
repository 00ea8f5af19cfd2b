package sim

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"inquest/internal/model"
)

// batchSpan is the most history that one poll emits.
const batchSpan = 12 * hour

// Name implements model.Source.
func (*Cluster) Name() string { return "simulator" }

// Poll implements model.Source: it runs the cluster up to now, oldest first.
func (c *Cluster) Poll(_ context.Context, poll model.Poll) (model.Progress, error) {
	facts, reached, err := c.nextBatch(poll)
	if err != nil {
		return model.Progress{}, err
	}
	if err := poll.Emit(facts); err != nil {
		return model.Progress{}, err
	}
	c.mutex.Lock()
	c.news = model.Facts{}
	c.mutex.Unlock()
	done := float64(reached-c.site.Start.Unix()) / c.site.Length.Seconds()
	return model.Progress{Behind: reached < poll.Now.Unix(), Backfilled: min(done, 1)}, nil
}

func (c *Cluster) nextBatch(poll model.Poll) (model.Facts, int64, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if poll.Cursor != nil {
		stored, err := strconv.ParseInt(string(poll.Cursor), 10, 64)
		if err != nil {
			return model.Facts{}, 0, fmt.Errorf("the simulator's cursor: %w", err)
		}
		if stored > c.now { // an earlier run has emitted that much
			c.runUntil(stored)
			c.news = model.Facts{}
		}
	}
	history := c.now < c.site.End().Unix()
	c.runUntil(min(poll.Now.Unix(), c.now+batchSpan))
	facts := c.news
	facts.Cursor, facts.Backfill = strconv.AppendInt(nil, c.now, 10), history
	if c.now >= poll.Now.Unix() {
		facts.Live, facts.Nodes = c.liveJobs(), c.snapshot()
	}
	return facts, c.now, nil
}

func (c *Cluster) liveJobs() *model.LiveJobs {
	live := &model.LiveJobs{At: stamp(c.now)}
	for _, j := range slices.SortedFunc(maps.Values(c.running), func(a, b *job) int { return cmp.Compare(a.raw, b.raw) }) {
		live.Attempts = append(live.Attempts, c.attempt(j, false))
	}
	return live
}

func (c *Cluster) snapshot() *model.NodeSnapshot {
	snapshot := &model.NodeSnapshot{At: stamp(c.now), Nodes: make([]model.Node, len(c.nodes))}
	inService := c.nodeState(model.NodeInService)
	for i, n := range c.nodes {
		state := model.Node{
			Name: n.name, Availability: model.NodeInService, State: inService,
			Partitions: []string{"standard", "gpu"}, CPUs: cpusPerNode, GPUs: gpusPerNode, Memory: memoryPerNode,
		}
		if e := n.event; e != nil {
			state.Availability, state.State, state.Reason, state.Class, state.By, state.Since = e.Availability, e.State, e.Reason, e.Class, e.By, e.Start
		}
		snapshot.Nodes[i] = state
	}
	return snapshot
}

// Faults returns the truth about the faults that have begun before a moment, oldest first.
func (c *Cluster) Faults(before time.Time) []Fault {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var faults []Fault
	for _, f := range c.faults {
		if f.Start.Before(before) {
			faults = append(faults, *f)
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Start.Compare(b.Start) })
	return faults
}
