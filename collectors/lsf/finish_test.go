package lsf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/config"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

func TestRecordsOfEachEnding(t *testing.T) {
	type values struct {
		Job                string `json:"job_id"`
		User, Queue        string
		Submit, Start, End int64
		Hosts              []string
		State, Term        string
		Code               int   `json:"exit_code"`
		Signal             int   `json:"signal"`
		Peak               int64 `json:"max_rss_bytes"`
	}
	var want, got []values
	var damaged []model.Skipped
	for line := range strings.Lines(readFile(t, "testdata/expected.jsonl")) {
		var expected struct {
			values
			Line  int64
			Error string
		}
		if err := json.Unmarshal([]byte(line), &expected); err != nil {
			t.Fatal(err)
		}
		if expected.Error != "" {
			damaged = append(damaged, model.Skipped{File: "export", Line: expected.Line, Reason: expected.Error})
		} else {
			want = append(want, expected.values)
		}
	}
	facts := imported(t, config.LSF{}, readFile(t, "testdata/lsb.acct"))
	ids := map[model.AttemptID]bool{}
	for _, a := range facts.Attempts {
		term, _, _ := strings.Cut(a.Remark, ":")
		got = append(got, values{
			a.Job, a.User.Name, a.Partition, a.Submit.Unix(), model.Seconds(a.Start), a.End.Unix(),
			append([]string{}, hostlist.Names(a.Nodes)...), a.State, term, a.Exit.Code, a.Exit.Signal, a.Memory.Peak,
		})
		ids[a.ID] = true
	}
	same(t, "attempts", got, want)
	same(t, "different ids", len(ids), len(want))
	same(t, "skipped", facts.Skipped, damaged)
}

func TestEveryReason(t *testing.T) {
	want := map[model.Ending][]int{
		model.EndingFailed: {0, 17, 18, 24, 29, 33, 35}, model.EndingPreempted: {1, 2, 3, 31, 34},
		model.EndingRequeued: {4, 10, 11, 30}, model.EndingTimeLimit: {5, 6, 12}, model.EndingResourceLimit: {7, 21},
		model.EndingCancelled: {8, 9, 13, 14, 15, 23, 27}, model.EndingMemoryLimit: {16, 20},
		model.EndingNodeLost: {19, 22, 26}, model.EndingSetupFailed: {25}, model.EndingLaunchFailed: {28, 32},
	}
	got := map[model.Ending][]int{}
	for number := range len(reasons) + 1 {
		job := sampleJob(1)
		job.Exit, job.Reason, job.RunLimit = 1, number, time.Hour
		attempt := attemptOf(t, config.LSF{}, job.Record())
		got[attempt.Ending] = append(got[attempt.Ending], number)
		same(t, fmt.Sprint("the reason in ", attempt.Remark), reasonNumber(attempt.Remark), int64(number%len(reasons)))
		same(t, "an administrator in "+attempt.Remark, attempt.CancelledBy.Admin, strings.Contains(attempt.Remark, "ADMIN"))
		same(t, "the run limit with "+attempt.Remark, attempt.TimeLimit == 0, number == 6 || number == 12)
	}
	same(t, "endings", got, want)
}

func TestDamageDoesNotSpread(t *testing.T) {
	multiline := sampleJob(2)
	multiline.Script = "echo \"a\"\n" + sampleJob(9).Record() + "\xff done\\"
	whole := sampleJob(7).Record()
	text := "$ cat lsb.acct\r\n" + strings.Replace(sampleJob(1).Record(), "\n", "\r\n", 1) + multiline.Record() +
		before(whole, "./run") + "\n" + sampleJob(3).Record() + "\n" +
		whole[:90] + sampleJob(4).Record() + strings.TrimSpace(sampleJob(5).Record())
	facts := imported(t, config.LSF{}, text)
	var jobs []string
	var lines []int64
	for _, attempt := range facts.Attempts {
		jobs = append(jobs, attempt.Job)
	}
	for _, skipped := range facts.Skipped {
		lines = append(lines, skipped.Line)
	}
	same(t, "jobs", jobs, []string{"1", "2", "3", "4", "5"})
	same(t, "damaged lines", lines, []int64{1, 6, 9})
}

func TestACutRecordIsNeverMisread(t *testing.T) {
	job := sampleJob(1)
	job.Exit, job.Reason, job.RunLimit = 130, lsftest.MemLimit, time.Hour
	record := job.Record()
	for size := range len(record) {
		for _, a := range imported(t, config.LSF{}, record[:size]).Attempts {
			if a.Ending != model.EndingMemoryLimit || a.TimeLimit != 0 && a.TimeLimit != time.Hour {
				t.Fatalf("%q gave %+v", record[:size], a)
			}
		}
	}
}

func TestOlderAndOtherLayouts(t *testing.T) {
	job := sampleJob(1)
	job.Script, job.RunLimit, job.Hosts = "#!/bin/sh;# BSUB -n 2 -W 1:30 # long;run", time.Hour, []string{"2*h1", "h2", "h1"}
	record := job.Record()
	withHosts := func(usage string) string { return strings.Replace(record, `0 0 3600`, `1 1110 "x" `+usage+` 3600`, 1) }
	for text, want := range map[string]time.Duration{
		withHosts("2 h1 1306 0 12 24 0 h2 1 0 6 6 0"):                              time.Hour,
		withHosts("2 h1 1306 0 12 24 h2 1 0 6 6"):                                  time.Hour,
		strings.Replace(before(record, " 1040"), "10.108", "7.03", 1):              90 * time.Minute,
		strings.Replace(before(record, ` "" 0 "" 0 "" -1 ""`), "10.108", "5.1", 1): 90 * time.Minute,
	} {
		a := attemptOf(t, config.LSF{}, text)
		same(t, text, fmt.Sprint(a.TimeLimit, " ", a.Nodes, " ", a.NodeCount, a.CPUs), fmt.Sprint(want, " h[1-2] 2 4"))
	}
	overSlurm := strings.Replace(record, `0 "" 0 "" -1 ""`, `0 "slurm_id=7;slurm_alloc=n[3-5]" 0 "" -1 ""`, 1)
	same(t, "nodes over Slurm", attemptOf(t, config.LSF{}, overSlurm).Nodes, "n[3-5]")
}

func TestBadValuesNameTheirField(t *testing.T) {
	record := sampleJob(1).Record()
	for _, c := range [][3]string{
		{`1 "h1" 64`, `1 "n[1-99999999999]" 64`, "execHosts"},
		{`1 "h1" 64`, `1 "-x" 64`, "execHosts"},
		{`1 "h1" 64`, `99999999999 "h1" 64`, "numExHosts"},
		{`"h1" 64`, `"h1" 4`, "jStatus"},
		{fmt.Sprint(minute(10).Unix()), fmt.Sprint(minute(10).UnixMilli()), "eventTime"},
	} {
		facts := imported(t, config.LSF{}, strings.Replace(record, c[0], c[1], 1))
		if len(facts.Attempts) != 0 || len(facts.Skipped) != 1 || !strings.HasPrefix(facts.Skipped[0].Reason, c[2]+": ") {
			t.Errorf("%s gave %+v", c[1], facts)
		}
	}
}

func TestTheScopeOfTheMemoryLimit(t *testing.T) {
	for _, c := range []struct {
		conf   settings // nil if it is not known
		script string
		peak   int64
		want   string
	}{
		{settings{"LSB_JOB_MEMLIMIT": "y"}, "#BSUB -M 4", 0, "4 job -M 12"},
		{settings{"LSB_JOB_MEMLIMIT": "y", "LSB_RESOURCE_ENFORCE": "cpu memory"}, "#BSUB -M 4", 0, "32 task -M 2"},
		{settings{"LSB_RESOURCE_ENFORCE": "memory"}, "#BSUB -M 4;#BSUB -hl", 0, "8 node -M 6"},
		{settings{}, "#BSUB -M 4!", 0, "4 job -M 12"},
		{nil, "#BSUB -M 4", 5, "4 job -M 12"},
		{nil, "#BSUB -M 4", 7, "8 node -M 6"},
	} {
		policy := policyFor("GB")
		if c.conf != nil {
			policy.readEnforcement(c.conf)
		}
		a := model.Attempt{NodeCount: 2, CPUs: 8, Memory: model.Memory{Peak: c.peak * gigabyte}}
		a.Memory.Request, a.Memory.LimitScope = (&finishRecord{script: []byte(c.script), reason: termMemLimit}).memoryRequest(&a, policy)
		ask, _, _ := strings.Cut(Dialect{policy}.AskMemory(&a, 6*gigabyte), " -R")
		same(t, fmt.Sprint(c), fmt.Sprintf("%d %s %s", a.Memory.Request/gigabyte, a.Memory.LimitScope, ask), c.want)
	}
}

func TestAScriptsRedirections(t *testing.T) {
	r := finishRecord{start: time.Unix(1, 0), script: []byte(`#BSUB -n 2;./a > ""run $LSB_JOBID.log"" 2>&1`)}
	same(t, "logs", fmt.Sprint(r.scriptLogs(&model.Attempt{ID: model.AttemptID{Raw: 5}, WorkDir: "/w"})), "[{/w/run 5.log redirect}]")
}

func TestMemoryRequest(t *testing.T) {
	for _, c := range []struct {
		unit, resources, script string
		want                    int64
	}{
		{"", "rusage[mem=4096]", "", 8 * gigabyte},
		{"", "rusage[mem=16]", "#BSUB -M 16", 0},
		{"", "select[mem>9] rusage[swp=1:mem=1.5GB]", "", 3 * gigabyte},
		{"GB", "rusage[mem=16.00]", "", 32 * gigabyte},
		{"GB", "rusage[mem=2/task]", "", 16 * gigabyte},
		{"GB", "rusage[mem=2/job]", "", 2 * gigabyte},
		{"MB", "rusage[mem=100]", "#BSUB -M 512;####BSUB -M 9", gigabyte},
		{"MB", "", "#BSUB -M 99999999999999999999", 0},
	} {
		job := sampleJob(1)
		job.Hosts, job.Resources, job.Script = []string{"4*h1", "4*h2"}, c.resources, c.script
		same(t, fmt.Sprint(c), attemptOf(t, config.LSF{UnitForLimits: c.unit}, job.Record()).Memory.Request, c.want)
	}
	job := sampleJob(1)
	job.Hosts, job.Resources = []string{"h1", "h2"}, "rusage[mem=1:ngpus_physical=4.00]"
	same(t, "GPUs", attemptOf(t, config.LSF{}, job.Record()).GPUs, 8)
}

func TestOutputPaths(t *testing.T) {
	for _, c := range []struct {
		job  lsftest.Job
		want string
	}{
		{lsftest.Job{Cwd: "runs/a", Out: "o.%J.%I", Err: "/e/%J"}, "~/runs/a/o.7.0 /e/7"},
		{lsftest.Job{Index: 3, Out: "./o.%I", Err: "o.%I"}, "~/o.3"},
		{lsftest.Job{Cwd: "$HOME/a", Out: "logs/", Err: "logs/"}, "~/a/logs/7.out ~/a/logs/7.err"},
		{lsftest.Job{Cwd: "/w", OutDir: "/o/%J", Out: "x"}, "/o/7/x /w/x guessed"},
		{lsftest.Job{Cwd: "/w", Out: "/dev/null", Err: "../e"}, "/w/../e"},
		{lsftest.Job{Out: "/dev/null"}, "the job's output went to /dev/null"},
		{lsftest.Job{}, "the job was submitted without -o, so LSF mailed its output"},
	} {
		c.job.ID, c.job.Start, c.job.End = 7, noon, minute(1)
		paths := attemptOf(t, config.LSF{}, c.job.Record()).Output
		got := strings.Join(paths.Files, " ") + paths.None
		if paths.Guessed {
			got += " guessed"
		}
		same(t, "paths", got, c.want)
	}
}

func TestTheScriptIsNeverKept(t *testing.T) {
	job := sampleJob(1)
	job.Script = `export TOKEN="s3cret";run`
	job.Name = job.Script[:21]
	record := job.Record()
	stored, err := json.Marshal(imported(t, config.LSF{}, record, strings.ReplaceAll(record, `""s`, `" s`)))
	if err != nil || bytes.Contains(stored, []byte("s3cret")) || !bytes.Contains(stored, []byte("DONE")) {
		t.Errorf("stored %s, %v", stored, err)
	}
}

func FuzzImport(f *testing.F) {
	for _, line := range slices.Collect(strings.Lines(readFile(f, "testdata/lsb.acct")))[9:13] {
		f.Add(line)
	}
	f.Add(lsftest.Close(noon, "h1", "x") + lsftest.Start(noon, 1, "h1") + lsftest.Status(noon, 1, statusUnknown))
	f.Add(lsftest.Hosts("h1", "ok"))
	f.Add(lsftest.ClosedHost("h1", "x"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range imported(t, config.LSF{}, text).Attempts {
			count, err := hostlist.Count(a.Nodes)
			if err != nil || count != a.NodeCount || !a.Finished() || a.Memory.Request < 0 || a.TimeLimit < 0 {
				t.Fatalf("%+v: %v", a, err)
			}
		}
	})
}

func BenchmarkReadFinish(b *testing.B) {
	job := sampleJob(1)
	job.Resources = "select[type==local] rusage[mem=16384]"
	record := []byte(job.Record())
	b.SetBytes(int64(len(record)))
	for b.Loop() {
		f := fields{rest: record[:splitRecord(record)]}
		r := readFinish(&f, f.header())
		r.attempt("c", policyFor("MB"))
	}
}
