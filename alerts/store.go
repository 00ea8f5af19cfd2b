package alerts

import (
	"context"
	"time"

	"inquest/internal/model"
)

// Store is what the package reads and writes of one cluster. Incidents need not
// list their victims. Writes fail unless this daemon is the cluster's active one.
type Store interface {
	// Changes returns the oldest entries of the change log after a number.
	Changes(ctx context.Context, after int64, limit int) ([]model.Change, error)
	// Verdicts leaves out those that are no longer stored.
	Verdicts(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Verdict, error)
	Outputs(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Output, error)
	OpenIncidents(ctx context.Context) ([]model.Incident, error)
	// Incident returns one of any status: incidents are never deleted.
	Incident(ctx context.Context, id model.IncidentID) (model.Incident, error)
	// UndetectedSince is the time of the oldest fact that has yet to be searched
	// for incidents, or zero.
	UndetectedSince(ctx context.Context) (time.Time, error)
	NodesOutOfService(ctx context.Context) ([]model.Node, error)
	// Partitions returns those to which any node of a hostlist belongs.
	Partitions(ctx context.Context, nodes string) ([]string, error)
	// Maintenance returns the windows that overlap a period.
	Maintenance(ctx context.Context, since, until time.Time) ([]model.Maintenance, error)
	Sources(ctx context.Context) ([]model.SourceHealth, error)
	IncidentDrains(ctx context.Context, id model.IncidentID) ([]model.Drain, error)
	DrainState(ctx context.Context) (model.DrainState, error)
	Digest(ctx context.Context, from, to time.Time) (model.Digest, error)

	// CheckActive fails if another daemon may have taken over.
	CheckActive(ctx context.Context) error
	// Silences returns those that have not expired at a moment.
	Silences(ctx context.Context, at time.Time) ([]model.Silence, error)

	// Cursor returns that of the last plan, or nil.
	Cursor(ctx context.Context) ([]byte, error)
	// Alerts returns those that fire, and those that have changed after a moment.
	Alerts(ctx context.Context, changedAfter time.Time) ([]model.AlertRecord, error)
	// IncidentAlert returns an incident's alert, of any status, or nil.
	IncidentAlert(ctx context.Context, id model.IncidentID) (*model.AlertRecord, error)
	// SaveSetAside records an item that could not be handled or, without a cause, forgets it.
	SaveSetAside(ctx context.Context, item model.SetAside, cause error) error
	SavePlan(ctx context.Context, plan model.AlertPlan) error

	// Dispatches returns the oldest of a destination's after a number.
	Dispatches(ctx context.Context, destination string, after int64, limit int) ([]model.Dispatch, error)
	Deliveries(ctx context.Context) ([]model.Delivery, error)
	SaveDelivery(ctx context.Context, delivery model.Delivery, refusals []model.Refusal) error
}
