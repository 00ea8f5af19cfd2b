package store

import (
	"context"
	"strings"
)

// scatteredIndexes take each new attempt on another page, which every commit must then write.
var scatteredIndexes = []string{"attempts_by_user", "attempts_by_series"}

// Load runs a function that stores many attempts and judges none. Into an empty
// SQLite store it does so without the scattered indexes, and builds them afterwards.
// If it is cut short, the next one to open the store for writing does.
func (s *Store) Load(ctx context.Context, load func() error) error {
	engine, embedded := s.engine.(*sqliteEngine)
	if !embedded || engine.reserve() != nil {
		return load()
	}
	stored, err := collect(ctx, s.session(), scanOne[int], "SELECT 1 FROM attempts LIMIT 1")
	if err != nil {
		return err
	}
	for i := 0; len(stored) == 0 && i < len(scatteredIndexes); i++ {
		if _, err := engine.write.ExecContext(ctx, "DROP INDEX "+scatteredIndexes[i]); err != nil {
			return s.failure(err)
		}
	}
	if err := load(); err != nil {
		return err
	}
	return s.failure(s.restoreIndexes(ctx))
}

func (s *Store) restoreIndexes(ctx context.Context) error {
	engine, embedded := s.engine.(*sqliteEngine)
	if !embedded {
		return nil
	}
	schema, err := migrationFiles.ReadFile("migrations/00006_schema.sql")
	for _, statement := range sqliteDialect.statements(string(schema)) {
		for _, index := range scatteredIndexes {
			if on, found := strings.CutPrefix(statement, "CREATE INDEX "+index+" "); found && err == nil {
				// The sort takes as much memory again as the cache may.
				_, err = engine.write.ExecContext(ctx, "PRAGMA cache_size(-4000); CREATE INDEX IF NOT EXISTS "+index+" "+on+"; PRAGMA "+writerCache)
			}
		}
	}
	return err
}
