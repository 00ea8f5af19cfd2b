package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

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
	// BillingHours is its run time times its TRES "billing". It is null if accounting gave none.
	BillingHours *float64       `json:"billing_hours"`
	Paid         *store.Payment `json:"paid,omitempty"`
}

// Refunds is the part of a Report that is about refunds.
type Refunds struct {
	Scope
	RefundLists
}

// Refunds lists the attempts that the system failed, as Report does.
func (s *Service) Refunds(ctx context.Context, cluster string, request ReportRequest) (Refunds, error) {
	scope, clusters, err := s.scopeOf(ctx, cluster, request)
	refunds := Refunds{Scope: scope}
	for i := 0; i < len(clusters) && err == nil; i++ {
		var facts refundFacts
		facts, err = readRefundFacts(ctx, &clusters[i].View, &scope)
		refunds.add(&facts, scope.Incident)
	}
	refunds.finish(request.Limit)
	return refunds, err
}

// MarkRefunds marks the refunds that a request selects as paid, or those that are
// paid as unpaid, in the name of the caller, an admin. It returns only those that
// it changed, so that two admins never both get the same one to pay.
func (s *Service) MarkRefunds(ctx context.Context, cluster string, request ReportRequest, paid bool, note string) (Refunds, error) {
	caller, roleErr := Require(ctx, access.Admin)
	note, noteErr := cleanNote(note)
	if err := cmp.Or(roleErr, noteErr); err != nil {
		return Refunds{}, err
	}
	scope, clusters, err := s.scopeOf(ctx, cluster, request)
	if err == nil && len(clusters) > 1 {
		err = Refuse(Invalid, "refunds are marked in one cluster at a time; name one of: %s", namesOf(clusters))
	}
	marked := Refunds{Scope: scope}
	if err == nil && len(clusters) == 1 {
		payment := store.Payment{By: caller.Name, At: s.Now().UTC().Truncate(time.Second), Note: note}
		err = clusters[0].Update(ctx, func(tx *store.Tx) (err error) {
			marked.RefundLists, err = markRefunds(ctx, tx, &scope, paid, payment)
			return err
		})
	}
	marked.finish(0)
	return marked, err
}

func markRefunds(ctx context.Context, tx *store.Tx, scope *Scope, paid bool, payment store.Payment) (changed RefundLists, err error) {
	facts, err := readRefundFacts(ctx, &tx.View, scope)
	if err != nil {
		return changed, err
	}
	var before RefundLists
	before.add(&facts, scope.Incident)
	chosen, mark := before.Paid, (*store.Payment)(nil)
	if paid {
		chosen, mark = before.Refunds, &payment
	}
	ids := make([]model.AttemptID, len(chosen))
	for i := range chosen {
		ids[i], chosen[i].Paid = chosen[i].ID, mark
	}
	if paid {
		return RefundLists{Paid: chosen}, tx.PutPayments(ctx, ids, payment)
	}
	return RefundLists{Refunds: chosen}, tx.DeletePayments(ctx, ids)
}

// refundFacts is the system's failures in a scope, and what is known of them.
type refundFacts struct {
	cluster   string
	failures  []store.SystemFailure
	incidents map[model.IncidentID]*model.Incident
	payments  map[model.AttemptID]*store.Payment
}

func readRefundFacts(ctx context.Context, cluster *store.View, scope *Scope) (refundFacts, error) {
	failures, failuresErr := cluster.SystemFailures(ctx, scope.Since, scope.Until)
	failures = slices.DeleteFunc(failures, func(f store.SystemFailure) bool {
		return cmp.Or(scope.User, f.User) != f.User || !scope.covers(f.Account, f.Partition)
	})
	payments, paymentsErr := cluster.Payments(ctx, failures)
	incidents, incidentsErr := incidentsFor(ctx, cluster, failures, scope.Since, scope.Until)
	for _, payment := range payments {
		if scope.User != "" {
			payment.Note = "" // it may name other people's jobs
		}
	}
	return refundFacts{cluster.Name(), failures, incidents, payments}, cmp.Or(failuresErr, paymentsErr, incidentsErr)
}

// incidentsFor returns the incidents of a period, and those of some failures: a
// victim that hung may have ended long after its incident did.
func incidentsFor(ctx context.Context, cluster *store.View, failures []store.SystemFailure, since, until time.Time) (map[model.IncidentID]*model.Incident, error) {
	incidents, err := cluster.Incidents(ctx, since, until)
	byID := make(map[model.IncidentID]*model.Incident, len(incidents))
	for i := range incidents {
		incidents[i] = VisibleIncident(ctx, incidents[i])
		byID[incidents[i].ID] = &incidents[i]
	}
	for i := 0; i < len(failures) && err == nil; i++ {
		if id := failures[i].Incident; id != 0 && byID[id] == nil {
			var incident model.Incident
			incident, err = cluster.Incident(ctx, id)
			byID[id] = new(VisibleIncident(ctx, incident))
		}
	}
	return byID, err
}
