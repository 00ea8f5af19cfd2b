//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

func TestTheAdviceForPrivateDataWorks(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t, rig.LabConfig{Slurm: []string{"PrivateData=jobs,nodes,reservations"}, SlurmDBD: []string{"PrivateData=jobs,events,users"}})
	// Slurm's accounting knows alice, and not the service account.
	for _, user := range []string{"alice", "daemon"} {
		fixes := func() (names []string, command string) {
			check := lab.Run("setpriv", "--reuid="+user, "--regid="+user, "--clear-groups", rig.Binary(t), "check", "--json")
			check.Code = 0 // it is 1 if a check failed
			for _, result := range rig.MustDecode[model.CheckResult](t, check) {
				if _, fix, found := strings.Cut(result.Fix, "make this user an operator: "); found {
					names, command = append(names, result.Name), fix
				}
			}
			return names, command
		}
		names, command := fixes()
		if want := "[slurm job visibility slurm node events slurm controller slurm queue visibility slurm reservations]"; fmt.Sprint(names) != want {
			t.Fatalf("%s is advised for %q", user, names)
		}
		lab.MustRun("sh", "-c", command)
		rig.Eventually(t, user+" to see everything", func() error {
			if names, _ := fixes(); len(names) > 0 {
				return fmt.Errorf("after %s, it is still advised for %q", command, names)
			}
			return nil
		})
	}
}
