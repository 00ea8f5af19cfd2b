package alerts

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// An incident has grown much worse when its nodes or its victims have
	// doubled, by at least this many, since its last message.
	minNodeGrowth = 4
	minJobGrowth  = 10
	// repeatAfter is the least time between two messages about mere growth.
	repeatAfter = 5 * time.Minute
	// criticalJobs is how many victims make any incident critical.
	criticalJobs = 20

	// An incident is history if its evidence sufficed longer ago than historyAge.
	historyAge = 10 * time.Minute
	// backfillSettle is how long no history must have arrived for it to be complete.
	backfillSettle = 15 * time.Second
	// staleAfter is how long after its end an incident that was missed is still reported.
	staleAfter = 24 * time.Hour
)

func (p *pass) planIncidents(ctx context.Context) error {
	backfilling, err := p.backfilling(ctx)
	if err != nil {
		return err
	}
	open, err := p.Store.OpenIncidents(ctx)
	if err != nil {
		return err
	}
	ended := maps.Clone(p.touched)
	alerted := map[model.IncidentID]*trackedAlert{}
	for _, d := range p.firing(model.AlertIncident) {
		alerted[*d.Incident], ended[*d.Incident] = d, true
	}
	for i := range open {
		incident := &open[i]
		delete(ended, incident.ID)
		if !p.includes(model.AlertIncident, incident.ID) {
			continue
		}
		if alerted[incident.ID] == nil && backfilling && p.now.Sub(incident.DetectedAt) > historyAge {
			continue // its end may be in the history that is still to come
		}
		if err := p.planOpenIncident(ctx, incident, alerted[incident.ID]); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ended)) {
		if err := p.planEndedIncident(ctx, id, alerted[id]); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) planOpenIncident(ctx context.Context, incident *model.Incident, d *trackedAlert) (err error) {
	folded := p.explainedBy(incident)
	if d == nil {
		if d, err = p.alertFor(ctx, incident, folded); err != nil {
			return err
		}
	}
	if err := p.describeIncident(ctx, d, incident, folded); err != nil {
		return err
	}
	d.raise(incidentSeverity(incident))
	grown := doubled(countNodes(d.Nodes), d.meta.NotifiedNodes, minNodeGrowth) || doubled(incident.JobCount, d.meta.NotifiedJobs, minJobGrowth)
	if grown && p.waited(d.meta.NotifiedAt, repeatAfter) {
		d.worsen()
	}
	p.fold(incident.ID, folded)
	return nil
}

// alertFor returns the alert for an incident that has none firing: the one it
// had before, or that of its nodes, so that one fault keeps one key.
func (p *pass) alertFor(ctx context.Context, incident *model.Incident, folded hostlist.Set) (*trackedAlert, error) {
	earlier, err := p.Store.IncidentAlert(ctx, incident.ID)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		d, err := p.track(*earlier)
		if err != nil {
			return nil, err
		}
		d.Status, d.Event, d.ResolvedAt, d.notify = model.AlertFiring, model.EventOpened, nil, true
		d.meta.Sent = nil // routes and silences apply afresh
		return d, nil
	}
	if group := p.largestGroupWithin(folded); group != nil {
		group.Kind = model.AlertIncident
		group.worsen()
		return group, nil
	}
	return p.openIncident(incident), nil
}

func (p *pass) openIncident(incident *model.Incident) *trackedAlert {
	return p.open(model.AlertIncident, strconv.FormatInt(int64(incident.ID), 10), incident.FirstSeen)
}

func (p *pass) planEndedIncident(ctx context.Context, id model.IncidentID, d *trackedAlert) error {
	if d == nil && !p.touched[id] || !p.includes(model.AlertIncident, id) {
		return nil
	}
	incident, err := p.Store.Incident(ctx, id)
	if err != nil {
		return err
	}
	switch {
	case incident.Open():
		// It opened after the open ones were listed, and its change is still to be read.
	case incident.Void() && d == nil:
	case incident.MergedInto != nil:
		d.foldInto(*incident.MergedInto, p.now)
	case incident.Void():
		d.resolve(model.EventResolved, p.now, "The incident was "+string(incident.Status)+": it was not a fault of the system.")
	case d == nil:
		return p.planMissedIncident(ctx, &incident)
	default:
		return p.closeIncident(ctx, d, &incident, "The incident is over. ")
	}
	return nil
}

// planMissedIncident reports a fault that came and went between two passes.
func (p *pass) planMissedIncident(ctx context.Context, incident *model.Incident) error {
	if p.now.Sub(p.endOf(incident)) > staleAfter {
		return nil
	}
	if earlier, err := p.Store.IncidentAlert(ctx, incident.ID); err != nil || earlier != nil {
		return err
	}
	d := p.openIncident(incident)
	d.raise(incidentSeverity(incident))
	return p.closeIncident(ctx, d, incident, "The incident was over before it could be reported. ")
}

func (p *pass) closeIncident(ctx context.Context, d *trackedAlert, incident *model.Incident, opening string) error {
	if err := p.describeIncident(ctx, d, incident, nil); err != nil {
		return err
	}
	d.resolve(model.EventResolved, p.endOf(incident), opening+d.Summary)
	return nil
}

func (p *pass) endOf(incident *model.Incident) time.Time {
	if incident.ResolvedAt == nil {
		return p.now
	}
	return *incident.ResolvedAt
}

// backfilling reports whether history is still being fetched, judged or searched.
func (p *pass) backfilling(ctx context.Context) (bool, error) {
	if p.flush {
		return false, nil
	}
	fetching := slices.ContainsFunc(p.sources, func(s model.SourceHealth) bool { return s.Backfilled < 1 && s.FailingSince.IsZero() })
	if fetching || !p.waited(p.next.BackfillAt, backfillSettle) {
		return true, nil
	}
	since, err := p.Store.UndetectedSince(ctx)
	return !since.IsZero() && p.now.Sub(since) > historyAge, err
}

func incidentSeverity(incident *model.Incident) model.AlertSeverity {
	local := incident.Kind == model.IncidentNode || incident.Kind == model.IncidentLink
	if incident.JobCount < criticalJobs && (local || incident.Confidence == model.ConfidenceLow) {
		return model.AlertWarning
	}
	return model.AlertCritical
}

func doubled(now, before, least int) bool { return now >= 2*before && now-before >= least }
