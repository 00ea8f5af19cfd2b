package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// NodeWork counts the attempts that ran on a node, and their run time.
type NodeWork struct {
	Jobs, Failures int
	Seconds        int64
}

// Add adds other to w.
func (w *NodeWork) Add(other NodeWork) {
	w.Jobs, w.Failures, w.Seconds = w.Jobs+other.Jobs, w.Failures+other.Failures, w.Seconds+other.Seconds
}

// PartitionWork is the work of a partition's jobs: on some of their nodes, and summed over all.
type PartitionWork struct {
	Nodes map[string]*NodeWork
	All   NodeWork
}

func (p *PartitionWork) add(node string, work NodeWork, only hostlist.Set) {
	if only != nil && !only.Has(node) {
		return
	}
	sum := p.Nodes[node]
	if sum == nil {
		sum = new(NodeWork)
		p.Nodes[node] = sum
	}
	sum.Add(work)
}

// NodeUsage is the work of nodes, by the partition of the jobs.
type NodeUsage map[string]*PartitionWork

func (u NodeUsage) partition(name string) *PartitionWork {
	if u[name] == nil {
		u[name] = &PartitionWork{Nodes: map[string]*NodeWork{}}
	}
	return u[name]
}

func (u NodeUsage) add(a *model.Attempt, group Group, only hostlist.Set) {
	if a.Start.IsZero() {
		return
	}
	work := NodeWork{Jobs: 1, Failures: int(bit(group.Cause.Failure(), 1)), Seconds: int64(a.RunTime().Seconds())}
	partition := u.partition(a.Partition)
	for _, node := range hostlist.Names(a.Nodes) {
		partition.All.Add(work)
		partition.add(node, work, only)
	}
}

// NodeUsage returns the work of the attempts that ended from since up to but not
// including until. It lists only some nodes or, for a nil set, all.
func (v *View) NodeUsage(ctx context.Context, since, until time.Time, only hostlist.Set) (NodeUsage, error) {
	usage := NodeUsage{}
	return usage, readSummaries(ctx, v, "nodes", periodOf(since, until), func(partitions *[]packedWork) {
		for _, p := range *partitions {
			partition := usage.partition(p.Partition)
			partition.All.Add(p.All)
			for i, node := range hostlist.Names(p.Nodes) {
				partition.add(node, NodeWork{Jobs: p.Jobs[i], Failures: p.Failures[i], Seconds: p.Seconds[i]}, only)
			}
		}
	}, func(p period) error {
		return v.eachAttempt(ctx, p, "", func(a *model.Attempt, group Group) { usage.add(a, group, only) })
	})
}

// packedWork is a PartitionWork in columns, in the order of a hostlist.
type packedWork struct {
	Partition, Nodes string
	All              NodeWork
	Jobs, Failures   []int
	Seconds          []int64
}

func (u NodeUsage) packed() (packed []packedWork) {
	for name, partition := range u {
		p := packedWork{Partition: name, Nodes: hostlist.Compress(slices.Collect(maps.Keys(partition.Nodes))), All: partition.All}
		for _, node := range hostlist.Names(p.Nodes) {
			var work NodeWork
			if known := partition.Nodes[node]; known != nil {
				work = *known
			}
			p.Jobs, p.Failures, p.Seconds = append(p.Jobs, work.Jobs), append(p.Failures, work.Failures), append(p.Seconds, work.Seconds)
		}
		packed = append(packed, p)
	}
	return packed
}
