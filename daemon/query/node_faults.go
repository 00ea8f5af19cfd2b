package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/reliability"
	"inquest/internal/store"
)

const (
	// sameFault is how close together a node's signs are one fault.
	sameFault = 6 * secondsPerHour
	// A node that leaves service among massOutage nodes, within massSpan seconds either way, is not at fault.
	massOutage, massSpan = 8, 120
)

// nodeFaults is the evidence against one node.
type nodeFaults struct {
	// signs are its own outages, its own incidents, and the jobs that it alone is proved to have killed.
	signs []reliability.Interval
	// returns are when it came back after an outage of its own, or an admin resolved its incident.
	returns []int64
	// healed are when its incidents ended by themselves, as jobs succeeded on it again.
	healed []int64
	// outages are the unplanned ones among signs.
	outages   reliability.Intervals
	incidents []*model.Incident // all that name it
	killed    []killedJob
}

type killedJob struct {
	*store.SystemFailure
	// share is the node's part of the job's suspects.
	share float64
}

// faultHistory is the evidence against a cluster's nodes.
type faultHistory struct {
	cluster *store.Cluster
	// since begins the period of the nodes' records, which is that of a default report.
	since, now time.Time
	nodes      map[string]*nodeFaults
	only       string
	// killed counts, by partition, the jobs that nodes have killed in that period, once for each
	// suspect. It leaves out incidents' victims, or one bad node would excuse the others.
	killed map[string]int
}

// ownIncident reports whether an incident is about its nodes themselves.
func ownIncident(incident *model.Incident) bool {
	count, _ := hostlist.Count(incident.Nodes) // stored lists are valid
	return !incident.Void() && (incident.Kind == model.IncidentNode || incident.Kind == model.IncidentLink && count == 1)
}

// readFaultHistory gathers all that is stored against one node or, for the empty name, the recent evidence against each.
func readFaultHistory(ctx context.Context, cluster *store.Cluster, only string, now time.Time) (*faultHistory, error) {
	var scope Scope
	if err := scope.fit(ctx, []*store.Cluster{cluster}, Period{}, now); err != nil {
		return nil, err
	}
	h := &faultHistory{cluster: cluster, since: scope.asked.Since, now: latest(now, scope.Until), only: only, nodes: map[string]*nodeFaults{}, killed: map[string]int{}}
	from := h.since.Add(-massSpan * time.Second)
	if only != "" {
		from = time.Time{}
	}
	var events []store.Downtime
	var windows []model.Maintenance
	var reading errgroup.Group
	reading.Go(func() error {
		var eventsErr, windowsErr error
		events, eventsErr = cluster.Downtimes(ctx, from, time.Time{})
		windows, windowsErr = cluster.Maintenance(ctx, time.Time{}, h.now)
		return cmp.Or(eventsErr, windowsErr)
	})
	failures, failuresErr := cluster.SystemFailures(ctx, from, time.Time{})
	incidents, incidentsErr := incidentsFor(ctx, &cluster.View, failures, from, time.Time{})
	if err := cmp.Or(reading.Wait(), failuresErr, incidentsErr); err != nil {
		return nil, err
	}
	for _, incident := range incidents {
		h.addIncident(incident)
	}
	for i := range failures {
		h.addFailure(&failures[i], incidents[failures[i].Incident])
	}
	h.addOutages(events, windows)
	return h, nil
}

// of returns nil for a node that is not wanted.
func (h *faultHistory) of(node string) *nodeFaults {
	if h.nodes[node] == nil && cmp.Or(h.only, node) == node {
		h.nodes[node] = new(nodeFaults)
	}
	return h.nodes[node]
}

func (h *faultHistory) addIncident(incident *model.Incident) {
	own := ownIncident(incident)
	for _, name := range hostlist.Names(incident.Nodes) {
		node := h.of(name)
		if node == nil {
			continue
		}
		if node.incidents = append(node.incidents, incident); !own {
			continue
		}
		node.signs = append(node.signs, reliability.Interval{From: incident.FirstSeen.Unix(), Until: cmp.Or(incident.ResolvedAt, &h.now).Unix()})
		if closed := incident.ClosedAt(); !closed.IsZero() {
			node.returns = append(node.returns, closed.Unix())
		} else if incident.ResolvedAt != nil {
			node.healed = append(node.healed, incident.ResolvedAt.Unix())
		}
	}
}

func (h *faultHistory) addFailure(f *store.SystemFailure, incident *model.Incident) {
	suspects := nodesBlamedFor(f, incident)
	if incident == nil && !f.End.Before(h.since) {
		h.killed[f.Partition] += len(suspects)
	}
	for _, name := range suspects {
		if node := h.of(name); node != nil {
			node.killed = append(node.killed, killedJob{f, 1 / float64(len(suspects))})
			if len(suspects) == 1 && f.Corroborated && incident == nil {
				node.signs = append(node.signs, reliability.Interval{From: f.End.Unix(), Until: f.End.Unix()})
			}
		}
	}
}

// addOutages leaves out the outages that a node shared with many, or that an incident of something else explains.
func (h *faultHistory) addOutages(events []store.Downtime, windows []model.Maintenance) {
	starts, lastStart := []int64{}, map[string]int64{}
	for _, event := range events { // a node's second event in one outage counts no further node
		if start := event.Start.Unix(); start > lastStart[event.Node]+massSpan {
			starts, lastStart[event.Node] = append(starts, start), start
		}
	}
	shared := func(node *nodeFaults, start int64) bool {
		first, _ := slices.BinarySearch(starts, start-massSpan)
		last, _ := slices.BinarySearch(starts, start+massSpan+1)
		return last-first >= massOutage || slices.ContainsFunc(node.incidents, func(i *model.Incident) bool {
			return !ownIncident(i) && !i.Void() && start >= i.FirstSeen.Unix()-drainSlack && start <= cmp.Or(i.ResolvedAt, &h.now).Unix()
		})
	}
	outages := outagesOf(slices.DeleteFunc(events, func(e store.Downtime) bool { return h.of(e.Node) == nil }), windows, h.now)
	for name, node := range h.nodes {
		_, unplanned := outages.of(name)
		for _, out := range reliability.Join(slices.Concat(outages.other[name], outages.maintenance[name]), 0) {
			if shared(node, out.From) {
				continue
			}
			if out.Until < h.now.Unix() {
				node.returns = append(node.returns, out.Until)
			}
			if unplanned.Within(out) > 0 {
				node.signs, node.outages = append(node.signs, out), append(node.outages, out)
			}
		}
	}
}

// faultsSince counts the separate faults that lasted to a moment or later.
func (n *nodeFaults) faultsSince(since int64) (count int) {
	for _, fault := range reliability.Join(n.signs, sameFault) {
		if fault.Until >= since {
			count++
		}
	}
	return count
}

// lastRepair returns the node's first return or healing after its last fault that had one, or 0.
func (n *nodeFaults) lastRepair() (repair int64) {
	for _, back := range slices.Sorted(slices.Values(slices.Concat(n.returns, n.healed))) {
		if slices.ContainsFunc(n.signs, func(sign reliability.Interval) bool { return sign.From >= repair && sign.From < back }) {
			repair = back
		}
	}
	return repair
}
