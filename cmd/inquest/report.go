package main

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/daemon/query"
)

type reportFlags struct {
	since, until, section, note    string
	all, csv, markPaid, markUnpaid bool
	// passed are the flags that go to the API as they are, by their parameters' names.
	passed map[string]*string
}

func reportSections() (names []string) {
	for _, section := range export.Sections() {
		names = append(names, string(section))
	}
	return names
}

func (a *app) reportCommand() *cobra.Command {
	flags := reportFlags{passed: map[string]*string{}}
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Sum up a period's failures, lost time, reliability and refunds",
		Long:  "Sum up the failures, lost time, reliability and refunds of the last 30 days of stored history, or of another period.",
		Example: `  inquest report --since 2026-09-01 --until 2026-10-01
  inquest report --section reliability --nodes 128 --checkpoint-time 3m
  inquest report --section trend --all --by month
  inquest report --section refund --incident 8 --mark-paid --csv > refunds.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.report(cmd.Context(), &flags) },
	}
	cmd.Flags().StringVar(&flags.since, "since", "", "begin at this `TIME`: 2026-09-03, 2026-09-03T14:00 or 7d")
	cmd.Flags().StringVar(&flags.until, "until", "", "end before this `TIME`")
	cmd.Flags().BoolVar(&flags.all, "all", false, "cover everything stored")
	cmd.Flags().BoolVar(&flags.csv, "csv", false, "print CSV")
	cmd.Flags().StringVar(&flags.section, "section", "", "print all of one `SECTION`, and no other: "+strings.Join(reportSections(), ", "))
	cmd.Flags().BoolVar(&flags.markPaid, "mark-paid", false, "mark the refunds as paid, and print those that were not (admins)")
	cmd.Flags().BoolVar(&flags.markUnpaid, "mark-unpaid", false, "undo --mark-paid (admins)")
	cmd.Flags().StringVar(&flags.note, "note", "", "keep this `TEXT` with --mark-paid")
	for name, usage := range map[string]string{
		"partition":       "cover only this `PARTITION` or queue",
		"account":         "cover only this `ACCOUNT`",
		"incident":        "list only the refunds for the incident with this `ID`",
		"by":              "divide the trend by `STEP`: day, week or month",
		"nodes":           "give the checkpoint interval for a job on `N` nodes (default: the largest size that ran)",
		"checkpoint-time": "assume that a checkpoint takes this `DURATION` (default 5m)",
		"restart-time":    "assume that a restart takes this `DURATION` (default 10m)",
	} {
		flags.passed[strings.ReplaceAll(name, "-", "_")] = cmd.Flags().String(name, "", usage)
	}
	_ = cmd.RegisterFlagCompletionFunc("section", completeFrom(reportSections())) // fails only for a flag that does not exist
	return cmd
}

func (f *reportFlags) check(params url.Values, json bool) error {
	checked, section := query.Params{Values: params, Now: time.Now()}, export.Section(f.section)
	switch checked.ReportRequest(); {
	case checked.Err() != nil:
		return usageError{checked.Err()}
	case json && f.csv:
		return usagef("choose one of --json and --csv")
	case section != "" && !slices.Contains(export.Sections(), section):
		return usagef("--section must be one of %s", strings.Join(reportSections(), ", "))
	case params.Has("incident") && !section.AboutRefunds():
		return usagef("--incident goes with --section refund, refund-total, claimed or paid")
	case f.markPaid && (section != export.SectionRefund || f.markUnpaid):
		return usagef("--mark-paid goes with --section refund, and not with --mark-unpaid")
	case f.markUnpaid && section != export.SectionPaid && section != export.SectionRefund:
		return usagef("--mark-unpaid goes with --section paid")
	case f.note != "" && !f.markPaid:
		return usagef("--note goes with --mark-paid")
	}
	return nil
}

func (a *app) report(ctx context.Context, flags *reportFlags) error {
	params, section := a.params(), export.Section(flags.section)
	setPeriod(params, flags.since, flags.until)
	params.Set("all", strconv.FormatBool(flags.all))
	for name, value := range flags.passed {
		if *value != "" {
			params.Set(name, *value)
		}
	}
	if err := flags.check(params, a.flags.json); err != nil {
		return err
	}
	if !a.flags.json && !section.AboutRefunds() && (section != "" || !flags.csv) {
		params.Set("jobs", strconv.Itoa(export.ShownLines))
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if section.AboutRefunds() {
		return a.refunds(ctx, conn.Client, params, flags)
	}
	report, err := client.Get[query.Report](ctx, conn.Client, api.Prefix+"/report", params)
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, report)
	default:
		return a.printReport(&report, section, flags.csv)
	}
}

func (a *app) refunds(ctx context.Context, c *client.Client, params url.Values, flags *reportFlags) (err error) {
	var refunds query.Refunds
	section := export.Section(flags.section)
	switch {
	case flags.markPaid:
		section = export.SectionPaid
		refunds, err = client.Send[query.Refunds](ctx, c, http.MethodPost, api.Prefix+"/refunds/paid", params, api.Note{Note: flags.note})
	case flags.markUnpaid:
		section = export.SectionRefund
		refunds, err = client.Send[query.Refunds](ctx, c, http.MethodDelete, api.Prefix+"/refunds/paid", params, api.Note{})
	default:
		refunds, err = client.Get[query.Refunds](ctx, c, api.Prefix+"/refunds", params)
	}
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, refunds)
	default:
		return a.printReport(&query.Report{Scope: refunds.Scope, RefundLists: refunds.RefundLists}, section, flags.csv)
	}
}

func (a *app) printReport(report *query.Report, section export.Section, csv bool) error {
	if csv {
		return export.ReportCSV(a.stdout, report, section)
	}
	return export.Report(a.stdout, report, section, time.Local)
}
