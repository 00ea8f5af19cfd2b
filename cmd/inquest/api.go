package main

import (
	"context"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/site"
	"inquest/internal/render"
)

func (a *app) connect(ctx context.Context) (site.Connection, error) {
	return a.site.Connect(ctx, a.flags.Target)
}

// params begins a request's parameters with the cluster that the flag picks.
func (a *app) params() url.Values {
	params := url.Values{}
	if a.flags.cluster != "" {
		params.Set("cluster", a.flags.cluster)
	}
	return params
}

// connected makes a command's function of one that needs a connection.
func (a *app) connected(run func(context.Context, site.Connection, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		conn, err := a.connect(cmd.Context())
		if err != nil {
			return err
		}
		defer conn.Close()
		return run(cmd.Context(), conn, args)
	}
}

// apiList is one of the API's lists, and how it looks on a terminal.
type apiList[T any] struct {
	path    string
	empty   string
	columns []render.Column
	row     func(*T) (cluster string, cells []string)
}

func (l apiList[T]) command(a *app, use, short string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: a.connected(func(ctx context.Context, conn site.Connection, _ []string) error {
		return l.print(ctx, a, conn, false)
	})}
}

func (l apiList[T]) print(ctx context.Context, a *app, conn site.Connection, all bool) error {
	params := a.params()
	params.Set("all", strconv.FormatBool(all))
	items, err := client.All[T](ctx, conn.Client, api.Prefix+l.path, params)
	if err != nil {
		return err
	}
	return l.write(a, items...)
}

func (l apiList[T]) write(a *app, items ...T) error {
	if a.flags.json {
		return printJSON(a.stdout, items...)
	}
	table := clusterTable{Table: render.Table{Columns: l.columns}}
	for i := range items {
		cluster, cells := l.row(&items[i])
		table.add(cluster, cells...)
	}
	return table.write(a.stdout, l.empty)
}
