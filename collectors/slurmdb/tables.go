// Package slurmdb reads Slurm's accounting from slurmdbd's own tables, which is
// many times cheaper than asking sacct. It only fetches records: when to fetch
// which, and what they mean, is left to package slurm, so both ways agree.
//
// Every statement is one short SELECT outside any transaction, so slurmdbd never
// waits for it.
package slurmdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"inquest/collectors/slurm"
	"inquest/config"
	"inquest/internal/accounts"
	"inquest/internal/mysqlurl"
)

const (
	defaultDatabase = "slurm_acct_db"
	// schemaLife is how long the tables are trusted not to have been upgraded.
	schemaLife = 10 * time.Minute
	// rowsPerPage bounds what one statement returns.
	rowsPerPage = 5000
)

// Users names the uids that the tables do not.
type Users interface {
	ByUID(ctx context.Context, uid uint32) (accounts.User, error)
}

// Options is what Tables needs besides its config.
type Options struct {
	// AskCluster asks Slurm for the cluster's name, with which its tables' names begin.
	AskCluster func(context.Context) (string, error)
	Users      Users
	Log        *slog.Logger
}

// Tables is one cluster's accounting tables. It is safe for concurrent use.
type Tables struct {
	options  Options
	db       *sql.DB
	dbErr    error  // set instead of db
	address  string // fit for messages
	timeout  time.Duration
	pageSize int

	mutex    sync.Mutex
	cluster  string // once known
	schema   *schema
	unknown  *unknownSchemaError // set instead of schema
	probed   time.Time
	reported string // the last unknown that was logged
}

var _ slurm.Tables = (*Tables)(nil)

// Open checks the URL, but does not connect. A file of the URL that cannot be read
// is an error only of the first query: users share the config, but not the password.
func Open(section config.SlurmDB, options Options) (*Tables, error) {
	t := &Tables{
		options: options, address: mysqlurl.Redacted(section.URL), cluster: section.Cluster,
		timeout: section.Timeout.Std(), pageSize: rowsPerPage,
	}
	t.db, t.dbErr = openDB(section.URL)
	if _, ofFile := errors.AsType[*fs.PathError](t.dbErr); t.dbErr != nil && !ofFile {
		return nil, fmt.Errorf("slurmdb: %w", t.dbErr)
	}
	if t.db != nil { // a reload drops its collectors without closing them
		runtime.AddCleanup(t, func(db *sql.DB) { _ = db.Close() }, t.db)
	}
	return t, nil
}

func openDB(url string) (*sql.DB, error) {
	settings, err := mysqlurl.Parse(url)
	if err != nil {
		return nil, err
	}
	settings.DBName = cmp.Or(settings.DBName, defaultDatabase)
	settings.InterpolateParams = true
	settings.Params = map[string]string{
		// Slurm's tables are often latin1 in name, and hold UTF-8: see text.
		"character_set_results": "binary",
		// Do not queue behind an upgrade's ALTER TABLE.
		"lock_wait_timeout": "5",
	}
	connector, err := mysql.NewConnector(settings)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(2)
	db.SetConnMaxLifetime(schemaLife)
	return db, nil
}

// Usable reports whether the tables are as this package knows them, and logs it
// when they are not. A database that cannot be asked is an error instead: a site
// that needs the tables cannot afford to be moved to sacct by a wrong password.
func (t *Tables) Usable(ctx context.Context) (bool, error) {
	_, err := t.currentSchema(ctx)
	if _, unknown := errors.AsType[*unknownSchemaError](err); unknown {
		return false, nil
	}
	return err == nil, err
}

func (t *Tables) currentSchema(ctx context.Context) (*schema, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if time.Since(t.probed) > schemaLife {
		found, err := t.probe(ctx)
		unknown, isUnknown := errors.AsType[*unknownSchemaError](err)
		if err != nil && !isUnknown {
			return nil, err
		}
		t.schema, t.unknown, t.probed = found, unknown, time.Now()
		t.report()
	}
	if t.unknown != nil {
		return nil, t.unknown
	}
	return t.schema, nil
}

func (t *Tables) report() {
	switch {
	case t.unknown != nil && t.unknown.reason != t.reported:
		t.options.Log.Warn("slurmdbd's schema is not one that inquest knows; falling back to sacct", "database", t.address, "reason", t.unknown.reason)
		t.reported = t.unknown.reason
	case t.unknown == nil && t.reported != "":
		t.options.Log.Info("slurmdbd's tables are read directly again", "database", t.address)
		t.reported = ""
	}
}

// forgetOn makes the next call look at the schema again after a failure, which
// may be an upgrade's doing.
func (t *Tables) forgetOn(err error) error {
	if err != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.probed = time.Time{}
	}
	return err
}

// query scans each row into the destinations, and then calls each, which must be
// quick: the server holds the statement open until the last row is taken.
func (t *Tables) query(ctx context.Context, statement string, args, destinations []any, each func()) error {
	if t.dbErr != nil {
		return fmt.Errorf("%s: %w", t.address, t.dbErr)
	}
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	rows, err := t.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return fmt.Errorf("%s: %w", t.address, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(destinations...); err != nil {
			return fmt.Errorf("%s: %w", t.address, err)
		}
		each()
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("%s: %w", t.address, err)
	}
	return nil
}

// userName returns "" for a uid that this host does not know.
func (t *Tables) userName(ctx context.Context, uid uint32) string {
	user, _ := t.options.Users.ByUID(ctx, uid)
	return user.Name
}
