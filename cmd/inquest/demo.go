package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"inquest/config"
	"inquest/daemon/demo"
	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/safetext"
)

type demoFlags struct {
	listen    string
	seed      uint64
	lsf, once bool
}

func (a *app) demoCommand() *cobra.Command {
	var flags demoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve a simulated cluster with planted faults; needs no scheduler",
		Long: "Simulate some days of a cluster with planted faults, judge them as the daemon would, and keep it running.\n\n" +
			"It sends no alert, and leaves nothing behind unless --db names a new store to keep.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context(), flags) },
	}
	cmd.Flags().StringVar(&flags.listen, "listen", "", "serve HTTP on `HOST:PORT` (default "+config.Default().Listen+", or a free port)")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "the random seed; another `NUMBER` gives another history")
	cmd.Flags().BoolVar(&flags.lsf, "lsf", false, "simulate an LSF site on InfiniBand, not a Slurm site on Slingshot")
	cmd.Flags().BoolVar(&flags.once, "once", false, "judge the history into the store that --db names, then exit")
	return cmd
}

func (a *app) demo(ctx context.Context, flags demoFlags) error {
	if flags.once && a.flags.DB == "" {
		return usagef("--once needs --db, or nothing would be left to look at")
	}
	folder, err := os.MkdirTemp("", "inquest-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	settings, err := demo.Config(a.site.Config, folder, a.flags.Target, flags.listen)
	if err != nil {
		return usageError{err}
	}
	s := site.New(settings, buildVersion(), a.stderr)
	db, err := demo.OpenStore(ctx, s)
	if err != nil {
		return err
	}
	defer db.Close()

	cluster := demo.Cluster(flags.seed, flags.lsf, time.Now())
	fmt.Fprintf(a.stdout, "Simulating %s of a cluster of %s. Nothing here is real.\n",
		human.Count(int(cluster.Length.Hours()/24), "day"), human.Count(cluster.Nodes, "node"))
	plan, tour, err := demo.Simulate(ctx, s, db, cluster)
	if err != nil {
		return err
	}
	if flags.once {
		a.printTour(tour, "--db "+safetext.ShellWord(db.Location()))
		return nil
	}
	return s.Run(ctx, db, plan, nil, func(url, socket string) {
		a.printTour(tour, "--socket "+safetext.ShellWord(socket))
		fmt.Fprintf(a.stdout, "\nThe pages are at %s, and the metrics at %[1]s/metrics.\n", url)
		fmt.Fprintln(a.stdout, "The cluster runs on, and a rack will lose power in a minute. Ctrl-C ends the demo.")
	})
}

// printTour lists the commands, each with the flag that points it at the demo.
func (a *app) printTour(t demo.Tour, target string) {
	fmt.Fprintf(a.stdout, "Judged %s, and found %s. Try:\n\n", human.Count(t.Attempts, "simulated job"), human.Count(t.Incidents, "incident"))
	width := 0
	for _, stop := range t.Stops {
		width = max(width, len(stop.Command))
	}
	for _, stop := range t.Stops {
		fmt.Fprintf(a.stdout, "  inquest %-*s %s  # %s\n", width, stop.Command, target, stop.Shows)
	}
}
