package store

import (
	"context"
	"database/sql"
	"strings"
	"sync"
)

const (
	// A query with a list of more arguments is seldom the same twice.
	mostKeptArguments  = 12
	mostKeptStatements = 200
)

// statements are the readers' prepared queries. Planning one costs SQLite more than a look-up does.
type statements struct {
	mu   sync.Mutex
	kept map[string]*sql.Stmt
}

// read runs a query outside a transaction.
func (s *Store) read(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	db := s.engine.readers()
	if !s.engine.dialect().prepare || len(args) > mostKeptArguments && strings.Contains(query, " IN (") {
		return db.QueryContext(ctx, query, args...)
	}
	s.statements.mu.Lock()
	statement, full := s.statements.kept[query], len(s.statements.kept) >= mostKeptStatements
	s.statements.mu.Unlock()
	if statement == nil && full {
		return db.QueryContext(ctx, query, args...)
	}
	if statement == nil {
		fresh, err := db.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		statement = s.statements.keep(query, fresh)
	}
	return statement.QueryContext(ctx, args...)
}

// keep returns the statement to use, which is another if a racer came first.
func (s *statements) keep(query string, fresh *sql.Stmt) *sql.Stmt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kept := s.kept[query]; kept != nil {
		_ = fresh.Close() // it has not been used
		return kept
	}
	s.kept[query] = fresh
	return fresh
}
