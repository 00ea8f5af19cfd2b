package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// Overview sums up a period. It names no job and no user, so every known caller may see it.
type Overview struct {
	// Totals are by the hour.
	Totals []store.Total
	// Suspects are a report's worst nodes.
	Suspects []Suspect
}

// Suspect is a node that verdicts blame. The loss of each is shared among its suspects.
type Suspect struct {
	ReportLine
	// Availability is empty if it is not out of service.
	Availability model.Availability
}

// Overview sums up the hours from since to until, in the named cluster or in all.
func (s *Service) Overview(ctx context.Context, cluster string, since, until time.Time) (Overview, error) {
	var overview Overview
	clusters, err := s.Clusters(ctx, cluster)
	for i := 0; i < len(clusters) && err == nil; i++ {
		err = overview.add(ctx, clusters[i], since, until)
	}
	slices.SortStableFunc(overview.Suspects, func(a, b Suspect) int { return b.Failures - a.Failures })
	return overview, err
}

func (o *Overview) add(ctx context.Context, cluster *store.Cluster, since, until time.Time) error {
	totals, totalsErr := cluster.Totals(ctx, store.Hourly, since, until)
	out, outErr := cluster.NodesOutOfService(ctx)
	worst, worstErr := WorstNodesOf(ctx, cluster, since, until)
	o.Totals = append(o.Totals, totals...)
	for _, line := range worst {
		suspect := Suspect{ReportLine: line}
		if at := slices.IndexFunc(out, func(n model.Node) bool { return n.Name == line.Name }); at >= 0 {
			suspect.Availability = out[at].Availability
		}
		o.Suspects = append(o.Suspects, suspect)
	}
	return cmp.Or(totalsErr, outErr, worstErr)
}
