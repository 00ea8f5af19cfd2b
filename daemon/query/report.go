package query

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/internal/model"
	"inquest/internal/store"
)

// WorstNodes is how many nodes a report names.
const WorstNodes = 20

// Report is a period's failures, and the time that they lost. Lost time is an
// upper bound, since a job may have saved its work.
type Report struct {
	Scope
	Figures
	// Unknown is the part of the failures whose cause is unknown, and Unread that
	// which was judged without its output. The shares are of all failures.
	Unknown      Loss    `json:"unknown"`
	Unread       Loss    `json:"unread"`
	UnknownShare float64 `json:"unknown_share"`
	UnreadShare  float64 `json:"unread_share"`
	// Unstarted counts the jobs and array tasks that were cancelled before they started, which is no failure.
	Unstarted int `json:"unstarted"`
	// Untimed counts the attempts without a recorded end. Only a report on everything stored includes them.
	Untimed int `json:"untimed"`

	ByCause     []ReportLine `json:"by_cause"`
	ByBlame     []ReportLine `json:"by_blame"`
	ByAccount   []ReportLine `json:"by_account"`
	ByPartition []ReportLine `json:"by_partition"`
	ByIncident  []ReportLine `json:"by_incident"`
	WorstNodes  []ReportLine `json:"worst_nodes"`
	RefundLists

	Reliability Reliability `json:"reliability"`
	Trend       Trend       `json:"trend"`
}

// Loss sums up some failures.
type Loss struct {
	Failures      int     `json:"failures"`
	NodeHoursLost float64 `json:"node_hours_lost"`
	GPUHoursLost  float64 `json:"gpu_hours_lost"`
}

// ReportLine is the loss of one cause, blame, account, partition, incident or node.
type ReportLine struct {
	Cluster  string           `json:"cluster,omitempty"` // of a partition, an incident or a node
	Incident model.IncidentID `json:"incident,omitempty"`
	Name     string           `json:"name"`
	Loss
	// System is the part of it that was the system's fault.
	System Loss `json:"system"`
	// Work is given for an account or a partition.
	*Work
}

// Report sums up the attempts that ended in a period. A user's covers only their own.
func (s *Service) Report(ctx context.Context, cluster string, request ReportRequest) (Report, error) {
	scope, clusters, err := s.scopeOf(ctx, cluster, request)
	if err != nil {
		return Report{}, err
	}
	sums := newReportSums(scope, request)
	for _, cluster := range clusters {
		facts, err := readReportFacts(ctx, cluster, &scope, sums.periods)
		if err != nil {
			return Report{}, err
		}
		sums.addCluster(facts)
	}
	return sums.report(request), nil
}

// reportFacts is what one cluster gives to a report.
type reportFacts struct {
	refundFacts
	// summaries has one for each period.
	summaries []store.Summary
	untimed   store.Summary
	downtime  *downtime
	coverage  ClusterCoverage
}

func readReportFacts(ctx context.Context, cluster *store.Cluster, scope *Scope, periods []TrendPeriod) (*reportFacts, error) {
	const readers = 2
	facts := &reportFacts{summaries: make([]store.Summary, len(periods))}
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(readers)
	reading.Go(func() (err error) {
		facts.refundFacts, err = readRefundFacts(ctx, &cluster.View, scope)
		return err
	})
	reading.Go(func() error {
		var downtimeErr, coverageErr error
		facts.downtime, downtimeErr = readDowntime(ctx, cluster, scope.Partition, periods[0].Since, scope.Until)
		facts.coverage, coverageErr = coverageOf(ctx, cluster, scope.asked)
		return cmp.Or(downtimeErr, coverageErr)
	})
	reading.Go(func() (err error) {
		facts.untimed, err = cluster.Summary(ctx, time.Time{}, time.Unix(1, 0), scope.User)
		return err
	})
	for i, period := range periods {
		reading.Go(func() (err error) {
			facts.summaries[i], err = cluster.Summary(ctx, period.Since, period.Until, scope.User)
			return err
		})
	}
	return facts, reading.Wait()
}

// WorstNodesOf ranks the nodes of a cluster as a report on everyone's jobs does. It names no job and no user.
func WorstNodesOf(ctx context.Context, cluster *store.Cluster, since, until time.Time) ([]ReportLine, error) {
	facts, err := readRefundFacts(ctx, &cluster.View, &Scope{Since: since, Until: until})
	nodes := breakdown{}
	for i := range facts.failures {
		nodes.addSuspects(cluster.Name(), &facts.failures[i], facts.incidents[facts.failures[i].Incident])
	}
	return nodes.worst(), err
}
