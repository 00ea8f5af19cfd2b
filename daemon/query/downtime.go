package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/reliability"
	"inquest/internal/store"
)

// Availability is how much of some nodes' time they could take jobs.
type Availability struct {
	Nodes     int     `json:"nodes"`
	NodeHours float64 `json:"node_hours"`
	// Planned time is in a maintenance window, or out of service with a reason of maintenance.
	PlannedNodeHours   float64 `json:"planned_node_hours"`
	UnplannedNodeHours float64 `json:"unplanned_node_hours"`
	// The three shares add up to 1.
	Share          float64 `json:"share"`
	PlannedShare   float64 `json:"planned_share"`
	UnplannedShare float64 `json:"unplanned_share"`
}

func (a *Availability) add(d *downtime, since, until time.Time) {
	period := reliability.Interval{From: since.Unix(), Until: until.Unix()}
	a.Nodes += len(d.nodes)
	a.NodeHours += float64(len(d.nodes)) * until.Sub(since).Hours()
	a.PlannedNodeHours += float64(d.planned.Within(period)) / secondsPerHour
	a.UnplannedNodeHours += float64(d.unplanned.Within(period)) / secondsPerHour
}

// finished returns nil if no node's state is known.
func (a Availability) finished() *Availability {
	if a.NodeHours == 0 {
		return nil
	}
	a.PlannedShare, a.UnplannedShare = a.PlannedNodeHours/a.NodeHours, a.UnplannedNodeHours/a.NodeHours
	a.Share = 1 - a.PlannedShare - a.UnplannedShare
	a.NodeHours, a.PlannedNodeHours, a.UnplannedNodeHours = rounded(a.NodeHours), rounded(a.PlannedNodeHours), rounded(a.UnplannedNodeHours)
	return &a
}

// downtime is when a cluster's nodes were out of service. It has no nodes if their states are not known.
type downtime struct {
	nodes hostlist.Set
	// faults has each node's unplanned time.
	faults map[string]reliability.Intervals
	// planned and unplanned hold the intervals of all nodes, one after another.
	planned, unplanned reliability.Intervals
}

func readDowntime(ctx context.Context, cluster *store.Cluster, partition string, since, until time.Time) (*downtime, error) {
	d := &downtime{faults: map[string]reliability.Intervals{}}
	events, eventsErr := cluster.Downtimes(ctx, since, until)
	windows, windowsErr := cluster.Maintenance(ctx, since, until)
	listed, listedErr := cluster.NodeCount(ctx)
	firstEvent, _, extentErr := cluster.EvidenceExtent(ctx, model.SourceNodeEvents)
	err := cmp.Or(eventsErr, windowsErr, listedErr, extentErr)
	if err != nil || firstEvent.IsZero() && listed == 0 {
		return d, err
	}
	d.nodes, err = nodesOf(ctx, cluster, partition, listed > 0, until)
	outages := outagesOf(events, windows, until)
	for node := range d.nodes {
		planned, unplanned := outages.of(node)
		if d.planned, d.unplanned = append(d.planned, planned...), append(d.unplanned, unplanned...); len(unplanned) > 0 {
			d.faults[node] = unplanned
		}
	}
	return d, err
}

// nodesOf returns the nodes of a partition, or of all. Where no scheduler has
// listed them, as after an import, the last month's jobs show them.
func nodesOf(ctx context.Context, cluster *store.Cluster, partition string, listed bool, until time.Time) (hostlist.Set, error) {
	nodes := hostlist.Set{}
	switch {
	case partition == "":
		layout, err := layoutOf(ctx, cluster)
		if nodes = layout.Nodes; err != nil || listed {
			return nodes, err
		}
	case listed:
		all, err := cluster.Nodes(ctx)
		for _, node := range all {
			if slices.Contains(node.Partitions, partition) {
				nodes.Add(node.Name)
			}
		}
		if err != nil || len(nodes) > 0 {
			return nodes, err
		}
	}
	usage, err := cluster.NodeUsage(ctx, until.Add(-ReportSpan), until, nil)
	for name, work := range usage {
		if cmp.Or(partition, name) == name {
			nodes.Add(slices.Collect(maps.Keys(work.Nodes))...)
		}
	}
	return nodes, err
}

// outages sorts node events and maintenance windows by node.
type outages struct {
	maintenance, other, windows map[string][]reliability.Interval
	// everywhere are the windows for all nodes.
	everywhere reliability.Intervals
}

// outagesOf lets what has not ended last until a given moment.
func outagesOf(events []store.Downtime, windows []model.Maintenance, until time.Time) *outages {
	o := &outages{maintenance: map[string][]reliability.Interval{}, other: map[string][]reliability.Interval{}, windows: map[string][]reliability.Interval{}}
	interval := func(start, end time.Time) reliability.Interval {
		return reliability.Interval{From: start.Unix(), Until: max(cmp.Or(end, until).Unix(), start.Unix()+1)}
	}
	for _, event := range events {
		kind := o.other
		if event.Maintenance {
			kind = o.maintenance
		}
		kind[event.Node] = append(kind[event.Node], interval(event.Start, event.End))
	}
	for _, window := range windows {
		if window.Nodes == "" {
			o.everywhere = reliability.Join(append(o.everywhere, interval(window.Start, window.End)), 0)
		}
		for _, node := range hostlist.Names(window.Nodes) {
			o.windows[node] = append(o.windows[node], interval(window.Start, window.End))
		}
	}
	return o
}

// of counts each second once. In a maintenance window all of it is planned.
func (o *outages) of(node string) (planned, unplanned reliability.Intervals) {
	if len(o.windows[node])+len(o.maintenance[node])+len(o.other[node]) == 0 {
		return o.everywhere, nil
	}
	windows := reliability.Join(slices.Concat(o.everywhere, o.windows[node]), 0)
	unplanned = reliability.Join(o.other[node], 0).Without(windows)
	return reliability.Join(slices.Concat(windows, o.maintenance[node]), 0).Without(unplanned), unplanned
}
