package alerts

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
)

// pass brings the alerts into line with the cluster's state at one moment.
type pass struct {
	*planner
	now  time.Time
	next cursor
	only []part // nil for all

	sources  []model.SourceHealth
	silences []model.Silence
	out      map[string]model.Node       // the nodes that are not in service
	folded   map[string]model.IncidentID // those of them that an incident explains
	alerts   []*trackedAlert
}

func (p *pass) run(ctx context.Context) error {
	if err := p.load(ctx); err != nil {
		return err
	}
	// Incidents come first: they take in the nodes that they explain.
	if err := p.planIncidents(ctx); err != nil {
		return err
	}
	for _, other := range []struct {
		kind model.AlertKind
		plan func(context.Context) error
	}{{model.AlertNodes, p.planNodes}, {model.AlertActions, p.planDrainStop}, {model.AlertDigest, p.planDigest}} {
		if !p.includes(other.kind, 0) {
			continue
		}
		if err := other.plan(ctx); err != nil {
			return err
		}
	}
	if p.includes(model.AlertSource, 0) {
		p.planSources()
	}
	return p.commit(ctx)
}

func (p *pass) load(ctx context.Context) (err error) {
	if p.sources, err = p.Store.Sources(ctx); err != nil {
		return err
	}
	if p.silences, err = p.Store.Silences(ctx, p.now); err != nil {
		return err
	}
	nodes, err := p.Store.NodesOutOfService(ctx)
	if err != nil {
		return err
	}
	p.out = make(map[string]model.Node, len(nodes))
	for _, node := range nodes {
		if node.Class != model.ReasonPowerSaving {
			p.out[node.Name] = node
		}
	}
	records, err := p.Store.Alerts(ctx, p.now)
	if err != nil {
		return err
	}
	for _, record := range records {
		if record.Alert.Status != model.AlertFiring {
			continue
		}
		if _, err := p.track(record); err != nil {
			return err
		}
	}
	return nil
}

// track adds a stored alert to the pass.
func (p *pass) track(record model.AlertRecord) (*trackedAlert, error) {
	stored, err := trackedAlertOf(record)
	if err != nil {
		return nil, err
	}
	p.alerts = append(p.alerts, stored)
	return stored, nil
}

// open adds a new alert to the pass.
func (p *pass) open(kind model.AlertKind, subject string, since time.Time) *trackedAlert {
	opened := &trackedAlert{Alert: newAlert(p.Cluster, kind, subject, p.now), notify: true}
	if !since.IsZero() && since.Before(p.now) {
		opened.Since = since.UTC()
	}
	p.alerts = append(p.alerts, opened)
	return opened
}

func (p *pass) firing(kind model.AlertKind) []*trackedAlert {
	var found []*trackedAlert
	for _, d := range p.alerts {
		if d.Kind == kind && d.Status == model.AlertFiring {
			found = append(found, d)
		}
	}
	return found
}

// waited reports whether a wait is over. A clock that was set back ends it too.
func (p *pass) waited(since time.Time, wait time.Duration) bool {
	return p.now.Sub(since) >= wait || since.After(p.now.Add(time.Minute))
}

// commit stores the alerts that changed, with their messages and the cursor.
func (p *pass) commit(ctx context.Context) (err error) {
	var plan model.AlertPlan
	for _, d := range p.alerts {
		d.SilencedBy = matchingSilence(p.silences, &d.Alert)
		if err := d.revise(p.now); err != nil {
			return fmt.Errorf("%w: alert %s: %w", isolate.ErrItem, d.Key, err)
		}
		dispatches := p.dispatchesFor(d)
		record, changed, err := d.record()
		if err != nil {
			return err
		}
		if changed {
			plan.Records = append(plan.Records, record)
		}
		plan.Dispatches = append(plan.Dispatches, dispatches...)
	}
	p.next.PlannedAt = p.now
	if plan.Cursor, err = json.Marshal(p.next); err != nil {
		return err
	}
	if err := p.Store.SavePlan(ctx, plan); err != nil {
		return err
	}
	p.report(ctx)
	return nil
}

// dispatchesFor returns a message for each destination that is due one. A destination
// that was sent an alert gets all of its updates, even if its routes have changed.
func (p *pass) dispatchesFor(d *trackedAlert) []model.Dispatch {
	var dispatches []model.Dispatch
	for _, destination := range p.Config.Destinations {
		last, known := d.meta.Sent[destination.Label()]
		due := false
		switch {
		case known:
			due = last.Revision < d.meta.NotifiedRevision && (d.SilencedBy == 0 || d.Status == model.AlertResolved)
		case d.Status == model.AlertFiring || d.stored == nil:
			due = d.SilencedBy == 0 && routed(destination.Routes, &d.Alert)
		}
		if due {
			p.next.Dispatch++
			dispatches = append(dispatches, model.Dispatch{
				Number: p.next.Dispatch, Destination: destination.Label(), Alert: d.messageFor(destination.Label()),
			})
		}
	}
	return dispatches
}

// report shows what was committed in the log and the metrics.
func (p *pass) report(ctx context.Context) {
	firing := map[model.Labels]int{}
	for _, d := range p.alerts {
		level := slog.LevelInfo
		if d.Status == model.AlertFiring {
			firing[d.Labels]++
			level = slog.LevelWarn
		}
		if d.notify {
			p.Log.Log(ctx, level, "alert "+string(d.Event), "key", d.Key, "severity", d.Severity, "title", d.Title)
		}
	}
	p.Metrics.setFiring(firing)
	if deliveries, err := p.Store.Deliveries(ctx); err == nil { // else the next pass reports the store's failure
		p.Metrics.setDeliveries(p.Config.Destinations, deliveries)
	}
}
