package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Limits on what an Activity draws on.
const (
	ActivityJobs    = 30_000
	ActivityVictims = 2000

	leastMargin = 30 * time.Minute
	// neighbours is how many nodes on either side of the suspects are shown, for contrast.
	neighbours = 4
	// largestSwitch is the most nodes of a switch that are shown for the sake of one of them.
	largestSwitch = 64
)

// Activity is what happened around an incident, on its nodes and their neighbours.
// It holds only the jobs that the caller may see.
type Activity struct {
	From, To time.Time
	Groups   []NodeGroup
	Events   []model.NodeEvent
	// Victims and Others have no End while they run.
	Victims, Others []store.Outline
	// OthersUntil is set if there were too many jobs to look at, and later Others are missing.
	OthersUntil time.Time
}

// Activity returns what happened around an incident.
func (s *Service) Activity(ctx context.Context, name string, id model.IncidentID) (Activity, error) {
	var activity Activity
	cluster, incident, err := s.findIncident(ctx, name, id)
	if err != nil {
		return activity, err
	}
	layout, layoutErr := layoutOf(ctx, cluster)
	victims, victimsErr := cluster.VictimOutlines(ctx, id, ActivityVictims)
	running, runningErr := cluster.Running(ctx)
	_, newest, extentErr := cluster.Extent(ctx)
	if err := cmp.Or(layoutErr, victimsErr, runningErr, extentErr); err != nil {
		return activity, err
	}
	present := s.Now()
	if len(running) == 0 && present.Sub(newest) > costBefore { // a history that stopped long ago
		present = latest(newest, incident.DetectedAt)
	}
	activity.From, activity.To = periodAround(&incident, victims, present)
	others, reached, othersErr := cluster.Outlines(ctx, activity.From, activity.To, ActivityJobs)
	events, eventsErr := cluster.NodeEvents(ctx, activity.From, activity.To)
	if err := cmp.Or(othersErr, eventsErr); err != nil {
		return activity, err
	}
	if reached.Before(activity.To) {
		activity.OthersUntil = reached
	}
	for i := 0; i < len(others) && len(layout.Switches) == 0; i++ {
		layout.Nodes.Add(hostlist.Names(others[i].Nodes)...) // an import may know nodes only by their jobs
	}
	for _, a := range running {
		others = append(others, store.Outline{ID: a.ID, Job: a.Job, User: a.User.Name, Start: a.Start, Nodes: a.Nodes})
	}

	nodes, caller := layout.around(&incident), access.CallerOf(ctx)
	hidden := func(o store.Outline) bool { return !caller.Sees(o.User) || !nodes.Overlaps(o.Nodes) }
	activity.Groups = layout.Group(nodes, incident.Name)
	activity.Events = slices.DeleteFunc(events, func(e model.NodeEvent) bool { return !nodes.Has(e.Node) })
	activity.Victims = slices.DeleteFunc(victims, hidden)
	activity.Others = slices.DeleteFunc(others, func(o store.Outline) bool { return o.Incident == id || o.Start.After(activity.To) || hidden(o) })
	return activity, nil
}

func periodAround(incident *model.Incident, victims []store.Outline, present time.Time) (from, to time.Time) {
	end := present
	if incident.ResolvedAt != nil {
		end = *incident.ResolvedAt
		if len(victims) > 0 {
			end = latest(end, victims[len(victims)-1].End)
		}
	}
	margin := max(end.Sub(incident.FirstSeen)/3, leastMargin)
	if to = end.Add(margin); to.After(present) {
		to = latest(present, end, incident.FirstSeen)
	}
	return incident.FirstSeen.Add(-margin), to
}

// around returns an incident's nodes with those that show what is special about
// them: the ones between and beside them by name, and the rest of a lone node's switch.
func (l *Layout) around(incident *model.Incident) hostlist.Set {
	suspects := hostlist.SetOf(incident.Nodes)
	if len(suspects) == 0 {
		return l.Nodes
	}
	maps.Copy(l.Nodes, suspects)
	nodes := maps.Clone(suspects)
	for i := 0; i < len(l.Switches) && len(suspects) == 1; i++ {
		if onSwitch := l.Switches[i].Nodes; suspects.Overlaps(onSwitch) && len(hostlist.Names(onSwitch)) <= largestSwitch {
			return hostlist.SetOf(onSwitch)
		}
	}
	all := l.Nodes.Sorted()
	for _, reach := range []int{1, neighbours} {
		for i, name := range all {
			if suspects.Has(name) {
				nodes.Add(all[max(i-reach, 0):min(i+reach+1, len(all))]...)
			}
		}
		if len(nodes) >= len(suspects)+2*neighbours {
			break
		}
	}
	return nodes
}

// IncidentAlert returns the alert about an incident, or nil if there was none.
func (s *Service) IncidentAlert(ctx context.Context, cluster string, id model.IncidentID) (*model.Alert, error) {
	if _, err := Require(ctx, access.Helpdesk); err != nil {
		return nil, err
	}
	owner, err := s.Cluster(ctx, cluster)
	if err != nil {
		return nil, err
	}
	record, err := owner.IncidentAlert(ctx, id)
	if record == nil {
		return nil, err
	}
	return &record.Alert, err
}
