package site

import (
	"context"
	"errors"
	"net"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sync/errgroup"

	"inquest/config"
	"inquest/daemon"
	"inquest/internal/store"
)

// Serve runs the daemon until ctx ends or, with once, until it has caught up.
// At each SIGHUP it calls reload for the new config.
func (s *Site) Serve(ctx context.Context, once bool, reload func() (config.Config, error)) error {
	// Before the store is opened, so that a mistake leaves no empty one behind.
	if _, err := s.Schedulers(); err != nil {
		return err
	}
	db, err := s.ReserveStore(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	plan, err := s.plan(db)
	if err != nil {
		return err
	}
	if once {
		return daemon.New(db, s.Log, s.Version).Once(ctx, plan)
	}
	return s.Run(ctx, db, plan, s.reloadOnHangup(ctx, db, reload), func(url, socket string) {
		s.Log.Info("serving", "url", url, "socket", socket, "store", db.Location(), "version", s.Version)
	})
}

// Run listens, says where through announce, and runs until ctx ends.
func (s *Site) Run(ctx context.Context, db *store.Store, plan *daemon.Plan, replans <-chan *daemon.Plan, announce func(url, socket string)) error {
	port, url, err := s.listenTCP()
	if err != nil {
		return err
	}
	defer port.Close()
	listeners, path := []net.Listener{port}, s.socketPath()
	switch socket, err := daemon.ListenSocket(path); {
	case err == nil:
		listeners = append(listeners, socket)
	case s.Config.Socket != "":
		return err
	default:
		s.Log.Warn("serving without a socket; name another with --socket", "error", err)
		path = ""
	}
	announce(url, path)

	d := daemon.New(db, s.Log, s.Version)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return d.Run(ctx, plan, replans) })
	group.Go(func() error { return d.Serve(ctx, listeners...) })
	return group.Wait()
}

// reloadOnHangup makes a new plan at each SIGHUP. After a mistake the old one stays.
func (s *Site) reloadOnHangup(ctx context.Context, db *store.Store, reload func() (config.Config, error)) <-chan *daemon.Plan {
	hangups, replans := make(chan os.Signal, 1), make(chan *daemon.Plan)
	signal.Notify(hangups, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { signal.Stop(hangups); close(hangups) })
	go func() {
		for range hangups {
			plan, err := s.replan(db, reload)
			if err != nil {
				s.Log.Error("not reloaded; the old config and rules stay", "error", err)
				continue
			}
			select {
			case replans <- plan:
				s.Log.Info("reloaded the config and the rules")
			case <-ctx.Done():
			}
		}
	}()
	return replans
}

func (s *Site) replan(db *store.Store, reload func() (config.Config, error)) (*daemon.Plan, error) {
	next := *s
	var err error
	if next.Config, err = reload(); err != nil {
		return nil, err
	}
	was, now := &s.Config, &next.Config
	if now.DB != was.DB || now.Listen != was.Listen || now.Socket != was.Socket || now.Lease != was.Lease || now.Log.Format != was.Log.Format ||
		now.Access.TLS != was.Access.TLS {
		return nil, errors.New("db, listen, socket, lease, log.format and access.tls change only with a restart")
	}
	plan, err := next.plan(db)
	if err == nil {
		s.LogLevel.Set(now.Log.Level)
	}
	return plan, err
}
