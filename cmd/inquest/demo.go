package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"inquest/collectors/fabric"
	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/daemon/sim"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

const demoPoll = 5 * time.Second

type demoFlags struct {
	listen string
	seed   uint64
	lsf    bool
	once   bool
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
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "simulate another history for another `NUMBER`")
	cmd.Flags().BoolVar(&flags.lsf, "lsf", false, "simulate an LSF site on InfiniBand, not a Slurm site on Slingshot")
	cmd.Flags().BoolVar(&flags.once, "once", false, "judge the history into the store that --db names, then exit")
	return cmd
}

// site has a fault of every kind behind it, three that still last, and one about to begin.
func (f *demoFlags) site(now time.Time) sim.Site {
	site := sim.Typical(f.seed, now)
	site.Faults = []sim.Style{sim.DrainedSwitch, sim.FlakySwitch, sim.BlackHole, sim.RackOutage, sim.StorageOutage}
	site.Staged = []sim.Staged{
		{Style: sim.Lemon, From: -4 * 24 * time.Hour, Span: 6 * 24 * time.Hour},
		{Style: sim.BadCable, From: -9 * time.Hour, Span: 20 * time.Hour},
		{Style: sim.DeadSwitch, From: -100 * time.Minute, Span: 4 * time.Hour},
		{Style: sim.RackOutage, From: time.Minute, Span: 20 * time.Minute},
	}
	if f.lsf {
		site.Scheduler, site.Fabric, site.Naming, site.Wiring = model.LSF, sim.InfiniBand, sim.Racked, sim.Consecutive
	}
	return site
}

func (a *app) demo(ctx context.Context, flags demoFlags) error {
	if flags.once && a.flags.db == "" {
		return usagef("--once needs --db, or nothing would be left to look at")
	}
	folder, err := os.MkdirTemp("", "inquest-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := a.configureDemo(folder, flags); err != nil {
		return err
	}
	s, err := a.openDemoStore(ctx)
	if err != nil {
		return err
	}
	defer s.Close()

	site := flags.site(time.Now())
	fmt.Fprintf(a.stdout, "Simulating %s of a cluster of %s. Nothing here is real.\n",
		human.Count(int(site.Length.Hours()/24), "day"), human.Count(site.Nodes, "node"))
	plan, err := a.demoPlan(s, site)
	if err != nil {
		return err
	}
	if err := daemon.New(s, a.log, buildVersion()).Once(ctx, plan); err != nil {
		return err
	}
	tour, err := planTour(ctx, s, site.Name)
	if err != nil {
		return err
	}
	if flags.once {
		tour.print(a, "--db "+safetext.ShellWord(s.Location()))
		return nil
	}
	return a.runDaemon(ctx, daemon.New(s, a.log, buildVersion()), plan, nil, func(url, socket string) {
		tour.print(a, "--socket "+safetext.ShellWord(socket))
		fmt.Fprintf(a.stdout, "\nThe pages are at %s, and the metrics at %[1]s/metrics.\n", url)
		fmt.Fprintln(a.stdout, "The cluster runs on, and a rack will lose power in a minute. Ctrl-C ends the demo.")
	})
}

// configureDemo sets the site's own config aside, so that the demo touches
// neither its store and socket nor those who get its alerts.
func (a *app) configureDemo(folder string, flags demoFlags) error {
	access := a.config.Access
	a.config = config.Default()
	a.config.Access, a.config.Poll, a.config.Settle = access, config.Duration(demoPoll), config.Duration(2*demoPoll)
	a.config.DB = cmp.Or(a.flags.db, filepath.Join(folder, "simulated.db"))
	a.config.Socket = cmp.Or(a.flags.socket, filepath.Join(folder, "sock"))
	if flags.listen != "" {
		a.config.Listen = flags.listen
	} else if probe, err := net.Listen("tcp", a.config.Listen); err != nil || probe.Close() != nil {
		a.config.Listen = "127.0.0.1:0"
	}
	a.logLevel.Set(slog.LevelError)
	if err := a.config.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

func (a *app) openDemoStore(ctx context.Context) (*store.Store, error) {
	s, err := a.openStore(ctx, true)
	if err != nil {
		return nil, err
	}
	clusters, err := s.Clusters(ctx)
	if err == nil && len(clusters) > 0 {
		err = fmt.Errorf("store %s is in use; simulated jobs go only into a new one", s.Location())
	}
	if err == nil {
		err = s.Reserve()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (a *app) demoPlan(s *store.Store, site sim.Site) (*daemon.Plan, error) {
	catalogue, err := a.loadRules()
	if err != nil {
		return nil, err
	}
	simulator := sim.New(site, catalogue)
	w := &wiring{app: a, store: s, catalogue: catalogue, examiner: a.examinerWith(catalogue)}
	plan := &daemon.Plan{Config: a.config, Discover: func(ctx context.Context) ([]daemon.Watch, error) {
		cluster, err := s.Register(ctx, site.Name, site.Scheduler)
		if err != nil {
			return nil, err
		}
		watch := daemon.Watch{
			Cluster: cluster, States: usualStates(site.Scheduler), Sources: []pipeline.Source{{Source: simulator}},
			Pipeline: pipeline.Options{Examiner: w.examiner, Reader: simulator},
		}
		w.addIncidentMetrics(&watch)
		w.addAlerts(&watch)
		watch.Collectors = append(watch.Collectors, fabric.Metrics{Cluster: site.Name, Health: simulator.FabricHealth})
		return []daemon.Watch{watch}, nil
	}}
	plan.Handler, err = a.handler(&query.Service{Store: s, Examiner: w.examiner, Now: time.Now})
	return plan, err
}
