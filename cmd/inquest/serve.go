package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"inquest/config"
)

type serveFlags struct {
	set                   *pflag.FlagSet
	poll, backfill        config.Duration
	listen, slurmdb, nats string
	once                  bool
}

func (a *app) serveCommand() *cobra.Command {
	defaults := config.Default()
	flags := &serveFlags{poll: defaults.Poll, backfill: defaults.Backfill}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon: watch the cluster, judge every job, and serve the API and the pages",
		Long: "Run the daemon: watch the cluster, judge every job, and serve the API and the pages.\n\n" +
			"It needs no config where sacct or LSF is found. SIGHUP reloads the config and the rules.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), flags) },
	}
	flags.set = cmd.Flags()
	flags.set.Var(&flags.poll, "poll", "how often each source is polled")
	flags.set.Var(&flags.backfill, "backfill", "how much history to fetch")
	flags.set.BoolVar(&flags.once, "once", false, "catch up, then exit")
	flags.set.StringVar(&flags.listen, "listen", "", "serve HTTP on `HOST:PORT` (default "+defaults.Listen+")")
	flags.set.StringVar(&flags.slurmdb, "slurmdb", "", "read slurmdbd's tables at this mysql:// `URL`, instead of calling sacct")
	flags.set.StringVar(&flags.nats, "nats", "", "publish alerts and verdicts to the NATS server at this `URL`")
	return cmd
}

// apply lays the flags over a config.
func (f *serveFlags) apply(c *config.Config) error {
	if f.set.Changed("poll") {
		c.Poll = f.poll
	}
	if f.set.Changed("backfill") {
		c.Backfill = f.backfill
	}
	c.Listen, c.SlurmDB.URL = cmp.Or(f.listen, c.Listen), cmp.Or(f.slurmdb, c.SlurmDB.URL)
	if f.nats != "" {
		c.Alerts.UseNATS(f.nats)
	}
	return c.Validate()
}

func (a *app) serve(ctx context.Context, flags *serveFlags) error {
	if err := flags.apply(&a.site.Config); err != nil {
		return usageError{err}
	}
	return a.site.Serve(ctx, flags.once, func() (config.Config, error) {
		next, err := a.loadConfig()
		if err == nil {
			err = flags.apply(&next)
		}
		return next, err
	})
}
