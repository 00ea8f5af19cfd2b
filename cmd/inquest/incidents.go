package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
)

// Without --all, `incidents` lists those that are open or were within recentIncidents.
const recentIncidents = "7d"

type incidentsFlags struct {
	all, open          bool
	since, until, kind string
}

func (a *app) incidentsCommand() *cobra.Command {
	var flags incidentsFlags
	cmd := &cobra.Command{
		Use:     "incidents [ID]",
		Short:   "List the faults of the last week, or show the evidence for one and what to do",
		Example: "  inquest incidents --open\n  inquest incidents 12\n  inquest incidents resolve 12 --note 'switch replaced'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listIncidents(cmd.Context(), flags)
			}
			return a.showIncident(cmd.Context(), args[0], flags.all)
		},
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "list everything stored, of any age; with an ID, every one of its jobs")
	cmd.Flags().BoolVar(&flags.open, "open", false, "only those that are still open")
	cmd.Flags().StringVar(&flags.since, "since", "", "only those that lasted until this `TIME` or later: 2026-09-03, 2026-09-03T14:00 or 7d")
	cmd.Flags().StringVar(&flags.until, "until", "", "only those that began before this `TIME`")
	cmd.Flags().StringVar(&flags.kind, "kind", "", "only those of this `KIND`: switch, link, node, outage or service")
	_ = cmd.RegisterFlagCompletionFunc("kind", completeFrom(model.IncidentKinds())) // fails only for a flag that does not exist
	cmd.AddCommand(
		a.resubmitCommand(),
		a.declareCommand(),
		a.actionCommand(model.ActionAcknowledge, "Mark an incident as being worked on"),
		a.actionCommand(model.ActionResolve, "Say that an incident's fault is repaired"),
		a.actionCommand(model.ActionDismiss, "Mark an incident as a false alarm, and restore its jobs' earlier verdicts"),
		a.notifyCommand(),
	)
	return cmd
}

// setPeriod spells the times of --since and --until for the API, which knows nothing of this terminal's zone.
func setPeriod(params url.Values, since, until string) {
	for name, text := range map[string]string{"since": since, "until": until} {
		if t, err := query.ParseTime(text, time.Now(), time.Local); err == nil {
			params.Set(name, t.Format(time.RFC3339))
		} else if text != "" {
			params.Set(name, text) // for the check to refuse
		}
	}
}

func (a *app) listIncidents(ctx context.Context, flags incidentsFlags) error {
	empty := "No incident matches."
	if !flags.all && !flags.open && flags.since == "" && flags.until == "" {
		flags.since, empty = recentIncidents, "No incident in the last week. --since or --all looks further."
	}
	checked := query.Params{Values: a.params()}
	setPeriod(checked.Values, flags.since, flags.until)
	checked.Set("kind", flags.kind)
	checked.Set("open", strconv.FormatBool(flags.open))
	if checked.IncidentFilter(); checked.Err() != nil {
		return usageError{checked.Err()}
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	incidents, err := client.All[query.Incident](ctx, conn.Client, api.Prefix+"/incidents", checked.Values)
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, incidents...)
	}
	table := clusterTable{Table: render.Table{Columns: []render.Column{
		{Title: "ID", Right: true}, {Title: "STATUS"}, {Title: "KIND"}, {Title: "FIRST SEEN"}, {Title: "JOBS", Right: true},
		{Title: "USERS", Right: true}, {Title: "NODE-HOURS", Right: true}, {Title: "SUMMARY", Max: 84},
	}}}
	for _, i := range incidents {
		table.add(i.Cluster, fmt.Sprint(i.ID), string(i.Status), string(i.Kind), localTime(&i.FirstSeen),
			strconv.Itoa(i.JobCount), strconv.Itoa(i.UserCount), hours(i.NodeHoursLost), i.Headline())
	}
	return table.write(a.stdout, empty)
}

func hours(n float64) string { return human.Hours(n) }

func incidentPath(id string) (string, error) {
	if _, err := strconv.ParseUint(id, 10, 63); err != nil {
		return "", usagef("%q is not the number of an incident", id)
	}
	return api.Prefix + "/incidents/" + id, nil
}

func (a *app) showIncident(ctx context.Context, id string, all bool) error {
	path, err := incidentPath(id)
	if err != nil {
		return err
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	incident, err := client.Get[query.Incident](ctx, conn.Client, path, a.params())
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, incident)
	default:
		return export.Incident(a.stdout, &incident, all, time.Local)
	}
}

func (a *app) actionCommand(action model.Action, short string) *cobra.Command {
	var body api.Note
	cmd := &cobra.Command{
		Use:   string(action) + " ID",
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return a.act(cmd.Context(), args[0], action, body) },
	}
	if action == model.ActionAcknowledge {
		cmd.Aliases = []string{"ack"}
	}
	cmd.Flags().StringVar(&body.Note, "note", "", "a comment, as `TEXT`, recorded with your name")
	return cmd
}

func (a *app) act(ctx context.Context, id string, action model.Action, body api.Note) error {
	path, err := incidentPath(id)
	if err != nil {
		return err
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	incident, err := client.Send[query.Incident](ctx, conn.Client, http.MethodPost, path+"/"+string(action), a.params(), body)
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, incident)
	}
	_, err = fmt.Fprintf(a.stdout, "Incident %d is %s.\n", incident.ID, incident.Status)
	return err
}
