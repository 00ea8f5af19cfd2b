//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

const missingSolver = "./missing-solver; exit 1"

// awaitVerdict waits until the daemon's verdict on a job's last attempt is as wanted.
func awaitVerdict(t *testing.T, daemon *rig.Daemon, job, what string, wanted func(model.Verdict) bool) {
	t.Helper()
	rig.Eventually(t, "job "+job+" "+what, func() error {
		// Unlike why, jobs reads no output itself.
		verdicts, err := rig.Decode[model.Verdict](daemon.Inquest("jobs", "--all", "--json"))
		if at := slices.IndexFunc(verdicts, func(v model.Verdict) bool { return v.Job == job }); at >= 0 && wanted(verdicts[at]) {
			return nil
		}
		return fmt.Errorf("got %+v, %w", verdicts, err)
	})
}

func awaitOutputRead(t *testing.T, daemon *rig.Daemon, job string) {
	t.Helper()
	awaitVerdict(t, daemon, job, "to be explained by its output", func(v model.Verdict) bool { return v.Cause == model.CauseEnvironment })
}

func awaitOutputUnchecked(t *testing.T, daemon *rig.Daemon, job, reason string) {
	t.Helper()
	awaitVerdict(t, daemon, job, "to be judged without its output", func(v model.Verdict) bool {
		return v.Cause == model.CauseUnknown && strings.Contains(fmt.Sprint(v.Unchecked), reason)
	})
}

// readerThreads lists the identity and capabilities of each thread of the lab's readers.
func readerThreads(lab *rig.Lab) []string {
	const script = `for pid in $(pgrep -xf 'inquest reader'); do for thread in /proc/$pid/task/*; do
		echo $(grep -E '^(Uid|Gid|Groups|CapInh|CapPrm|CapEff|CapAmb):' $thread/status) owner: $(stat -c %u $thread/mem)
	done; done`
	threads := strings.Split(strings.TrimSpace(lab.Run("sh", "-c", script).Stdout), "\n")
	slices.Sort(threads)
	return slices.Compact(threads)
}

func TestReadersHaveTheOwnersRightsAndNoMore(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t)
	const project = "62000"
	lab.MustRun("sh", "-c", "echo project:x:"+project+":alice >>/etc/group")
	alice := strings.TrimSpace(lab.MustRun("id", "-u", "alice"))

	// Only her supplementary group leads to alice's output, and only a capability to bob's.
	shared, closed := filepath.Join(lab.Dir, "shared"), filepath.Join(lab.Dir, "closed")
	lab.MustRun("mkdir", "-m", "777", shared, closed)
	alices := lab.Submit("alice", "chmod 600 "+shared+"/*; "+missingSolver, "-o", shared+"/%j.out")
	bobs := lab.Submit("bob", missingSolver, "-o", closed+"/%j.out")
	roots := strings.TrimSpace(lab.MustRun("sbatch", "--parsable", "-o", lab.Dir+"/root-%j.out", "--wrap", missingSolver))
	lab.AwaitAccounting()
	lab.MustRun("sh", "-c", "chgrp "+project+" "+shared+" && chmod 750 "+shared+" && chmod 700 "+closed)

	capabilities := "+setuid,+setgid,+dac_read_search"
	for name, shell := range map[string]rig.Shell{
		"root": lab.Shell,
		"capabilities": lab.Through("setpriv", "--reuid=carol", "--regid=carol", "--init-groups",
			"--inh-caps="+capabilities, "--ambient-caps="+capabilities).WithEnv("SLURM_CONF=" + lab.Dir + "/etc/slurm.conf"),
	} {
		t.Run(name, func(t *testing.T) {
			// A wrapper notes the capabilities that each sacct starts with.
			bin := filepath.Join(lab.Dir, "bin-"+name)
			lab.MustRun("sh", "-c", `mkdir -m 777 "$0" && printf '#!/bin/sh\ngrep ^Cap /proc/self/status >>%s/caps\nexec %s "$@"\n' "$0" "$(command -v sacct)" >"$0/sacct" && chmod 755 "$0/sacct"`, bin)
			daemon := shell.WithEnv("PATH=" + bin + ":/usr/bin:/bin").For(t).Serve()
			awaitOutputRead(t, daemon, alices)
			held := lab.MustRun("sh", "-c", `grep -v ^CapBnd "$0/caps" | cut -f2 | sort -u`, bin)
			if name != "root" && held != "0000000000000000\n" {
				t.Errorf("sacct ran with the capabilities %q", held)
			}
			awaitOutputUnchecked(t, daemon, bobs, "permission denied")
			awaitOutputUnchecked(t, daemon, roots, "never reads output as root")

			// A process that cannot be traced belongs to root in /proc.
			ids := strings.Repeat(" "+alice, 4)
			const none = "0000000000000000"
			want := fmt.Sprintf("Uid:%s Gid:%s Groups: %s %s CapInh: %s CapPrm: %[5]s CapEff: %[5]s CapAmb: %[5]s owner: 0", ids, ids, alice, project, none)
			threads := readerThreads(lab)
			if others := slices.DeleteFunc(slices.Clone(threads), func(s string) bool { return !strings.Contains(s, alice) }); !slices.Equal(others, []string{want}) {
				t.Errorf("the readers are\n%s\nwant alice's to be\n%s", strings.Join(threads, "\n"), want)
			}
			daemon.Kill()
			rig.Eventually(t, "the readers to end with the daemon", func() error {
				if threads := readerThreads(lab); threads[0] != "" {
					return fmt.Errorf("%q", threads)
				}
				return nil
			})
		})
	}
}

// hang mounts over a folder of the lab a FUSE filesystem whose server never answers.
func hang(t *testing.T, lab *rig.Lab, folder string) (mend func()) {
	const script = `exec 3<>/dev/fuse && mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0,allow_other hung "$1" &&
		echo mounted && cat; umount -icl "$1"`
	server := lab.Command(t.Context(), "sh", "-c", script, "sh", folder)
	server.Stdin, server.Stderr = nil, os.Stderr
	input, inErr := server.StdinPipe()
	output, outErr := server.StdoutPipe()
	if inErr != nil || outErr != nil {
		t.Fatal(inErr, outErr)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Fscan(output, new(string)); err != nil {
		t.Fatalf("mounting with /dev/fuse: %v", err)
	}
	return func() {
		input.Close()
		if err := server.Wait(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAHungMountStallsNothingAndIsReadOnceMended(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t)
	scratch := filepath.Join(lab.Dir, "scratch")
	lab.MustRun("mkdir", "-m", "777", scratch)
	var stuck []string
	for _, user := range slices.Repeat([]string{"alice", "bob", "carol"}, 3) {
		stuck = append(stuck, lab.Submit(user, missingSolver, "-o", scratch+"/%j.out"))
	}
	lab.AwaitAccounting()
	mend := hang(t, lab, scratch)

	daemon := lab.Serve("--config", rig.WriteFile(t, "inquest.yaml", "job_output: {timeout: 5s}\n"))
	awaitOutputRead(t, daemon, lab.Submit("alice", missingSolver))
	for _, job := range stuck {
		awaitOutputUnchecked(t, daemon, job, "not answer")
	}
	daemon.AwaitReady()

	mend()
	for _, job := range stuck {
		awaitOutputRead(t, daemon, job)
	}
}
