package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// session runs statements, in a transaction or outside one.
type session struct {
	store      *Store
	tx         *sql.Tx              // nil outside a transaction
	statements map[string]*sql.Stmt // prepared in tx, which closes them
}

func (s *Store) session() *session { return &session{store: s} }

func (s *session) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := s.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := s.tx.PrepareContext(ctx, query)
	if err == nil {
		s.statements[query] = statement
	}
	return statement, err
}

func (s *session) query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	switch {
	case s.tx == nil:
		return s.store.read(ctx, query, args)
	case !s.store.engine.dialect().prepare:
		return s.tx.QueryContext(ctx, query, args...)
	}
	statement, err := s.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// exec runs a statement of a transaction.
func (s *session) exec(ctx context.Context, query string, args ...any) error {
	if !s.store.engine.dialect().prepare {
		_, err := s.tx.ExecContext(ctx, query, args...)
		return s.store.failure(err)
	}
	statement, err := s.prepared(ctx, query)
	if err == nil {
		_, err = statement.ExecContext(ctx, args...)
	}
	return s.store.failure(err)
}

// replace writes whole rows over any that have the same key. The target is a
// table with its columns: "outputs (cluster, attempt, body)".
func (s *session) replace(ctx context.Context, target string, rows ...[]any) error {
	return s.insert(ctx, "REPLACE INTO "+target, "", rows)
}

// upsert is replace for rows that combine with the stored one. In the
// assignments, {column} is the value that is being inserted.
func (s *session) upsert(ctx context.Context, target, assignments string, rows ...[]any) error {
	d := s.store.engine.dialect()
	assignments = proposedWord.ReplaceAllString(assignments, fmt.Sprintf(d.proposed, "$1"))
	return s.insert(ctx, "INSERT INTO "+target, " "+d.onConflict+" "+assignments, rows)
}

func (s *session) insert(ctx context.Context, head, tail string, rows [][]any) error {
	query, queryRows := "", 0
	for len(rows) > 0 {
		chunk := firstRows(rows, s.store.engine.dialect().rowsPerInsert)
		rows = rows[len(chunk):]
		if len(chunk) != queryRows {
			values := strings.Repeat(",("+placeholders(len(chunk[0]))+")", len(chunk))
			query, queryRows = head+" VALUES "+values[1:]+tail, len(chunk)
		}
		args := chunk[0]
		if len(chunk) > 1 {
			args = slices.Concat(chunk...)
		}
		if err := s.exec(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// bytesPerInsert keeps a statement, once it is escaped, well within MariaDB's usual packet of 16 MiB.
const bytesPerInsert = 1 << 20

// firstRows returns the rows for one statement: at least one.
func firstRows(rows [][]any, most int) [][]any {
	taken := 0
	for size := 0; taken < min(most, len(rows)) && size < bytesPerInsert; taken++ {
		for _, value := range rows[taken] {
			switch value := value.(type) {
			case string:
				size += len(value)
			case []byte:
				size += len(value)
			}
		}
	}
	return rows[:taken]
}

// collect runs a query and scans every row.
func collect[T any](ctx context.Context, s *session, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return collectOnto(ctx, s, nil, scan, query, args...)
}

// collectOnto is collect for a caller who has made room.
func collectOnto[T any](ctx context.Context, s *session, items []T, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := s.query(ctx, query, args...)
	if err != nil {
		return nil, s.store.failure(err)
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, s.store.failure(err)
		}
		items = append(items, item)
	}
	return items, s.store.failure(rows.Err())
}

// first is collect for one row. It returns ErrNotFound if there is none.
func first[T any](ctx context.Context, s *session, scan func(*sql.Rows) (T, error), query string, args ...any) (item T, err error) {
	items, err := collect(ctx, s, scan, query, args...)
	if err == nil && len(items) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return item, err
	}
	return items[0], nil
}

// optional turns ErrNotFound into the zero value.
func optional[T any](item T, err error) (T, error) {
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return item, err
}

func scanOne[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// scanBody scans a row that is one column of JSON.
func scanBody[T any](rows *sql.Rows) (value T, err error) {
	var body sql.RawBytes
	if err = rows.Scan(&body); err == nil {
		err = decodeInto(body, &value)
	}
	return value, err
}

// bodyOf returns the JSON of a model value. Those are plain data, and times
// beyond JSON's range are refused on their way in, so it cannot fail.
func bodyOf[T any](value *T) string {
	body, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("store: encode a %T: %v", value, err))
	}
	return string(body)
}

func placeholders(n int) string { return strings.Repeat(",?", n)[1:] }

// maxListed is the most values that one IN (…) holds.
const maxListed = 250

// decode reads a JSON column, and returns nil for a null one.
func decode[T any](body []byte) (*T, error) {
	if len(body) == 0 {
		return nil, nil
	}
	value := new(T)
	return value, decodeInto(body, value)
}

// decodeInto is decode for a value that a null column leaves as it is.
func decodeInto[T any](body []byte, value *T) error {
	if len(body) == 0 {
		return nil
	}
	return json.Unmarshal(body, value)
}

// appendValues adds the values of an IN (…) to a query's arguments.
func appendValues[T any](args []any, values []T) []any {
	for _, value := range values {
		args = append(args, value)
	}
	return args
}
