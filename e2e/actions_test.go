//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/mailtest"
	"inquest/internal/model"
)

// outageLab is a lab whose daemon may drain nodes, and is Slurm's MailProg.
type outageLab struct {
	*rig.Lab
	t      *testing.T
	dir    string
	daemon *rig.Daemon
	smtp   *mailtest.Server
	hook   *rig.Webhook
}

func startOutageLab(t *testing.T) *outageLab {
	l := &outageLab{t: t, dir: rig.Dir(t)}
	if err := os.Chmod(l.dir, 0o777); err != nil { // SlurmUser writes there
		t.Fatal(err)
	}
	l.write("mailprog", fmt.Sprintf("#!/bin/sh\nexec %s --config %s/inquest.yaml mail \"$@\"\n", rig.Binary(t), l.dir))
	l.write("chain", fmt.Sprintf("#!/bin/sh\necho \"$3: $2\" >>%s/chained\n", l.dir))
	for _, name := range []string{"sacct", "sacctmgr", "squeue"} {
		l.write(name, "#!/bin/sh\nexec /usr/bin/"+name+" \"$@\"\n")
	}
	// It logs each update. If the file kill exists, it kills the daemon that called it, once the update is made.
	l.write("scontrol", fmt.Sprintf(`#!/bin/sh
[ "$1" = update ] || exec /usr/bin/scontrol "$@"
cd %s; echo "$*" >>updates
/usr/bin/scontrol "$@" || exit
if rm kill 2>/dev/null; then kill -KILL $PPID; fi
`, l.dir))
	l.Lab = rig.StartLab(t, rig.LabConfig{Slurm: []string{"MailProg=" + filepath.Join(l.dir, "mailprog")}})
	l.smtp, l.hook = mailtest.Serve(t, l.Listen(), mailtest.Options{}), l.StartWebhook()
	l.configure("")
	l.daemon = l.Serve("--config", filepath.Join(l.dir, "inquest.yaml"), "--socket", filepath.Join(l.dir, "socket"))
	l.daemon.AwaitReady()
	return l
}

func (l *outageLab) write(name, text string) {
	if err := os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o755); err != nil {
		l.t.Fatal(err)
	}
}

func (l *outageLab) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(l.dir, name)) // none yet: empty
	return string(text)
}

func (l *outageLab) configure(drain string) {
	l.write("inquest.yaml", fmt.Sprintf(`socket: %[1]s/socket
slurm: {bin_dir: %[1]s}
alerts: {destinations: [{type: webhook, url: %[2]q}]}
mail: {url: "smtp://%[3]s", from: hpc@example.org, domain: example.org, chain: %[1]s/chain, array_wait: 8s}
actions: {drain: {%[4]s}}
`, l.dir, l.hook.URL, l.smtp.Address, drain))
	if l.daemon != nil {
		l.daemon.Signal(syscall.SIGHUP)
	}
}

// breakNode runs jobs of three users in two accounts, which fail on one node and succeed on others.
func (l *outageLab) breakNode(bad string) {
	for _, node := range []string{"n01", bad, "n02", bad, "n03", bad} {
		for _, user := range []string{"alice", "bob", "carol"} {
			l.Submit(user, `test "$SLURMD_NODENAME" != `+bad, "--nodelist="+node, "--mem=50", "--job-name=try-"+bad)
		}
	}
}

// awaitDrain waits until the newest record of a node has a status, and returns it.
func (l *outageLab) awaitDrain(node string, status model.DrainStatus) (found model.Drain) {
	l.t.Helper()
	rig.Eventually(l.t, fmt.Sprintf("%s to be %s", node, status), func() error {
		drains, err := rig.Decode[model.Drain](l.daemon.Inquest("actions", "--json"))
		if i := slices.IndexFunc(drains, func(d model.Drain) bool { return d.Nodes == node }); i >= 0 && drains[i].Status == status {
			found = drains[i]
			return nil
		}
		return errors.Join(err, fmt.Errorf("the actions are %+v, and the incidents:\n%s", drains, l.daemon.Inquest("incidents", "--json").Stdout))
	})
	return found
}

func (l *outageLab) expectReason(node, want string) {
	l.t.Helper()
	if got := strings.TrimSpace(l.MustRun("sinfo", "--noheader", "--nodes="+node, "--partition=batch", "--format=%E")); got != want {
		l.t.Fatalf("the reason of %s is %q, want %q", node, got, want)
	}
}

func (l *outageLab) awaitAlert(what string, matches func(model.Alert) bool) {
	l.t.Helper()
	rig.Eventually(l.t, what, func() error {
		if alerts := rig.Posted[model.Alert](l.t, l.hook); !slices.ContainsFunc(alerts, matches) {
			return fmt.Errorf("the webhook has %+v", alerts)
		}
		return nil
	})
}

func (l *outageLab) mustInquest(args ...string) string {
	l.t.Helper()
	result := l.daemon.Inquest(args...)
	if err := result.Err(); err != nil {
		l.t.Fatal(err)
	}
	return result.Stdout
}

func TestAnOutageIsClosedOnTheSlurmLab(t *testing.T) {
	t.Parallel()
	l := startOutageLab(t)

	// With the default config it only records.
	l.breakNode("n07")
	first := l.awaitDrain("n07", model.DrainDryRun)
	l.AwaitAccounting()
	l.expectReason("n07", "none")

	// Once enabled it drains, and a kill in mid-action does not repeat that.
	l.write("kill", "")
	l.configure("enabled: true")
	rig.Eventually(t, "the kill", func() error { return map[bool]error{true: errors.New("it runs")}[l.daemon.Running()] })
	l.daemon.Start()
	reason := l.awaitDrain("n07", model.DrainDone).Reason
	l.expectReason("n07", reason)
	l.awaitAlert("the alert to say so", func(a model.Alert) bool { return a.Event == model.EventDrained })
	if text := l.mustInquest("incidents", fmt.Sprint(first.Incident)); !strings.Contains(text, "Drained n07") {
		t.Errorf("the incident does not show the drain:\n%s", text)
	}
	l.AwaitState(l.Submit("bob", `test "$SLURMD_NODENAME" != n07 && sleep 1`, "--array=1-8", "--exclusive", "--mem=50"), "COMPLETED")
	l.checkNotices(first.Incident)

	// A second node would pass the partition's cap.
	l.breakNode("n06")
	second := l.awaitDrain("n06", model.DrainCapped)
	l.awaitAlert("the cap's alert", func(a model.Alert) bool { return a.Kind == model.AlertActions })
	l.AwaitAccounting()
	l.daemon.Kill()
	l.configure("enabled: true, max_partition_percent: 50")
	l.daemon.Start()
	l.awaitDrain("n06", model.DrainSkipped)
	l.expectReason("n06", "none")
	if result := l.daemon.InquestAs("bob", "actions", "reset"); result.Code != 1 {
		t.Errorf("bob resetting the cap: %+v", result)
	}

	// An admin's resume wins: after the reset, only the other node is drained.
	l.MustRun("scontrol", "update", "NodeName=n07", "State=RESUME")
	l.awaitDrain("n07", model.DrainResumed)
	l.mustInquest("actions", "reset")
	l.awaitDrain("n06", model.DrainDone)
	l.expectReason("n07", "none")

	// New evidence drains it again. Dismissing returns only the node whose reason is still ours.
	for _, user := range []string{"alice", "bob"} {
		l.Submit(user, "sleep 1; false", "--nodelist=n07", "--mem=50")
	}
	again := l.awaitDrain("n07", model.DrainDone)
	l.MustRun("scontrol", "update", "NodeName=n07", "State=DRAIN", "Reason=bad DIMM")
	l.mustInquest("incidents", "dismiss", fmt.Sprint(again.Incident))
	l.mustInquest("incidents", "dismiss", fmt.Sprint(second.Incident))
	l.awaitDrain("n07", model.DrainOverridden)
	l.awaitDrain("n06", model.DrainReturned)
	l.expectReason("n07", "bad DIMM")
	l.expectReason("n06", "none")
	want := fmt.Sprintf("update NodeName=n07 State=DRAIN Reason=%s\nupdate NodeName=n06 State=DRAIN Reason=%s\n"+
		"update NodeName=n07 State=DRAIN Reason=%s\nupdate NodeName=n06 State=UNDRAIN\n", reason, second.Reason, again.Reason)
	if got := l.read("updates"); got != want {
		t.Errorf("the daemon ran:\n%swant:\n%s", got, want)
	}

	l.checkDrainRights()
	l.checkMailProg()
}

func (l *outageLab) checkDrainRights() {
	l.MustRun("sacctmgr", "-i", "modify", "user", "alice", "set", "AdminLevel=Operator")
	l.MustRun("sacctmgr", "-i", "modify", "user", "carol", "set", "AdminLevel=Administrator")
	for user, may := range map[string]bool{"alice": false, "carol": true} {
		said := l.As(user).Inquest("check", "--json", "--config", filepath.Join(l.dir, "inquest.yaml")).Stdout
		if strings.Contains(said, `"slurm drain rights","status":"ok"`) != may {
			l.t.Errorf("the check of %s says:\n%s", user, said)
		}
		rig.Eventually(l.t, "Slurm to agree on "+user, func() error {
			if result := l.As(user).Run("scontrol", "update", "NodeName=n08", "State=DRAIN", "Reason=test"); (result.Code == 0) != may {
				return fmt.Errorf("%+v", result)
			}
			return nil
		})
	}
}
