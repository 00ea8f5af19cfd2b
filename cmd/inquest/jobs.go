package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/internal/model"
	"inquest/internal/render"
)

// shownJobs is how many of the newest a terminal gets without --all.
const shownJobs = 50

type jobsFlags struct {
	all, csv, stuck bool
	limit           int
	filters         jobFilters
}

func (a *app) jobsCommand() *cobra.Command {
	var flags jobsFlags
	cmd := &cobra.Command{
		Use:     "jobs",
		Short:   "List the jobs that went wrong in the last day",
		Example: "  inquest jobs --blame system --since 7d\n  inquest jobs --all --user alice --json\n  inquest jobs --stuck",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.jobs(cmd.Context(), flags) },
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "list everything stored, of any age and ending")
	cmd.Flags().BoolVar(&flags.stuck, "stuck", false, "list instead the jobs that are blocked or have stopped now, by reason")
	cmd.Flags().BoolVar(&flags.csv, "csv", false, "print CSV, for a spreadsheet")
	cmd.Flags().IntVar(&flags.limit, "limit", 0, fmt.Sprintf("list the newest `N` (default %d; no limit with --all, --csv or --json)", shownJobs))
	flags.filters = newJobFilters(cmd, "")
	return cmd
}

func completeFrom[T ~string](choices []T) cobra.CompletionFunc {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func (a *app) jobs(ctx context.Context, flags jobsFlags) error {
	if flags.limit < 0 {
		return usagef("--limit cannot be negative")
	}
	if flags.csv && a.flags.json {
		return usagef("choose one of --csv and --json")
	}
	if flags.stuck || *flags.filters["cause"] == string(model.CauseBlocked) {
		return a.stuckJobs(ctx, flags)
	}
	params, err := flags.filters.params(a.params(), flags.all)
	if err != nil {
		return err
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
	if !flags.all && !flags.filters.hasPeriod() {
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
