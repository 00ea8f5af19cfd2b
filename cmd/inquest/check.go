package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"inquest/daemon/check"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

func (a *app) checkCommand() *cobra.Command {
	var send bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test the config, each source and each destination, and say how to fix what fails",
		Long: "Test the config, each source and each destination, and say how to fix what fails.\n\n" +
			"Run it as the daemon's user, since the results depend on that user's permissions.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.printChecks(check.Run(cmd.Context(), a.site, send))
		},
	}
	cmd.Flags().BoolVar(&send, "send", false, "send a test alert to each destination")
	return cmd
}

func (a *app) printChecks(results []model.CheckResult) error {
	failed, width := 0, 0
	for _, result := range results {
		if width = max(width, len(result.Name)); result.Status == model.CheckFailed {
			failed++
		}
	}
	var err error
	if a.flags.json {
		err = printJSON(a.stdout, results...)
	} else {
		for _, result := range results {
			fmt.Fprintf(a.stdout, "%-8s %-*s  %s\n", result.Status, width, safetext.Printable(result.Name), safetext.Printable(result.Detail))
			if result.Fix != "" {
				fmt.Fprintf(a.stdout, "%-8s %-*s  → %s\n", "", width, "", safetext.Printable(result.Fix))
			}
		}
	}
	if failed > 0 {
		err = errors.Join(err, fmt.Errorf("%s failed", human.Count(failed, "check")))
	}
	return err
}
