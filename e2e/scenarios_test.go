//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

// mustSay is what each scenario's verdict must show, beyond its cause and its suspect.
var mustSay = map[string]struct {
	blame                     model.Blame
	summary, evidence, advice string
	// fleeting marks evidence that is gone by the time that `why` asks Slurm itself.
	fleeting bool
}{
	"time-limit":              {blame: model.BlameUser, evidence: "DUE TO TIME LIMIT", advice: "--time="},
	"mpi-segv-hang":           {blame: model.BlameUser, summary: "hung", evidence: "Segmentation fault", advice: "More time will not help"},
	"exit-1":                  {blame: model.BlameUnknown, evidence: "error: bad input"},
	"python-traceback":        {blame: model.BlameUser, summary: "KeyError"},
	"segfault":                {blame: model.BlameUser, evidence: "Segmentation fault", advice: "ulimit -c"},
	"missing-executable":      {blame: model.BlameUser, evidence: "no-such-solver"},
	"missing-library":         {blame: model.BlameUnknown, summary: "libsolver.so"},
	"over-memory":             {blame: model.BlameUser, summary: "50 MiB", evidence: "exceeded memory limit", advice: "--mem="},
	"over-memory-srun":        {blame: model.BlameUser, evidence: "exceeded memory limit", advice: "--mem="},
	"hidden-step-failure":     {summary: "exited with code 3"},
	"output-pattern":          {blame: model.BlameUnknown, evidence: "error: task failed"},
	"cancel-by-owner":         {blame: model.BlameNone, summary: "alice"},
	"cancel-by-root":          {blame: model.BlameNone, summary: "root"},
	"node-lost":               {blame: model.BlameSystem, evidence: "Not responding", advice: "Resubmit"},
	"node-lost-requeue":       {blame: model.BlameSystem, evidence: "Node failure on n05", advice: "ran again", fleeting: true},
	"prolog-failure":          {blame: model.BlameSystem, evidence: "Prolog error"},
	"prolog-failure-requeue":  {blame: model.BlameSystem, evidence: "Prolog error"},
	"preempted":               {blame: model.BlameNone, evidence: "DUE TO PREEMPTION"},
	"preempted-requeue":       {blame: model.BlameNone, evidence: "DUE TO PREEMPTION", fleeting: true},
	"missing-executable-srun": {blame: model.BlameUser, evidence: "execve()"},
}

func checkScenario(scenario rig.Scenario, why rig.Result, watched bool) error {
	verdicts, err := rig.Decode[model.Verdict](why)
	if err != nil || len(verdicts) == 0 {
		return errors.Join(err, errors.New("no verdict"))
	}
	v, want := verdicts[0], mustSay[scenario.Name]
	var evidence, advice string
	for _, e := range v.Evidence {
		evidence += e.Text + "\n"
	}
	for _, a := range v.Advice {
		advice += a.Text + " " + a.Command + "\n"
	}
	if scenario.Name == "mpi-segv-hang" && os.Getenv(otherRelease) != "" { // a newer PMIx ends the other rank, so nothing hangs
		want.summary, want.advice = "", ""
	}
	if want.fleeting && !watched {
		want.evidence = ""
	}
	if !slices.Contains(scenario.Causes, string(v.Cause)) || v.Suspects != scenario.Suspect || v.Attempt != 1 ||
		want.blame != "" && v.Blame != want.blame || scenario.Suspect == "" && v.Blame == model.BlameSystem ||
		!strings.Contains(v.Summary, want.summary) || !strings.Contains(evidence, want.evidence) || !strings.Contains(advice, want.advice) ||
		strings.Contains(evidence, "attempt 1 started") { // the next attempt's text
		return fmt.Errorf("got %+v\nwant %+v, %+v", v, scenario, want)
	}
	return nil
}

// checkControllerLog wants the node that killed a job, and the job that preempted one, quoted from slurmctld.log.
func checkControllerLog(scenarios []rig.Scenario, inquest func(args ...string) rig.Result) error {
	jobs := map[string]string{}
	for _, scenario := range scenarios {
		jobs[scenario.Name] = scenario.Job
	}
	preemptor := "for job " + jobs["preemptor"]
	for name, want := range map[string]string{"node-lost": "n04", "node-lost-requeue": "n05", "preempted": preemptor, "preempted-requeue": preemptor} {
		verdicts, err := rig.Decode[model.Verdict](inquest("why", "--json", jobs[name]))
		if err != nil || len(verdicts) == 0 {
			return errors.Join(err, errors.New("no verdict on "+name))
		}
		quoted := slices.ContainsFunc(verdicts[0].Evidence, func(e model.Evidence) bool { return e.Source == model.SourceSchedulerLog && e.Line > 0 })
		if !quoted || !strings.Contains(verdicts[0].Summary, want) {
			return fmt.Errorf("%s: got %+v, want %q", name, verdicts[0], want)
		}
	}
	return nil
}

// otherRelease is set for the tests that run inside another release of Debian.
const otherRelease = "INQUEST_E2E_RELEASE"

// TestScenariosOnSlurm2411 runs this test binary again in Debian 13.
func TestScenariosOnSlurm2411(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	host, inDebian, tests := rig.Host(t), rig.Path(t, "e2e/lab/in-debian"), filepath.Join(rig.Dir(t), "e2e.test")
	host.MustRun("install", self, tests)
	if version := host.MustRun(inDebian, "trixie", "slurmd", "-V"); !strings.Contains(version, " 24.11.") {
		t.Fatalf("it has %s", version)
	}
	output := host.WithEnv("INQUEST_BINARY="+rig.Binary(t), otherRelease+"=trixie").
		MustRun(inDebian, "trixie", tests, "-test.v", "-test.parallel=2", "-test.run=^(TestScenarios|TestTheAdviceForPrivateDataWorks)$")
	if strings.Count(output, "--- PASS") != 2 {
		t.Errorf("the tests did not both run:\n%s", output)
	}
}

// poison prints impossible times, escapes and bytes that are no text, and dates its output as late as the filesystem allows.
const poison = `printf '\033[2J\377\n0000-01-01T00:00:00+08:00 starting\n9999-12-31T23:30:00-08:00 Segmentation fault (core dumped)\n'
touch -d @999999999999 "slurm-$SLURM_JOB_ID.out"; exit 139`

func TestScenarios(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t)
	controllerLog := filepath.Join(lab.Dir, "log", "slurmctld.log")
	daemon := lab.Serve("--config", rig.WriteFile(t, "inquest.yaml", "settle: 1s\nslurm: {controller_log: "+controllerLog+"}\n"))
	daemon.AwaitReady()
	poisoned := lab.Submit("bob", poison)
	scenarios := lab.RunScenarios()
	if v := awaitCause(t, daemon, poisoned, model.CauseAppCrash); !strings.Contains(fmt.Sprint(v.Evidence), "Segmentation fault") {
		t.Errorf("the poisoned job has %+v", v)
	}

	rig.Eventually(t, "the daemon's verdicts", func() (err error) {
		for _, scenario := range scenarios {
			err = errors.Join(err, checkScenario(scenario, daemon.Inquest("why", "--json", scenario.Job), true))
		}
		return err
	})
	for _, scenario := range scenarios {
		owner := rig.MustDecode[model.Verdict](t, daemon.Inquest("why", "--json", scenario.Job))[0].User
		if err := checkScenario(scenario, lab.As(owner).Inquest("why", "--json", scenario.Job), false); err != nil {
			t.Errorf("%s, with no daemon: %v", scenario.Name, err)
		}
	}

	rig.Eventually(t, "the controller's log in the verdicts", func() error { return checkControllerLog(scenarios, daemon.Inquest) })
	db := filepath.Join(rig.Dir(t), "log.db")
	lab.MustRun(rig.Binary(t), "import", "--db", db, controllerLog)
	if err := checkControllerLog(scenarios, func(args ...string) rig.Result { return lab.Inquest(append(args, "--db", db)...) }); err != nil {
		t.Errorf("from the log alone: %v", err)
	}

	for _, result := range []rig.Result{daemon.Inquest("why", "999999"), lab.As("bob").Inquest("why", "999999")} {
		if result.Code != 1 || !strings.Contains(result.Stderr, "no job 999999") {
			t.Errorf("an unknown job gave %+v", result)
		}
	}
	if err := daemon.Inquest("check").Err(); err != nil {
		t.Error(err)
	}
	rig.Eventually(t, "the counters", func() error {
		_, metrics, err := daemon.Get("/metrics")
		if want := `inquest_set_aside_items{cluster="lab",stage="read"} 0`; !strings.Contains(metrics, want) {
			return errors.Join(err, errors.New("no "+want))
		}
		if want := `inquest_job_failures_total{blame="user",cause="memory-limit",cluster="lab",partition="batch"} 2`; !strings.Contains(metrics, want) {
			return errors.Join(err, errors.New("no "+want))
		}
		if os.Getenv(otherRelease) != "" { // it has no promtool
			return nil
		}
		return rig.Host(t).WithInput(metrics).Run("promtool", "check", "metrics").Err()
	})
	if code := daemon.Stop(); code != 0 {
		t.Errorf("SIGTERM gave exit code %d", code)
	}
}
