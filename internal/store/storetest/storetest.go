// Package storetest gives tests a fresh store. It is SQLite, unless
// $INQUEST_TEST_MYSQL names a server: that is how the same tests run on both.
package storetest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
)

// ServerVariable holds the mysql:// URL of an account that may create databases.
const ServerVariable = "INQUEST_TEST_MYSQL"

// Location returns the place for a new store, which lasts as long as the test.
func Location(t testing.TB) string {
	t.Helper()
	server := os.Getenv(ServerVariable)
	if server == "" {
		return filepath.Join(t.TempDir(), "inquest.db")
	}
	db, name := SQL(t, server), "test_"+rand.Text()
	_, err := db.ExecContext(t.Context(), "CREATE DATABASE "+name)
	Must(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP DATABASE " + name)
		Must(t, err)
	})
	location, err := url.Parse(server)
	Must(t, err)
	location.Path = "/" + name
	return location.String()
}

// SQL opens a location as a plain database, for the length of the test.
func SQL(t testing.TB, location string) (db *sql.DB) {
	t.Helper()
	if mysqlurl.Is(location) {
		config, err := mysqlurl.Parse(location)
		Must(t, err)
		connector, err := mysql.NewConnector(config)
		Must(t, err)
		db = sql.OpenDB(connector)
	} else {
		var err error
		db, err = sql.Open("sqlite3", location)
		Must(t, err)
	}
	t.Cleanup(func() { Must(t, db.Close()) })
	return db
}

// Open opens a store for the length of the test, on the clock now.
func Open(t testing.TB, location string, now func() time.Time) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location, store.Options{Create: true, Now: now})
	Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// Cluster adds a Slurm cluster to a store.
func Cluster(t testing.TB, s *store.Store, name string) *store.Cluster {
	t.Helper()
	cluster, err := s.Register(t.Context(), name, model.Slurm)
	Must(t, err)
	return cluster
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Noon is the moment that tests count from.
var Noon = time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)

// Completed returns alice's job that ran well on n01 for the hour before end.
func Completed(cluster string, job int64, end time.Time) model.Attempt {
	start := end.Add(-time.Hour)
	return model.Attempt{
		ID: model.NewAttemptID(cluster, job, start), Cluster: cluster, Scheduler: model.Slurm, Job: strconv.FormatInt(job, 10), Family: job,
		Name: "solve", User: model.Actor{Name: "alice", UID: 61001, HasUID: true}, Account: "physics", Partition: "batch",
		State: "COMPLETED", Ending: model.EndingCompleted, Exit: model.Exit{Known: true},
		Submit: start, Start: start, End: end, TimeLimit: 2 * time.Hour, Nodes: "n01", NodeCount: 1, CPUs: 4,
		Memory: model.Memory{Request: 4 << 30},
	}
}

// Failed is Completed for a job that exited with 1.
func Failed(cluster string, job int64, end time.Time) model.Attempt {
	a := Completed(cluster, job, end)
	a.State, a.Ending, a.Exit.Code = "FAILED", model.EndingFailed, 1
	a.Output.Files = []string{"/home/alice/slurm-" + a.Job + ".out"}
	return a
}
