package query

import (
	"slices"

	"inquest/internal/model"
	"inquest/internal/store"
)

// reportSums gathers a report.
type reportSums struct {
	scope Scope
	step  Step
	// periods are the one before the report's, and then those of its trend.
	periods []TrendPeriod

	all                Figures
	unknown, unread    Loss
	unstarted, untimed int
	refunds            RefundLists
	reliability        reliabilitySums

	causes, blames, accounts, partitions, incidents, nodes breakdown
}

func newReportSums(scope Scope, request ReportRequest) *reportSums {
	s := &reportSums{
		scope: scope, causes: breakdown{}, blames: breakdown{}, accounts: breakdown{}, partitions: breakdown{}, incidents: breakdown{}, nodes: breakdown{},
	}
	s.step, s.periods = periodsOf(&scope, request)
	return s
}

func (s *reportSums) addCluster(facts *reportFacts) {
	whole := store.Summary{}
	for i, summary := range facts.summaries {
		period := &s.periods[i]
		period.availability.add(facts.downtime, period.Since, period.Until)
		for group, usage := range summary {
			if !s.scope.covers(group.Account, group.Partition) {
				continue
			}
			if period.add(group, usage); i > 0 {
				whole.Add(group, *usage)
			}
		}
	}
	for group, usage := range facts.untimed {
		if !s.scope.covers(group.Account, group.Partition) {
			continue
		}
		if s.untimed += usage.Jobs; s.scope.All {
			whole.Add(group, *usage)
		}
	}
	for group, usage := range whole {
		s.addGroup(facts.cluster, group, usage)
	}
	for i := range facts.failures {
		f := &facts.failures[i]
		incident := facts.incidents[f.Incident]
		if incident != nil {
			s.incidents.at(lineKey{facts.cluster, incident.ID, string(incident.Kind) + " " + incident.Name}).addSystem(f, 1)
		}
		s.nodes.addSuspects(facts.cluster, f, incident)
	}
	s.refunds.add(&facts.refundFacts, s.scope.Incident)
	s.reliability.addCluster(facts, &s.scope)
}

func (s *reportSums) addGroup(cluster string, g store.Group, u *store.Usage) {
	s.all.add(g, u)
	s.accounts.at(lineKey{name: g.Account}).add(g, u)
	s.partitions.at(lineKey{cluster: cluster, name: g.Partition}).add(g, u)
	s.reliability.addGroup(g, u)
	if g.Cause == model.CauseUnstarted {
		s.unstarted += u.Tasks
	}
	if !g.Cause.Failure() {
		return
	}
	s.causes.at(lineKey{name: string(g.Cause)}).add(g, u)
	s.blames.at(lineKey{name: string(g.Blame)}).add(g, u)
	if g.Cause == model.CauseUnknown {
		s.unknown.add(u, 1)
	}
	if g.Unread {
		s.unread.add(u, 1)
	}
}

func (s *reportSums) report(request ReportRequest) Report {
	s.all.finish()
	s.unknown.round()
	s.unread.round()
	s.refunds.finish(request.Limit)
	return Report{
		Scope: s.scope, Figures: s.all, Unknown: s.unknown, Unread: s.unread, Unstarted: s.unstarted, Untimed: s.untimed,
		UnknownShare: rounded(shareOf(s.unknown.Failures, s.all.Failures)), UnreadShare: rounded(shareOf(s.unread.Failures, s.all.Failures)),
		ByCause: s.causes.lines(false), ByBlame: s.blames.lines(false), ByIncident: s.incidents.lines(false), WorstNodes: s.nodes.worst(),
		ByAccount:   slices.DeleteFunc(s.accounts.lines(true), func(line ReportLine) bool { return line.Failures == 0 }),
		ByPartition: s.partitions.lines(true), RefundLists: s.refunds,
		Reliability: s.reliability.finish(&s.all.Work, request.Job), Trend: trendOf(s.step, s.periods, &s.all),
	}
}
