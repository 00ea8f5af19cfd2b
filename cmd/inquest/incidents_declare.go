package main

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"inquest/correlate/incident"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/render"
)

// shownClaims is how many of the jobs that a declaration would claim a terminal gets.
const shownClaims = 30

type declareFlags struct {
	query.Declaration
	since, until string
	consent
}

func (a *app) declareCommand() *cobra.Command {
	var flags declareFlags
	cmd := &cobra.Command{
		Use:   "declare",
		Short: "Record a fault that inquest did not see",
		Long: "Record a fault that inquest did not see. It shows the jobs that the fault could have killed, and asks before it claims them.\n\n" +
			"Without --until the incident stays open, and claims new failures until you resolve it. `inquest incidents dismiss` takes it back.",
		Example: "  inquest incidents declare --all-nodes --since '2026-09-03 14:00' --until '2026-09-03 14:40' --cause filesystem --note 'OST 12 failed over'\n" +
			"  inquest incidents declare --nodes 'gpu[01-08]' --since 2h --cause gpu-fault --yes",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.declare(cmd.Context(), &flags) },
	}
	cmd.Flags().StringVar(&flags.Nodes, "nodes", "", "the `HOSTLIST` of the nodes that it affected, or all")
	cmd.Flags().BoolVar(&flags.AllNodes, "all-nodes", false, "it affected the whole cluster")
	cmd.Flags().StringVar(&flags.since, "since", "", "the `TIME` at which it began: 2026-09-03T14:00, or 2h for that long ago")
	cmd.Flags().StringVar(&flags.until, "until", "", "the `TIME` at which it ended, if it has")
	cmd.Flags().StringVar((*string)(&flags.Cause), "cause", "", "the `CAUSE`, such as filesystem, fabric, hardware or license")
	cmd.Flags().StringVar(&flags.Note, "note", "", "`TEXT` for its summary, which every user can read")
	flags.register(cmd)
	cmd.MarkFlagsOneRequired("nodes", "all-nodes")
	cmd.MarkFlagsOneRequired("since")
	cmd.MarkFlagsOneRequired("cause")
	_ = cmd.RegisterFlagCompletionFunc("cause", completeFrom(incident.DeclarableCauses())) // fails only for a flag that does not exist
	return cmd
}

func (f *declareFlags) check() (err error) {
	now := time.Now()
	if f.Nodes == "all" {
		f.Nodes, f.AllNodes = "", true
	}
	if f.Since, err = query.ParseTime(f.since, now, time.Local); err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	if f.until != "" {
		if f.Until, err = query.ParseTime(f.until, now, time.Local); err != nil {
			return fmt.Errorf("--until: %w", err)
		}
	}
	return f.Check(now)
}

func (a *app) declare(ctx context.Context, flags *declareFlags) error {
	if err := flags.check(); err != nil {
		return usageError{err}
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	send := func(dryRun bool) (query.Declared, error) {
		params := a.params()
		params.Set("dry_run", strconv.FormatBool(dryRun))
		return client.Send[query.Declared](ctx, conn.Client, http.MethodPost, api.Prefix+"/incidents", params, flags.Declaration)
	}
	result, err := send(true)
	if err == nil && result.ID == 0 && !a.flags.json {
		err = a.printClaims(&result)
	}
	if err == nil && result.ID == 0 && !flags.dryRun {
		if err = a.confirm(flags.consent, "Declare it?"); err == nil {
			result, err = send(false)
		}
	}
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, result)
	case result.Applied:
		fmt.Fprintf(a.stdout, "Declared incident %d, with %s. To take it back: inquest incidents dismiss %[1]d\n", result.ID, human.Count(result.JobCount, "job"))
	case result.ID != 0:
		fmt.Fprintf(a.stdout, "That is already declared, as incident %d.\n", result.ID)
	}
	return nil
}

func (a *app) printClaims(d *query.Declared) error {
	fmt.Fprintf(a.stdout, "It would claim %s of %s, which lost at most %s node-hours.\n", human.Count(d.JobCount, "job"), human.Count(d.UserCount, "user"), human.Hours(d.NodeHoursLost))
	table := clusterTable{Table: render.Table{Columns: []render.Column{{Title: "JOB"}, {Title: "USER"}, {Title: "ENDED"}, {Title: "CAUSE NOW"}, {Title: "BLAME NOW"}}}}
	for _, c := range d.Claims[:min(len(d.Claims), shownClaims)] {
		table.add(d.Cluster, c.Job, c.User, localTime(&c.End), string(c.Cause), string(c.Blame))
	}
	err := table.write(a.stdout, "Check the names of the nodes, and the zone of the times.")
	if more := len(d.Claims) - shownClaims; more > 0 {
		fmt.Fprintf(a.stdout, "and %d more; --dry-run --json lists them all\n", more)
	}
	fmt.Fprintf(a.stdout, "It would leave %s that it cannot have caused, and %d that another incident or an overruling explains.\n", human.Count(d.Spared, "failure"), d.Elsewhere)
	return err
}
