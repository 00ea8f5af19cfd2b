package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"time"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/human"
)

func nodePath(name string) string { return api.Prefix + "/nodes/" + url.PathEscape(name) }

func (a *app) showNode(ctx context.Context, conn site.Connection, name string, all bool) error {
	histories, err := client.All[query.NodeHistory](ctx, conn.Client, nodePath(name), a.params())
	if err == nil && a.flags.json {
		return printJSON(a.stdout, histories...)
	}
	for i := 0; i < len(histories) && err == nil; i++ {
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		err = export.Node(a.stdout, &histories[i], all, time.Local)
	}
	return err
}

func (a *app) rankNodes(ctx context.Context, conn site.Connection) error {
	params := a.params()
	params.Set("suspect", "true")
	nodes, err := client.All[query.NodeReport](ctx, conn.Client, api.Prefix+"/nodes", params)
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, nodes...)
	case len(nodes) == 0:
		_, err = fmt.Fprintln(a.stdout, "No node has had a fault of its own in the last 30 days of stored history.")
		return err
	}
	w, table := bufio.NewWriter(a.stdout), export.SuspectNodes(nodes)
	fmt.Fprintf(w, "%s with faults in the last 30 days of stored history, the worst first\n", human.Count(len(nodes), "node"))
	table.Write(w)
	return w.Flush()
}

func (a *app) writeBundle(ctx context.Context, conn site.Connection, name, file string) error {
	bundle, err := client.Get[query.NodeBundle](ctx, conn.Client, nodePath(name)+"/bundle", a.params())
	var text bytes.Buffer
	switch {
	case err == nil && a.flags.json:
		err = printJSON(&text, bundle)
	case err == nil:
		err = export.NodeBundle(&text, &bundle)
	}
	if err != nil {
		return err
	}
	if file == "-" {
		_, err = text.WriteTo(a.stdout)
		return err
	}
	if err := os.WriteFile(file, text.Bytes(), 0o600); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Wrote the record of %s, with %s of its log, as text to %s.\n", name, human.Count(len(bundle.Lines), "line"), file)
	return err
}
