//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

func TestAnIncidentOpensWhileItsVictimsStillHang(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t)
	// Three failures convict a switch only if they are of three accounts, and the site's history shows how rare they are.
	lab.FillAccounting(3000)
	lab.MustRun("sh", "-ec", "sacctmgr -i add account chemistry; sacctmgr -i add user carol account=chemistry; sacctmgr -i modify user carol set DefaultAccount=chemistry")
	daemon := lab.Serve()
	const undeliverable = "MPIDI_OFI_handle_cq_error(1062): OFI poll failed " +
		"(ofi_events.c:1064:MPIDI_OFI_handle_cq_error:Input/output error - UNDELIVERABLE)"
	broken := lab.Dir + "/faults/leaf2"
	script := fmt.Sprintf("echo started; until [ -e %s ]; do sleep 0.2; done; echo '%s'; sleep 600", broken, undeliverable)
	submit := func(user, script, nodes string) string {
		job := lab.Submit(user, script, "--nodelist="+nodes, "--nodes=2", "--mem=20M")
		lab.AwaitState(job, "RUNNING")
		return job
	}
	quiet := submit("alice", "echo started; sleep 600", "n[01-02]")
	victims := []string{submit("alice", script, "n[05-06]"), submit("bob", script, "n[07-08]"), submit("carol", script, "n[06-07]")}
	daemon.AwaitReady()
	lab.MustRun("touch", broken)

	rig.Eventually(t, "one incident with all three victims", func() error {
		incidents, err := rig.Decode[model.Incident](daemon.Inquest("incidents", "--all", "--json"))
		if len(incidents) != 1 || incidents[0].Kind != model.IncidentSwitch || incidents[0].Name != "leaf2" ||
			!slices.Equal(slices.Sorted(slices.Values(incidents[0].Jobs)), victims) {
			return errors.Join(err, fmt.Errorf("got %+v", incidents))
		}
		return nil
	})
	if states := lab.MustRun("squeue", "--noheader", "--format=%T"); states != strings.Repeat("RUNNING\n", 4) {
		t.Errorf("the jobs are %q", states)
	}
	verdicts := rig.MustDecode[model.Verdict](t, daemon.Inquest("why", "--json", victims[0], quiet))
	if v := verdicts[0]; v.Cause != model.CauseFabric || v.Incident == nil || v.End != nil {
		t.Errorf("a victim got %+v", v)
	}
	if v := verdicts[1]; v.Cause != model.CauseNone {
		t.Errorf("a job that is merely quiet got %+v", v)
	}
}
