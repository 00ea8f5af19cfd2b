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

// NodeRecord answers whether a node is bad. It names no job and no user.
type NodeRecord struct {
	Standing Standing `json:"standing"`
	// Reasons are sentences, the weightiest first.
	Reasons []string `json:"reasons"`

	// The figures are from Since on: the period of a default report.
	Since time.Time `json:"since"`
	// Faults counts its own outages, incidents and killed jobs. Signs that are close together are one.
	Faults    int        `json:"faults"`
	LastFault *time.Time `json:"last_fault"`
	// Jobs ran on it for JobHours, and Failures of them failed for any reason.
	Jobs     int     `json:"jobs"`
	JobHours float64 `json:"job_hours"`
	Failures int     `json:"failures"`
	// Killed is its line among a report's worst nodes.
	Killed Loss `json:"killed"`
	// The expected figures are what its work predicts, at the rates of the other nodes of its partitions.
	ExpectedFailures float64 `json:"expected_failures"`
	ExpectedKilled   float64 `json:"expected_killed"`
	// Repair is null if it has not come back from a fault.
	Repair *Repair `json:"repair"`
}

// Repair is how a node has fared since it last came back from a fault.
type Repair struct {
	At time.Time `json:"at"`
	// Recorded is false if nobody is known to have done anything: its incident ended as jobs succeeded again.
	Recorded bool `json:"recorded"`
	Clean    bool `json:"clean"`
	Faults   int  `json:"faults"`
	Killed   int  `json:"killed"`
	// Jobs is null in a ranking, which does not count them.
	Jobs *int `json:"jobs"`
}

// killsTooMany reports whether chance would give fewer than one node in 10,000 so many killed jobs.
func (r *NodeRecord) killsTooMany() bool {
	return r.Killed.Failures >= 3 && reliability.ChanceOfAtLeast(r.Killed.Failures, r.ExpectedKilled) < 1e-4
}

// recordOf returns a node's figures, with no standing yet.
func (h *faultHistory) recordOf(name string, usage store.NodeUsage) *NodeRecord {
	node := h.of(name)
	r := &NodeRecord{Since: h.since, Faults: node.faultsSince(h.since.Unix())}
	for _, sign := range node.signs {
		if r.LastFault == nil || sign.From > r.LastFault.Unix() {
			r.LastFault = new(model.FromSeconds(sign.From))
		}
	}
	killed := map[string]int{}
	for _, job := range node.killed {
		if job.End.Before(h.since) {
			continue
		}
		if r.Killed.add(&job.Usage, job.share); job.Incident == 0 {
			killed[job.Partition]++
		}
	}
	for name, partition := range usageOfNode(usage, name) {
		own, all := partition[0], partition[1]
		r.Jobs, r.Failures, r.JobHours = r.Jobs+own.Jobs, r.Failures+own.Failures, r.JobHours+float64(own.Seconds)/secondsPerHour
		r.ExpectedFailures += float64(own.Jobs) * shareOf(all.Failures-own.Failures, all.Jobs-own.Jobs)
		r.ExpectedKilled += float64(own.Seconds) * shareOf(float64(h.killed[name]-killed[name]), float64(all.Seconds-own.Seconds))
	}
	r.Killed.round()
	r.JobHours, r.ExpectedFailures, r.ExpectedKilled = rounded(r.JobHours), rounded(r.ExpectedFailures), rounded(r.ExpectedKilled)
	if at := node.lastRepair(); at != 0 {
		r.Repair = node.since(at)
	}
	return r
}

// usageOfNode gives, for each partition whose jobs ran on a node, that work and the work of all nodes.
func usageOfNode(usage store.NodeUsage, node string) map[string][2]store.NodeWork {
	found := map[string][2]store.NodeWork{}
	for name, partition := range usage {
		if own := partition.Nodes[node]; own != nil {
			found[name] = [2]store.NodeWork{*own, partition.All}
		}
	}
	return found
}

func (n *nodeFaults) since(repair int64) *Repair {
	r := &Repair{At: model.FromSeconds(repair), Recorded: slices.Contains(n.returns, repair)}
	later := slices.DeleteFunc(slices.Clone(n.signs), func(sign reliability.Interval) bool { return sign.From < repair })
	r.Faults = len(reliability.Join(later, sameFault))
	for _, job := range n.killed {
		if job.End.After(r.At) {
			r.Killed++
		}
	}
	r.Clean = r.Faults+r.Killed == 0
	return r
}

// RankNodes returns a cluster's nodes that have something against them, in service or not, the worst first.
func RankNodes(ctx context.Context, cluster *store.Cluster, now time.Time) ([]NodeReport, error) {
	h, err := readFaultHistory(ctx, cluster, "", now)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(h.nodes, func(_ string, node *nodeFaults) bool { return len(node.signs)+len(node.killed) == 0 })
	if len(h.nodes) == 0 {
		return nil, nil
	}
	usage, usageErr := cluster.NodeUsage(ctx, h.since, time.Time{}, hostlist.NewSet(slices.Collect(maps.Keys(h.nodes))...))
	out, outErr := cluster.NodesOutOfService(ctx)
	states := map[string]model.Node{}
	for _, node := range out {
		states[node.Name] = node
	}
	var ranked []NodeReport
	for name := range h.nodes {
		node, isOut := states[name]
		if !isOut {
			node = model.Node{Name: name, Availability: model.NodeInService}
		}
		record := h.recordOf(name, usage)
		if h.judge(record, &node); record.Standing.rank() > StandingGood.rank() {
			report := newNodeReport(cluster.Name(), node)
			report.Record = record
			ranked = append(ranked, report)
		}
	}
	slices.SortFunc(ranked, worstFirst)
	return ranked, cmp.Or(usageErr, outErr)
}

func worstFirst(a, b NodeReport) int {
	x, y := a.Record, b.Record
	excess := func(r *NodeRecord) float64 { return float64(r.Killed.Failures) - r.ExpectedKilled }
	if order := cmp.Or(y.Standing.rank()-x.Standing.rank(), y.Faults-x.Faults, cmp.Compare(excess(y), excess(x))); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), hostlist.Compare(a.Name, b.Name))
}

// SuspectNodes is RankNodes for the named cluster, or for all.
func (s *Service) SuspectNodes(ctx context.Context, cluster string, paging Paging) (Page[NodeReport], error) {
	clusters, err := s.Clusters(ctx, cluster)
	var all []NodeReport
	for i := 0; i < len(clusters) && err == nil; i++ {
		var ranked []NodeReport
		ranked, err = RankNodes(ctx, clusters[i], s.Now())
		all = append(all, ranked...)
	}
	if err != nil {
		return Page[NodeReport]{}, err
	}
	slices.SortFunc(all, worstFirst)
	return pageWithCosts(ctx, clusters, all, paging)
}
