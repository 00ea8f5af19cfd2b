package slurm

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"inquest/collectors/slurm/pending"
	"inquest/collectors/slurm/record"
	"inquest/internal/command"
	"inquest/internal/model"
)

// queueState is what the collector remembers for explaining the jobs that wait.
type queueState struct {
	model.WaitingSet
	nodes        cached[*pending.Nodes]
	partitions   cached[pending.Partitions]
	reservations cached[[]pending.Reservation]
	limits       cached[pending.Limits]
}

// cached is an answer of the controller that is used again for a while. The longer it is, the longer it is kept.
type cached[T any] struct {
	mu    sync.Mutex
	value T
	fresh timer
}

const (
	leastKept   = time.Second
	keptPerKB   = 30 * time.Millisecond
	longestKept = 10 * time.Minute
)

func (c *cached[T]) get(fetch func() (T, time.Duration, error)) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fresh.due(time.Now()) {
		value, keep, err := fetch()
		if err != nil {
			var none T
			return none, err
		}
		c.value = value
		c.fresh.wait(time.Now(), leastKept+keep)
	}
	return c.value, nil
}

// shown returns what fetches one of scontrol's lists through a cache.
func shown[T any](ctx context.Context, c *Collector, cache *cached[T], read func(io.Reader) (T, error), what ...string) func() (T, error) {
	return func() (T, error) {
		return cache.get(func() (value T, keep time.Duration, err error) {
			err = c.run(ctx, "scontrol", append([]string{"--all", "--oneliner", "show"}, what...), func(text io.Reader) (err error) {
				counted := &io.LimitedReader{R: text, N: math.MaxInt64}
				value, err = read(counted)
				keep = min(time.Duration((math.MaxInt64-counted.N)>>10)*keptPerKB, longestKept)
				return err
			})
			return value, keep, err
		})
	}
}

// keepNodes spares the explainer a listing of its own.
func (s *queueState) keepNodes(nodes []model.Node, keep time.Duration) {
	s.nodes.mu.Lock()
	defer s.nodes.mu.Unlock()
	s.nodes.value = pending.IndexNodes(nodes)
	s.nodes.fresh.wait(time.Now(), leastKept+keep)
}

func (c *Collector) explainer(ctx context.Context, now time.Time) *pending.Explainer {
	s := &c.waiting
	return pending.NewExplainer(now, pending.Settings{
		Nodes: func() (*pending.Nodes, error) {
			return s.nodes.get(func() (*pending.Nodes, time.Duration, error) {
				nodes, err := c.nodes(ctx, "", &skipList{})
				for i := range nodes {
					if node := &nodes[i]; node.Availability != model.NodeDown && c.IsMaintenance != nil && c.IsMaintenance(node.Reason) {
						node.Class = model.ReasonMaintenance
					}
				}
				return pending.IndexNodes(nodes), min(time.Duration(len(nodes))*pausePerNode, longestPause), err
			})
		},
		Partitions:   shown(ctx, c, &s.partitions, pending.ReadPartitions, "partition"),
		Reservations: shown(ctx, c, &s.reservations, pending.ReadReservations, "reservation"),
		Limits:       shown(ctx, c, &s.limits, pending.ReadLimits, "assoc_mgr", "flags=assoc,qos"),
	})
}

// listing gathers the waiting jobs of one squeue. Of a job that merely waits it keeps the number alone.
type listing struct {
	model.Queue
	cluster   string
	explainer *pending.Explainer
	families  []int64
}

func (l *listing) add(row *pending.Row) {
	l.families = append(l.families, row.Family())
	switch wait := l.explainer.Explain(row); {
	case !wait.Reason.Blocks():
	case l.Full(wait.Reason):
		job := row.Size(wait)
		l.Add(&job)
	default:
		job := row.Job(l.cluster, l.explainer.Describe(row, wait), l.At)
		l.Add(&job)
	}
}

var _ model.QueueFinder = (*finder)(nil)

func (f *finder) MayWait(family int64) bool { return f.collector.waiting.MayWait(family) }

func (f *finder) FindWaiting(ctx context.Context, job string) (found []model.DelayedJob, err error) {
	id, notSlurms := record.ParseJobID(job)
	if notSlurms != nil {
		return nil, nil
	}
	if id.Kind == record.Unsplit {
		id = record.JobID{Family: id.Family}
	}
	ctx, cancel := context.WithTimeout(ctx, briefTimeout)
	defer cancel()
	now := f.now()
	explainer := f.collector.explainer(ctx, now)
	_, err = f.collector.squeue(ctx, []string{"--states=" + pending.States, "--jobs=" + id.String()}, &skipList{}, func(row *pending.Row) {
		found = append(found, row.Job(f.cluster, explainer.Describe(row, explainer.Explain(row)), now))
	})
	if exit, refused := errors.AsType[*command.ExitError](err); refused && strings.Contains(exit.Stderr, "Invalid job id") {
		return nil, nil
	}
	return found, err
}
