package export

import (
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"inquest/daemon/query"
	"inquest/internal/reliability"
	"inquest/internal/safetext"
)

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// ReportCSV writes one table. The trend and the reliability figures have columns of
// their own. In all else, the first column says which section a row is of.
func ReportCSV(to io.Writer, r *query.Report, only Section) error {
	rows := lossRows
	switch only {
	case SectionTrend:
		rows = trendRows
	case SectionReliability:
		rows = reliabilityRows
	}
	return csv.NewWriter(to).WriteAll(rows(r, only))
}

// lossRow is a row of the CSV. Its text may be anyone's.
type lossRow struct {
	query.ReportLine
	user, account, cause, end string
	billing                   *float64
	paid                      string
}

func (l *lossRow) cells(section Section) []string {
	var attempts, nodeHours string
	if l.Work != nil {
		attempts, nodeHours = strconv.Itoa(l.Attempts), decimal(l.NodeHours)
	}
	return []string{
		string(section), safetext.Cell(l.Cluster), safetext.Cell(l.Name), incidentCell(l.Incident), safetext.Cell(l.user), safetext.Cell(l.account), l.cause, l.end,
		strconv.Itoa(l.Failures), decimal(l.NodeHoursLost), decimal(l.GPUHoursLost), decimal(l.System.NodeHoursLost), decimal(l.System.GPUHoursLost),
		optional(l.billing, decimal), l.paid, attempts, nodeHours,
	}
}

func lossRows(r *query.Report, only Section) [][]string {
	rows := [][]string{{
		"section", "cluster", "name", "incident", "user", "account", "cause", "end", "failures",
		"node_hours_lost", "gpu_hours_lost", "system_node_hours_lost", "system_gpu_hours_lost", "billing_hours", "paid_at", "attempts", "node_hours",
	}}
	add := func(section Section, row lossRow) { rows = append(rows, row.cells(section)) }
	if only == "" {
		add("total", lossRow{ReportLine: query.ReportLine{Name: "all", Loss: r.Loss, System: r.System, Work: &r.Work}, user: r.User})
		for i, part := range []query.Loss{r.Unknown, r.Unread} {
			add("total", lossRow{ReportLine: query.ReportLine{Name: []string{"unknown", "unread"}[i], Loss: part}, user: r.User})
			rows[len(rows)-1][11], rows[len(rows)-1][12] = "", "" // the system's part of these is not summed
		}
	}
	for _, section := range Sections() {
		if only != "" && only != section {
			continue
		}
		for _, line := range linesOf(r, section) {
			add(section, lossRow{ReportLine: line})
		}
		for i := 0; section == SectionRefundTotal && i < len(r.Refundable.ByAccountAndIncident); i++ {
			l := &r.Refundable.ByAccountAndIncident[i]
			line := query.ReportLine{Cluster: l.Cluster, Name: l.Account, Incident: l.Incident, Loss: l.Loss, System: l.Loss}
			add(section, lossRow{ReportLine: line, account: l.Account, billing: billingOf(&l.RefundSum)})
		}
		for _, refund := range refundsOf(r, section) {
			add(section, refundRow(&refund))
		}
	}
	return rows
}

func refundRow(refund *query.Refund) lossRow {
	loss := query.Loss{Failures: 1, NodeHoursLost: refund.NodeHoursLost, GPUHoursLost: refund.GPUHoursLost}
	row := lossRow{
		ReportLine: query.ReportLine{Cluster: refund.Cluster, Name: refund.Job, Incident: incidentOf(refund), Loss: loss, System: loss},
		user:       refund.User, account: refund.Account, cause: string(refund.Cause), end: refund.End.Format(time.RFC3339), billing: refund.BillingHours,
	}
	if refund.Paid != nil {
		row.paid = refund.Paid.At.Format(time.RFC3339)
	}
	return row
}

func trendRows(r *query.Report, _ Section) [][]string {
	rows := [][]string{{
		"period", "since", "until", "attempts", "failures", "system_failures", "node_hours", "node_hours_lost", "system_node_hours_lost",
		"node_days", "interruptions", "interruptions_per_1000_node_days", "low", "high", "availability",
	}}
	add := func(name string, p *query.TrendPeriod) {
		var availability string
		if p.Availability != nil {
			availability = decimal(p.Availability.Share)
		}
		rows = append(rows, []string{
			name, p.Since.Format(time.RFC3339), p.Until.Format(time.RFC3339), strconv.Itoa(p.Attempts), strconv.Itoa(p.Failures), strconv.Itoa(p.System.Failures),
			decimal(p.NodeHours), decimal(p.NodeHoursLost), decimal(p.System.NodeHoursLost), decimal(p.NodeDays), strconv.Itoa(p.Interruptions),
			optional(p.Rate.Value, decimal), optional(p.Rate.Low, decimal), optional(p.Rate.High, decimal), availability,
		})
	}
	if r.Trend.Before != nil {
		add("before", r.Trend.Before)
	}
	for i := range r.Trend.Periods {
		add(string(r.Trend.Step), &r.Trend.Periods[i])
	}
	return rows
}

func reliabilityRows(report *query.Report, _ Section) [][]string {
	r, rows := &report.Reliability, [][]string{{"figure", "of", "value", "low", "high"}}
	estimate := func(figure, of string, e reliability.Estimate) {
		rows = append(rows, []string{figure, safetext.Cell(of), optional(e.Value, decimal), optional(e.Low, decimal), optional(e.High, decimal)})
	}
	add := func(figure, of string, value *float64, onlyLow bool) {
		if onlyLow {
			estimate(figure, of, reliability.Estimate{Low: value})
		} else {
			estimate(figure, of, reliability.Estimate{Value: value})
		}
	}
	add("node_days", "", &r.NodeDays, false)
	add("interruptions", "", new(float64(r.Interruptions)), false)
	estimate("interruptions_per_1000_node_days", "", r.Rate)
	for _, size := range r.BySize {
		estimate("mtbf_hours", SizeName(&size)+" nodes", size.MTBFHours)
		estimate("projected_mtbf_hours", SizeName(&size)+" nodes", size.ProjectedHours)
	}
	if a := r.Availability; a != nil {
		add("availability", "in service", &a.Share, false)
		add("availability", "planned", &a.PlannedShare, false)
		add("availability", "unplanned", &a.UnplannedShare, false)
	}
	for _, step := range stepsOf(&r.Response) {
		add("median_seconds", step.name, step.MedianSeconds, step.MedianIsBound)
		add("longest_seconds", step.name, step.LongestSeconds, step.LongestIsBound)
	}
	if c := r.Checkpoint; c != nil {
		of := strconv.Itoa(c.Nodes) + " nodes"
		add("checkpoint_interval_seconds", of, &c.IntervalSeconds, c.Basis == query.BasisBound)
		add("checkpoint_efficiency", of, &c.Efficiency, c.Basis == query.BasisBound)
		add("assumed_checkpoint_seconds", of, &c.WriteSeconds, false)
		add("assumed_restart_seconds", of, &c.RestartSeconds, false)
	}
	for _, c := range r.Coverage {
		add("coverage_jobs", c.Cluster, &c.Jobs, false)
		add("coverage_node_events", c.Cluster, &c.NodeEvents, false)
		add("coverage_node_logs", c.Cluster, &c.NodeLogs, false)
	}
	return rows
}
