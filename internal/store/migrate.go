package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/pressly/goose/v3"
)

// A released migration never changes: add a file with the next number.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

const versionTable = "inquest_version"

// LatestFormat is the format that this release writes.
func LatestFormat() int64 {
	files, _ := migrationFiles.ReadDir("migrations") // they are built in, and tested
	latest, _ := goose.NumericComponent(files[len(files)-1].Name())
	return latest
}

// readFormat returns 0 for an empty database, if that may be filled.
func (s *Store) readFormat(ctx context.Context, create bool) (int64, error) {
	tables, err := s.tables(ctx)
	if err != nil {
		return 0, err
	}
	var format sql.NullInt64
	switch {
	case slices.Contains(tables, versionTable):
		if err := s.engine.readers().QueryRowContext(ctx, "SELECT MAX(version_id) FROM "+versionTable).Scan(&format); err != nil {
			return 0, err
		}
	case len(tables) > 0:
		return 0, fmt.Errorf("it holds another program's tables, such as %q; inquest needs a database of its own", tables[0])
	}
	switch {
	case format.Int64 == 0 && !create:
		return 0, ErrEmpty
	case format.Int64 > LatestFormat():
		return 0, fmt.Errorf("a newer release wrote it (format %d; this one reads up to %d); upgrade inquest, or restore a backup", format.Int64, LatestFormat())
	}
	return format.Int64, nil
}

func (s *Store) migrateTo(ctx context.Context, format int64) error {
	if s.format == format {
		return nil
	}
	migrations, err := s.migrations()
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.engine.dialect().goose, s.engine.writers(), nil,
		goose.WithGoMigrations(migrations...), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	return s.engine.exclusively(ctx, func() error {
		if _, err := provider.UpTo(ctx, format); err != nil {
			return err
		}
		s.format = format
		return nil
	})
}

func (s *Store) migrations() ([]*goose.Migration, error) {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, file := range files {
		text, readErr := migrationFiles.ReadFile(path.Join("migrations", file.Name()))
		version, nameErr := goose.NumericComponent(file.Name())
		if err := errors.Join(readErr, nameErr); err != nil {
			return nil, err
		}
		up := &goose.GoFunc{RunTx: runStatements(s.engine.dialect().statements(string(text)))}
		migrations = append(migrations, goose.NewGoMigration(version, up, nil))
	}
	return migrations, nil
}

// MySQL commits each statement of a migration by itself, so one that was cut
// short runs again over what it had done: tables are created IF NOT EXISTS, and
// an index that exists is no error.
func runStatements(statements []string) func(context.Context, *sql.Tx) error {
	return func(ctx context.Context, tx *sql.Tx) error {
		for _, statement := range statements {
			if _, err := tx.ExecContext(ctx, statement); err != nil && !isMySQLError(err, mysqlDuplicateIndex) {
				return fmt.Errorf("%.50s: %w", statement, err)
			}
		}
		return nil
	}
}

func (s *Store) tables(ctx context.Context) ([]string, error) {
	return collect(ctx, s.session(), scanOne[string], s.engine.dialect().listTables)
}
