package joblog

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

func TestFileNames(t *testing.T) {
	job, task := fileName{4117, noIndex}, fileName{4117, 3}
	for path, want := range map[string]fileName{
		"slurm-4117.out": job, "a/b/slurm-4117.out.gz": job, "4117.err": job, "wrf2km.o4117": job, "lsf.e4117": job,
		"train-7b-4117.log": job, "run_20260903_4117.out": job, "run-2026-09-03T14:22:03-4117.txt": job, "out.4117": job,
		"4117/stdout": job, "job_4117_4294967294.out": job, "slurm-4117-n01.out": job,
		"slurm-4117_3.out": task, "4117.3.out": task, "x.o4117.3": task, "4117[3].err": task, "sweep-4117_000003.err": task,
		"slurm-5_4117.out": {5, 4117}, "job-20260903.out": {20260903, noIndex},
		"slurm-4117.sh": {}, "result-4117.h5": {}, "core.4117": {}, "logs/notes.txt": {}, "._slurm-4117.out": {},
	} {
		if got, _ := parseFileName(path); got != want {
			t.Errorf("%s is %v; want %v", path, got, want)
		}
	}
}

func TestAFolderIsSearchedByJobID(t *testing.T) {
	dir := t.TempDir()
	for name, writer := range map[string]string{
		"a/slurm-4117.out": "stdout", "a/slurm-4117.out.gz": "a-copy", "b/x.e4117": "stderr",
		"slurm-41170.out": "another", "slurm-4200_1.out": "task", "slurm-4200_2.out": "sibling",
	} {
		write(t, dir+"/"+name, os.O_TRUNC, 99_999, "error from "+writer+"\n")
	}
	folder := must(NewFolder(dir, must(testRules()), time.UTC))
	expect(t, folder.Read(t.Context(), failed(4117, 0)), "said:stdout", "said:stderr")
	expect(t, folder.Read(t.Context(), failed(411, 0)), "is named for job 411")

	task := failed(4200, 0)
	task.Attempt.Job, task.Attempt.ID.Raw = "4200_1", 4201
	expect(t, folder.Read(t.Context(), task), "said:task")
	task.NextStart = minutes(20)
	expect(t, folder.Read(t.Context(), task), "another attempt or job")

	if _, err := NewFolder(dir+"/absent", must(testRules()), time.UTC); err == nil {
		t.Error("a missing folder was accepted")
	}
}

func FuzzParseFileName(f *testing.F) {
	f.Add("a/run_20260903_4117[3].out.gz")
	f.Fuzz(func(t *testing.T, path string) {
		if name, ok := parseFileName(path); ok && (name.job < 0 || name.index < noIndex) {
			t.Errorf("%q is %v", path, name)
		}
	})
}

func TestAFileGoesToOneOfTheJobsWithItsNumber(t *testing.T) {
	const copied = 99_999
	for name, test := range map[string]struct {
		files      map[string]int // with the minute at which each was written
		recorded   bool
		anas, bens string
	}{
		"nothing tells":  {map[string]int{"slurm-540.out": copied}, false, "is ambiguous", "is ambiguous"},
		"its time":       {map[string]int{"slurm-540.out": 5005}, false, "no file under", "said:f0"},
		"users' folders": {map[string]int{"ana/slurm-540.out": copied, "x/ben/slurm-540.out": copied}, false, "said:f1", "said:f2"},
		"a cluster's":    {map[string]int{"west/slurm-540.out": copied}, false, "no file under", "said:f1"},
		"recorded paths": {map[string]int{"chem/slurm-540.out": copied}, true, "said:f1", "no file under"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, minute := range test.files {
				write(t, dir+"/"+file, os.O_TRUNC, minute, fmt.Sprintf("error from f%d\n", strings.Count(file, "/")))
			}
			ana, ben := failed(540, 0), failed(540, 5000)
			if test.recorded {
				ana, ben = failed(540, 0, "/p/chem/slurm-540.out"), failed(540, 5000, "/p/bio/slurm-540.out")
			}
			ana.Attempt.User.Name, ana.Attempt.Cluster, ben.Attempt.User.Name, ben.Attempt.Cluster = "ana", "east", "ben", "west"
			ana.Namesakes, ben.Namesakes = []model.Attempt{ben.Attempt}, []model.Attempt{ana.Attempt}
			folder := must(NewFolder(dir, must(testRules()), time.UTC))
			expect(t, folder.Read(t.Context(), ana), test.anas)
			expect(t, folder.Read(t.Context(), ben), test.bens)
		})
	}
}

func TestAFolderHasTheLogsOfStepsAndRedirections(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/step-4117-rank3.err", os.O_TRUNC, 99_999, "error from step\n")
	write(t, dir+"/a/run.log", os.O_TRUNC, 5, "error from redirection\n")
	write(t, dir+"/a/later.log", os.O_TRUNC, 60, "error from another\n")
	request := failed(4117, 0)
	request.Attempt.Logs.Files = []model.LogPath{
		{Path: "/w/step-4117-rank*.err", Kind: model.LogStep}, {Path: "/w/a/run.log", Kind: model.LogRedirect}, {Path: "/w/a/later.log", Kind: model.LogRedirect},
	}
	expect(t, must(NewFolder(dir, must(testRules()), time.UTC)).Read(t.Context(), request), "said:step", "said:redirection")
}
