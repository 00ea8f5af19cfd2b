package store

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"github.com/pressly/goose/v3"
)

// dialect is the SQL that SQLite and MySQL spell differently. Everything else
// in this package is written once, for both.
type dialect struct {
	goose goose.Dialect
	// schemaWords fills in the braces of a migration.
	schemaWords *strings.Replacer
	// partialIndex replaces {where COLUMN}; $1 is the column.
	partialIndex string
	forUpdate    string
	forceIndex   string
	// orderedJoin joins a table to those before it, and keeps the planner to that order.
	orderedJoin string
	// onConflict begins an upsert's assignments, and proposed names a new value.
	onConflict, proposed string
	// rowsPerInsert is most where each statement is a round trip.
	rowsPerInsert int
	prepare       bool
	listTables    string
	// snapshot begins a transaction that sees one moment, and holds up no writer.
	snapshot *sql.TxOptions
}

var sqliteDialect = dialect{
	goose: goose.DialectSQLite3,
	schemaWords: strings.NewReplacer(
		"{name}", "TEXT", "{text}", "TEXT", "{key}", "BLOB", "{blob}", "BLOB",
		// Without a rowid a table is its own index, which suits only short rows.
		"{small rows}", "WITHOUT ROWID", "{large rows}", "",
	),
	partialIndex:  "WHERE $1 IS NOT NULL",
	forceIndex:    " INDEXED BY %s",
	orderedJoin:   " CROSS JOIN",
	onConflict:    "ON CONFLICT DO UPDATE SET",
	proposed:      "excluded.%s",
	rowsPerInsert: 25,
	prepare:       true,
	snapshot:      &sql.TxOptions{ReadOnly: true},
	listTables:    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
}

var mysqlDialect = dialect{
	goose: goose.DialectMySQL,
	// Binary types compare and sort as SQLite does, whatever the server's collation.
	schemaWords: strings.NewReplacer(
		"{name}", "VARBINARY(255)", "{text}", "LONGBLOB", "{key}", "VARBINARY(40)", "{blob}", "LONGBLOB",
		"{small rows}", "ENGINE=InnoDB", "{large rows}", "ENGINE=InnoDB",
	),
	forUpdate:     " FOR UPDATE",
	forceIndex:    " FORCE INDEX (%s)",
	orderedJoin:   " STRAIGHT_JOIN",
	onConflict:    "ON DUPLICATE KEY UPDATE",
	proposed:      "VALUES(%s)",
	rowsPerInsert: 200,
	snapshot:      &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead},
	listTables:    "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
}

var (
	whereWord    = regexp.MustCompile(`\{where (\w+)\}`)
	proposedWord = regexp.MustCompile(`\{(\w+)\}`)
	sqlComment   = regexp.MustCompile(`--.*`)
)

// statements turns a migration's text into this dialect's statements.
func (d *dialect) statements(migration string) []string {
	migration = sqlComment.ReplaceAllString(migration, "")
	migration = whereWord.ReplaceAllString(d.schemaWords.Replace(migration), d.partialIndex)
	var statements []string
	for statement := range strings.SplitSeq(migration, ";") {
		if statement = strings.TrimSpace(statement); statement != "" {
			statements = append(statements, statement)
		}
	}
	return statements
}

// using follows a table's name. SQLite takes any condition on the cluster for a
// narrow one, and would sooner read a whole cluster's rows than go through an index.
func (v *View) using(index string) string {
	return fmt.Sprintf(v.session.store.engine.dialect().forceIndex, index)
}

const maxName = 255

// clip cuts text to what a {name} column holds.
func clip(text string) string { return text[:min(len(text), maxName)] }
