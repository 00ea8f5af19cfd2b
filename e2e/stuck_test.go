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

	"inquest/daemon/query"
	"inquest/e2e/rig"
	"inquest/internal/model"
)

// delayed is a job on the lab, and what `why` must say of it.
type delayed struct {
	job, owner string
	// want is its cause, blame and reason, and says is in its summary.
	want, says string
	// mender runs its first command, after which it must complete. Without one, its owner runs it, and it only must work.
	mender string
}

func (d *delayed) check(why rig.Result) (model.Verdict, error) {
	verdicts, err := rig.Decode[model.Verdict](why)
	if err != nil || len(verdicts) == 0 || verdicts[len(verdicts)-1].Delay == nil {
		return model.Verdict{}, errors.Join(err, fmt.Errorf("job %s: got %+v", d.job, verdicts))
	}
	v := verdicts[len(verdicts)-1]
	if got := fmt.Sprint(v.Cause, " ", v.Blame, " ", v.Delay.Reason); got != d.want || !strings.Contains(v.Summary, d.says) || len(v.Advice) == 0 {
		err = fmt.Errorf("job %s is %s: %s; want %s: %s", d.job, got, v.Summary, d.want, d.says)
	}
	return v, err
}

func submitDelayed(t *testing.T, lab *rig.Lab) (jobs []delayed, quiet string) {
	lab.MustRun("sh", "-ec", `sacctmgr -i add qos short MaxWall=10 MaxTRESPerJob=cpu=4; sacctmgr -i add qos one MaxJobsPerUser=1
		sacctmgr -i modify user alice,carol set qos+=short,one
		scontrol update NodeName=n07 State=DRAIN Reason='bad DIMM'
		scontrol create reservation ReservationName=pm StartTime=now+60minutes Duration=120 Nodes=n[05-06] Flags=maint,ignore_jobs User=root`)
	if err := os.WriteFile(filepath.Join(lab.Dir, "faults", "prolog.n08"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	alice := func(options ...string) string { return lab.Submit("alice", "true", options...) }
	stops := lab.Submit("bob", "for i in 1 2 3 4 5 6 7 8; do echo step $i; sleep 1; done; sleep 600", "-w", "n01")
	quiet = lab.Submit("carol", "echo starting; sleep 600", "-w", "n02", "--qos=one")
	heldByAdmin := alice("--hold")
	lab.MustRun("scontrol", "hold", heldByAdmin)
	failed := lab.Submit("alice", missingSolver, "-w", "n03")
	return []delayed{
		{alice("--dependency=afterok:" + failed), "alice", "blocked user dependency-failed", "job " + failed + " is FAILED (environment", "alice"},
		{alice("--hold"), "alice", "none none user-hold", "its owner", "alice"},
		{heldByAdmin, "alice", "blocked none admin-hold", "an admin", "root"},
		{alice("--qos=short", "--time=60"), "alice", "blocked user over-limit", "asks for 1h, but MaxWallPerJob of QOS short is 10m", "alice"},
		{alice("--qos=short", "--time=5", "--ntasks=6"), "alice", "blocked user over-limit", "asks for 6 CPUs, but MaxTRESPerJob of QOS short is 4 CPUs", "alice"},
		{lab.Submit("carol", "true", "--qos=one"), "carol", "none none limit", "MaxJobsPerUser of QOS one is 1 job", ""},
		{alice("-w", "n07"), "alice", "blocked system nodes-down", "n07", "alice"},
		{alice("-w", "n05", "--time=200"), "alice", "none none reservation", "reservation pm", "alice"},
		{alice("-w", "n08"), "alice", "blocked system launch-failed", "on n08", "alice"},
		{stops, "bob", "hang unknown output-stopped", "no CPU use and no I/O", ""},
	}, quiet
}

func TestPendingAndStoppedJobsAreExplainedWithCommandsThatWork(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t, rig.LabConfig{Slurm: []string{"AccountingStorageEnforce=limits,qos"}})
	// A wrapper lets the test make squeue fail.
	bin := filepath.Join(lab.Dir, "wrappers")
	lab.MustRun("sh", "-c", `mkdir "$0" && printf '#!/bin/sh\ntest -e %s/refuse && { echo "slurm_load_jobs error: Access/permission denied" >&2; exit 1; }\nexec %s "$@"\n' "$0" "$(command -v squeue)" >"$0/squeue" && chmod 755 "$0/squeue"`, bin)
	daemon := lab.WithEnv("PATH="+bin+":/usr/bin:/bin").Serve("--config", rig.WriteFile(t, "inquest.yaml", "job_output: {stopped_after: 5s}\n"))
	jobs, quiet := submitDelayed(t, lab)

	verdicts, stuck := make([]model.Verdict, len(jobs)), []string{}
	for i, d := range jobs {
		rig.Eventually(t, "the daemon's answer", func() (err error) {
			verdicts[i], err = d.check(daemon.InquestAs(d.owner, "why", d.job, "--json"))
			return err
		})
		if verdicts[i].Cause != model.CauseNone {
			stuck = append(stuck, d.job)
		}
		if _, err := d.check(lab.As(d.owner).Inquest("why", d.job, "--json")); err != nil && verdicts[i].Start == nil {
			t.Errorf("without a daemon: %v", err)
		}
	}
	if v := rig.MustDecode[model.Verdict](t, daemon.Inquest("why", quiet, "--json"))[0]; v.Cause != model.CauseNone || !strings.Contains(v.Summary, "cannot tell") {
		t.Errorf("the quiet job got %+v", v)
	}
	awaitStuck(t, daemon, stuck...)
	if own := rig.MustDecode[model.Verdict](t, daemon.InquestAs("carol", "jobs", "--stuck", "--json")); len(own) > 0 {
		t.Errorf("carol sees %+v", own)
	}
	expectStuckGaugesAndPages(t, daemon, verdicts[3].ID)

	lab.MustRun("touch", bin+"/refuse")
	rig.Eventually(t, "the refusal to be reported", func() error {
		if result := daemon.Inquest("jobs", "--stuck"); result.Code != 1 || !strings.Contains(result.Stderr, "permission denied") || strings.Contains(result.Stdout, "over a limit") {
			return fmt.Errorf("got %+v", result)
		}
		return nil
	})
	_, body, _ := daemon.Get("/metrics")
	if v := rig.MustDecode[model.Verdict](t, daemon.Inquest("why", jobs[3].job, "--json"))[0]; v.Cause != model.CauseUnknown || strings.Contains(body, "inquest_blocked_jobs{") {
		t.Errorf("while squeue is refused: %+v", v)
	}
	lab.MustRun("rm", bin+"/refuse")
	awaitStuck(t, daemon, stuck...)

	release := awaitReleaseCommand(t, daemon, "n08", jobs[8].job)
	lab.MustRun("sh", "-ec", "rm "+lab.Dir+"/faults/prolog.n08; scontrol update NodeName=n08 State=RESUME")

	for i, d := range jobs {
		shell := lab.As(d.owner)
		if d.mender == "root" {
			shell = lab.Shell
		}
		shell.MustRun("sh", "-c", verdicts[i].Advice[0].Command)
	}
	if want := verdicts[8].Advice[0].Command; release != want {
		t.Errorf("the incident says %q, and the job %q", release, want)
	}
	lab.MustRun("scancel", quiet)
	for _, d := range jobs {
		if d.mender != "" || d.owner == "carol" {
			lab.AwaitState(d.job, "COMPLETED")
		}
	}
	awaitStuck(t, daemon)
}

func awaitStuck(t *testing.T, daemon *rig.Daemon, want ...string) {
	t.Helper()
	rig.Eventually(t, "the list of stuck jobs", func() error {
		listed, err := rig.Decode[model.Verdict](daemon.Inquest("jobs", "--stuck", "--json"))
		var got []string
		for _, v := range listed {
			got = append(got, v.Job)
		}
		if slices.Sort(got); err == nil && !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			err = fmt.Errorf("got %v; want %v", got, want)
		}
		return err
	})
}

func expectStuckGaugesAndPages(t *testing.T, daemon *rig.Daemon, overLimit model.AttemptID) {
	t.Helper()
	const gauge = `inquest_blocked_jobs{cluster="lab",reason="over-limit"} 2`
	if _, body, err := daemon.Get("/metrics"); !strings.Contains(body, gauge) || !strings.Contains(body, `inquest_stopped_jobs{cluster="lab",reason="output-stopped"} 1`) {
		t.Errorf("the gauges are missing: %v", err)
	}
	for _, path := range []string{"/", "/stuck", "/jobs/" + overLimit.String()} {
		if _, body, err := daemon.Get(path); !strings.Contains(body, "over a limit") && !strings.Contains(body, "unless someone acts") {
			t.Errorf("%s gave %v: %s", path, err, body)
		}
	}
}

func awaitReleaseCommand(t *testing.T, daemon *rig.Daemon, node, job string) (release string) {
	t.Helper()
	rig.Eventually(t, "an incident that lists the held job", func() error {
		incidents, err := rig.Decode[query.Incident](daemon.Inquest("incidents", "--json"))
		for _, incident := range incidents {
			if incident.Nodes == node && slices.Equal(incident.HeldJobs, []string{job}) {
				release = incident.ReleaseCommand
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("got %+v", incidents))
	})
	return release
}
