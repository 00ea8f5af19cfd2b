package query

import (
	"context"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
)

const (
	// ReportSpan is how much a report covers unless it is told.
	ReportSpan = 30 * 24 * time.Hour
	// WorstNodes is how many nodes a report names.
	WorstNodes = 20
)

// Report is a period's failures, and the time that they lost. Lost time is an
// upper bound, since a job may have saved its work.
type Report struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Clusters []string  `json:"clusters"`
	// User is set if it covers only that user's jobs.
	User string `json:"user,omitempty"`

	Attempts  int     `json:"attempts"`
	NodeHours float64 `json:"node_hours"`
	Loss
	// System is the part that was the system's fault, Unknown that whose cause is
	// unknown, and Unread that which was judged without its output.
	System  Loss `json:"system"`
	Unknown Loss `json:"unknown"`
	Unread  Loss `json:"unread"`
	// Refundable is the part of System that is corroborated.
	Refundable Loss `json:"refundable"`
	// The shares are of all failures.
	UnknownShare float64 `json:"unknown_share"`
	UnreadShare  float64 `json:"unread_share"`

	ByCause    []ReportLine `json:"by_cause"`
	ByBlame    []ReportLine `json:"by_blame"`
	ByAccount  []ReportLine `json:"by_account"`
	ByIncident []ReportLine `json:"by_incident"`
	WorstNodes []ReportLine `json:"worst_nodes"`
	Refunds    []Refund     `json:"refunds"`
	// Claimed are the faults of the system that only the jobs' own output shows. They are no Refunds.
	Claimed []Refund `json:"claimed"`
}

// Loss sums up some failures.
type Loss struct {
	Failures      int     `json:"failures"`
	NodeHoursLost float64 `json:"node_hours_lost"`
	GPUHoursLost  float64 `json:"gpu_hours_lost"`
}

// ReportLine is the loss of one cause, blame, account, incident or node.
type ReportLine struct {
	Cluster  string           `json:"cluster,omitempty"` // of an incident or a node
	Incident model.IncidentID `json:"incident,omitempty"`
	Name     string           `json:"name"`
	Loss
	// System is the part of it that was the system's fault.
	System Loss `json:"system"`
}

// Refund is an attempt whose time the system wasted.
type Refund struct {
	ID            model.AttemptID   `json:"id"`
	Cluster       string            `json:"cluster"`
	Job           string            `json:"job"`
	User          string            `json:"user"`
	Account       string            `json:"account"`
	End           time.Time         `json:"end"`
	Cause         model.Cause       `json:"cause"`
	Incident      *model.IncidentID `json:"incident"`
	NodeHoursLost float64           `json:"node_hours_lost"`
	GPUHoursLost  float64           `json:"gpu_hours_lost"`
}

// Period is what a report covers. Without Since and All, that is the ReportSpan
// before Until or before the newest job, whichever is earlier.
type Period struct {
	Since, Until time.Time
	All          bool
}

// Period reads `since`, `until` and `all`.
func (p *Params) Period() Period {
	period := Period{Since: p.Time("since"), Until: p.Time("until"), All: p.Bool("all")}
	if !period.Until.IsZero() && !period.Since.Before(period.Until) {
		p.mistakes = append(p.mistakes, "since: must be before until")
	}
	return period
}

// Report sums up the attempts that ended in a period. A user's covers only their own.
func (s *Service) Report(ctx context.Context, cluster string, period Period) (Report, error) {
	var report Report
	statuses, err := s.Status(ctx, cluster)
	if err != nil {
		return report, err
	}
	if caller := access.CallerOf(ctx); !caller.SeesAll() {
		if report.User = caller.Name; report.User == "" {
			return report, Refuse(Forbidden, "you may see only your own jobs")
		}
	}
	report.Since, report.Until = period.within(statuses, s.Now())
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return report, err
	}
	sums := newReportSums(&report)
	for _, cluster := range clusters {
		if err := sums.addCluster(ctx, cluster); err != nil {
			return report, err
		}
	}
	sums.finish()
	return report, nil
}

// within narrows a period to the stored history, so that a report claims no more than it covers.
func (p Period) within(statuses []ClusterStatus, now time.Time) (since, until time.Time) {
	var oldest, newest time.Time
	for _, status := range statuses {
		if status.OldestJob != nil && status.NewestJob != nil {
			if oldest.IsZero() || status.OldestJob.Before(oldest) {
				oldest = *status.OldestJob
			}
			newest = latest(newest, status.NewestJob.Add(time.Second))
		}
	}
	if newest.IsZero() {
		newest = now.UTC().Truncate(time.Second)
	}
	if since, until = p.Since, p.Until; until.IsZero() || until.After(newest) {
		until = latest(newest, since)
	}
	if since.IsZero() && !p.All {
		since = until.Add(-ReportSpan)
	}
	if oldest.Before(until) {
		since = latest(since, oldest)
	}
	if since.IsZero() {
		since = until
	}
	return since.UTC(), until.UTC()
}
