package slurm

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
)

const (
	// Listing every node or job takes the controller's locks, so a large cluster
	// is asked less often. The longest pause is well below MinJobAge's default.
	pausePerNode = 2 * time.Millisecond
	pausePerJob  = 500 * time.Microsecond
	longestPause = time.Minute

	topologyInterval = 10 * time.Minute
)

// controllerSource polls slurmctld, which knows only the present.
type controllerSource struct {
	collector *Collector
	cluster   string

	visibility                                         visibility
	jobsAsked, waitingAsked, nodesAsked, topologyAsked timer
	// These were last emitted.
	maintenance []model.Maintenance
	topology    model.Topology
}

func (*controllerSource) Name() string { return "slurm-controller" }

func (s *controllerSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	progress := model.Progress{Backfilled: 1, Blind: s.visibility.reason}
	// One part may be refused while the others work, but a controller that is down need be asked only once.
	var failures []error
	for _, part := range []func(context.Context, model.Poll) error{s.pollNodes, s.pollJobs, s.pollTopology} {
		if err := part(ctx, poll); unreachable(err) {
			return progress, s.queueFailed(poll, err)
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	progress.Blind = s.visibility.update(ctx, poll.Now, s.collector.hiddenInController)
	return progress, errors.Join(failures...)
}

func (s *controllerSource) pollNodes(ctx context.Context, poll model.Poll) error {
	if !s.nodesAsked.due(poll.Now) {
		return nil
	}
	now := poll.Now.UTC().Truncate(time.Second)
	skipped := skipList{command: "scontrol"}
	nodes, err := s.collector.nodes(ctx, "", &skipped)
	if err != nil {
		return err
	}
	facts := model.Facts{Nodes: &model.NodeSnapshot{At: now, Nodes: nodes, Partial: len(skipped.items) > 0}}
	begun, reservationErr := s.collector.maintenance(ctx, now, &skipped)
	if reservationErr != nil {
		begun = s.maintenance
	}
	facts.Maintenance, facts.Skipped = maintenanceChanges(s.maintenance, begun, now), skipped.items
	if err := poll.Emit(facts); err != nil {
		return err
	}
	s.maintenance = begun
	pause := min(time.Duration(len(nodes))*pausePerNode, longestPause)
	s.nodesAsked.wait(poll.Now, pause)
	s.collector.waiting.keepNodes(facts.Nodes.Nodes, pause)
	return reservationErr
}

// maintenanceChanges returns the windows that are new or changed, and ends those that were deleted early.
func maintenanceChanges(before, after []model.Maintenance, now time.Time) (changed []model.Maintenance) {
	for _, window := range before {
		same := func(other model.Maintenance) bool {
			return other.Name == window.Name && other.Start.Equal(window.Start)
		}
		if window.End.After(now) && !slices.ContainsFunc(after, same) {
			window.End = now
			changed = append(changed, window)
		}
	}
	for _, window := range after {
		if !slices.Contains(before, window) {
			changed = append(changed, window)
		}
	}
	return changed
}

func (s *controllerSource) pollTopology(ctx context.Context, poll model.Poll) error {
	if !s.topologyAsked.due(poll.Now) {
		return nil
	}
	skipped := skipList{command: "scontrol show topology"}
	topology, err := s.collector.topology(ctx, &skipped)
	if err != nil {
		return err
	}
	if len(topology.Switches) > 0 && !reflect.DeepEqual(topology, s.topology) {
		if err := poll.Emit(model.Facts{Topology: &topology, Skipped: skipped.items}); err != nil {
			return err
		}
		s.topology = topology
	}
	s.topologyAsked.wait(poll.Now, topologyInterval)
	return nil
}

// nodes lists the given nodes, or all.
func (c *Collector) nodes(ctx context.Context, list string, skipped *skipList) (nodes []model.Node, err error) {
	args := []string{"--all", "--local", "--oneliner", "show", "node"}
	if list != "" {
		args = append(args, list)
	}
	err = c.run(ctx, "scontrol", args, func(text io.Reader) (err error) {
		nodes, err = parse.Nodes(text, parse.Clock{}, skipped.add)
		return err
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.capacity.Learn(nodes)
	c.askedCapacity = c.askedCapacity || list == ""
	return nodes, err
}

// maintenance lists the MAINT reservations that have begun. Those that have not may yet be moved or deleted.
func (c *Collector) maintenance(ctx context.Context, now time.Time, skipped *skipList) (windows []model.Maintenance, err error) {
	err = c.run(ctx, "scontrol", []string{"--oneliner", "show", "reservation"}, func(text io.Reader) (err error) {
		windows, err = parse.Maintenance(text, parse.Clock{}, skipped.add)
		return err
	})
	return slices.DeleteFunc(windows, func(window model.Maintenance) bool { return window.Start.After(now) }), err
}

// topology lists the default topology and, from Slurm 25.05, those that partitions have instead.
func (c *Collector) topology(ctx context.Context, skipped *skipList) (model.Topology, error) {
	var names []string
	err := c.run(ctx, "scontrol", []string{"--all", "--oneliner", "show", "partition"}, func(text io.Reader) (err error) {
		names, err = parse.PartitionTopologies(text)
		return err
	})
	if unreachable(err) {
		return model.Topology{}, err
	}
	var all parse.Topologies
	for _, name := range slices.Insert(names, 0, "") {
		// Without a topology plugin some releases fail, and others print nothing. Both are normal.
		err := c.run(ctx, "scontrol", strings.Fields("show topology "+name), func(text io.Reader) error {
			one, err := parse.Topology(text, skipped.add)
			all.Add(name, one.Switches)
			return err
		})
		if unreachable(err) {
			return model.Topology{}, err
		}
	}
	return all.Topology, nil
}
