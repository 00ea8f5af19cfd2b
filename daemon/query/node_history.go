package query

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// NodeHistory is all that is stored of a node. Its lists have the newest first.
type NodeHistory struct {
	NodeReport
	Switches []string `json:"switches"`
	// Incidents are those that name it, without their victims and evidence.
	Incidents []model.Incident  `json:"incidents"`
	Events    []model.NodeEvent `json:"events"`
	Hardware  []DeviceErrors    `json:"hardware"`
	// Timeline has the newest MaxTimeline of TimelineCount entries.
	Timeline      []TimelineEntry `json:"timeline"`
	TimelineCount int             `json:"timeline_count"`

	// lines are the hardware lines of its log, oldest first.
	lines []hardwareLine
}

// MaxTimeline is the most events, and entries of the timeline, that a NodeHistory has.
const MaxTimeline = 200

// Node returns a node's history, in each cluster that has a node of that name.
func (s *Service) Node(ctx context.Context, cluster, name string) ([]NodeHistory, error) {
	histories, err := s.histories(ctx, cluster, name)
	for i := range histories {
		h := &histories[i]
		h.Timeline, h.Events = h.Timeline[:min(len(h.Timeline), MaxTimeline)], h.Events[:min(len(h.Events), MaxTimeline)]
	}
	return histories, err
}

func (s *Service) histories(ctx context.Context, cluster, name string) ([]NodeHistory, error) {
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return nil, err
	}
	var histories []NodeHistory
	for _, cluster := range clusters {
		history, err := s.historyOf(ctx, cluster, name)
		if err == nil {
			histories = append(histories, history)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	if len(histories) == 0 {
		return nil, Refuse(NotFound, "nothing is known of a node %q", name)
	}
	return histories, nil
}

func (s *Service) historyOf(ctx context.Context, cluster *store.Cluster, name string) (h NodeHistory, err error) {
	faults, err := readFaultHistory(ctx, cluster, name, s.Now())
	if err != nil {
		return h, err
	}
	only := hostlist.NewSet(name)
	var sinceRepair store.NodeUsage
	var reading errgroup.Group
	if repair := faults.of(name).lastRepair(); repair != 0 {
		reading.Go(func() (err error) {
			sinceRepair, err = cluster.NodeUsage(ctx, model.FromSeconds(repair+1), time.Time{}, only)
			return err
		})
	}
	usage, usageErr := cluster.NodeUsage(ctx, faults.since, time.Time{}, only)
	listed, stateErr := h.readState(ctx, cluster, name)
	topologies, topologiesErr := cluster.Topologies(ctx)
	signals, signalsErr := cluster.Signals(ctx, time.Time{}, time.Time{})
	linesErr := h.readLines(ctx, cluster, s.Examiner.Rules)
	if err := cmp.Or(reading.Wait(), usageErr, stateErr, topologiesErr, signalsErr, linesErr); err != nil {
		return h, err
	}
	h.Record, h.Switches, h.Incidents = faults.recordOf(name, usage), switchesOf(topologies, only), []model.Incident{}
	for _, incident := range faults.of(name).incidents {
		incident.Evidence, incident.Actions = []model.Evidence{}, []model.IncidentAction{}
		h.Incidents = append(h.Incidents, *incident)
	}
	slices.SortFunc(h.Incidents, func(a, b model.Incident) int {
		return cmp.Or(b.FirstSeen.Compare(a.FirstSeen), cmp.Compare(b.ID, a.ID))
	})
	h.buildTimeline(ctx, faults.of(name).killed, signals)
	if !listed && len(h.Timeline)+len(h.Switches)+h.Record.Jobs == 0 {
		// An import may know it only by its older jobs.
		if usage, err = cluster.NodeUsage(ctx, time.Time{}, faults.since, only); err != nil || len(usageOfNode(usage, name)) == 0 {
			return h, cmp.Or(err, store.ErrNotFound)
		}
	}
	if repair := h.Record.Repair; repair != nil {
		repair.Jobs = new(int)
		for _, work := range usageOfNode(sinceRepair, name) {
			*repair.Jobs += work[0].Jobs
		}
	}
	faults.judge(h.Record, &h.Node)
	reports := []NodeReport{h.NodeReport}
	err = addCosts(ctx, cluster, reports)
	h.NodeReport = reports[0]
	return h, err
}

// readState reads the node's state and events, and reports whether a scheduler has listed it.
// Its availability stays empty where the store has neither node states nor events.
func (h *NodeHistory) readState(ctx context.Context, cluster *store.Cluster, name string) (listed bool, err error) {
	const allEvents = 100_000
	events, eventsErr := cluster.EventsOfNode(ctx, name, allEvents)
	anyEvent, _, extentErr := cluster.EvidenceExtent(ctx, model.SourceNodeEvents)
	node, err := cluster.Node(ctx, name)
	if listed = err == nil; errors.Is(err, store.ErrNotFound) {
		if node, err = (model.Node{Name: name}), nil; len(events) > 0 && events[0].End.IsZero() {
			node = events[0].AsNode()
		} else if !anyEvent.IsZero() {
			node.Availability = model.NodeInService
		}
	}
	h.NodeReport, h.Events = newNodeReport(cluster.Name(), node), withoutEchoes(events)
	return listed, cmp.Or(err, eventsErr, extentErr)
}

func switchesOf(topologies []model.Topology, node hostlist.Set) []string {
	names := map[string]bool{}
	for _, topology := range topologies {
		for _, s := range topology.Switches {
			if node.Overlaps(s.Nodes) {
				names[s.Name] = true
			}
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(names))...)
}

// withoutEchoes drops the recorded events that an observed one describes too.
// The observed one has the true time and user of a drain.
func withoutEchoes(events []model.NodeEvent) []model.NodeEvent {
	observed := map[string][]model.NodeEvent{}
	for _, event := range events {
		if event.Observed {
			observed[event.Reason] = append(observed[event.Reason], event)
		}
	}
	return slices.DeleteFunc(append([]model.NodeEvent{}, events...), func(event model.NodeEvent) bool {
		return !event.Observed && slices.ContainsFunc(observed[event.Reason], func(seen model.NodeEvent) bool {
			return !event.Start.Before(seen.Start.Add(-time.Minute)) && (seen.End.IsZero() || event.Start.Before(seen.End))
		})
	})
}
