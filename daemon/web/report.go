package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"inquest/daemon/export"
	"inquest/daemon/query"
)

type reportPage struct {
	query.Report
	Subject string
	Caveats []string
	Form    url.Values
	Steps   []query.Step
	// The headline figures, as the command spells them.
	FailedShare, RateText, InService, ToRefund string

	Charts   []periodChart
	Causes   []causeBar
	Sections []reportSection
}

type reportSection struct {
	Name       export.Section
	Title, CSV string
	Tables     []export.Table
}

var sectionTitles = map[export.Section]string{
	export.SectionReliability: "Reliability", export.SectionTrend: "Trend", export.SectionPartition: "By partition",
	export.SectionBlame: "By blame", export.SectionCause: "By cause", export.SectionIncident: "Costliest incidents", export.SectionNode: "Worst nodes",
	export.SectionAccount: "By account", export.SectionRefundTotal: "Refunds by account and incident",
	export.SectionRefund: "Jobs to refund", export.SectionClaimed: "Faults of the system on a job's own word",
}

func (s *site) readReport(r *request, limit int) (query.Report, error) {
	asked := r.ReportRequest()
	if err := r.Err(); err != nil {
		return query.Report{}, err
	}
	asked.Zone, asked.Limit = s.Zone, limit
	report, err := s.Service.Report(r.Context(), r.cluster, asked)
	if err == nil && asked.Step == "" && report.Until.Sub(report.Since) < 21*day { // weeks would give too few bars
		asked.Step = query.ByDay
		return s.Service.Report(r.Context(), r.cluster, asked)
	}
	return report, err
}

func (s *site) report(r *request) error {
	report, err := s.readReport(r, export.ShownLines)
	if err != nil {
		return err
	}
	page := &reportPage{
		Report: report, Subject: export.Subject(&report.Scope), Caveats: export.Caveats(&report), Form: r.Values, Steps: query.Steps(),
		FailedShare: export.Percent(report.Failures, report.Attempts), RateText: report.Rate.Text(export.Figure),
		ToRefund: export.RefundSum(&report.Refundable.RefundSum), Charts: s.chartsOf(&report), Causes: causeBarsOf(report.ByCause),
	}
	if report.Rate.Value != nil {
		page.RateText = export.Figure(*report.Rate.Value)
	}
	if availability := report.Reliability.Availability; availability != nil {
		page.InService = export.FinePercent(availability.Share)
	}
	for _, name := range slices.Concat([]export.Section{export.SectionReliability, export.SectionTrend}, export.Sections()) {
		section := reportSection{Name: name, Title: sectionTitles[name], CSV: s.vary("/report.csv", r.Values, "section", string(name)), Tables: export.Tables(&report, name, s.Zone)}
		table := &section.Tables[0]
		if section.Title == "" || len(table.Rows) == 0 || slices.ContainsFunc(page.Sections, func(shown reportSection) bool { return shown.Name == name }) {
			continue
		}
		if more := export.CutShort(&report, name, table); more > 0 {
			table.Notes = append(table.Notes, fmt.Sprintf("The CSV has %s more.", number(more)))
		}
		page.Sections = append(page.Sections, section)
	}
	return show(s, r, http.StatusOK, "report", "Report", page)
}

func (s *site) reportCSV(r *request) error {
	section := export.Section(r.Get("section"))
	if section != "" && !slices.Contains(export.Sections(), section) {
		return query.Refuse(query.Invalid, "a report has no section %q", section)
	}
	report, err := s.readReport(r, 0)
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	r.w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
	// Without a byte order mark, spreadsheets misread UTF-8. Writing fails only if the reader has gone.
	_, _ = r.w.Write([]byte("\ufeff"))
	_ = export.ReportCSV(r.w, &report, section)
	return nil
}
