package query

import (
	"cmp"
	"context"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Present is what is wrong now, as far as the caller may know it.
type Present struct {
	OpenIncidents int
	// Alerts are those that fire and are not about an incident. A user gets only their titles and labels.
	Alerts []model.Alert
	// FailingDestinations is empty for a user.
	FailingDestinations []model.Delivery
	// SetAside is the newest item of each cluster that a stage could not handle. It is empty for a user.
	SetAside []model.SetAside
	// NodeCount is 0 if no scheduler has listed the nodes. OutOfService leaves out those that only save power.
	NodeCount    int
	OutOfService []model.Node
}

// Present describes the named cluster, or all.
func (s *Service) Present(ctx context.Context, cluster string) (Present, error) {
	var present Present
	clusters, err := s.Clusters(ctx, cluster)
	for i := 0; i < len(clusters) && err == nil; i++ {
		err = s.addPresent(ctx, &present, clusters[i])
	}
	return present, err
}

func (s *Service) addPresent(ctx context.Context, p *Present, cluster *store.Cluster) error {
	staff := access.CallerOf(ctx).SeesAll()
	open, openErr := cluster.OpenIncidents(ctx)
	records, alertsErr := cluster.Alerts(ctx, s.Now())
	deliveries, deliveriesErr := cluster.Deliveries(ctx)
	count, countErr := cluster.NodeCount(ctx)
	out, outErr := cluster.NodesOutOfService(ctx)
	setAside, setAsideErr := cluster.SetAside(ctx, 1)
	if staff {
		p.SetAside = append(p.SetAside, setAside...)
	}
	p.OpenIncidents, p.NodeCount = p.OpenIncidents+len(open), p.NodeCount+count
	for i := range records {
		switch a := &records[i].Alert; {
		case a.Status != model.AlertFiring || a.Kind == model.AlertIncident || a.Severity == model.AlertInfo:
		case staff:
			p.Alerts = append(p.Alerts, *a)
		default:
			p.Alerts = append(p.Alerts, model.Alert{Cluster: a.Cluster, Labels: a.Labels, Title: a.Title, Source: a.Source})
		}
	}
	for _, d := range deliveries {
		if staff && !d.FailingSince.IsZero() {
			p.FailingDestinations = append(p.FailingDestinations, d)
		}
	}
	for _, node := range out {
		if node.Class != model.ReasonPowerSaving {
			p.OutOfService = append(p.OutOfService, node)
		}
	}
	return cmp.Or(openErr, alertsErr, deliveriesErr, countErr, outErr, setAsideErr)
}
