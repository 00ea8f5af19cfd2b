package alerts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
)

// planDigest sends one digest for all the time since the last, however many were missed.
func (p *pass) planDigest(ctx context.Context) error {
	if p.schedule == nil {
		p.next.DigestAt = time.Time{}
		return nil
	}
	if p.next.DigestAt.IsZero() || p.next.DigestAt.After(p.now.Add(24*time.Hour)) {
		p.next.DigestAt = p.now // the first, or after a clock that ran far ahead
	}
	from := p.next.DigestAt
	// A schedule that names no time zone takes that of the time that it is given.
	if due := p.schedule.Next(from.In(p.Now().Location())); due.IsZero() || due.After(p.now) {
		return nil
	}
	digest, err := p.Store.Digest(ctx, from, p.now)
	if err != nil {
		return err
	}
	p.next.DigestAt = p.now
	p.describeDigest(p.open(model.AlertDigest, "period", from), digest)
	return nil
}

func (p *pass) describeDigest(d *trackedAlert, digest model.Digest) {
	var total model.Cost
	bySystem := 0
	for _, line := range digest.Failures {
		total.Jobs += line.Jobs
		total.NodeHoursLost += line.NodeHoursLost
		total.GPUHoursLost += line.GPUHoursLost
		if line.Blame == model.BlameSystem {
			bySystem += line.Jobs
		}
	}
	d.Status, d.Cost, d.URL = model.AlertNotice, &total, p.link()
	d.Title = fmt.Sprintf("Digest: %d of %s failed, %s", total.Jobs, human.Count(digest.Attempts, "job"), human.Count(len(digest.Incidents), "incident"))
	d.Summary = fmt.Sprintf("The system was to blame for %s. Out of service now: %s.", human.Count(bySystem, "failure"), human.Count(len(p.out), "node"))
	d.Advice = []model.Advice{{Text: "See the whole report.", Command: "inquest report"}}

	slices.SortStableFunc(digest.Incidents, func(a, b model.Incident) int { return cmp.Compare(b.NodeHoursLost, a.NodeHoursLost) })
	for _, incident := range digest.Incidents[:min(len(digest.Incidents), maxEvidence/2)] {
		cost := model.Cost{Jobs: incident.JobCount, NodeHoursLost: incident.NodeHoursLost, GPUHoursLost: incident.GPUHoursLost}
		d.Evidence = append(d.Evidence, model.Evidence{
			Time: incident.FirstSeen, Source: model.SourceIncidents,
			Text: fmt.Sprintf("%s, %s: %s", incidentTitle(p.quotable(incident)), incident.Status, describeCost(&cost)),
		})
	}
	slices.SortStableFunc(digest.Failures, func(a, b model.DigestLine) int {
		return cmp.Or(cmp.Compare(b.NodeHoursLost, a.NodeHoursLost), b.Jobs-a.Jobs)
	})
	for _, line := range digest.Failures[:min(len(digest.Failures), maxEvidence-len(d.Evidence))] {
		d.Evidence = append(d.Evidence, model.Evidence{
			Source: model.SourceAccounting,
			Text:   fmt.Sprintf("%s (blame: %s): %s", line.Cause, line.Blame, describeCost(&line.Cost)),
		})
	}
}
