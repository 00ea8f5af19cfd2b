package query

import (
	"cmp"
	"maps"
	"slices"

	"inquest/internal/model"
)

// RefundLists has the attempts that ran, and failed by the system's fault, the costliest first.
type RefundLists struct {
	// Refunds are corroborated, and not paid yet.
	Refunds []Refund `json:"refunds"`
	// Claimed are those that only the jobs' own output shows.
	Claimed []Refund `json:"claimed"`
	Paid    []Refund `json:"paid"`
	// These sum up the whole lists, even where those are cut short.
	Refundable RefundTotal `json:"refundable"`
	ClaimedSum RefundTotal `json:"claimed_total"`
	PaidSum    RefundTotal `json:"paid_total"`
}

// RefundSum sums up some refunds.
type RefundSum struct {
	Loss
	BillingHours float64 `json:"billing_hours"`
	// WithoutBilling counts the attempts for which accounting gave no billing units.
	WithoutBilling int `json:"without_billing"`
}

// RefundTotal is the sum of a list of refunds, and its parts.
type RefundTotal struct {
	RefundSum
	ByAccount []RefundLine `json:"by_account"`
	// ByAccountAndIncident has a line without an incident for an account's other refunds.
	ByAccountAndIncident []RefundLine `json:"by_account_and_incident"`
}

// RefundLine is the refunds of one account, or of one account for one incident.
type RefundLine struct {
	Cluster  string           `json:"cluster"`
	Account  string           `json:"account"`
	Incident model.IncidentID `json:"incident,omitempty"`
	RefundSum
}

func (l *RefundLists) add(facts *refundFacts, only model.IncidentID) {
	for i := range facts.failures {
		f := &facts.failures[i]
		if f.Usage.RunSeconds == 0 || cmp.Or(only, f.Incident) != f.Incident {
			continue
		}
		refund := Refund{
			ID: f.ID, Cluster: facts.cluster, Job: f.Job, User: f.User, Account: f.Account, End: f.End, Cause: f.Cause,
			NodeHoursLost: f.Usage.NodeSeconds / secondsPerHour, GPUHoursLost: f.Usage.GPUSeconds / secondsPerHour, Paid: facts.payments[f.ID],
		}
		if f.Incident != 0 {
			refund.Incident = &f.Incident
		}
		if f.Billing > 0 {
			refund.BillingHours = new(float64(f.Billing) * f.Usage.RunSeconds / secondsPerHour)
		}
		switch {
		case refund.Paid != nil:
			l.Paid = append(l.Paid, refund)
		case f.Corroborated:
			l.Refunds = append(l.Refunds, refund)
		default:
			l.Claimed = append(l.Claimed, refund)
		}
	}
}

// finish sums up the lists, and cuts them to a limit unless that is 0.
func (l *RefundLists) finish(limit int) {
	l.Refundable, l.ClaimedSum, l.PaidSum = totalOf(l.Refunds), totalOf(l.Claimed), totalOf(l.Paid)
	for _, list := range []*[]Refund{&l.Refunds, &l.Claimed, &l.Paid} {
		all, order := *list, make([]int, len(*list))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(all[b].NodeHoursLost, all[a].NodeHoursLost), a-b) })
		*list = make([]Refund, min(len(all), cmp.Or(limit, len(all))))
		for i := range *list {
			refund := &(*list)[i]
			*refund = all[order[i]]
			if refund.NodeHoursLost, refund.GPUHoursLost = rounded(refund.NodeHoursLost), rounded(refund.GPUHoursLost); refund.BillingHours != nil {
				*refund.BillingHours = rounded(*refund.BillingHours)
			}
		}
	}
}

func (s *RefundSum) add(refund *Refund) {
	s.Failures++
	s.NodeHoursLost += refund.NodeHoursLost
	s.GPUHoursLost += refund.GPUHoursLost
	if refund.BillingHours == nil {
		s.WithoutBilling++
	} else {
		s.BillingHours += *refund.BillingHours
	}
}

func (s RefundSum) rounded() RefundSum {
	s.round()
	s.BillingHours = rounded(s.BillingHours)
	return s
}

type refundSums map[lineKey]RefundSum

func (s refundSums) add(key lineKey, refund *Refund) {
	sum := s[key]
	sum.add(refund)
	s[key] = sum
}

func (s refundSums) lines() []RefundLine {
	lines := []RefundLine{}
	for _, key := range slices.SortedFunc(maps.Keys(s), func(a, b lineKey) int {
		return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.name, b.name), cmp.Compare(a.incident, b.incident))
	}) {
		lines = append(lines, RefundLine{Cluster: key.cluster, Account: key.name, Incident: key.incident, RefundSum: s[key].rounded()})
	}
	return lines
}

func totalOf(refunds []Refund) RefundTotal {
	var all RefundSum
	accounts, incidents := refundSums{}, refundSums{}
	for i := range refunds {
		refund := &refunds[i]
		key := lineKey{cluster: refund.Cluster, name: refund.Account}
		all.add(refund)
		if accounts.add(key, refund); refund.Incident != nil {
			key.incident = *refund.Incident
		}
		incidents.add(key, refund)
	}
	return RefundTotal{RefundSum: all.rounded(), ByAccount: accounts.lines(), ByAccountAndIncident: incidents.lines()}
}
