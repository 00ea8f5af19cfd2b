package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/demo"
	"inquest/daemon/query"
	"inquest/daemon/sim"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

// released is a store as a release wrote it, and what that release said of it. These files never change.
type released struct {
	Store   []byte
	Rows    map[string]int    // by table
	Answers map[string]string // by command
}

func inquestOn(t *testing.T, db, command string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := run(append(strings.Fields(command), "--config", os.DevNull, "--db", db), nil, &stdout, &stderr); code != exitDone {
		t.Fatalf("%s: exit code %d: %s", command, code, &stderr)
	}
	return stdout.String()
}

func rowsOf(t *testing.T, path string) map[string]int {
	db, err := sql.Open("sqlite3", path)
	storetest.Must(t, err)
	defer db.Close()
	var tables string
	storetest.Must(t, db.QueryRow("SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table'").Scan(&tables))
	rows := map[string]int{}
	for table := range strings.FieldsSeq(tables) {
		var count int
		storetest.Must(t, db.QueryRow("SELECT COUNT(*) FROM "+table).Scan(&count))
		rows[table] = count
	}
	return rows
}

// A release that changes the format adds its own store, with KEEP_STORE=format-N.
func TestTheStoresOfEveryReleaseOpenWhole(t *testing.T) {
	if name := os.Getenv("KEEP_STORE"); name != "" {
		keepStore(t, "testdata/stores/"+name+".json.gz")
	}
	paths, _ := filepath.Glob("testdata/stores/*.json.gz")
	if len(paths) == 0 {
		t.Fatal("testdata/stores holds no store")
	}
	for _, path := range paths {
		old, db := loadStore(t, path), filepath.Join(t.TempDir(), "inquest.db")
		storetest.Must(t, os.WriteFile(db, old.Store, 0o600))
		for command, want := range old.Answers {
			got := inquestOn(t, db, command)
			if strings.HasPrefix(command, "report") && strings.Contains(path, "format-6") {
				got = withClaimedAsRefunds(t, got)
			}
			if err := stillSays(got, want); err != nil {
				t.Errorf("%s: %s: %v", path, command, err)
			}
		}
		now := rowsOf(t, db)
		for table, count := range old.Rows {
			if now[table] < count {
				t.Errorf("%s: %s has %d of its %d rows", path, table, now[table], count)
			}
		}
	}
}

// withClaimedAsRefunds joins the two lists of a report that format 6's release had as one.
func withClaimedAsRefunds(t *testing.T, text string) string {
	var report query.Report
	storetest.Must(t, json.Unmarshal([]byte(text), &report))
	report.Refunds = append(report.Refunds, report.Claimed...)
	slices.SortStableFunc(report.Refunds, func(a, b query.Refund) int { return cmp.Compare(b.NodeHoursLost, a.NodeHoursLost) })
	joined, err := json.Marshal(report)
	storetest.Must(t, err)
	return string(joined)
}

// stillSays compares JSON Lines, in which got may have more fields than want.
func stillSays(got, want string) error {
	gotLines, wantLines := strings.Split(strings.TrimSpace(got), "\n"), strings.Split(strings.TrimSpace(want), "\n")
	if len(gotLines) != len(wantLines) {
		return fmt.Errorf("%d lines, not %d", len(gotLines), len(wantLines))
	}
	for i := range wantLines {
		var now, then map[string]json.RawMessage
		if err := errors.Join(json.Unmarshal([]byte(gotLines[i]), &now), json.Unmarshal([]byte(wantLines[i]), &then)); err != nil {
			return err
		}
		maps.DeleteFunc(then, func(field string, value json.RawMessage) bool { return includes(now[field], value) })
		if len(then) > 0 {
			return fmt.Errorf("line %d no longer has %s", i+1, then)
		}
	}
	return nil
}

// includes reports whether got is want, but for more fields in its objects.
func includes(got, want json.RawMessage) bool {
	var gotFields, wantFields map[string]json.RawMessage
	var gotItems, wantItems []json.RawMessage
	switch {
	case bytes.Equal(got, want):
		return true
	case json.Unmarshal(want, &wantFields) == nil && json.Unmarshal(got, &gotFields) == nil:
		maps.DeleteFunc(wantFields, func(field string, value json.RawMessage) bool { return includes(gotFields[field], value) })
		return wantFields != nil && gotFields != nil && len(wantFields) == 0
	default:
		return json.Unmarshal(want, &wantItems) == nil && json.Unmarshal(got, &gotItems) == nil &&
			len(wantItems) > 0 && slices.EqualFunc(gotItems, wantItems, includes)
	}
}

func loadStore(t *testing.T, path string) (old released) {
	packed, err := os.ReadFile(path)
	storetest.Must(t, err)
	text, err := gzip.NewReader(bytes.NewReader(packed))
	storetest.Must(t, err)
	storetest.Must(t, json.NewDecoder(text).Decode(&old))
	return old
}

func keepStore(t *testing.T, path string) {
	db := smallStore(t)
	kept := released{Rows: rowsOf(t, db), Answers: map[string]string{}}
	// Verdicts on clean jobs are not stored, and may be worded otherwise later.
	for _, command := range []string{"jobs --since 2026-01-01", "incidents --all", "nodes --all", "alerts --all", "alerts silences --all", "report --all", "token list"} {
		kept.Answers[command+" --json"] = inquestOn(t, db, command+" --json")
	}
	var err error
	kept.Store, err = os.ReadFile(db)
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	storetest.Must(t, errors.Join(err, json.NewEncoder(zipper).Encode(kept), zipper.Close(), os.MkdirAll(filepath.Dir(path), 0o755)))
	storetest.Must(t, os.WriteFile(path, packed.Bytes(), 0o644))
}

// smallStore has half a day of a simulated site with two faults, and a word of each kind from an admin.
func smallStore(t *testing.T) string {
	cluster := sim.Typical(1, time.Now())
	cluster.Start, cluster.Length, cluster.Nodes, cluster.LeafSize, cluster.LargestJob, cluster.Faults = cluster.End().Add(-12*time.Hour), 12*time.Hour, 48, 8, 4, nil
	cluster.Staged = []sim.Staged{{Style: sim.BadCable, From: -8 * time.Hour, Span: 2 * time.Hour}, {Style: sim.DrainedSwitch, From: -time.Hour, Span: 4 * time.Hour}}
	db := filepath.Join(t.TempDir(), "inquest.db")
	s := storetest.Open(t, db, nil)
	_, _, err := demo.Simulate(t.Context(), site.New(config.Default(), "", io.Discard), s, cluster)
	storetest.Must(t, errors.Join(err, s.Close()))

	var failed model.Verdict
	storetest.Must(t, json.Unmarshal([]byte(inquestOn(t, db, "jobs --limit 1 --json")), &failed))
	for _, command := range []string{
		"overrule --cause filesystem --note failover " + failed.ID.String(), "incidents acknowledge 2", "alerts silence --kind nodes --for 1h", "token create alice",
	} {
		inquestOn(t, db, command)
	}
	return db
}
