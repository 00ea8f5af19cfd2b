package alerts

import (
	"cmp"
	"time"

	"inquest/internal/model"
)

const (
	// criticalSourceDowntime is how long a source fails before that is critical.
	criticalSourceDowntime = 15 * time.Minute

	groupFailing    = "failing"
	groupUnreadable = "unreadable"
)

func (p *pass) planSources() {
	recovered := map[string]*trackedAlert{}
	for _, d := range p.firing(model.AlertSource) {
		recovered[d.Source] = d
	}
	for i := range p.sources {
		source := &p.sources[i]
		since := cmp.Or(source.FailingSince, source.SurgeSince)
		if since.IsZero() {
			continue
		}
		d := recovered[source.Name]
		delete(recovered, source.Name)
		// A surge has lost rows already, whereas a failure may pass without harm.
		if d == nil && (source.FailingSince.IsZero() || p.waited(since, p.Config.SourceWait.Std())) {
			d = p.open(model.AlertSource, source.Name, since)
		}
		if d != nil {
			p.describeSource(d, source)
		}
	}
	for name, d := range recovered {
		d.resolve(model.EventResolved, p.now, "Source "+name+" no longer reports a problem.")
	}
	p.planStoreRecovery()
}

func (p *pass) describeSource(d *trackedAlert, source *model.SourceHealth) {
	d.Source, d.URL = source.Name, p.link()
	d.Advice = []model.Advice{{Text: "Test each source, on the daemon's host.", Command: "inquest check"}}
	d.raise(model.AlertWarning)
	if source.FailingSince.IsZero() {
		d.meta.Group = groupUnreadable
		d.Title = "Source " + source.Name + " has missing or unreadable records"
		d.Summary = "Failures in those records are missed. A log may have been deleted before it was read, or an upgrade may have changed its format."
		d.Evidence = []model.Evidence{daemonEvidence(source.SurgeSince, source.LastSkip)}
		return
	}
	if d.meta.Group == groupUnreadable {
		d.worsen()
	}
	d.meta.Group = groupFailing
	d.Title = "Source " + source.Name + " is failing"
	d.Summary = "inquest cannot see what this source reports, so it may be missing faults."
	d.Evidence = []model.Evidence{daemonEvidence(source.FailingSince, source.Problem)}
	if p.now.Sub(source.FailingSince) >= criticalSourceDowntime {
		d.raise(model.AlertCritical)
	}
}

// planStoreRecovery records and resolves the alert that was sent
// directly while the store could not be written.
func (p *pass) planStoreRecovery() {
	storeAlert := p.health.storeAlert()
	if storeAlert == nil {
		return
	}
	d := &trackedAlert{Alert: *storeAlert, stored: &model.AlertRecord{Alert: *storeAlert}}
	for _, destination := range p.Config.Destinations {
		if routed(destination.Routes, storeAlert) {
			d.markSent(destination.Label())
		}
	}
	d.resolve(model.EventResolved, p.now, "The store works again, and inquest is catching up.")
	p.alerts = append(p.alerts, d)
}

// sourceDaemon marks evidence that is the daemon's own observation.
const sourceDaemon model.EvidenceSource = "daemon"

func daemonEvidence(at time.Time, text string) model.Evidence {
	return model.Evidence{Time: at.UTC(), Source: sourceDaemon, Text: clip(text, maxLine)}
}
