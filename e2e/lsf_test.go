//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/e2e/rig"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// onlyLSF is a host that knows of LSF by LSF_ENVDIR alone, and has no Slurm.
func onlyLSF(t *testing.T, site *lsftest.Site) rig.Shell {
	t.Helper()
	noSlurm := rig.WriteFile(t, "inquest.yaml", "slurm:\n  bin_dir: "+rig.Dir(t)+"\n")
	return rig.Host(t).WithEnv("LSF_ENVDIR="+site.EnvDir, "INQUEST_CONFIG="+noSlurm)
}

func lsfJob(id int64, exit, reason int) lsftest.Job {
	end := time.Now().Truncate(time.Second)
	return lsftest.Job{ID: id, Name: "solve", Start: end.Add(-10 * time.Minute), End: end, Hosts: []string{"h1"}, Exit: exit, Reason: reason}
}

// awaitLSFCause waits until the job's one verdict has a cause.
func awaitLSFCause(t *testing.T, daemon *rig.Daemon, job string, want model.Cause) (verdict model.Verdict) {
	t.Helper()
	rig.Eventually(t, fmt.Sprintf("job %s to be judged %s", job, want), func() error {
		verdicts, err := rig.Decode[model.Verdict](daemon.Inquest("why", job, "--json"))
		if err != nil || len(verdicts) != 1 || verdicts[0].Cause != want {
			return fmt.Errorf("%+v, %w", verdicts, err)
		}
		verdict = verdicts[0]
		return nil
	})
	return verdict
}

func awaitLSFText(t *testing.T, get func() string, want ...string) {
	t.Helper()
	rig.Eventually(t, strings.Join(want, " and "), func() error {
		text := get()
		if slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(text, part) }) {
			return fmt.Errorf("got:\n%s", text)
		}
		return nil
	})
}

func TestLSFLogsRotateUnderTheDaemon(t *testing.T) {
	t.Parallel()
	site := lsftest.New(t, "east", "LSF_UNIT_FOR_LIMITS=MB")
	written := int64(0)
	records := func(count int) string {
		var text strings.Builder
		for range count {
			written++
			text.WriteString(lsfJob(written, 0, 0).Record())
		}
		return text.String()
	}
	site.Append("lsb.acct", records(20))
	site.Rotate("lsb.acct")
	rig.Host(t).MustRun("gzip", filepath.Join(site.LogDir, "lsb.acct.1"))
	daemon := onlyLSF(t, site).Serve("--poll", "1s")
	awaitAll := func() {
		t.Helper()
		rig.Eventually(t, "every job, once", func() error {
			verdicts, err := rig.Decode[model.Verdict](daemon.Inquest("jobs", "--all", "--json"))
			if err != nil || int64(len(verdicts)) != written {
				return fmt.Errorf("%d of %d jobs, %w", len(verdicts), written, err)
			}
			return nil
		})
	}
	awaitAll()

	for round := range 60 {
		text := records(3)
		site.Append("lsb.acct", text[:len(text)-200])
		time.Sleep(50 * time.Millisecond) // the writer's pace, so that polls meet half-written records
		site.Append("lsb.acct", text[len(text)-200:])
		switch {
		case round%7 == 6:
			site.Rotate("lsb.acct")
		case round == 30:
			daemon.Kill()
		case round == 45:
			daemon.Start()
		}
	}
	awaitAll()
	if strings.Contains(daemon.Log(), "skipped a record") {
		t.Errorf("a record was taken for damaged:\n%s", daemon.Log())
	}

	// Nothing shows what a file held just before it was overwritten.
	site.Write(filepath.Join(site.LogDir, "lsb.acct"), records(2))
	awaitAll()
	rig.Eventually(t, "an alert about the gap", func() error { return expect(daemon.Inquest("alerts"), "missing or unreadable records") })
}

func TestLSFClusterAsASlurmOne(t *testing.T) {
	t.Parallel()
	site := lsftest.New(t, "east", "LSF_UNIT_FOR_LIMITS=MB")
	site.Answer("bhosts", "-w", lsftest.Hosts("h1", "ok", "h2", "ok", "h3", "ok"))
	site.Answer("bhosts", "-l", lsftest.ClosedHost("h3", "NHC: check_hw_ib: no link"))
	started := time.Now().UTC().Add(-time.Minute).Format("Jan 2 15:04:05 2006")
	site.Answer("bjobs", "-X", fmt.Sprintf(`{"RECORDS":[{"JOBID":"90","STAT":"RUN","USER":"user7","EXEC_HOST":"h1","SUBMIT_TIME":%q,"START_TIME":%[1]q}]}`, started))
	host := onlyLSF(t, site).WithEnv("TZ=UTC")
	daemon := host.Serve()
	daemon.AwaitReady()
	printed := func(args ...string) func() string { return func() string { return daemon.Inquest(args...).Stdout } }

	starved, late, lost := lsfJob(1, 130, lsftest.MemLimit), lsfJob(2, 140, lsftest.RunLimit), lsfJob(3, 0, lsftest.Zombie)
	starved.Resources, starved.PeakKB, late.RunLimit, lost.Hosts = "rusage[mem=4096]", 4<<20, 10*time.Minute, []string{"h2"}
	site.Append("lsb.acct", starved.Record()+late.Record()+"\"JOB_FINISH\" damaged\n"+lost.Record())
	site.Append("lsb.events", lsftest.Close(time.Now(), "h3", "NHC: check_hw_ib: no link"))
	site.Answer("bhosts", "-w", lsftest.Hosts("h1", "closed_Full", "h2", "unavail", "h3", "closed_Adm"))

	awaitLSFText(t, printed("why", "1"), "memory-limit", "TERM_MEMLIMIT", "-R 'rusage[mem=")
	awaitLSFText(t, printed("why", "2"), "time-limit", "-W ")
	awaitLSFText(t, printed("why", "3"), "node-failure", "neither LIM nor sbatchd answers")
	awaitLSFText(t, printed("why", "90"), "RUN")
	awaitLSFText(t, printed("jobs"), "memory-limit", "time-limit", "node-failure")
	awaitLSFText(t, printed("nodes"), "h2", "h3", "NHC: check_hw_ib: no link")
	awaitLSFText(t, func() string { _, body, _ := daemon.Get("/metrics"); return body },
		`inquest_source_up{cluster="east",source="lsf-jobs"} 1`, `inquest_source_up{cluster="east",source="lsf-hosts"} 1`,
		`inquest_source_skipped_records_total{cluster="east",source="lsf-jobs"} 1`, `state="EXIT"`)

	for _, result := range rig.MustDecode[model.CheckResult](t, host.Inquest("check", "--json", "--db", daemon.DB)) {
		if result.Name == "lsf lsb.acct" && result.Status != model.CheckWarning || result.Name == "lsf bhosts" && result.Detail != "3 hosts" {
			t.Errorf("check says %+v", result)
		}
	}
	daemon.Stop()
	awaitLSFText(t, func() string { return host.Inquest("why", "3").Stdout }, "node-failure", "no daemon is running")
}

const lsfReport = `Sender: LSF System <lsfadmin@h1>
Subject: Job %[1]d: <solve> in cluster <east> Exited

Job <solve> was submitted from host <login1> by user <nobody> in cluster <east> at Thu Sep  3 11:00:00 2026
Job was executed on host(s) <h1>, in queue <normal>, as user <nobody> in cluster <east> at Thu Sep  3 12:00:00 2026
Your job looked like:

------------------------------------------------------------
# LSBATCH: User input
./solve || echo "Segmentation fault (core dumped)"
------------------------------------------------------------

%[2]s

Resource usage summary:

    CPU time :                                   41.50 sec.
    Max Memory :                                 8190 MB
    Total Requested Memory :                     8192.00 MB

The output (if any) follows:

%[3]s
`

func TestLSFJobReportIsEvidence(t *testing.T) {
	t.Parallel()
	owner, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	site := lsftest.New(t, "east", "LSF_UNIT_FOR_LIMITS=MB")
	// The jobs share a file, to which bsub -o appends.
	output := rig.WriteFile(t, "solve.out",
		fmt.Sprintf(lsfReport, 1, "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit.\nExited with exit code 130.", "step 1")+
			fmt.Sprintf(lsfReport, 2, "Exited with exit code 1.", "./solve: error while loading shared libraries: libhdf5.so.8: cannot open shared object file: No such file or directory"))
	rig.Host(t).MustRun("chown", owner.Username, output)
	for id, exit := range map[int64]int{1: 130, 2: 1} {
		job := lsfJob(id, exit, 0)
		job.UID, _ = strconv.Atoi(owner.Uid)
		job.User, job.Cwd, job.Out = owner.Username, filepath.Dir(output), filepath.Base(output)
		site.Append("lsb.acct", job.Record())
	}
	daemon := onlyLSF(t, site).Serve()
	awaitLSFCause(t, daemon, "2", model.CauseEnvironment)
	if verdict := awaitLSFCause(t, daemon, "1", model.CauseMemoryLimit); !strings.Contains(verdict.Summary, "8 GiB") {
		t.Errorf("the report's peak and limit are not in %q", verdict.Summary)
	}
}

func TestLSFRecordsGiveTheirCauses(t *testing.T) {
	t.Parallel()
	host, db := rig.Host(t), filepath.Join(rig.Dir(t), "inquest.db")
	host.MustRun(rig.Binary(t), "import", "--db", db, rig.Path(t, "collectors/lsf/testdata/lsb.acct"))
	var got, want []string
	for _, v := range rig.MustDecode[model.Verdict](t, host.Inquest("jobs", "--all", "--json", "--db", db)) {
		got = append(got, fmt.Sprintln(v.Job, v.End.Unix(), v.User, v.State, hostlist.Names(v.Nodes), v.Cause))
	}
	expected, err := os.ReadFile(rig.Path(t, "collectors/lsf/testdata/expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(expected)) {
		var e struct {
			Job                string `json:"job_id"`
			End                int64
			User, State, Cause string
			Hosts              []string
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		if e.Job != "" {
			want = append(want, fmt.Sprintln(e.Job, e.End, e.User, e.State, e.Hosts, e.Cause))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestOneDaemonWatchesSlurmAndLSF(t *testing.T) {
	t.Parallel()
	lab, site := rig.StartLab(t), lsftest.New(t, "east")
	daemon := lab.WithEnv("LSF_ENVDIR=" + site.EnvDir).Serve()
	job := lab.Submit("alice", "./no-such-solver")
	sameNumber, _ := strconv.ParseInt(job, 10, 64)
	site.Append("lsb.acct", lsfJob(sameNumber, 140, lsftest.RunLimit).Record())
	rig.Eventually(t, "a verdict from each", func() error {
		verdicts, err := rig.Decode[model.Verdict](daemon.Inquest("why", job, "--json"))
		causes := map[string]model.Cause{}
		for _, verdict := range verdicts {
			causes[verdict.Cluster] = verdict.Cause
		}
		if causes["lab"] != model.CauseEnvironment || causes["east"] != model.CauseTimeLimit {
			return fmt.Errorf("%v, %w", causes, err)
		}
		return nil
	})
}
