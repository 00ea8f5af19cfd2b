package importer_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/collectors/slurm/export"
	"inquest/daemon/importer"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

const (
	jobs = "JobID|Cluster|User|State|ExitCode|Submit|Start|End|NodeList\n" +
		"1|alpha|ana|COMPLETED|0:0|2026-03-02T09:00:00|2026-03-02T09:00:05|2026-03-02T09:30:00|n01\n" +
		"2|alpha|ana|NODE_FAIL|0:0|2026-03-02T09:00:00|2026-03-02T09:00:05|2026-03-02T09:40:00|n[01-02]\n" +
		"3|alpha|ana|RUNNING|0:0|2026-03-02T09:00:00|2026-03-02T09:00:05|Unknown|n03\n"
	events = "NodeName|TimeStart|TimeEnd|State|Reason|User\n" +
		"n02|2026-03-02T09:40:00|2026-03-02T10:00:00|DOWN*|Not responding|slurm(64030)\n"
)

type noRules struct{ model.RuleBook }

func newImporter() *importer.Importer {
	return &importer.Importer{
		Formats: []importer.Formats{{Scheduler: model.Slurm, List: export.Formats()}}, Hints: model.Export{Zone: time.UTC},
		Pipeline: pipeline.Options{Examiner: &pipeline.Examiner{Rules: noRules{}, Dialects: map[model.Scheduler]model.Dialect{model.Slurm: slurm.Dialect{}}}},
		Lease:    time.Minute, Progress: func(importer.Progress) {},
	}
}

// folderOf writes files, given as a name and a content each.
func folderOf(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		storetest.Must(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
	}
	return dir
}

func load(t *testing.T, im *importer.Importer, s *store.Store, paths ...string) map[string]*importer.FileReport {
	t.Helper()
	files, err := im.Survey(paths, "", strings.NewReader(jobs))
	storetest.Must(t, err)
	result, err := im.Run(t.Context(), s, files)
	storetest.Must(t, err)
	reports := map[string]*importer.FileReport{}
	for _, report := range result.Files {
		reports[filepath.Base(report.File)] = report
	}
	return reports
}

func newStore(t *testing.T) *store.Store { return storetest.Open(t, storetest.Location(t), nil) }

// failures describes each stored failure by its cluster, job, cause and suspects.
func failures(t *testing.T, s *store.Store) (described []string) {
	t.Helper()
	clusters, err := s.Clusters(t.Context())
	storetest.Must(t, err)
	for _, cluster := range clusters {
		entries, _, err := cluster.Search(t.Context(), store.Filter{}, store.Position{}, 10)
		storetest.Must(t, err)
		for _, e := range entries {
			described = append(described, fmt.Sprint(cluster.Name(), " ", e.Verdict.Job, " ", e.Verdict.Cause, " ", e.Verdict.Suspects))
		}
	}
	return described
}

func TestFilesJoinTheClusterThatOneNamesInAnyOrderAndARepeatChangesNothing(t *testing.T) {
	dir := folderOf(t, "jobs.txt", jobs, "events.txt", events)
	for _, imports := range [][]string{{dir}, {dir + "/jobs.txt", dir + "/events.txt"}, {"-", dir + "/events.txt"}} {
		s := newStore(t)
		for _, path := range imports {
			load(t, newImporter(), s, path)
		}
		got := load(t, newImporter(), s, dir)["jobs.txt"]
		if got.Jobs != 3 || got.Unfinished != 1 || got.Unchanged != 2 || got.Added+got.Changed != 0 {
			t.Errorf("%v: the repeat gave %+v", imports, got)
		}
		if got := failures(t, s); !slices.Equal(got, []string{"alpha 2 node-failure n02"}) {
			t.Errorf("%v: got %q", imports, got)
		}
	}
}

func TestAGivenClusterOutranksTheFiles(t *testing.T) {
	im, s := newImporter(), newStore(t)
	im.Cluster = "beta"
	load(t, im, s, folderOf(t, "jobs.txt", jobs, "events.txt", events))
	if got := failures(t, s); !slices.Equal(got, []string{"beta 2 node-failure n02"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFileThatIsNoExportFailsOnlyIfItWasNamed(t *testing.T) {
	dir := folderOf(t, "jobs.txt", jobs, "notes.txt", "remember the milk\n", ".hidden", "x")
	reports := load(t, newImporter(), newStore(t), dir)
	if len(reports) != 2 || reports["notes.txt"].Failed() || !reports["notes.txt"].Ignored || reports["jobs.txt"].Added != 2 {
		t.Errorf("in a folder: %+v", reports)
	}
	if got := load(t, newImporter(), newStore(t), dir+"/notes.txt")["notes.txt"]; !got.Failed() || !strings.Contains(got.Error, "sacct") {
		t.Errorf("by name: %+v", got)
	}
}

func TestDamageIsNamedAndTheRestKept(t *testing.T) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err := zipper.Write([]byte(jobs))
	storetest.Must(t, errors.Join(err, zipper.Close()))
	badRow := strings.Replace(jobs, "2026-03-02T09:30:00", "half past nine", 1)
	reports := load(t, newImporter(), newStore(t), folderOf(t, "cut.gz", packed.String()[:packed.Len()-6], "row.txt", badRow))
	if got := reports["cut.gz"]; !got.Failed() || got.Finished != 2 {
		t.Errorf("a file that is cut short gave %+v", got)
	}
	if got := reports["row.txt"]; got.Failed() || got.Finished != 1 || len(got.Skips) != 1 || got.Skips[0].Line != 2 {
		t.Errorf("a bad row gave %+v", got)
	}
}

type panickingFormat struct{}

func (panickingFormat) Name() string { return "odd" }
func (panickingFormat) Recognize(e *model.Export) (string, bool) {
	return "", bytes.HasPrefix(e.Head, []byte("odd"))
}
func (panickingFormat) Read(context.Context, *model.Export) (model.ExportReport, error) { panic("odd") }

func TestAParserThatPanicsLosesOnlyItsFile(t *testing.T) {
	im := newImporter()
	im.Formats = slices.Insert(im.Formats, 0, importer.Formats{List: []model.Format{panickingFormat{}}})
	reports := load(t, im, newStore(t), folderOf(t, "jobs.txt", jobs, "odd.txt", "odd\n"))
	if !strings.Contains(reports["odd.txt"].Error, "panic") || reports["jobs.txt"].Added != 2 {
		t.Errorf("got %+v and %+v", reports["odd.txt"], reports["jobs.txt"])
	}
}
