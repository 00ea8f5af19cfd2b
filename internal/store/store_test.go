package store_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func TestProcessesThatStartAtOnceMigrateSafely(t *testing.T) {
	location := storetest.Location(t)
	var starts sync.WaitGroup
	for range 4 {
		starts.Go(func() {
			s, err := store.Open(t.Context(), location, store.Options{Create: true})
			if err != nil {
				t.Error(err)
				return
			}
			if _, err := s.Register(t.Context(), "lab", model.Slurm); errors.Join(err, s.Close()) != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
}

func TestConcurrentUpdatesNumberTheirChangesWithoutGaps(t *testing.T) {
	f := newFixture(t)
	other := storetest.Cluster(t, storetest.Open(t, f.location, nil), "lab")
	var writers sync.WaitGroup
	for _, cluster := range []*store.Cluster{f.Cluster, other, f.Cluster, other} {
		writers.Go(func() {
			for range 5 {
				if err := cluster.Update(t.Context(), func(tx *store.Tx) error { tx.LogChange(model.Change{Kind: model.ChangeNode}); return nil }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if changes, err := f.Changes(t.Context(), 0, 100); err != nil || len(changes) != 20 || changes[19].Number != 20 {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestOnlyOneProcessHoldsACluster(t *testing.T) {
	f := newFixture(t)
	first, err := f.Acquire(t.Context(), time.Hour)
	storetest.Must(t, err)
	rival := storetest.Cluster(t, storetest.Open(t, f.location, nil), "lab")
	if _, err := rival.Acquire(t.Context(), time.Hour); !errors.Is(err, store.ErrInUse) && !errors.Is(err, store.ErrNotHolder) {
		t.Fatalf("a second holder got %v", err)
	}

	if mysqlurl.Is(f.location) {
		storetest.Must(t, first.Renew(t.Context(), 0))
	} else {
		storetest.Must(t, f.store.Close())
	}
	_, err = rival.Acquire(t.Context(), time.Hour)
	storetest.Must(t, err)
	err = first.Update(t.Context(), func(tx *store.Tx) error { return tx.PutState(t.Context(), "cursor", []byte("stale")) })
	if state, _ := rival.State(t.Context(), "cursor"); err == nil || state != nil {
		t.Errorf("the former holder wrote %q, with %v", state, err)
	}
}

func TestOnlyItsOwnerCanOpenAFileOfTheStore(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a folder?#%")
	s := storetest.Open(t, filepath.Join(folder, "inquest.db"), nil)
	storetest.Cluster(t, s, "lab")
	storetest.Must(t, s.Reserve())
	files, err := os.ReadDir(folder)
	storetest.Must(t, err)
	for _, file := range files {
		if info, _ := file.Info(); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file.Name(), info.Mode())
		}
	}
	if len(files) != 4 {
		t.Errorf("the folder holds %v; want the store, its log, its shared memory and its lock", files)
	}
}

func TestOpenRefusesClearly(t *testing.T) {
	withSQL := func(statement string) func(string) {
		return func(path string) {
			db, err := sql.Open("sqlite3", path)
			storetest.Must(t, err)
			_, err = db.Exec(statement)
			storetest.Must(t, errors.Join(err, db.Close()))
		}
	}
	for want, prepare := range map[string]func(path string){
		"there is no such file": func(string) {},
		"it is damaged": func(path string) {
			storetest.Must(t, os.WriteFile(path, []byte(strings.Repeat("JobID|State\n", 99)), 0o600))
		},
		"another program's tables": withSQL("CREATE TABLE recipes (name)"),
		"a newer release wrote it": withSQL("CREATE TABLE inquest_version (version_id); INSERT INTO inquest_version VALUES (9999)"),
	} {
		path := filepath.Join(t.TempDir(), "x.db")
		prepare(path)
		if _, err := store.Open(t.Context(), path, store.Options{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v; want %q and the path", err, want)
		}
	}
}

func TestABackupCopiesBackWhole(t *testing.T) {
	f := newFixture(t)
	job := storetest.Failed("lab", 1, noon)
	f.put(job, storetest.Completed("lab", 2, noon))
	f.judge(job.ID, model.CauseFabric)
	f.update(func(tx *store.Tx) error {
		return errors.Join(tx.PutState(t.Context(), "cursor", []byte{0, 0xff, '\''}), tx.PutState(t.Context(), "empty", nil))
	})
	_, err := f.Acquire(t.Context(), time.Hour)
	storetest.Must(t, err)
	path := filepath.Join(t.TempDir(), "backup.db")
	_, err = f.store.Backup(t.Context(), path)
	storetest.Must(t, err)
	if _, err := f.store.Backup(t.Context(), path); err == nil {
		t.Error("a second backup overwrote the first")
	}

	backup, restored := storetest.Open(t, path, nil), storetest.Open(t, storetest.Location(t), nil)
	storetest.Cluster(t, restored, "other")
	_, err = backup.CopyTo(t.Context(), restored, "")
	storetest.Must(t, err)
	if _, err := backup.CopyTo(t.Context(), restored, ""); err == nil || !strings.Contains(err.Error(), `already holds cluster "lab"`) {
		t.Errorf("a second copy gave %v", err)
	}
	cluster, err := storetest.Cluster(t, restored, "lab").Acquire(t.Context(), time.Hour)
	storetest.Must(t, err)
	filter := store.Filter{All: true, User: "alice"}
	want, _, _ := f.Search(t.Context(), filter, store.Position{}, 10)
	got, _, err := cluster.Search(t.Context(), filter, store.Position{}, 10)
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 2 {
		t.Error(len(got), diff, err)
	}
	if cursor, _ := cluster.State(t.Context(), "cursor"); string(cursor) != "\x00\xff'" {
		t.Errorf("the cursor is %q", cursor)
	}
}
