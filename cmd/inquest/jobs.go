package main

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/render"
)

// Without --all, `jobs` lists the failures of the last recentJobs, and a terminal gets the newest shownJobs.
const (
	recentJobs = "24h"
	shownJobs  = 50
)

type jobsFlags struct {
	all, csv bool
	limit    int
	filters  map[string]*string
}

func (a *app) jobsCommand() *cobra.Command {
	flags := jobsFlags{filters: map[string]*string{}}
	cmd := &cobra.Command{
		Use:     "jobs",
		Short:   "List the jobs that went wrong in the last day",
		Example: "  inquest jobs --blame system --since 7d\n  inquest jobs --all --user alice --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.jobs(cmd.Context(), flags) },
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "list everything stored, of any age and ending")
	cmd.Flags().BoolVar(&flags.csv, "csv", false, "print CSV, for a spreadsheet")
	cmd.Flags().IntVar(&flags.limit, "limit", 0, fmt.Sprintf("list the newest `N` (default %d; no limit with --all, --csv or --json)", shownJobs))
	for name, usage := range map[string]string{
		"since":     "only jobs that ended at this `TIME` or later: 2026-09-03, 2026-09-03T14:00 or 7d",
		"until":     "only jobs that ended before this `TIME`",
		"user":      "only this `USER`'s jobs",
		"account":   "only this `ACCOUNT`'s jobs",
		"partition": "only jobs of this `PARTITION` or queue",
		"name":      "only jobs with this `NAME`",
		"state":     "only jobs that ended in this `STATE`",
		"cause":     "only jobs with this `CAUSE`",
		"blame":     "only jobs with this `BLAME`: user, system, unknown or none",
		"node":      "only jobs that ran on any of these `NODES`",
		"incident":  "only the victims of the incident with this `ID`",
	} {
		flags.filters[name] = cmd.Flags().String(name, "", usage)
	}
	_ = cmd.RegisterFlagCompletionFunc("cause", completeFrom(model.Causes())) // fails only for a flag that does not exist
	_ = cmd.RegisterFlagCompletionFunc("blame", completeFrom(model.Blames()))
	return cmd
}

func completeFrom[T ~string](choices []T) cobra.CompletionFunc {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// params checks the flags, and spells their times for the API, which knows nothing of this terminal's zone.
func (f *jobsFlags) params(params url.Values) (url.Values, error) {
	for name, value := range f.filters {
		if *value != "" {
			params.Set(name, *value)
		}
	}
	if f.all {
		params.Set("all", "true")
	} else if !params.Has("since") && !params.Has("until") && !params.Has("incident") {
		params.Set("since", recentJobs)
	}
	for _, name := range []string{"since", "until"} {
		if t, err := query.ParseTime(params.Get(name), time.Now(), time.Local); err == nil {
			params.Set(name, t.Format(time.RFC3339))
		}
	}
	checked := query.Params{Values: params}
	if checked.Filter(); checked.Err() != nil {
		return nil, usageError{checked.Err()}
	}
	if f.limit < 0 {
		return nil, usagef("--limit cannot be negative")
	}
	return params, nil
}

func (a *app) jobs(ctx context.Context, flags jobsFlags) error {
	params, err := flags.params(a.params())
	if err != nil {
		return err
	}
	if flags.csv && a.flags.json {
		return usagef("choose one of --csv and --json")
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	limit := flags.limit
	if flags.csv {
		return export.JobsCSV(a.stdout, client.List[model.Verdict](ctx, conn.Client, api.Prefix+"/verdicts", params, limit))
	}
	if limit == 0 && !flags.all && !a.flags.json {
		limit = shownJobs
	}
	table := clusterTable{Table: render.Table{Columns: []render.Column{
		{Title: "JOB"}, {Title: "ENDED"}, {Title: "USER"}, {Title: "NAME", Max: 20}, {Title: "STATE"},
		{Title: "NODES", Max: 24}, {Title: "CAUSE"}, {Title: "BLAME"}, {Title: "SUMMARY", Max: 60},
	}}}
	for v, err := range client.List[model.Verdict](ctx, conn.Client, api.Prefix+"/verdicts", params, limit) {
		if err == nil && a.flags.json {
			err = printJSON(a.stdout, v)
		} else if err == nil {
			table.add(v.Cluster, v.Job, localTime(v.End), v.User, v.Name, v.State, v.Nodes, string(v.Cause), string(v.Blame), v.Summary)
		}
		if err != nil {
			return err
		}
	}
	if a.flags.json {
		return nil
	}
	empty := "No job matches."
	if !flags.all && *flags.filters["since"] == "" {
		empty = "No job that matches went wrong in the last day. --since or --all looks further."
	}
	if err := table.write(a.stdout, empty); err != nil {
		return err
	}
	if flags.limit == 0 && len(table.rows) == limit && limit > 0 {
		fmt.Fprintf(a.stderr, "These are the newest %d; --limit lists more.\n", limit)
	}
	return nil
}
