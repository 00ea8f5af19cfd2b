package export

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
)

func refundsOf(r *query.Report, section Section) []query.Refund {
	return map[Section][]query.Refund{SectionRefund: r.Refunds, SectionClaimed: r.Claimed, SectionPaid: r.Paid}[section]
}

// jobsIn counts the jobs of a section that lists jobs, those that the report left out too.
func jobsIn(r *query.Report, section Section) int {
	return map[Section]int{SectionRefund: r.Refundable.Failures, SectionClaimed: r.ClaimedSum.Failures, SectionPaid: r.PaidSum.Failures}[section]
}

// RefundSum spells the sum of some refunds.
func RefundSum(s *query.RefundSum) string {
	if s.Failures == 0 {
		return "nothing"
	}
	text := fmt.Sprintf("%s node-hours and %s GPU-hours, of %s", human.Hours(s.NodeHoursLost), human.Hours(s.GPUHoursLost), human.Count(s.Failures, "job"))
	if s.WithoutBilling < s.Failures {
		text = human.Hours(s.BillingHours) + " billing-hours, " + text
	}
	if s.WithoutBilling > 0 && s.WithoutBilling < s.Failures {
		text += fmt.Sprintf(" (accounting gave no billing units for %s of them)", number(s.WithoutBilling))
	}
	return text
}

func printRefundSums(w io.Writer, l *query.RefundLists, only Section) {
	if only != SectionPaid || l.Refundable.Failures > 0 {
		fmt.Fprintln(w, "To refund  ", RefundSum(&l.Refundable.RefundSum))
	}
	if only == SectionPaid || l.PaidSum.Failures > 0 {
		fmt.Fprintln(w, "Paid       ", RefundSum(&l.PaidSum.RefundSum))
	}
	if only == SectionClaimed || l.ClaimedSum.Failures > 0 {
		fmt.Fprintf(w, "Claimed     %s; only the jobs' own output blames the system\n", RefundSum(&l.ClaimedSum.RefundSum))
	}
}

func refundTable(r *query.Report, section Section, zone *time.Location) Table {
	title := map[Section]string{SectionRefund: "Job to refund", SectionClaimed: "Claimed by job", SectionPaid: "Refunded job"}[section]
	t := Table{Columns: columns([]string{title, "Ended", "User", "Account", "Cause"}, "Incident", "Billing-hours", "Node-hours", "GPU-hours")}
	if section == SectionPaid {
		t.Columns = append(t.Columns, columns([]string{"Paid", "By", "Note"})...)
	}
	for _, refund := range refundsOf(r, section) {
		cells := []string{
			refund.Job, render.Time(refund.End, zone), refund.User, refund.Account, string(refund.Cause), incidentCell(incidentOf(&refund)),
			optional(refund.BillingHours, human.Hours), human.Hours(refund.NodeHoursLost), human.Hours(refund.GPUHoursLost),
		}
		if paid := refund.Paid; paid != nil {
			cells = append(cells, render.Time(paid.At, zone), paid.By, paid.Note)
		}
		t.Rows = append(t.Rows, Row{Cluster: refund.Cluster, Attempt: refund.ID, Cells: cells})
	}
	return t
}

func refundTotalTable(total *query.RefundTotal) Table {
	t := Table{Columns: columns([]string{"Account to refund"}, "Incident", "Jobs", "Billing-hours", "Node-hours", "GPU-hours")}
	add := func(l *query.RefundLine, incident string) {
		t.Rows = append(t.Rows, Row{Cluster: l.Cluster, Cells: []string{
			cmp.Or(l.Account, "(none)"), incident, number(l.Failures), optional(billingOf(&l.RefundSum), human.Hours), human.Hours(l.NodeHoursLost), human.Hours(l.GPUHoursLost),
		}})
	}
	parts := total.ByAccountAndIncident
	for _, account := range total.ByAccount {
		count := 0
		for ; len(parts) > 0 && parts[0].Cluster == account.Cluster && parts[0].Account == account.Account; parts, count = parts[1:], count+1 {
			add(&parts[0], cmp.Or(incidentCell(parts[0].Incident), "none"))
		}
		if count > 1 {
			add(&account, "all")
		}
	}
	return t
}

// billingOf returns nil if none of the jobs has billing units.
func billingOf(s *query.RefundSum) *float64 {
	if s.WithoutBilling == s.Failures {
		return nil
	}
	return &s.BillingHours
}

func optional(n *float64, spell func(float64) string) string {
	if n == nil {
		return ""
	}
	return spell(*n)
}

func incidentOf(refund *query.Refund) model.IncidentID {
	return *cmp.Or(refund.Incident, new(model.IncidentID))
}

func incidentCell(id model.IncidentID) string {
	if id == 0 {
		return ""
	}
	return fmt.Sprint(id)
}
