//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/mailtest"
	"inquest/internal/model"
)

// everyDestination is one of each type, and what each has heard.
type everyDestination struct {
	t           *testing.T
	config      string
	stream      *rig.Stream
	manager     *rig.Alertmanager
	slack, hook *rig.Webhook
	mail        *mailtest.Server
}

func startEveryDestination(t *testing.T, shell rig.Shell) *everyDestination {
	cluster := shell.StartNATS(shell.JetStream())
	d := &everyDestination{
		t: t, stream: cluster.Stream(), manager: shell.StartAlertmanager(), slack: shell.StartWebhook(), hook: shell.StartWebhook(),
		mail: mailtest.Serve(t, shell.Listen(), mailtest.Options{}),
	}
	d.config = rig.WriteFile(t, "inquest.yaml", fmt.Sprintf(`
external_url: https://inquest.example.org
alerts:
  destinations:
    - {type: nats, url: %q}
    - {type: alertmanager, url: %q}
    - {type: slack, url_file: %q}
    - {type: webhook, url: %q}
    - {type: smtp, url: "smtp://%s", from: inquest@example.org, to: [ops@example.org]}
    - {type: webhook, name: dead, url: "http://%s"}
`, cluster.URL, d.manager.URL, rig.WriteFile(t, "slack", d.slack.URL+"\n"), d.hook.URL, d.mail.Address, shell.FreeAddress()))
	return d
}

// heard is the last that a destination was told under one key.
type heard struct {
	resolved bool
	text     string
}

var keyLine = regexp.MustCompile(`Key +(\S+)`)

func (d *everyDestination) heard() map[string]map[string]heard {
	all := map[string]map[string]heard{"nats": {}, "alertmanager": {}, "slack": {}, "webhook": {}, "smtp": {}}
	published, _ := d.stream.Read("inquest.alerts.lab.") // there is no stream before the first message
	for _, alert := range rig.DecodePublished[model.Alert](d.t, published) {
		all["nats"][alert.Key] = heard{alert.Status == model.AlertResolved, fmt.Sprint(alert)}
	}
	for _, alert := range rig.Posted[model.Alert](d.t, d.hook) {
		all["webhook"][alert.Key] = heard{alert.Status == model.AlertResolved, fmt.Sprint(alert)}
	}
	for _, post := range rig.Posted[struct{ Text string }](d.t, d.slack) {
		all["slack"][keyLine.FindStringSubmatch(post.Text)[1]] = heard{strings.HasPrefix(post.Text, "*[resolved]"), post.Text}
	}
	for _, mail := range d.mail.Mails() {
		all["smtp"][mail.Header.Get("X-Inquest-Key")] = heard{strings.HasPrefix(mail.Subject, "[resolved]"), mail.Body}
	}
	for _, notification := range rig.Posted[rig.Notification](d.t, d.manager.Receiver) {
		all["alertmanager"][notification.GroupLabels["key"]] = heard{notification.Status == "resolved", fmt.Sprint(notification)}
	}
	return all
}

// await waits until every destination has exactly the keys that the texts stand
// for, each with its text and resolved or not.
func (d *everyDestination) await(what string, resolvedByText map[string]bool) {
	d.t.Helper()
	rig.Eventually(d.t, what, func() error {
		for name, byKey := range d.heard() {
			missing := maps.Clone(resolvedByText)
			for _, last := range byKey {
				maps.DeleteFunc(missing, func(text string, resolved bool) bool {
					return last.resolved == resolved && strings.Contains(last.text, text)
				})
			}
			if len(missing) > 0 || len(byKey) != len(resolvedByText) {
				return fmt.Errorf("%s has heard %+v", name, byKey)
			}
		}
		return nil
	})
}

// The daemon has its default poll period and waits, and one destination is dead throughout.
func TestALostLeafAndADrainedNodeAlertOnceAtEveryDestination(t *testing.T) {
	t.Parallel()
	lab := rig.StartLab(t)
	far := startEveryDestination(t, lab.Shell)
	daemon := lab.Serve("--config", far.config, "--poll", "10s")
	daemon.AwaitReady()

	const leaf, drained = "/incidents/lab/1", "DIMM B2 has errors"
	lab.MustRun("scontrol", "update", "nodename=n07", "state=drain", "reason="+drained)
	nodes := []string{"n01", "n02", "n03", "n04"}
	for _, node := range nodes {
		lab.Crash(node)
	}
	rig.Eventually(t, "Slurm to notice", func() error {
		if down := lab.MustRun("sinfo", "--noheader", "--partition=batch", "--states=down", "--format=%N"); down != "n[01-04]\n" {
			return fmt.Errorf("down: %q", down)
		}
		return nil
	})
	lost := time.Now()
	far.await("one key for the leaf, and one for the node", map[string]bool{leaf: false, drained: false})
	if took := time.Since(lost); took > time.Minute {
		t.Errorf("the alerts took %v", took)
	} else {
		t.Logf("the alerts took %v", took)
	}
	if listed := daemon.Inquest("alerts").Stdout; !strings.Contains(listed, "leaf1") || !strings.Contains(listed, drained) {
		t.Errorf("inquest alerts lists:\n%s", listed)
	}

	notified := len(rig.Posted[rig.Notification](t, far.manager.Receiver))
	far.manager.End(os.Kill) // which makes it forget every alert
	far.manager.Start()
	rig.Eventually(t, "Alertmanager to be reminded of both", func() error {
		if again := rig.Posted[rig.Notification](t, far.manager.Receiver)[notified:]; len(again) < 2 {
			return fmt.Errorf("it has notified %v", again)
		}
		return nil
	})

	for _, node := range nodes {
		lab.Start(node)
	}
	lab.MustRun("scontrol", "update", "nodename=n07", "state=resume")
	far.await("both to resolve", map[string]bool{leaf: true, drained: true})
}
