package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"inquest/internal/model"
)

const (
	copiedPerInsert = 200
	// copiedBytesPerInsert stays well under MySQL's default max_allowed_packet.
	copiedBytesPerInsert = 1 << 20
)

// CopyTo copies one moment's state of the named cluster, or of all, into another
// store, whole or not at all. It refuses a cluster that the other has already.
// It copies every table as it finds it, so a new table needs no code here.
func (s *Store) CopyTo(ctx context.Context, to *Store, cluster string) (copied []string, err error) {
	snapshot, err := s.engine.readers().BeginTx(ctx, s.engine.dialect().snapshot)
	if err != nil {
		return nil, s.failure(err)
	}
	defer func() { _ = snapshot.Rollback() }() // it only read
	from := &session{store: s, tx: snapshot, statements: map[string]*sql.Stmt{}}
	copied, err = collect(ctx, from, scanOne[string], "SELECT name FROM clusters WHERE name = ? OR ? = '' ORDER BY name", cluster, cluster)
	if err == nil && cluster != "" && len(copied) == 0 {
		err = fmt.Errorf("%s has no cluster %q", s.location, cluster)
	}
	if err != nil {
		return nil, err
	}
	tables, err := collect(ctx, from, scanOne[string], s.engine.dialect().listTables)
	if err != nil {
		return nil, err
	}
	return copied, to.transactOnce(ctx, func(into *session) error {
		c := copier{from: from, into: into, cluster: cluster}
		if err := c.makeRoom(ctx, copied); err != nil {
			return err
		}
		for _, table := range slices.DeleteFunc(tables, func(table string) bool { return table == versionTable }) {
			if err := c.copyTable(ctx, table); err != nil {
				return fmt.Errorf("copy table %s: %w", table, err)
			}
		}
		for _, name := range copied {
			if err := into.exec(ctx, "UPDATE clusters SET holder = '', lease_ms = 0 WHERE name = ?", name); err != nil {
				return err
			}
		}
		return nil
	})
}

type copier struct {
	from, into *session
	cluster    string
}

func (c *copier) makeRoom(ctx context.Context, clusters []string) error {
	present, err := collect(ctx, c.into, scanOne[string], "SELECT name FROM clusters")
	for _, name := range present {
		if slices.Contains(clusters, name) {
			return fmt.Errorf("%s already holds cluster %q, and nothing is ever overwritten", c.into.store.location, name)
		}
	}
	return err
}

func (c *copier) copyTable(ctx context.Context, table string) error {
	names, isText, err := c.columnsOf(ctx, table)
	if err != nil {
		return err
	}
	list, where, args := strings.Join(names, ", "), "", []any{}
	if c.cluster != "" && slices.Contains(names, "cluster") {
		where, args = " WHERE cluster = ?", []any{model.KeyOf(c.cluster)}
	}
	rows, err := c.from.query(ctx, "SELECT "+list+" FROM "+table+where, args...)
	if err != nil {
		return c.from.store.failure(err)
	}
	defer rows.Close()
	var batch [][]any
	flush := func() error {
		defer func() { batch = nil }()
		if !slices.Contains(names, "cluster") { // shared by all clusters, so another's copy may have brought the row
			return c.into.upsert(ctx, table+" ("+list+")", names[0]+" = "+names[0], batch...)
		}
		return c.into.insert(ctx, "INSERT INTO "+table+" ("+list+")", "", batch)
	}
	for size := 0; rows.Next(); {
		row, rowSize, err := scanValues(rows, isText)
		if err != nil {
			return c.from.store.failure(err)
		}
		if batch, size = append(batch, row), size+rowSize; len(batch) == copiedPerInsert || size > copiedBytesPerInsert {
			if size, err = 0, flush(); err != nil {
				return err
			}
		}
	}
	return errors.Join(c.from.store.failure(rows.Err()), flush())
}

// columnsOf describes a table of the destination. MySQL gives text as bytes, and
// SQLite would store those as a blob that equals no text.
func (c *copier) columnsOf(ctx context.Context, table string) (names []string, isText []bool, err error) {
	rows, err := c.into.query(ctx, "SELECT * FROM "+table+" LIMIT 0")
	if err != nil {
		return nil, nil, c.into.store.failure(err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	for _, column := range types {
		names, isText = append(names, column.Name()), append(isText, column.DatabaseTypeName() == "TEXT")
	}
	return names, isText, c.into.store.failure(errors.Join(err, rows.Err()))
}

func scanValues(rows *sql.Rows, isText []bool) (values []any, size int, err error) {
	values = make([]any, len(isText))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	err = rows.Scan(targets...)
	for i, value := range values {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			if size += len(value); isText[i] {
				values[i] = string(value)
			} else if value == nil {
				values[i] = []byte{} // an empty blob, which is not null
			}
		}
	}
	return values, size, err
}

// Active reports whether some daemon may be working on the store.
func (s *Store) Active(ctx context.Context) (bool, error) {
	if s.original != nil {
		return s.original.Active(ctx)
	}
	if engine, embedded := s.engine.(*sqliteEngine); embedded {
		return engine.inUse(), nil
	}
	return optional(first(ctx, s.session(), scanOne[bool], "SELECT 1 FROM clusters WHERE lease_ms > ? LIMIT 1", time.Now().UnixMilli()))
}
