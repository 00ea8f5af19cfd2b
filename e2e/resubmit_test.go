//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"inquest/daemon/query"
	"inquest/e2e/rig"
	"inquest/internal/model"
)

// awaitReruns waits until the script has these jobs, each as "job how".
func awaitReruns(t *testing.T, daemon *rig.Daemon, want []string) (script string) {
	t.Helper()
	rig.Eventually(t, fmt.Sprintf("the reruns to be %q", want), func() error {
		printed, err := rig.Decode[query.Resubmission](daemon.Inquest("incidents", "resubmit", "1", "--json"))
		if err != nil {
			return err
		}
		var got []string
		for _, job := range printed[0].Jobs {
			got = append(got, job.Job+" "+string(job.How))
		}
		if script = printed[0].Script; !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			return fmt.Errorf("they are %q:\n%s", got, script)
		}
		return nil
	})
	return script
}

func TestThePrintedScriptRerunsExactlyTheVictims(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t, rig.LabConfig{Slurm: []string{"MinJobAge=2"}})
	daemon := lab.Serve()
	daemon.AwaitReady()
	// Each run that succeeds notes itself. Until the node is repaired, none does on n07.
	repaired := lab.Dir + "/repaired"
	work := fmt.Sprintf("#!/bin/sh\nsleep 1\n[ $SLURMD_NODENAME != n07 -o -e %s ] && echo \"$(id -un) $1 $SLURM_ARRAY_TASK_ID\" >>../ran\n", repaired)
	submit := func(user, node, argument string, options ...string) string {
		dir := lab.Home(user) + "/it's $(here)"
		lab.As(user).WithInput(work).MustRun("sh", "-c", `mkdir -p "$1" && cat >"$1/work.sh"`, "sh", dir)
		args := slices.Concat([]string{"env", "-C", dir, "sbatch", "--parsable", "--mem=50", "--time=5", "--job-name=run of " + user, "--nodelist=" + node}, options)
		return strings.TrimSpace(lab.As(user).MustRun(append(args, "work.sh", argument)...))
	}
	ran := func() []string {
		lab.AwaitAccounting()
		lines := lab.MustRun("sh", "-c", `for f in "$1"/home/*/ran; do [ ! -e "$f" ] || { cat "$f" && : >"$f"; }; done`, "sh", lab.Dir)
		return slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(strings.ReplaceAll(lines, " \n", "\n")), "\n")))
	}

	// These convict the node, and their owners have run them again elsewhere.
	var done []string
	for range 3 {
		for _, node := range []string{"n07", "n05"} {
			for _, user := range []string{"alice", "bob", "carol"} {
				if job := submit(user, node, "try"); node == "n07" {
					done = append(done, job+" done")
				}
			}
			ran()
		}
	}
	// The controller forgets these.
	array := submit("alice", "n07", "sweep", "--array=1-3,7")
	old, redone := submit("bob", "n07", "old;x"), submit("bob", "n07", "redone")
	ran()
	rig.Eventually(t, "the controller to forget the jobs", func() error {
		if left := lab.MustRun("squeue", "--noheader", "--states=all"); left != "" {
			return fmt.Errorf("it has %s", left)
		}
		return nil
	})
	// It keeps these.
	lab.MustRun("sh", "-c", `sed -i s/MinJobAge=2/MinJobAge=600/ "$SLURM_CONF" && scontrol reconfigure`)
	recent, unwilling := submit("carol", "n07", "recent"), submit("carol", "n07", "unwilling", "--no-requeue")
	stdin := lab.Submit("bob", "exit 1", "--nodelist=n07", "--mem=50", "--no-requeue")
	ran()
	lab.MustRun("touch", repaired)
	submit("bob", "n05", "redone")
	ran()

	victims := []string{array + "_1", array + "_2", array + "_3", array + "_7", old, recent, unwilling}
	done = append(done, redone+" done")
	want := slices.Concat(done, []string{recent + " requeue", unwilling + " requeue", stdin + " requeue"})
	for _, job := range victims[:5] {
		want = append(want, job+" submit")
	}
	script := awaitReruns(t, daemon, want)
	if !strings.Contains(script, "--array=1-3,7 ") || !strings.Contains(script, "scontrol requeue "+recent) {
		t.Errorf("the script folds no array, or requeues nothing:\n%s", script)
	}
	if own := daemon.InquestAs("carol", "incidents", "resubmit", "1").Stdout; !strings.Contains(own, "carol") || strings.Contains(own, "alice") || strings.Contains(own, "bob") {
		t.Errorf("carol's script:\n%s", own)
	}
	// The job whose script came from standard input can be neither requeued nor submitted, and the exit code says so.
	if result := lab.WithInput(script).Run("sh"); result.Code != 1 || !strings.Contains(result.Stderr, stdin) {
		t.Errorf("%+v\n%s", result, script)
	}
	lab.MustRun("scontrol", "update", "job="+recent, "StartTime=now") // a requeued job would wait two minutes
	reran := []string{"alice sweep 1", "alice sweep 2", "alice sweep 3", "alice sweep 7", "bob old;x", "carol recent", "carol unwilling"}
	if got := ran(); !slices.Equal(got, reran) {
		t.Errorf("it ran %q, and the victims were %q:\n%s", got, reran, script)
	}
	want = slices.Concat(done, []string{stdin + " requeue"})
	for _, job := range victims {
		want = append(want, job+" "+string(model.RerunDone))
	}
	awaitReruns(t, daemon, want)

	pay := []string{"report", "--section", "refund", "--incident", "1", "--mark-paid", "--json"}
	paid := rig.MustDecode[query.Refunds](t, daemon.Inquest(pay...))[0]
	if paid.PaidSum.WithoutBilling > 0 || len(rig.MustDecode[query.Refunds](t, daemon.Inquest(pay...))[0].Paid) > 0 || paid.PaidSum.BillingHours <= 0 {
		t.Errorf("the refunds lack billing units, or were paid twice: %+v", paid)
	}
}
