package actions

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// freshFor is how long evidence describes the present. Older evidence is history.
const freshFor = 30 * time.Minute

// drainHelps reports whether an incident is certain, lasts, and lies in its nodes
// or their network. The nodes of an outage are down, or have recovered. What an
// admin declared is for that admin to act on.
func drainHelps(incident *model.Incident) bool {
	kinds := []model.IncidentKind{model.IncidentNode, model.IncidentLink, model.IncidentSwitch}
	return incident.Open() && incident.Confidence == model.ConfidenceHigh && slices.Contains(kinds, incident.Kind) && !incident.Declared
}

// Corroborated reports whether no one user could have staged an incident. A job
// can fail at will, write to its node's log and crash its node, and a user can
// have two accounts. Only the fabric's own counters and maps are out of reach.
func Corroborated(incident *model.Incident) bool {
	return incident.AccountCount > 1 && incident.UserCount > 1 || len(fabricEvidence(incident)) > 0
}

// fabricEvidence returns when the fabric spoke against an incident's nodes. A bad
// uplink says nothing of them by itself: their traffic usually takes another.
func fabricEvidence(incident *model.Incident) (times []time.Time) {
	if incident.Kind == model.IncidentLink && len(hostlist.Names(incident.Nodes)) > 1 {
		return nil
	}
	for _, e := range incident.Evidence {
		if e.Source == model.SourceFabric {
			times = append(times, e.Time)
		}
	}
	return times
}

func latest(times ...time.Time) time.Time {
	return slices.MaxFunc(append(times, time.Time{}), time.Time.Compare)
}

// isCurrent reports whether an incident has fresh evidence from the time that the daemon watched.
func (s *step) isCurrent(ctx context.Context, incident *model.Incident) (bool, error) {
	victims, err := s.cluster.Victims(ctx, incident.ID)
	last := latest(append(fabricEvidence(incident), incident.DetectedAt)...)
	for _, victim := range victims {
		last = latest(last, victim.End)
	}
	return err == nil && !last.Before(s.state.WatchedSince) && s.now.Sub(last) <= freshFor, err
}

// returnsToService returns, for each node that was out of service during an
// incident, when it last came back.
func (s *step) returnsToService(ctx context.Context, incident *model.Incident, drains []model.Drain) (map[string]time.Time, error) {
	events, err := s.cluster.NodeEvents(ctx, incident.FirstSeen, time.Time{})
	returned := map[string]time.Time{}
	for _, event := range events {
		if !event.End.IsZero() && event.Class != model.ReasonPowerSaving {
			returned[event.Node] = latest(returned[event.Node], event.End)
		}
	}
	// The scheduler's events arrive late, and can miss a short absence.
	ended := []model.DrainStatus{model.DrainAborted, model.DrainFailed, model.DrainResumed, model.DrainOverridden, model.DrainReturned}
	for _, drain := range drains {
		if slices.Contains(ended, drain.Status) && !drain.UpdatedAt.Before(incident.FirstSeen) {
			for _, node := range hostlist.Names(drain.Nodes) {
				returned[node] = latest(returned[node], drain.UpdatedAt)
			}
		}
	}
	return returned, err
}

// withoutReturned leaves out the nodes that were returned to service, unless the
// evidence since then would be enough by itself.
func (s *step) withoutReturned(ctx context.Context, incident *model.Incident, nodes []string, drains []model.Drain) ([]string, error) {
	returned, err := s.returnsToService(ctx, incident, drains)
	if err != nil || !slices.ContainsFunc(nodes, func(node string) bool { return !returned[node].IsZero() }) {
		return nodes, err
	}
	victims, err := s.cluster.VictimsStartedAfter(ctx, incident.ID, incident.FirstSeen)
	type witnesses struct{ users, accounts hostlist.Set }
	since := map[string]witnesses{}
	for _, victim := range victims {
		for _, node := range hostlist.Names(victim.Nodes) {
			if at := returned[node]; !at.IsZero() && victim.Start.After(at) {
				if since[node].users == nil {
					since[node] = witnesses{hostlist.NewSet(), hostlist.NewSet()}
				}
				since[node].users.Add(victim.User)
				since[node].accounts.Add(cmp.Or(victim.Account, "user "+victim.User))
			}
		}
	}
	fabric := latest(fabricEvidence(incident)...)
	return slices.DeleteFunc(nodes, func(node string) bool {
		return !returned[node].IsZero() && !fabric.After(returned[node]) && min(len(since[node].users), len(since[node].accounts)) < 2
	}), err
}
