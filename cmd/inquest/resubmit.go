package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
)

func (a *app) resubmitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resubmit ID",
		Short:   "Print a script that runs an incident's victims again",
		Long:    "Print a shell script that requeues or submits again an incident's victims, without those that were rerun already. It runs nothing itself. Users get their own jobs.",
		Example: "  inquest incidents resubmit 8 >rerun.sh; less rerun.sh; sh rerun.sh",
		Args:    cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, conn site.Connection, args []string) error {
			path, err := incidentPath(args[0])
			if err != nil {
				return err
			}
			resubmission, err := client.Get[query.Resubmission](ctx, conn.Client, path+"/resubmission", a.params())
			switch {
			case err != nil:
				return err
			case a.flags.json:
				return printJSON(a.stdout, resubmission)
			default:
				_, err = io.WriteString(a.stdout, resubmission.Script)
				return err
			}
		}),
	}
}
