package actions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// replanAfter is when an unchanged incident is looked at again: its nodes may have changed.
const replanAfter = 30 * time.Second

// planned is when an incident was last looked at.
type planned struct {
	revision  int
	at, reset time.Time
}

func (s *step) plan(ctx context.Context) error {
	sources, err := s.cluster.Sources(ctx)
	// During a backfill, an incident's end may be in the history that is still to come.
	if err != nil || slices.ContainsFunc(sources, func(h model.SourceHealth) bool { return h.Backfilled < 1 && h.FailingSince.IsZero() }) {
		return err
	}
	open, err := s.cluster.OpenIncidents(ctx)
	if err != nil {
		return err
	}
	for i := range open {
		incident, last := &open[i], s.planned[open[i].ID]
		if !drainHelps(incident) || s.now.Sub(incident.UpdatedAt) > freshFor {
			delete(s.planned, incident.ID)
			continue
		}
		if last.revision == incident.Revision && last.reset.Equal(s.state.ResetAt) && s.now.Sub(last.at).Abs() < replanAfter {
			continue
		}
		if err := s.planIncident(ctx, incident, open); err != nil {
			return fmt.Errorf("incident %d: %w", incident.ID, err)
		}
		s.planned[incident.ID] = planned{incident.Revision, s.now, s.state.ResetAt}
	}
	return nil
}

func (s *step) planIncident(ctx context.Context, incident *model.Incident, open []model.Incident) error {
	if current, err := s.isCurrent(ctx, incident); !current {
		return err
	}
	use, err := s.loadUsage(ctx, open)
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(hostlist.Names(incident.Nodes), func(name string) bool { return use.held.Has(name) || use.nodes[name] == nil })
	if candidates, err = s.withoutReturned(ctx, incident, candidates, use.drains); err != nil {
		return err
	}
	decided, stop := s.decide(incident, candidates, use)
	drains := s.newDrains(incident, decided, use)
	err = s.save(ctx, drains, stop)
	for _, drain := range drains {
		if drain.Status == model.DrainPending && err == nil {
			err = s.carryOut(ctx, drain, incident)
		}
	}
	return err
}

// decide applies the safeguards to the nodes, and then the caps to those that remain.
func (s *step) decide(incident *model.Incident, candidates []string, use *usage) (decided outcomes, stop *model.DrainStop) {
	var wanted []string
	excluded := hostlist.NewSet()
	for _, list := range s.Config.ExcludeNodes {
		excluded.Add(hostlist.Names(list)...)
	}
	for _, name := range candidates {
		switch node := use.nodes[name]; {
		case !drainable(node):
			decided.add(model.DrainSkipped, "already out of service, or not ready for jobs", name)
		case excluded.Has(name) || slices.ContainsFunc(node.Partitions, func(p string) bool { return slices.Contains(s.Config.ExcludePartitions, p) }):
			decided.add(model.DrainSkipped, "excluded in the config", name)
		case !Corroborated(incident):
			decided.add(model.DrainSkipped, "jobs of fewer than two users and two accounts have failed", name)
		default:
			wanted = append(wanted, name)
		}
	}
	switch passed := use.capPassedBy(incident.ID, wanted); {
	case len(wanted) == 0:
	case s.Config.Enabled && s.state.Stop != nil && passed == "":
		decided.add(model.DrainSkipped, stoppedDetail, wanted...)
	case passed != "":
		decided.add(model.DrainCapped, passed, wanted...)
		// After a reset, the incident that the admin has already seen must not stop everything again.
		if s.Config.Enabled && s.state.Stop == nil && !use.cappedBeforeReset(incident.ID) {
			stop = &model.DrainStop{At: s.now, Incident: incident.ID, Detail: passed}
		}
	case s.Config.Enabled:
		decided.add(model.DrainPending, "", wanted...)
	default:
		decided.add(model.DrainDryRun, "", wanted...)
	}
	return decided, stop
}

const stoppedDetail = "all draining is stopped until `inquest actions reset`"

// drainable is false for a node that sleeps, boots or does not answer, though the scheduler has it in service.
func drainable(node *model.Node) bool {
	return node.Availability == model.NodeInService && node.Class == ""
}

// newDrains leaves out the refusals that are on record already.
func (s *step) newDrains(incident *model.Incident, decided outcomes, use *usage) (drains []model.Drain) {
	last := map[string]*model.Drain{}
	for i := range use.drains {
		if drain := &use.drains[i]; drain.Incident == incident.ID {
			for _, node := range hostlist.Names(drain.Nodes) {
				last[node] = drain
			}
		}
	}
	for _, o := range decided.order {
		nodes := slices.DeleteFunc(decided.nodes[o], func(node string) bool {
			before := last[node]
			return before != nil && before.Status == o.status && (before.Detail == o.detail || o.status == model.DrainCapped)
		})
		if len(nodes) > 0 {
			drains = append(drains, model.Drain{
				Incident: incident.ID, Nodes: hostlist.Compress(nodes), Status: o.status, Detail: o.detail, At: s.now, UpdatedAt: s.now,
				Reason: fmt.Sprintf("%s incident %d", model.OwnReasonPrefix, incident.ID),
			})
		}
	}
	return drains
}
