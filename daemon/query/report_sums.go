package query

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// lineKey tells the lines of one breakdown apart.
type lineKey struct {
	cluster  string
	incident model.IncidentID
	name     string
}

type breakdown map[lineKey]ReportLine

func (b breakdown) add(key lineKey, f *store.Failure, share float64) {
	line := b[key]
	line.Cluster, line.Incident, line.Name = key.cluster, key.incident, key.name
	line.add(&f.Attempt, share)
	if f.Blame == model.BlameSystem {
		line.System.add(&f.Attempt, share)
	}
	b[key] = line
}

// lines returns the costliest first.
func (b breakdown) lines() []ReportLine {
	lines := slices.AppendSeq([]ReportLine{}, maps.Values(b))
	for i := range lines {
		lines[i].round()
		lines[i].System.round()
	}
	slices.SortFunc(lines, func(a, b ReportLine) int {
		return cmp.Or(cmp.Compare(b.NodeHoursLost, a.NodeHoursLost), b.Failures-a.Failures,
			cmp.Compare(a.Cluster, b.Cluster), hostlist.Compare(a.Name, b.Name), cmp.Compare(a.Incident, b.Incident))
	})
	return lines
}

func (l *Loss) add(a *model.Attempt, share float64) {
	l.Failures++
	l.NodeHoursLost += share * a.NodeHours()
	l.GPUHoursLost += share * a.GPUHours()
}

func (l *Loss) round() {
	l.NodeHoursLost, l.GPUHoursLost = rounded(l.NodeHoursLost), rounded(l.GPUHoursLost)
}

func rounded(n float64) float64 { return math.Round(n*1e3) / 1e3 }

// reportSums gathers a report.
type reportSums struct {
	report                                     *Report
	causes, blames, accounts, incidents, nodes breakdown
}

func newReportSums(report *Report) *reportSums {
	report.Clusters, report.Refunds, report.Claimed = []string{}, []Refund{}, []Refund{}
	return &reportSums{report: report, causes: breakdown{}, blames: breakdown{}, accounts: breakdown{}, incidents: breakdown{}, nodes: breakdown{}}
}

func (s *reportSums) addCluster(ctx context.Context, cluster *store.Cluster) error {
	r := s.report
	attempts, nodeHours, err := cluster.Usage(ctx, r.Since, r.Until, r.User)
	if err != nil {
		return err
	}
	r.Clusters, r.Attempts, r.NodeHours = append(r.Clusters, cluster.Name()), r.Attempts+attempts, r.NodeHours+nodeHours
	// A victim that hung may have ended long after its incident did.
	incidents, err := cluster.Incidents(ctx, time.Time{}, r.Until)
	if err != nil {
		return err
	}
	byID := make(map[model.IncidentID]*model.Incident, len(incidents))
	for i := range incidents {
		byID[incidents[i].ID] = &incidents[i]
	}
	return cluster.Failures(ctx, r.Since, r.Until, r.User, func(f *store.Failure) { s.add(f, byID[f.Incident]) })
}

func (s *reportSums) add(f *store.Failure, incident *model.Incident) {
	a := &f.Attempt
	s.report.add(a, 1)
	s.causes.add(lineKey{name: string(f.Cause)}, f, 1)
	s.blames.add(lineKey{name: string(f.Blame)}, f, 1)
	s.accounts.add(lineKey{name: a.Account}, f, 1)
	if f.Cause == model.CauseUnknown {
		s.report.Unknown.add(a, 1)
	}
	if !f.OutputRead {
		s.report.Unread.add(a, 1)
	}
	refund := Refund{
		ID: a.ID, Cluster: a.Cluster, Job: a.Job, User: a.User.Name, Account: a.Account, End: a.End, Cause: f.Cause,
		NodeHoursLost: rounded(a.NodeHours()), GPUHoursLost: rounded(a.GPUHours()),
	}
	if incident != nil {
		refund.Incident = &incident.ID
		s.incidents.add(lineKey{a.Cluster, incident.ID, string(incident.Kind) + " " + incident.Name}, f, 1)
	}
	if f.Blame != model.BlameSystem {
		return
	}
	s.report.System.add(a, 1)
	list := &s.report.Claimed
	if f.Corroborated {
		list = &s.report.Refunds
		s.report.Refundable.add(a, 1)
	}
	if a.RunTime() > 0 {
		*list = append(*list, refund)
	}
	// The nodes under a broken switch, or in a dark rack, are not bad nodes.
	if incident == nil || incident.Kind == model.IncidentNode {
		suspects := hostlist.Names(f.Suspects)
		for _, node := range suspects {
			s.nodes.add(lineKey{cluster: a.Cluster, name: node}, f, 1/float64(len(suspects)))
		}
	}
}

func (s *reportSums) finish() {
	r := s.report
	for _, loss := range []*Loss{&r.Loss, &r.System, &r.Refundable, &r.Unknown, &r.Unread} {
		loss.round()
	}
	r.NodeHours = rounded(r.NodeHours)
	failures := float64(max(r.Failures, 1))
	r.UnknownShare, r.UnreadShare = rounded(float64(r.Unknown.Failures)/failures), rounded(float64(r.Unread.Failures)/failures)
	r.ByCause, r.ByBlame, r.ByAccount, r.ByIncident = s.causes.lines(), s.blames.lines(), s.accounts.lines(), s.incidents.lines()
	r.WorstNodes = s.nodes.lines()
	slices.SortStableFunc(r.WorstNodes, func(a, b ReportLine) int { return b.Failures - a.Failures })
	r.WorstNodes = r.WorstNodes[:min(len(r.WorstNodes), WorstNodes)]
	for _, list := range [][]Refund{r.Refunds, r.Claimed} {
		slices.SortStableFunc(list, func(a, b Refund) int { return cmp.Compare(b.NodeHoursLost, a.NodeHoursLost) })
	}
}
