package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

func (a *app) viewCommand() *cobra.Command {
	var listen, timezone string
	cmd := &cobra.Command{
		Use:   "view",
		Short: "Serve the web pages from a store or a backup, read-only; needs no scheduler",
		Long: "Serve the web pages and the API from the store that --db names.\n\n" +
			"It polls nothing, judges nothing again, sends nothing, and does not change the store.",
		Example: "  inquest import --db history.db jobs.txt\n  inquest view --db history.db",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if a.flags.Socket != "" || a.flags.Server != "" {
				return usagef("view reads a store, not a daemon; name one with --db")
			}
			zone := time.Local
			if timezone != "" {
				if zone, err = time.LoadLocation(timezone); err != nil {
					return usagef("--timezone: %q is not a zone, such as UTC, Europe/Oslo or America/Chicago", timezone)
				}
			}
			return a.site.View(cmd.Context(), listen, zone, func(url, token string) {
				fmt.Fprintf(a.stdout, "The pages are at %s. Ctrl-C ends them.\nIf they ask you to sign in, use this token: %s\n", url, token)
			})
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "serve HTTP on `HOST:PORT` (default 127.0.0.1:9748, or a free port)")
	cmd.Flags().StringVar(&timezone, "timezone", "", "show times in this `ZONE`, such as UTC or Europe/Oslo (default: this host's)")
	a.addRulesFlag(cmd)
	return cmd
}
