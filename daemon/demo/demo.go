// Package demo runs the daemon on a simulated cluster, for `inquest demo`.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"inquest/collectors/fabric"
	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/pipeline"
	"inquest/daemon/sim"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/store"
)

const poll = 5 * time.Second

// Cluster returns a cluster with a fault of every kind behind it, three that still last, and one about to begin.
func Cluster(seed uint64, lsf bool, now time.Time) sim.Site {
	cluster := sim.Typical(seed, now)
	cluster.Faults = []sim.Style{sim.DrainedSwitch, sim.FlakySwitch, sim.BlackHole, sim.RackOutage, sim.StorageOutage}
	cluster.Staged = []sim.Staged{
		{Style: sim.Lemon, From: -4 * 24 * time.Hour, Span: 6 * 24 * time.Hour},
		{Style: sim.BadCable, From: -9 * time.Hour, Span: 20 * time.Hour},
		{Style: sim.DeadSwitch, From: -100 * time.Minute, Span: 4 * time.Hour},
		{Style: sim.RackOutage, From: time.Minute, Span: 20 * time.Minute},
	}
	if lsf {
		cluster.Scheduler, cluster.Fabric, cluster.Naming, cluster.Wiring = model.LSF, sim.InfiniBand, sim.Racked, sim.Consecutive
	}
	return cluster
}

// Config sets the site's own config aside but for who may see what, so that the demo touches neither its
// store and socket nor those who get its alerts. What target and listen leave open goes into folder, or on a free port.
func Config(own config.Config, folder string, target site.Target, listen string) (config.Config, error) {
	c := config.Default()
	c.Access, c.Poll, c.Settle = own.Access, config.Duration(poll), config.Duration(2*poll)
	c.Log.Format, c.Log.Level = own.Log.Format, slog.LevelError
	c.DB = cmp.Or(target.DB, filepath.Join(folder, "simulated.db"))
	c.Socket = cmp.Or(target.Socket, filepath.Join(folder, "sock"))
	if listen != "" {
		c.Listen = listen
	} else if probe, err := net.Listen("tcp", c.Listen); err != nil || probe.Close() != nil {
		c.Listen = "127.0.0.1:0"
	}
	return c, c.Validate()
}

// OpenStore refuses a store that holds any cluster.
func OpenStore(ctx context.Context, s *site.Site) (*store.Store, error) {
	db, err := s.OpenStore(ctx, true)
	if err != nil {
		return nil, err
	}
	clusters, err := db.Clusters(ctx)
	if err == nil && len(clusters) > 0 {
		err = fmt.Errorf("store %s is in use; simulated jobs go only into a new one", db.Location())
	}
	if err == nil {
		err = db.Reserve()
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Simulate judges the cluster's history into db. It returns the plan that keeps the cluster running, and what to try.
func Simulate(ctx context.Context, s *site.Site, db *store.Store, simulated sim.Site) (*daemon.Plan, Tour, error) {
	rules, err := s.Rules()
	if err != nil {
		return nil, Tour{}, err
	}
	simulator, examiner := sim.New(simulated, rules), s.Examiner(rules)
	plan := &daemon.Plan{Config: s.Config, Discover: func(ctx context.Context) ([]daemon.Watch, error) {
		cluster, err := db.Register(ctx, simulated.Name, simulated.Scheduler)
		if err != nil {
			return nil, err
		}
		watch := s.Watch(cluster, pipeline.Options{Examiner: examiner, Reader: simulator})
		watch.Sources = []pipeline.Source{{Source: simulator}}
		watch.Collectors = append(watch.Collectors, fabric.Metrics{Cluster: simulated.Name, Health: simulator.FabricHealth})
		return []daemon.Watch{watch}, nil
	}}
	if plan.Handler, err = s.Handler(db, examiner); err != nil {
		return nil, Tour{}, err
	}
	if err := daemon.New(db, s.Log, s.Version).Once(ctx, plan); err != nil {
		return nil, Tour{}, err
	}
	tour, err := planTour(ctx, db, simulated.Name)
	return plan, tour, err
}
