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

func TestNothingIsLostOrDoubledThroughFiftyKills(t *testing.T) {
	t.Parallel()
	rig.KillTrial{Kills: 50, Daemons: 1}.Run(t)
}

func TestAFullDiskIsToldAndLosesNothing(t *testing.T) {
	t.Parallel()
	host, site, disk := rig.Host(t), rig.NewFailingSite(t, "big"), rig.Dir(t)
	server, hook := host.StartNATS(host.JetStream()), host.StartWebhook()
	stream, db := server.Stream(), filepath.Join(disk, "inquest.db")
	config := site.Config("source_wait: 2s", "destinations: [{type: webhook, url: "+hook.URL+"}]")
	daemon := host.Spawn("unshare", "--mount", "sh", "-c", `mount -t tmpfs -o size=32m tmpfs "$0" && exec "$@"`, disk,
		rig.Binary(t), "serve", "--config", rig.WriteFile(t, "inquest.yaml", config), "--nats", server.URL,
		"--db", db, "--socket", filepath.Join(rig.Dir(t), "socket"), "--listen", host.FreeAddress(), "--poll", "1s")
	beside := func(args ...string) rig.Result {
		return host.Run(append([]string{"nsenter", "--mount", "--target", fmt.Sprint(daemon.PID())}, args...)...)
	}
	awaitStoreAlert := func(status model.AlertStatus) {
		t.Helper()
		rig.Eventually(t, "the store's alert to be "+string(status), func() error {
			alerts := rig.Posted[model.Alert](t, hook)
			if n := len(alerts); n == 0 || alerts[n-1].Source != "store" || alerts[n-1].Status != status {
				return fmt.Errorf("the webhook has %+v", alerts)
			}
			return nil
		})
	}
	site.FailJobs(10)
	site.AwaitVerdicts(t, stream)

	ballast := filepath.Join(disk, "ballast")
	if filled := beside("dd", "if=/dev/zero", "of="+ballast, "bs=64k", "count=600"); filled.Code == 0 {
		t.Fatal("the disk did not fill")
	}
	site.FailJobs(500)
	awaitStoreAlert(model.AlertFiring)
	if told := fmt.Sprint(rig.Posted[model.Alert](t, hook)); !strings.Contains(told, "disk is full") || !strings.Contains(daemon.Log(), "disk is full") {
		t.Errorf("the alert or the log does not name the cause: %s", told)
	}

	if err := beside("rm", ballast).Err(); err != nil {
		t.Fatal(err)
	}
	site.AwaitVerdicts(t, stream)
	awaitStoreAlert(model.AlertResolved)
	if checked := beside("sqlite3", "-readonly", "-cmd", ".timeout 30000", db, "PRAGMA integrity_check"); checked.Stdout != "ok\n" {
		t.Errorf("the store's integrity: %+v", checked)
	}
	daemon.End(os.Interrupt)
}
