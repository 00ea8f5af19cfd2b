package alerts

import (
	"context"
	"fmt"
	"slices"

	"inquest/internal/model"
)

// planDrainStop keeps an alert firing while a cap has stopped all draining.
func (p *pass) planDrainStop(ctx context.Context) error {
	state, err := p.Store.DrainState(ctx)
	if err != nil {
		return err
	}
	firing := p.firing(model.AlertActions)
	if state.Stop == nil || !state.Enabled {
		for _, d := range firing {
			d.resolve(model.EventResolved, p.now, "The stop was reset, or draining was turned off.")
		}
		return nil
	}
	if len(firing) == 0 {
		firing = append(firing, p.open(model.AlertActions, "drain", state.Stop.At))
	}
	d := firing[0]
	d.raise(model.AlertCritical)
	d.Title = "Automatic draining has stopped"
	d.Summary = fmt.Sprintf("Draining for incident %d would have passed a cap: %s. No node is drained until an admin resets this.", state.Stop.Incident, state.Stop.Detail)
	d.Advice = []model.Advice{
		{Text: "Check the incident, and drain its nodes by hand if it is real.", Command: fmt.Sprint("inquest incidents ", state.Stop.Incident)},
		{Text: "Then allow draining again.", Command: "inquest actions reset"},
	}
	d.URL = p.link("incidents", p.Cluster, fmt.Sprint(state.Stop.Incident))
	return nil
}

// describeDrains puts an incident's latest drains into its alert. One that was made, or failed, is worth a message.
func (p *pass) describeDrains(ctx context.Context, d *trackedAlert) error {
	drains, err := p.Store.IncidentDrains(ctx, *d.Incident)
	if err != nil {
		return err
	}
	drains = drains[max(0, len(drains)-maxEvidence):]
	for _, drain := range drains {
		known := slices.ContainsFunc(d.Drains, func(old model.Drain) bool { return old.ID == drain.ID && old.Status == drain.Status })
		switch {
		case known || d.notify:
		case drain.Status == model.DrainDone:
			d.Event, d.notify = model.EventDrained, true
		case drain.Status == model.DrainFailed:
			d.worsen()
		}
	}
	d.Drains = drains
	return nil
}
