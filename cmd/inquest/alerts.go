package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"inquest/alerts"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
)

func (a *app) alertsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "alerts",
		Short: "List firing and recently resolved alerts, and manage silences",
		Args:  cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, conn site.Connection, _ []string) error {
			if err := alertList().print(ctx, a, conn, all); err != nil || a.flags.json {
				return err
			}
			return a.warnOfUndelivered(ctx, conn)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every stored alert")
	cmd.AddCommand(
		&cobra.Command{Use: "show KEY", Short: "Show one alert in full", Args: cobra.ExactArgs(1), RunE: a.connected(a.showAlert)},
		deliveryList().command(a, "destinations", "List each destination's backlog, refusals and last problem"),
		refusalList().command(a, "refused", "List the messages that destinations have permanently rejected"),
		a.silenceCommand(), a.silencesCommand(), a.unsilenceCommand(),
	)
	return cmd
}

func alertList() apiList[model.Alert] {
	return apiList[model.Alert]{
		path: "/alerts", empty: "No alert is firing.",
		columns: []render.Column{{Title: "STATUS"}, {Title: "SEVERITY"}, {Title: "SINCE"}, {Title: "ALERT"}, {Title: "KEY"}},
		row: func(alert *model.Alert) (string, []string) {
			status := string(alert.Status)
			if alert.Event == model.EventFolded {
				status = string(alert.Event)
			} else if alert.Status == model.AlertFiring && alert.SilencedBy != 0 {
				status = "silenced"
			}
			return alert.Cluster, []string{status, string(alert.Severity), localTime(&alert.Since), alert.Title, alert.Key}
		},
	}
}

func deliveryList() apiList[model.Delivery] {
	return apiList[model.Delivery]{
		path: "/destinations", empty: "No destination has been set.",
		columns: []render.Column{
			{Title: "DESTINATION"}, {Title: "FEED"}, {Title: "WAITING", Right: true}, {Title: "REFUSED", Right: true},
			{Title: "LAST DELIVERY"}, {Title: "FAILING SINCE"}, {Title: "PROBLEM"},
		},
		row: func(d *model.Delivery) (string, []string) {
			return d.Cluster, []string{
				d.Destination, string(d.Feed), strconv.Itoa(d.Waiting), strconv.Itoa(d.Refused),
				localTime(&d.DeliveredAt), localTime(&d.FailingSince), d.Problem,
			}
		},
	}
}

func refusalList() apiList[model.Refusal] {
	return apiList[model.Refusal]{
		path: "/refusals", empty: "No message has been refused.",
		columns: []render.Column{{Title: "AT"}, {Title: "DESTINATION"}, {Title: "MESSAGE"}, {Title: "REASON"}},
		row: func(r *model.Refusal) (string, []string) {
			return r.Cluster, []string{localTime(&r.At), r.Destination, r.MessageID, r.Reason}
		},
	}
}

// warnOfUndelivered keeps a list of alerts from suggesting that everyone has had them.
func (a *app) warnOfUndelivered(ctx context.Context, conn site.Connection) error {
	deliveries, err := client.All[model.Delivery](ctx, conn.Client, api.Prefix+"/destinations", a.params())
	for _, d := range deliveries {
		if !d.FailingSince.IsZero() {
			fmt.Fprintf(a.stdout, "\nDestination %s is not accepting %s, and %d are queued: see `inquest alerts destinations`.\n", d.Destination, d.Feed, d.Waiting)
		}
		if d.Refused > 0 {
			fmt.Fprintf(a.stdout, "\nDestination %s has refused %s: see `inquest alerts refused`.\n", d.Destination, human.Count(d.Refused, "message"))
		}
	}
	return err
}

func (a *app) showAlert(ctx context.Context, conn site.Connection, args []string) error {
	alert, err := client.Get[model.Alert](ctx, conn.Client, api.Prefix+"/alerts/"+url.PathEscape(args[0]), a.params())
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, alert)
	}
	_, err = fmt.Fprintf(a.stdout, "%s\n\n%s", alerts.Headline(&alert), alerts.Body(&alert, time.Local))
	return err
}
