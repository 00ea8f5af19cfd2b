package main

import (
	"context"
	"fmt"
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

type nodesFlags struct {
	all, suspect bool
	bundle       string
}

func (a *app) nodesCommand() *cobra.Command {
	var flags nodesFlags
	cmd := &cobra.Command{
		Use:     "nodes [NODE]",
		Short:   "List the nodes that are down, draining or suspect, or say whether one is bad",
		Example: "  inquest nodes --suspect\n  inquest nodes n042\n  inquest nodes n042 --bundle n042.txt",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error {
			switch {
			case flags.suspect && (flags.all || len(args) == 1):
				return usagef("--suspect goes with neither --all nor a node's name")
			case flags.bundle != "" && len(args) == 0:
				return usagef("--bundle needs a node: inquest nodes NODE --bundle FILE")
			}
			return nil
		},
		RunE: a.connected(func(ctx context.Context, conn site.Connection, args []string) error {
			switch {
			case flags.bundle != "":
				return a.writeBundle(ctx, conn, args[0], flags.bundle)
			case len(args) == 1:
				return a.showNode(ctx, conn, args[0], flags.all)
			case flags.suspect:
				return a.rankNodes(ctx, conn)
			default:
				return a.listNodes(ctx, conn, flags.all)
			}
		}),
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "list every node, or more of one node's timeline")
	cmd.Flags().BoolVar(&flags.suspect, "suspect", false, "rank the nodes by their record of faults, in service or not")
	cmd.Flags().StringVar(&flags.bundle, "bundle", "", "write the node's record for its vendor to this text `FILE`, or to standard output for -")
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
