package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/human"
)

type rescanFlags struct {
	filters jobFilters
	all     bool
	logs    string
}

func (a *app) rescanCommand() *cobra.Command {
	var flags rescanFlags
	cmd := &cobra.Command{
		Use:   "rescan [JOB...]",
		Short: "Read jobs' output again, and judge them again",
		Long: "Read jobs' output again, and judge them again: after you have added a rule, or mended the daemon's rights.\n\n" +
			"It takes the jobs that `inquest jobs` lists with the same filters, or those that you name.\n" +
			"A daemon does the work in the background with the rules that it has loaded, so reload it first.",
		Example: "  inquest rescan --cause unknown --since 7d\n  inquest rescan --db history.db --all --logs /data/logs",
		RunE:    func(cmd *cobra.Command, jobs []string) error { return a.rescan(cmd.Context(), jobs, flags) },
	}
	flags.filters = newJobFilters(cmd, "")
	cmd.Flags().BoolVar(&flags.all, "all", false, "take everything stored, of any age and ending")
	cmd.Flags().StringVar(&flags.logs, "logs", "", "with --db, find job output under `DIR` (default: where the last import did)")
	a.addRulesFlag(cmd)
	return cmd
}

func (a *app) rescan(ctx context.Context, jobs []string, flags rescanFlags) error {
	params, err := flags.filters.params(a.params(), flags.all)
	if err != nil {
		return err
	}
	if len(jobs) > 0 && (flags.all || flags.filters.given()) {
		return usagef("give either jobs or filters")
	}
	for _, job := range jobs {
		if _, err := query.ParseJobID(job); err != nil {
			return usageError{err}
		}
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	if flags.logs != "" && !conn.ToStore {
		return usagef("--logs is for an imported store: give --db")
	}
	count, err := a.queueRescan(ctx, conn, jobs, params)
	conn.Close()
	done := false
	if err == nil && count > 0 && conn.ToStore {
		done, err = a.site.ReadQueued(ctx, flags.logs)
	}
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, query.Rescanned{Count: count})
	case count == 0 && len(jobs) == 0 && !flags.all && !flags.filters.hasPeriod():
		fmt.Fprintln(a.stdout, "No job that matches went wrong in the last day. --since or --all looks further.")
	case count == 0:
		fmt.Fprintln(a.stdout, "No finished job matches.")
	case done:
		fmt.Fprintf(a.stdout, "Read and judged %s again.\n", human.Count(count, "attempt"))
	default:
		fmt.Fprintf(a.stdout, "The daemon will read and judge %s again.\n", human.Count(count, "attempt"))
	}
	return nil
}

func (a *app) queueRescan(ctx context.Context, conn site.Connection, jobs []string, filters url.Values) (count int, err error) {
	send := func(path string, params url.Values) (page query.Rescanned) {
		page, err = client.Send[query.Rescanned](ctx, conn.Client, http.MethodPost, api.Prefix+path, params, struct{}{})
		count += page.Count
		return page
	}
	for i := 0; i < len(jobs) && err == nil; i++ {
		send("/jobs/"+url.PathEscape(jobs[i])+"/rescan", a.params())
	}
	for more := len(jobs) == 0; more; {
		page := send("/rescan", filters)
		filters.Set("after", page.Next)
		more = page.Next != ""
	}
	return count, err
}
