//go:build bench

package bench

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/actions"
	"inquest/daemon/pipeline"
	"inquest/daemon/sim/simtest"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// replay shows the history to the pipeline as it happened, and returns the drains of a dry run.
func (s *pastSite) replay(t *testing.T) []model.Drain {
	ctx := t.Context()
	slices.SortFunc(s.attempts, func(a, b model.Attempt) int { return a.End.Compare(b.End) })
	now, left := s.attempts[0].End.Truncate(time.Hour), s.attempts
	clock := func() time.Time { return now }
	rules, err := simtest.Rules()
	storetest.Must(t, err)
	db := storetest.Open(t, store.Memory, clock)
	defer db.Close()
	cluster := storetest.Cluster(t, db, s.attempts[0].Cluster)
	p := pipeline.New(cluster, pipeline.Options{Examiner: &pipeline.Examiner{Rules: rules}, Reader: s.reader, Live: true, Now: clock})
	drainer := actions.Drainer{Config: config.Default().Actions.Drain, Log: slog.New(slog.DiscardHandler), Now: clock}
	nodes := s.nodes()
	for facts := (model.Facts{Topology: s.topology}); len(left) > 0; facts = (model.Facts{}) {
		last := now
		if now = last.Add(calmStep); slices.ContainsFunc(s.faults, func(f pastFault) bool { return !f.shared && f.start.Before(now) && f.end.After(last) }) {
			now = last.Add(faultStep)
		}
		for ; len(left) > 0 && !left[0].End.After(now); left = left[1:] {
			facts.Attempts = append(facts.Attempts, left[0])
		}
		facts.NodeEvents, facts.Nodes = s.nodesAt(last, now, nodes)
		_, err := p.Ingest(ctx, "replay", facts)
		storetest.Must(t, err)
		storetest.Must(t, p.Drain(ctx))
		storetest.Must(t, drainer.Step(ctx, cluster))
	}
	drains, err := cluster.Drains(ctx, time.Time{})
	storetest.Must(t, err)
	return drains
}

// nodes returns each node with the partitions whose jobs it ran.
func (s *pastSite) nodes() map[string][]string {
	nodes := map[string][]string{}
	for _, a := range s.attempts {
		for _, name := range hostlist.Names(a.Nodes) {
			if !slices.Contains(nodes[name], a.Partition) {
				nodes[name] = append(nodes[name], a.Partition)
			}
		}
	}
	return nodes
}

// nodesAt returns the events that began or ended since the last poll, and the nodes' state.
func (s *pastSite) nodesAt(last, now time.Time, nodes map[string][]string) (events []model.NodeEvent, snapshot *model.NodeSnapshot) {
	out := map[string]model.Node{}
	for _, event := range s.events {
		if event.Start.After(now) {
			continue
		}
		if event.End.IsZero() || event.End.After(now) {
			event.End, out[event.Node] = time.Time{}, event.AsNode()
		}
		if event.Start.After(last) || event.End.After(last) {
			events = append(events, event)
		}
	}
	snapshot = &model.NodeSnapshot{At: now}
	for name, partitions := range nodes {
		node, isOut := out[name]
		if !isOut {
			node = model.Node{Name: name, Availability: model.NodeInService}
		}
		node.Partitions = partitions
		snapshot.Nodes = append(snapshot.Nodes, node)
	}
	return events, snapshot
}
