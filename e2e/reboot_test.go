//go:build e2e

package e2e

import (
	"testing"

	"inquest/e2e/rig"
)

func TestARebootThatTimesOutRaisesAnAlert(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t, rig.LabConfig{Slurm: []string{"RebootProgram=/bin/true", "ResumeTimeout=5"}})
	daemon := lab.Serve()
	daemon.AwaitReady()
	// The reason is one of the default patterns for maintenance.
	lab.MustRun("scontrol", "reboot", "asap", "reason=kernel update", "n03")
	rig.Eventually(t, "the alert", func() error { return expect(daemon.Inquest("alerts"), "reboot timed out") })
}
