package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"inquest/config"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/render"
)

func (a *app) silenceCommand() *cobra.Command {
	var request query.SilenceRequest
	var length config.Duration
	cmd := &cobra.Command{
		Use:     "silence",
		Short:   "Mute the alerts that match all of the flags, for a time",
		Example: "  inquest alerts silence --nodes 'nid[001-016]' --for 4h --comment recabling",
		Args:    cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, conn site.Connection, _ []string) error {
			request.ExpiresAt = time.Now().Add(length.Std())
			return a.changeSilence(ctx, conn, http.MethodPost, "/silences", &request)
		}),
	}
	flags := cmd.Flags()
	flags.Var(&length, "for", "how long it lasts")
	flags.StringVar(&request.Key, "key", "", "match the alert with this `KEY`")
	flags.StringVar((*string)(&request.Kind), "kind", "", "match a `KIND`: incident, nodes, source or digest")
	flags.Int64Var((*int64)(&request.Incident), "incident", 0, "match the incident with this `ID`")
	flags.StringVar(&request.Partition, "partition", "", "match alerts that touch this `PARTITION`")
	flags.StringVar(&request.Nodes, "nodes", "", "match alerts whose nodes are all in this `HOSTLIST`")
	flags.BoolVar(&request.Everything, "everything", false, "match every alert")
	flags.StringVar(&request.Comment, "comment", "", "say why, in `TEXT`")
	cmd.MarkFlagsOneRequired("for")
	cmd.MarkFlagsOneRequired("key", "kind", "incident", "partition", "nodes", "everything")
	return cmd
}

func (a *app) unsilenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unsilence ID",
		Short: "End a silence now",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, conn site.Connection, args []string) error {
			return a.changeSilence(ctx, conn, http.MethodDelete, "/silences/"+url.PathEscape(args[0]), nil)
		}),
	}
}

func (a *app) changeSilence(ctx context.Context, conn site.Connection, method, path string, request *query.SilenceRequest) error {
	silence, err := client.Send[model.Silence](ctx, conn.Client, method, api.Prefix+path, a.params(), request)
	if client.HasStatus(err, http.StatusBadRequest) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	return silenceList().write(a, silence)
}

func (a *app) silencesCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "silences",
		Short: "List the active silences",
		Args:  cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, conn site.Connection, _ []string) error {
			return silenceList().print(ctx, a, conn, all)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list expired ones too")
	return cmd
}

func silenceList() apiList[model.Silence] {
	return apiList[model.Silence]{
		path: "/silences", empty: "No silence is active.",
		columns: []render.Column{{Title: "ID"}, {Title: "UNTIL"}, {Title: "BY"}, {Title: "MATCHES"}, {Title: "COMMENT"}},
		row: func(s *model.Silence) (string, []string) {
			return s.Cluster, []string{fmt.Sprint(s.ID), localTime(&s.ExpiresAt), s.By, s.Matches(), s.Comment}
		},
	}
}
