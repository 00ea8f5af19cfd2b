package actions

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// followUp finishes pending drains, notices what others did to drained nodes,
// and returns the nodes of dismissed incidents.
func (s *step) followUp(ctx context.Context) error {
	drains, err := s.cluster.ActiveDrains(ctx)
	maps.DeleteFunc(s.asked, func(id int64, _ time.Time) bool {
		return err == nil && !slices.ContainsFunc(drains, func(drain model.Drain) bool { return drain.ID == id })
	})
	if err != nil || len(drains) == 0 {
		return err
	}
	nodes, err := s.cluster.NodesOutOfService(ctx)
	if err != nil {
		return err
	}
	out := make(map[string]model.Node, len(nodes))
	for _, node := range nodes {
		out[node.Name] = node
	}
	for _, drain := range drains {
		err = errors.Join(err, s.follow(ctx, drain, out))
	}
	return err
}

func (s *step) follow(ctx context.Context, drain model.Drain, out map[string]model.Node) error {
	incident, err := s.cluster.MergedIncident(ctx, drain.Incident)
	if err != nil {
		return err
	}
	dismissed := drain.Status == model.DrainDone && incident.Status == model.IncidentDismissed && s.Config.Enabled
	if dismissed {
		drain.Status, drain.UpdatedAt = model.DrainReturning, s.now
	}
	if dismissed || drain.Incident != incident.ID {
		drain.Incident = incident.ID
		if err := s.save(ctx, []model.Drain{drain}, nil); err != nil {
			return err
		}
	}
	switch {
	case !dismissed && s.Now().Sub(s.asked[drain.ID]).Abs() < s.Poll:
		return nil
	case drain.Status == model.DrainPending:
		return s.retry(ctx, drain, &incident)
	case drain.Status == model.DrainReturning && s.Config.Enabled,
		slices.ContainsFunc(hostlist.Names(drain.Nodes), func(name string) bool { return out[name].Reason != drain.Reason }):
		return s.verify(ctx, drain)
	default:
		return nil
	}
}

// retry first waits for the node events since the last try, which may have
// worked: a node that is in service now may have been resumed by an admin.
func (s *step) retry(ctx context.Context, drain model.Drain, incident *model.Incident) error {
	if s.asked[drain.ID].IsZero() {
		s.asked[drain.ID] = s.Now()
	}
	sources, err := s.cluster.Sources(ctx)
	behind := slices.ContainsFunc(sources, func(h model.SourceHealth) bool {
		return h.Gives == model.SourceNodeEvents && !h.LastSuccess.After(s.asked[drain.ID])
	})
	if err != nil || behind && s.now.Sub(drain.At) <= pendingFor {
		return err
	}
	return s.carryOut(ctx, drain, incident)
}

// verify asks the scheduler about drained nodes, and undrains those that are to return.
func (s *step) verify(ctx context.Context, drain model.Drain) error {
	nodes, err := s.read(ctx, drain.ID, hostlist.Names(drain.Nodes))
	if err != nil {
		return s.postpone(ctx, drain, err)
	}
	var changed outcomes
	var ours []string
	returning := drain.Status == model.DrainReturning
	for _, node := range nodes {
		switch {
		case hasReason(&node, &drain):
			ours = append(ours, node.Name)
		case node.Availability == model.NodeDown && node.Class == model.ReasonNotResponding:
			// LSF hides a host's comment until it answers again.
		case node.Availability != model.NodeInService:
			changed.add(model.DrainOverridden, "the reason is now: "+stateOf(&node), node.Name)
		case returning:
			changed.add(model.DrainReturned, "", node.Name)
		default:
			changed.add(model.DrainResumed, "", node.Name)
		}
	}
	if returning && s.Config.Enabled && len(ours) > 0 {
		if err := (store.Alerting{Cluster: s.cluster}).CheckActive(ctx); err != nil {
			return err
		}
		if err := s.Controller.UndrainNodes(ctx, ours); err != nil {
			drain.Detail = detailOf(err)
		} else {
			changed.add(model.DrainReturned, "", ours...)
		}
	} else if len(changed.order) == 0 {
		return nil
	}
	return s.split(ctx, drain, changed)
}
