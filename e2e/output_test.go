//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

const (
	crashing = `bash -c 'kill -SEGV $$'`
	raising  = `python3 -c 'raise KeyError("mesh")'`
)

func verdictText(v model.Verdict) string {
	return fmt.Sprintln(v.Cause, v.Summary, v.Evidence, v.Advice)
}

func says(phrases ...string) func(model.Verdict) bool {
	return func(v model.Verdict) bool {
		for _, phrase := range phrases {
			if phrase, banned := strings.CutPrefix(phrase, "!"); strings.Contains(verdictText(v), phrase) == banned {
				return false
			}
		}
		return true
	}
}

func expectWhy(t *testing.T, result rig.Result, phrases ...string) {
	t.Helper()
	if verdicts := rig.MustDecode[model.Verdict](t, result); !says(phrases...)(verdicts[0]) {
		t.Errorf("want %q; got %+v", phrases, verdicts[0])
	}
}

func TestTheRealOutputIsFound(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t, rig.LabConfig{Slurm: []string{"AccountingStoreFlags=job_script,job_comment"}})
	rules := rig.Dir(t)
	daemon := lab.Serve("--config", rig.WriteFile(t, "inquest.yaml", "rules: {dir: "+rules+"}\n"))
	daemon.AwaitReady()
	alice := lab.As("alice")
	sbatch := func(args ...string) string {
		return strings.TrimSpace(alice.MustRun(append([]string{"sbatch", "--parsable", "--time=10"}, args...)...))
	}
	alice.WithInput("#!/bin/bash\nmkdir -p run && cd run\n"+raising+" >solver.log 2>&1\n").MustRun("sh", "-c", "cat >job.sh")

	usual := lab.Submit("alice", "sleep 8", "--job-name=nightly")
	exitZero := lab.Submit("alice", crashing+"\necho Done")
	failures := map[string][]string{
		lab.Submit("alice", "srun -n2 -o step-%J-%t.out "+raising, "--ntasks=2"): {"app-error", "KeyError", ".0-"},
		lab.Submit("alice", raising+" 2>stored-$SLURM_JOB_ID.err"):               {"app-error", "KeyError", "stored-"},
		sbatch("--wrap", "./no-solver >wrapped.log 2>&1"):                        {"environment", "wrapped.log"},
		sbatch("--comment=run seven", "job.sh"):                                  {"app-error", "KeyError", "run/solver.log", "run seven"},
	}
	hidden := lab.Submit("alice", `python3 -c 'open("own.log", "w").write("ZeroDivisionError: division by zero\n")'; exit 1`)
	unknown := lab.Submit("alice", "echo 'mesh is twisted'; exit 1")
	array := lab.Submit("alice", "exit $((SLURM_ARRAY_TASK_ID != 3))", "--array=1-4")
	requeued := lab.Submit("bob", "sleep 300")
	lab.AwaitState(requeued, "RUNNING")
	lab.MustRun("scontrol", "requeuehold", requeued)
	awaitVerdict(t, daemon, requeued, "to be a requeue by hand", says("cancelled", "back in the queue", "!esubmit"))
	lab.MustRun("scancel", requeued)
	lab.AwaitAccounting()

	for job, phrases := range failures {
		awaitVerdict(t, daemon, job, "to be explained by another log", says(phrases...))
		expectWhy(t, alice.Inquest("why", "--json", job), phrases...)
	}

	awaitVerdict(t, daemon, exitZero, "to be taken for a success, unread", says("it completed"))
	expectWhy(t, daemon.InquestAs("alice", "why", "--json", exitZero), "app-crash", "Segmentation fault", "still exited 0")
	expectWhy(t, alice.Inquest("why", "--json", exitZero), "app-crash", "Segmentation fault", "still exited 0")

	awaitVerdict(t, daemon, usual, "to be stored", says("it completed"))
	short := lab.Submit("alice", crashing+"\necho Done", "--job-name=nightly")
	awaitVerdict(t, daemon, short, "to be read for being short", says("app-crash", "still exited 0"))

	awaitVerdict(t, daemon, hidden, "to suggest --output", says("output is empty", "inquest why "+hidden+" --output"))
	expectWhy(t, daemon.InquestAs("alice", "why", "--json", hidden, "--output", "own.log"), "app-error", "division by zero")
	expectWhy(t, daemon.InquestAs("alice", "why", "--json", array), "--array=1-2,4")

	awaitVerdict(t, daemon, unknown, "to be unknown", says("does not say why"))
	rule := "- {id: site.twisted, cause: app-error, explanation: the mesh is twisted, patterns: [mesh is twisted], examples: {match: [mesh is twisted]}}\n"
	if err := os.WriteFile(filepath.Join(rules, "site.yaml"), []byte(rule), 0o644); err != nil {
		t.Fatal(err)
	}
	daemon.Stop()
	daemon.Start()
	daemon.AwaitReady()
	if result := daemon.InquestAs("alice", "rescan", unknown); result.Code != 1 {
		t.Errorf("a user's rescan gave %+v", result)
	}
	if err := daemon.Inquest("rescan", "--cause", "unknown").Err(); err != nil {
		t.Fatal(err)
	}
	awaitVerdict(t, daemon, unknown, "to be read with the new rule", says("the mesh is twisted"))
}
