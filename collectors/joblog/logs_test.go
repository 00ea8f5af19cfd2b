package joblog

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"inquest/internal/model"
)

// inWorkDir returns a job that was submitted from job.sh, and wrote its files five minutes in.
func inWorkDir(t *testing.T, files map[string]string) model.OutputRequest {
	dir := t.TempDir()
	for name, text := range files {
		minute := 5
		if name == "job.sh" || strings.HasPrefix(name, "old") {
			minute = -60
		}
		write(t, dir+"/"+name, os.O_TRUNC, minute, strings.ReplaceAll(text, "DIR", dir))
	}
	request := failed(4117, 0, dir+"/slurm-4117.out")
	request.Attempt.Submit, request.Attempt.WorkDir, request.Attempt.Logs.Script = minutes(-1), dir, dir+"/job.sh"
	return request
}

func TestOtherLogs(t *testing.T) {
	const main, said = "slurm-4117.out", "error from log\n"
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"a redirection":           {map[string]string{main: "", "job.sh": "cd sub\n./a > $SLURM_JOB_ID.log", "sub/4117.log": said}, []string{"said:log"}},
		"that an old run wrote":   {map[string]string{main: "", "job.sh": "./a > old.log; ./b > absent.log", "old.log": said}, nil},
		"beside a known cause":    {map[string]string{main: "error from main\n", "job.sh": "./a > a.log", "a.log": said}, []string{"said:main"}},
		"a task of Nextflow":      {map[string]string{main: "", ".command.err": said, ".command.log": said}, []string{"said:log"}},
		"a task of Snakemake":     {map[string]string{main: "", ".snakemake/slurm_logs/rule_a/s1/4117.log": said, ".snakemake/slurm_logs/rule_a/s2/4118.log": said}, []string{"said:log"}},
		"a task of submitit":      {map[string]string{main: "", "submitit_logs/4117_0_log.err": said}, []string{"said:log"}},
		"Nextflow itself":         {map[string]string{main: "error from main\n\nWork dir:\n  DIR/work/ab/cd\n", "work/ab/cd/.command.err": said}, []string{"said:main", "said:log"}},
		"Snakemake itself":        {map[string]string{main: "error from main\n    log: l/a.log, l/b.log (check log file(s) for error details)\n", "l/b.log": said}, []string{"said:main", "said:log"}},
		"a path to no plain file": {map[string]string{main: "error from main\n    log: /dev/zero (check log file(s))\n"}, []string{"said:main", "not a regular file"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, inProcess(t).Read(t.Context(), inWorkDir(t, test.files)), test.want...) })
	}
}

func TestAScriptThatWasEditedSinceIsNotFollowed(t *testing.T) {
	request := inWorkDir(t, map[string]string{"slurm-4117.out": "", "a.log": "error from log\n"})
	write(t, request.Attempt.Logs.Script, os.O_TRUNC, 2, "./a > a.log")
	expect(t, inProcess(t).Read(t.Context(), request))
}

func TestOtherLogsMustBeTheOwners(t *testing.T) {
	request := inWorkDir(t, map[string]string{"a.log": "error from log\n"})
	request.Attempt.User.UID = self + 1
	request.Attempt.Output = model.OutputPaths{None: "the job sent its output to /dev/null"}
	request.Attempt.Logs.Files = []model.LogPath{{Path: request.Attempt.WorkDir + "/a.log", Kind: model.LogRedirect}}
	expect(t, inProcess(t).Read(t.Context(), request), "/dev/null", "does not belong")
}

func TestTheFilesOfManyRanks(t *testing.T) {
	files := map[string]string{"slurm-4117.out": ""}
	for rank := range 40 {
		files[fmt.Sprintf("r[%d].out", rank)] = "starting\n"
	}
	files["r[31].out"] += "error from rank31\n"
	request := inWorkDir(t, files)
	request.Attempt.Logs.Files = []model.LogPath{{Path: request.Attempt.WorkDir + "/r[*].out", Kind: model.LogStep}}
	expect(t, inProcess(t).Read(t.Context(), request), "said:rank31", "of its steps' 40 files")
}

func TestOnlyTheEndOfACompletedJobsOutputIsRead(t *testing.T) {
	request := inWorkDir(t, map[string]string{"slurm-4117.out": "error from early\n" + strings.Repeat("step\n", endSize) + "error from late\n"})
	request.Attempt.Ending = model.EndingCompleted
	expect(t, inProcess(t).Read(t.Context(), request), "said:late")
}
