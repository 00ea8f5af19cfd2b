package main

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

func (a *app) actionsCommand() *cobra.Command {
	var incident uint
	cmd := &cobra.Command{
		Use:   "actions",
		Short: "List the nodes that inquest drained, or would have drained",
		Args:  cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, conn site.Connection, _ []string) error {
			params := a.params()
			if incident != 0 {
				params.Set("incident", fmt.Sprint(incident))
			}
			drains, err := client.All[model.Drain](ctx, conn.Client, api.Prefix+"/actions", params)
			if err != nil {
				return err
			}
			if err := drainList().write(a, drains...); err != nil || a.flags.json {
				return err
			}
			states, err := client.All[model.DrainState](ctx, conn.Client, api.Prefix+"/actions/state", a.params())
			for i := range states {
				fmt.Fprintf(a.stdout, "\n%s\n", describeDrainState(&states[i]))
			}
			return err
		}),
	}
	cmd.Flags().UintVar(&incident, "incident", 0, "only those of the incident with this `ID`")
	cmd.AddCommand(&cobra.Command{
		Use: "reset", Short: "Allow draining again after a cap has stopped it", Args: cobra.NoArgs, RunE: a.connected(a.resetDrains),
	})
	return cmd
}

func drainList() apiList[model.Drain] {
	return apiList[model.Drain]{
		empty: "No incident has called for a drain.",
		columns: []render.Column{
			{Title: "AT"}, {Title: "INCIDENT", Right: true}, {Title: "NODES", Max: 40}, {Title: "STATUS"}, {Title: "JOBS LOST SINCE", Right: true}, {Title: "DETAIL"},
		},
		row: func(d *model.Drain) (string, []string) {
			return d.Cluster, []string{localTime(&d.At), fmt.Sprint(d.Incident), d.Nodes, string(d.Status), strconv.Itoa(d.JobsLostSince), d.Detail}
		},
	}
}

func describeDrainState(state *model.DrainState) string {
	switch {
	case state.WatchedSince.IsZero():
		return "No daemon has watched cluster " + state.Cluster + ", and inquest never acts on history."
	case !state.Enabled:
		return "Draining is off on cluster " + state.Cluster + ": inquest only records what it would do. actions.drain.enabled turns it on."
	case state.Stop != nil:
		return fmt.Sprintf("Draining has been stopped on cluster %s since %s, by incident %d: %s.\nAllow it again with `inquest actions reset`.",
			state.Cluster, localTime(&state.Stop.At), state.Stop.Incident, safetext.Printable(state.Stop.Detail))
	default:
		return "Draining is on for cluster " + state.Cluster + "."
	}
}

func (a *app) resetDrains(ctx context.Context, conn site.Connection, _ []string) error {
	state, err := client.Send[model.DrainState](ctx, conn.Client, http.MethodPost, api.Prefix+"/actions/reset", a.params(), struct{}{})
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, state)
	}
	_, err = fmt.Fprintln(a.stdout, describeDrainState(&state))
	return err
}
