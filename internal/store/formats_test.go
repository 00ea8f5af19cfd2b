package store_test

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// releasedStore loads the dump of a store that the first release wrote, in format 6.
func releasedStore(t *testing.T) string {
	t.Helper()
	location, dump := storetest.Location(t), "testdata/format-6.sqlite.sql.gz"
	if mysqlurl.Is(location) {
		dump = "testdata/format-6.mysql.sql.gz"
	}
	file, err := os.Open(dump)
	storetest.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	storetest.Must(t, err)
	text, err := io.ReadAll(unzipped)
	storetest.Must(t, err)
	db := storetest.SQL(t, location)
	if !mysqlurl.Is(location) {
		_, err = db.Exec("PRAGMA journal_mode(wal); BEGIN;" + string(text) + "COMMIT")
		storetest.Must(t, errors.Join(err, db.Close()))
		return location
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(string(text), ";\n"), ";\n") {
		_, err := db.Exec(statement)
		storetest.Must(t, err)
	}
	return location
}

func openWith(t *testing.T, location string, options store.Options) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location, options)
	storetest.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// expectWhole counts what the first release showed of that store.
func expectWhole(t *testing.T, s *store.Store) {
	t.Helper()
	ctx := t.Context()
	c, err := s.ClusterByKey(ctx, model.KeyOf("simulated"))
	storetest.Must(t, err)
	got := map[string]int{}
	entries, _, err := c.Search(ctx, store.Filter{All: true}, store.Position{}, 1000)
	storetest.Must(t, err)
	for _, entry := range entries {
		if got["attempts"]++; entry.Verdict != nil {
			got["verdicts"]++
		}
	}
	incidents, err := c.Incidents(ctx, time.Time{}, time.Time{})
	storetest.Must(t, err)
	for _, incident := range incidents {
		victims, err := c.Victims(ctx, incident.ID)
		storetest.Must(t, err)
		got["victims"], got["actions"] = got["victims"]+len(victims), got["actions"]+len(incident.Actions)
	}
	totals, totalsErr := c.Totals(ctx, store.Monthly, time.Time{}, time.Time{})
	for _, total := range totals {
		got["jobs in totals"] += int(total.Jobs)
	}
	events, eventsErr := c.NodeEvents(ctx, time.Time{}, time.Time{})
	nodes, nodesErr := c.Nodes(ctx)
	silences, silencesErr := c.Silences(ctx, time.Time{})
	storetest.Must(t, errors.Join(totalsErr, eventsErr, nodesErr, silencesErr))
	got["events"], got["nodes"], got["silences"] = len(events), len(nodes), len(silences)
	want := map[string]int{"attempts": 336, "verdicts": 131, "victims": 13, "actions": 1, "jobs in totals": 336, "events": 32, "nodes": 48, "silences": 1}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAStoreOfTheFirstReleaseMigratesWhole(t *testing.T) {
	s := openWith(t, releasedStore(t), store.Options{})
	expectWhole(t, s)
	if s.Format() != store.LatestFormat() {
		t.Errorf("the format is %d", s.Format())
	}
}

// filesBeside returns the content of each file in the folder of a SQLite store.
func filesBeside(location string) map[string]string {
	paths, _ := filepath.Glob(filepath.Dir(location) + "/*")
	files := map[string]string{}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		files[path] = string(content)
	}
	return files
}

func TestReadingAndBackingUpChangeNothing(t *testing.T) {
	location, folder := releasedStore(t), t.TempDir()
	before, backup := filesBeside(location), filepath.Join(folder, "backup.db")
	t.Setenv("TMPDIR", folder)

	s := openWith(t, location, store.Options{ReadOnly: true})
	expectWhole(t, s)
	if _, err := s.Register(t.Context(), "other", model.Slurm); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("a write gave %v", err)
	}
	if active, err := s.Active(t.Context()); active || err != nil {
		t.Errorf("active: %v, %v", active, err)
	}
	// A kill now would leave this behind.
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the migrated copy has a name: %v", left)
	}
	kept := openWith(t, location, store.Options{ReadOnly: true, KeepFormat: true})
	_, err := kept.Backup(t.Context(), backup)
	storetest.Must(t, errors.Join(err, s.Close(), kept.Close()))

	if after := filesBeside(location); !cmp.Equal(before, after) {
		t.Errorf("the store's folder has changed: %d files, from %d", len(after), len(before))
	}
	for _, location := range []string{location, backup} {
		if format := openWith(t, location, store.Options{ReadOnly: true, KeepFormat: true}).Format(); format != 6 {
			t.Errorf("%s has format %d", location, format)
		}
	}
	expectWhole(t, openWith(t, backup, store.Options{ReadOnly: true}))
	if info, err := os.Stat(backup); err != nil || info.Mode().Perm() != 0o600 || len(filesBeside(backup)) != 1 {
		t.Errorf("the backup: %v, %v, among %d files", info, err, len(filesBeside(backup)))
	}
}

func TestAReaderSeesWhatADaemonWritesMeanwhile(t *testing.T) {
	f := newFixture(t)
	_, err := f.Acquire(t.Context(), time.Hour)
	storetest.Must(t, err)
	reader := openWith(t, f.location, store.Options{ReadOnly: true})
	job := storetest.Completed("lab", 1, noon)
	f.put(job)
	cluster, err := reader.ClusterByKey(t.Context(), job.ID.Cluster)
	storetest.Must(t, err)
	_, err = cluster.Entry(t.Context(), job.ID)
	if active, activeErr := reader.Active(t.Context()); !active || errors.Join(err, activeErr) != nil {
		t.Error(active, err, activeErr)
	}
}

func TestOldVerdictsAreCorroboratedOnlyByMoreThanTheirOutput(t *testing.T) {
	c, err := openWith(t, releasedStore(t), store.Options{}).ClusterByKey(t.Context(), model.KeyOf("simulated"))
	storetest.Must(t, err)
	entries, _, err := c.Search(t.Context(), store.Filter{}, store.Position{}, 1000)
	storetest.Must(t, err)
	claimed := 0
	for _, entry := range entries {
		v := entry.Verdict
		onlyOutput := entry.Symptom.Rule != "" && v.Incident == nil && v.State != "NODE_FAIL" && !slices.ContainsFunc(v.Evidence, func(e model.Evidence) bool {
			return e.Source != model.SourceOutput && e.Source != model.SourceAccounting
		})
		if v.Blame == model.BlameSystem && onlyOutput {
			claimed++
		}
		if v.Corroborated != (v.Blame == model.BlameSystem && !onlyOutput) {
			t.Errorf("corroborated is %t for %+v", v.Corroborated, v)
		}
	}
	if claimed == 0 {
		t.Error("no verdict rests on its output alone")
	}
}
