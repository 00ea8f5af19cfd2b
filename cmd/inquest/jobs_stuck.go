package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
)

// shownStuck is how many jobs of each reason a terminal gets without --all.
const shownStuck = 10

func (a *app) stuckJobs(ctx context.Context, flags jobsFlags) error {
	checked := query.Params{Values: a.params()}
	for name, value := range flags.filters {
		switch {
		case *value == "":
		case slices.Contains([]string{"user", "account", "partition", "name", "cause"}, name):
			checked.Set(name, *value)
		default:
			return usagef("--%s does not go with --stuck, which takes --user, --account, --partition, --name and --cause", name)
		}
	}
	if checked.StuckFilter(); checked.Err() != nil {
		return usageError{checked.Err()}
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	totals, err := client.Get[query.StuckTotals](ctx, conn.Client, api.Prefix+"/stuck/totals", checked.Values)
	if err != nil {
		return err
	}
	all := client.List[model.Verdict](ctx, conn.Client, api.Prefix+"/stuck", checked.Values, flags.limit)
	switch {
	case flags.csv:
		err = export.JobsCSV(a.stdout, all)
	case a.flags.json:
		for v, listErr := range all {
			if err = listErr; err == nil {
				err = printJSON(a.stdout, v)
			}
			if err != nil {
				break
			}
		}
	case len(totals.Groups)+len(totals.Unchecked) == 0:
		fmt.Fprintln(a.stdout, "No job is blocked or has stopped.")
	default:
		if flags.limit == 0 && !flags.all {
			flags.limit = shownStuck
		}
		err = a.printStuck(ctx, conn, totals.Groups, checked.Values, flags.limit)
	}
	for _, gap := range totals.Unchecked {
		err = errors.Join(err, fmt.Errorf("it is not known which jobs are blocked: %s", gap.Reason))
	}
	return err
}

func (a *app) printStuck(ctx context.Context, conn site.Connection, groups []query.StuckGroup, params url.Values, limit int) error {
	for i, group := range groups {
		title := render.DelayTitle(group.Reason)
		if groups[0].Cluster != groups[len(groups)-1].Cluster {
			title += ", on " + group.Cluster
		}
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		fmt.Fprintln(a.stdout, strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", title, human.Count(group.Jobs, "job"), render.Holding(group.Holding, group.Stopped)), ", "))
		table := render.Table{Columns: []render.Column{
			{Title: "JOB", Max: 24}, {Title: "SINCE"}, {Title: "USER"}, {Title: "NAME", Max: 20}, {Title: "BLAME"}, {Title: "SUMMARY", Max: 100},
		}}
		params.Set("cluster", group.Cluster)
		params.Set("reason", string(group.Reason))
		left := group.Jobs
		for v, err := range client.List[model.Verdict](ctx, conn.Client, api.Prefix+"/stuck", params, limit) {
			if err != nil {
				return err
			}
			table.Row(v.Job, localTime(&v.Delay.Since), v.User, v.Name, string(v.Blame), v.Summary)
			left -= v.Delay.Jobs
		}
		if err := table.Write(a.stdout); err != nil {
			return err
		}
		if left > 0 && limit > 0 {
			fmt.Fprintf(a.stdout, "and %s; --all lists more\n", human.Count(left, "other job"))
		} else if left > 0 {
			fmt.Fprintf(a.stdout, "and %s; only %d of one reason are kept\n", human.Count(left, "other job"), model.MaxBlockedPerReason)
		}
	}
	if len(groups) > 0 {
		fmt.Fprintln(a.stdout, "\n`inquest why JOB` gives the evidence, and the command that gets the job going.")
	}
	return nil
}
