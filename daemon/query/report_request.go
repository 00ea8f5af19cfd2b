package query

import (
	"cmp"
	"context"
	"errors"
	"time"

	"inquest/config"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// ReportSpan is how much a report covers unless it is told.
const ReportSpan = 30 * 24 * time.Hour

// Period is what a report covers. Without Since and All, that is the ReportSpan
// before Until or before the newest job, whichever is earlier.
type Period struct {
	Since, Until time.Time
	All          bool
}

// ReportRequest asks for a report. A zero field selects all, or takes a default.
type ReportRequest struct {
	Period
	Partition, Account string
	// Incident narrows the refunds to its victims, and is the default period.
	Incident model.IncidentID
	// Limit cuts each list of jobs short. The sums still cover all.
	Limit int

	// Step and Zone divide the trend. The zone is the host's own if nil.
	Step Step
	Zone *time.Location
	// Job is the one for which a checkpoint interval is wanted.
	Job CheckpointedJob
}

// ReportRequest reads the parameters of a report.
func (p *Params) ReportRequest() ReportRequest {
	r := ReportRequest{
		Period:    Period{Since: p.Time("since"), Until: p.Time("until"), All: p.Bool("all")},
		Partition: p.Get("partition"), Account: p.Get("account"), Incident: model.IncidentID(p.Count("incident")),
		Limit: p.Count("jobs"), Step: oneOf(p, "by", Steps()),
		Job: CheckpointedJob{Nodes: p.Count("nodes"), WriteSeconds: p.seconds("checkpoint_time"), RestartSeconds: p.seconds("restart_time")},
	}
	if !r.Until.IsZero() && !r.Since.Before(r.Until) {
		p.mistakes = append(p.mistakes, "since: must be before until")
	}
	if r.Incident == 0 {
		p.Check("incident", errors.New("incidents count from 1"))
	}
	return r
}

func (p *Params) seconds(name string) float64 {
	var length config.Duration
	if length.Set(p.Get(name)) != nil || length.Std() < time.Second {
		p.Check(name, errors.New("must be a length of time such as 5m, and at least 1s"))
	}
	return length.Std().Seconds()
}

// Scope says which attempts a report covers.
type Scope struct {
	// Since and Until are narrowed to the stored history, so that a report claims no more than it covers.
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Clusters []string  `json:"clusters"`
	// All says that it covers everything stored.
	All bool `json:"all"`
	// User, Partition and Account are set if it covers only their jobs.
	User      string `json:"user,omitempty"`
	Partition string `json:"partition,omitempty"`
	Account   string `json:"account,omitempty"`
	// Incident is set if the refunds are only its victims'.
	Incident model.IncidentID `json:"incident,omitempty"`

	// asked is the period before it was narrowed, and oldest the start of the history.
	asked  Period
	oldest time.Time
}

func (s *Scope) covers(account, partition string) bool {
	return cmp.Or(s.Account, account) == account && cmp.Or(s.Partition, partition) == partition
}

func (s *Service) scopeOf(ctx context.Context, name string, r ReportRequest) (Scope, []*store.Cluster, error) {
	scope := Scope{Clusters: []string{}, Partition: r.Partition, Account: r.Account, Incident: r.Incident}
	if r.Incident != 0 {
		cluster, incident, err := s.findIncident(ctx, name, r.Incident)
		if err != nil {
			return scope, nil, err
		}
		if name = cluster.Name(); r.Since.IsZero() && !r.All {
			victims, err := cluster.Victims(ctx, incident.ID)
			if err != nil {
				return scope, nil, err
			}
			r.Since = incident.FirstSeen
			for _, victim := range victims {
				if !victim.End.IsZero() && victim.End.Before(r.Since) {
					r.Since = victim.End
				}
			}
		}
	}
	clusters, err := s.Clusters(ctx, name)
	if err != nil {
		return scope, nil, err
	}
	if caller := access.CallerOf(ctx); !caller.SeesAll() {
		if scope.User = caller.Name; scope.User == "" {
			return scope, nil, Refuse(Forbidden, "you may see only your own jobs")
		}
	}
	return scope, clusters, scope.fit(ctx, clusters, r.Period, s.Now())
}

// fit sets the scope's clusters and period.
func (s *Scope) fit(ctx context.Context, clusters []*store.Cluster, p Period, now time.Time) error {
	var newest time.Time
	for _, cluster := range clusters {
		first, last, err := cluster.Extent(ctx)
		if err != nil {
			return err
		}
		if s.Clusters = append(s.Clusters, cluster.Name()); first.IsZero() {
			continue
		}
		if newest = latest(newest, last.Add(time.Second)); s.oldest.IsZero() || first.Before(s.oldest) {
			s.oldest = first
		}
	}
	now = now.UTC().Truncate(time.Second)
	newest = cmp.Or(newest, now)
	since, until := p.Since, p.Until
	if until.IsZero() || until.After(newest) {
		until = latest(newest, since)
	}
	if since.IsZero() && !p.All {
		since = until.Add(-ReportSpan)
	}
	if s.asked = (Period{Since: cmp.Or(since, s.oldest, until), Until: until}); p.Until.After(until) {
		s.asked.Until = latest(until, earliest(p.Until, now))
	}
	if s.oldest.IsZero() || !s.oldest.Before(until) {
		since = latest(cmp.Or(since, until), until.Add(-ReportSpan))
	} else {
		since = latest(since, s.oldest)
	}
	s.Since, s.Until, s.All = since.UTC(), until.UTC(), p == Period{All: true}
	return nil
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
