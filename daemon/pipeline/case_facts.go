package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// caseFacts is what the cases of one batch share, read from the store once.
type caseFacts struct {
	outputs      map[model.AttemptID]*model.Output
	overrulings  map[model.AttemptID]*model.Overruling
	incidents    map[model.AttemptID]*model.Incident
	events       map[string][]model.NodeEvent // by node
	jobEvents    map[string][]model.JobEvent  // by job
	maintenance  []model.Maintenance
	outOfService hostlist.Set
	addresses    map[string]string
	coverage     coverage
	sources      []model.SourceHealth
	tracksGPUs   *bool // asked for when it is first needed
	setAside     map[model.AttemptID][]model.SetAside
	lastNodeLog  time.Time
	runs         *requeueCache
	hasLive      bool
}

func loadCaseFacts(ctx context.Context, v *store.View, attempts []*model.Attempt, runs *requeueCache) (*caseFacts, error) {
	ids := make([]model.AttemptID, len(attempts))
	from, until := eventWindow(attempts[0])
	for i, a := range attempts {
		ids[i] = a.ID
		begins, ends := eventWindow(a)
		if begins.Before(from) {
			from = begins
		}
		if ends.IsZero() || !until.IsZero() && ends.After(until) {
			until = ends
		}
	}
	s := &caseFacts{runs: runs}
	for _, load := range []func() error{
		func() (err error) { s.outputs, err = v.Outputs(ctx, ids); return err },
		func() (err error) { s.overrulings, err = v.Overrulings(ctx, ids); return err },
		func() (err error) { s.incidents, err = v.IncidentsOf(ctx, attempts); return err },
		func() (err error) { s.jobEvents, err = v.JobEvents(ctx, attempts); return err },
		func() (err error) { s.maintenance, err = v.Maintenance(ctx, from, until); return err },
		func() (err error) { s.coverage, err = loadCoverage(ctx, v); return err },
		func() (err error) { s.sources, err = v.Sources(ctx); return err },
		func() (err error) { s.hasLive, err = v.HasLive(ctx); return err },
		func() (err error) { s.setAside, err = v.SetAsideOf(ctx, ids); return err },
		func() (err error) { s.lastNodeLog, err = v.LastNodeLog(ctx); return err },
		func() error { return runs.load(ctx, v, ids) },
		func() error { return s.loadNodes(ctx, v, from, until) },
		func() error { return s.loadAddresses(ctx, v) },
	} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *caseFacts) loadNodes(ctx context.Context, v *store.View, from, until time.Time) error {
	events, err := v.NodeEvents(ctx, from, until)
	if err != nil {
		return err
	}
	s.events = map[string][]model.NodeEvent{}
	for _, event := range events {
		if !event.OwnDrain() {
			s.events[event.Node] = append(s.events[event.Node], event)
		}
	}
	nodes, err := v.NodesOutOfService(ctx)
	s.outOfService = hostlist.NewSet()
	for _, node := range nodes {
		s.outOfService.Add(node.Name)
	}
	return err
}

// loadAddresses reads the maps of the fabric, which are large, only if some output names a peer.
func (s *caseFacts) loadAddresses(ctx context.Context, v *store.View) error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(s.outputs)), namesPeer) {
		return nil
	}
	nodes, err := v.NodesWithAddresses(ctx)
	if err != nil {
		return err
	}
	s.addresses = map[string]string{}
	for _, node := range nodes {
		s.addresses[node.Address] = node.Name
	}
	topologies, err := v.Topologies(ctx)
	for _, topology := range topologies {
		maps.Copy(s.addresses, topology.Addresses)
	}
	return err
}

func namesPeer(output *model.Output) bool {
	return slices.ContainsFunc(output.Files, func(file model.OutputFile) bool {
		return slices.ContainsFunc(file.Findings, func(f model.Finding) bool { return f.First.Peer != "" || len(f.Peers) > 0 })
	})
}

func overlaps(start, end, from, until time.Time) bool {
	return (end.IsZero() || !end.Before(from)) && (until.IsZero() || !start.After(until))
}

func (s *caseFacts) eventsOn(nodes []string, from, until time.Time) []model.NodeEvent {
	var events []model.NodeEvent
	for _, node := range nodes {
		for _, event := range s.events[node] {
			if overlaps(event.Start, event.End, from, until) {
				events = append(events, event)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b model.NodeEvent) int { return a.Start.Compare(b.Start) })
	return events
}

func (s *caseFacts) maintenanceIn(from, until time.Time) []model.Maintenance {
	var windows []model.Maintenance
	for _, window := range s.maintenance {
		if overlaps(window.Start, window.End, from, until) {
			windows = append(windows, window)
		}
	}
	return windows
}
