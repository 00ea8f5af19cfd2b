package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/render"
)

func (a *app) nodesCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "nodes [NODE]",
		Short: "List the nodes that are down or draining, or show one node's history",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			conn, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			if len(args) == 1 {
				return a.showNode(cmd.Context(), conn, args[0])
			}
			return a.listNodes(cmd.Context(), conn, all)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every node")
	return cmd
}

func (a *app) listNodes(ctx context.Context, conn site.Connection, all bool) error {
	params := a.params()
	params.Set("all", strconv.FormatBool(all))
	nodes, err := client.All[query.NodeReport](ctx, conn.Client, api.Prefix+"/nodes", params)
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, nodes...)
	}
	empty := "No node is down or draining."
	if all {
		empty = "No node is known."
	}
	return nodeTable(nodes...).write(a.stdout, empty)
}

func nodeTable(nodes ...query.NodeReport) *clusterTable {
	table := &clusterTable{Table: render.Table{Columns: []render.Column{
		{Title: "NODE"}, {Title: "STATE"}, {Title: "SINCE"}, {Title: "BY"}, {Title: "REASON", Max: 60}, {Title: "COST"},
	}}}
	for _, n := range nodes {
		table.add(n.Cluster, n.Name, string(n.Availability), localTime(&n.Since), n.By, n.Reason, costOf(n))
	}
	return table
}

func costOf(n query.NodeReport) string {
	const mostNamed = 4
	if n.JobCount == 0 {
		return ""
	}
	cost := fmt.Sprintf("%s, %.1f node-hours", human.Count(n.JobCount, "job"), n.NodeHoursLost)
	if named := n.Jobs[:min(len(n.Jobs), mostNamed)]; len(named) > 0 {
		if cost += ": " + strings.Join(named, " "); len(named) < n.JobCount {
			cost += " …"
		}
	}
	return cost
}

func (a *app) showNode(ctx context.Context, conn site.Connection, name string) error {
	histories, err := client.All[query.NodeHistory](ctx, conn.Client, api.Prefix+"/nodes/"+url.PathEscape(name), a.params())
	if err != nil {
		return err
	}
	if a.flags.json {
		return printJSON(a.stdout, histories...)
	}
	var reports []query.NodeReport
	events := clusterTable{Table: render.Table{Columns: []render.Column{
		{Title: "FROM"}, {Title: "UNTIL"}, {Title: "STATE"}, {Title: "BY"}, {Title: "REASON"},
	}}}
	for _, history := range histories {
		reports = append(reports, history.NodeReport)
		for _, e := range history.Events {
			events.add(history.Cluster, localTime(&e.Start), localTime(&e.End), string(e.Availability), e.By, e.Reason)
		}
	}
	if err := nodeTable(reports...).write(a.stdout, ""); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	return events.write(a.stdout, "It has not been out of service in the stored history.")
}
