package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes one moment's state of the store, in the format that it has, to a
// new SQLite file, while daemons go on working. The file appears only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) (clusters []string, err error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or(err, fmt.Errorf("%s exists, and nothing is ever overwritten", path))
	}
	file, linkable, err := createUnnamed(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	backup, err := s.snapshotTo(ctx, file, newStore(path, Options{}))
	if err != nil {
		return nil, err
	}
	defer backup.Close()
	if clusters, err = collect(ctx, backup.session(), scanOne[string], "SELECT name FROM clusters ORDER BY name"); err != nil {
		return nil, err
	}
	if linkable {
		return clusters, cmp.Or(file.Sync(), linkUnnamed(file, path))
	}
	return clusters, copyUnnamed(file, path)
}

// migratedCopy copies a store into a temporary file, and brings that to this release's format.
func (s *Store) migratedCopy(ctx context.Context, options Options) (*Store, error) {
	file, _, err := createUnnamed(os.TempDir())
	if err != nil {
		return nil, err
	}
	copied, err := s.snapshotTo(ctx, file, newStore(s.location, Options{Now: options.Now}))
	if err == nil {
		if err = copied.migrateTo(ctx, LatestFormat()); err == nil {
			copied.readOnly, copied.original = true, s
			return copied, nil
		}
		err = errors.Join(err, copied.Close())
	}
	return nil, fmt.Errorf("it has format %d, and a migrated copy could not be made in %s; set TMPDIR, or run `inquest db migrate`: %w", s.format, os.TempDir(), err)
}

// snapshotTo makes to a store in an empty file, which it then owns, with the content and format of s.
func (s *Store) snapshotTo(ctx context.Context, file *os.File, to *Store) (_ *Store, err error) {
	uri, release := registerFile(file)
	engine := &sqliteEngine{release: release}
	if err := engine.connect(uri, ""); err != nil {
		release()
		return nil, err
	}
	to.engine = engine
	if from, embedded := s.engine.(*sqliteEngine); embedded {
		to.format, err = s.format, to.failure(from.vacuumInto(ctx, uri))
	} else if err = to.migrateTo(ctx, s.format); err == nil {
		_, err = s.CopyTo(ctx, to, "")
	}
	if err != nil {
		return nil, errors.Join(err, to.Close())
	}
	return to, nil
}

func (e *sqliteEngine) vacuumInto(ctx context.Context, uri string) error {
	conn, err := e.read.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The pragma forbids writing to the copy too.
	if _, err := conn.ExecContext(ctx, "PRAGMA query_only(false)"); err != nil {
		return err
	}
	_, err = conn.ExecContext(ctx, "VACUUM INTO ?", uri)
	_, restoreErr := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA query_only(true)")
	return errors.Join(err, restoreErr)
}
