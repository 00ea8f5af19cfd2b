// Package site builds a site from its config: the store, the rules, each
// scheduler and source, the alerts, and the daemon or a connection to it.
package site

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"inquest/config"
	"inquest/internal/accounts"
	"inquest/internal/command"
	"inquest/internal/scan"
	"inquest/internal/store"
)

// Site is one reading of the config, and what every part built from it shares.
type Site struct {
	Config   config.Config
	Version  string
	Log      *slog.Logger
	LogLevel *slog.LevelVar
	Runner   command.Runner
	Accounts *accounts.Directory
}

// New returns a site that logs to w. It opens and calls nothing yet.
func New(settings config.Config, version string, w io.Writer) *Site {
	runner, level := command.System{}, new(slog.LevelVar)
	level.Set(settings.Log.Level)
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewTextHandler(w, options)
	if settings.Log.Format == config.LogJSON {
		handler = slog.NewJSONHandler(w, options)
	}
	return &Site{Config: settings, Version: version, Log: slog.New(handler), LogLevel: level, Runner: runner, Accounts: accounts.NewDirectory(runner)}
}

// Rules loads the built-in rules and the site's own.
func (s *Site) Rules() (*scan.Catalogue, error) { return scan.Load(s.Config.Rules.SiteDir()) }

// OpenStore opens the store that the config names for writing, which migrates it.
func (s *Site) OpenStore(ctx context.Context, create bool) (*store.Store, error) {
	return store.Open(ctx, s.StoreLocation(), store.Options{Create: create, Lease: s.Config.Lease.Std()})
}

// ReadStore opens the store without changing it.
func (s *Site) ReadStore(ctx context.Context) (*store.Store, error) {
	slow := time.AfterFunc(3*time.Second, func() {
		s.Log.Warn("the store is slow to open; one of an older format is read from a migrated copy, until `inquest db migrate` upgrades it")
	})
	defer slow.Stop()
	return store.Open(ctx, s.StoreLocation(), store.Options{ReadOnly: true})
}

// InspectStore is ReadStore for a caller that can work with any format: see store.Options.KeepFormat.
func (s *Site) InspectStore(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, s.StoreLocation(), store.Options{ReadOnly: true, KeepFormat: true})
}

// ReserveStore opens or creates the store for a process that will run the pipeline on it.
func (s *Site) ReserveStore(ctx context.Context) (*store.Store, error) {
	db, err := s.OpenStore(ctx, true)
	if err != nil {
		return nil, err
	}
	if err := db.Reserve(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
