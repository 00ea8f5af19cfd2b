// Package store keeps facts, verdicts and incidents in SQLite or MySQL. It is
// the only package that holds SQL.
//
// A Cluster reads one cluster's data through its View, and changes it in
// Update. Updates of one cluster never overlap, across processes too.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"inquest/internal/mysqlurl"
)

// ErrNotFound is returned for a single thing that is not stored.
var ErrNotFound = errors.New("not found")

// ErrEmpty is returned by Open, unless it is to create one, for a database that holds no store.
var ErrEmpty = errors.New("it is empty; `inquest serve` or `inquest import` fills it")

// ErrReadOnly is returned for a change to a store that was opened only for reading.
var ErrReadOnly = errors.New("the store is open only for reading")

// Memory is the location of a store that lasts only while it is open.
const Memory = ":memory:"

// Options adjusts Open.
type Options struct {
	// Create makes the store if there is none. Otherwise that is an error.
	Create bool
	// ReadOnly opens the store without changing it in any way; Update then fails
	// with ErrReadOnly. A store of an older format is read from a migrated temporary copy.
	ReadOnly bool
	// KeepFormat makes a read-only store spare that copy. Only Backup, Clusters,
	// Nodes and Format are then sure to work.
	KeepFormat bool
	// Now is the clock that stamps changes: time.Now if nil.
	Now func() time.Time
	// Lease is how long a writer may stall before MySQL takes its locks away.
	Lease time.Duration
}

// Store is an open database.
type Store struct {
	location   string // without secrets
	engine     engine
	now        func() time.Time
	statements statements
	format     int64
	readOnly   bool
	// original is the store of an older format that this one is a migrated copy of.
	original *Store
}

// engine is what differs between SQLite and MySQL.
type engine interface {
	dialect() *dialect
	// readers serves queries, and writers transactions.
	readers() *sql.DB
	writers() *sql.DB
	// exclusively runs migrate while no other process does.
	exclusively(ctx context.Context, migrate func() error) error
	// transient reports whether a transaction that failed so may be run again.
	transient(err error) bool
	// explain adds what a person can do about err.
	explain(err error) error
	leases
	close() error
}

// Open opens the store at location, a file's path or a mysql:// URL. Unless it is
// only to be read, that migrates it to this release's format.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	s := newStore(location, options)
	var err error
	if mysqlurl.Is(location) {
		s.location = mysqlurl.Redacted(location)
		s.engine, err = openMySQL(location, options)
	} else {
		s.engine, err = openSQLite(location, options)
	}
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", s.location, err)
	}
	ready, err := s.prepare(ctx, options)
	if err != nil {
		return nil, errors.Join(s.failure(err), s.Close())
	}
	return ready, nil
}

func newStore(location string, options Options) *Store {
	s := &Store{location: location, now: options.Now, readOnly: options.ReadOnly, statements: statements{kept: map[string]*sql.Stmt{}}}
	if s.now == nil {
		s.now = time.Now
	}
	return s
}

// prepare returns the store to work on: s itself, or a migrated copy of it.
func (s *Store) prepare(ctx context.Context, options Options) (_ *Store, err error) {
	if s.format, err = s.readFormat(ctx, options.Create); err != nil {
		return nil, err
	}
	switch {
	case options.ReadOnly && (options.KeepFormat || s.format == LatestFormat()):
		return s, nil
	case options.ReadOnly:
		return s.migratedCopy(ctx, options)
	}
	if err = s.migrateTo(ctx, LatestFormat()); err == nil && options.Create {
		err = s.restoreIndexes(ctx)
	}
	return s, err
}

// Format is the number of the last migration that the store has passed.
func (s *Store) Format() int64 { return s.format }

// Location says where the store is, without secrets.
func (s *Store) Location() string { return s.location }

// Ping reports whether the store answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Clusters(ctx)
	return err
}

// Close releases the store, and its lock if it holds one.
func (s *Store) Close() error {
	if s.original != nil {
		return errors.Join(s.engine.close(), s.original.Close())
	}
	return s.engine.close()
}
