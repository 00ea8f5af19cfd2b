//go:build e2e || bench

package rig

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

// KillTrial kills daemons at random moments while jobs and hosts fail, and
// restarts the servers that they use. No verdict or alert may be lost or doubled.
type KillTrial struct {
	Kills int
	// Daemons is how many take turns, each with a cluster of its own. On MySQL,
	// one can then be killed while the others wait for their old leases to end.
	Daemons int
	// MySQL holds the daemons' one store. Without it, each has a SQLite file.
	MySQL *MySQL
}

// KillResult counts what a trial did.
type KillResult struct{ Jobs, Alerts, NATSRestarts, DatabaseKills int }

// killed is one daemon of a trial, and the alerts that it must send.
type killed struct {
	*Daemon
	site   *FailingSite
	hook   *Webhook
	alerts []string
}

// Run fails the test if anything is lost or doubled.
func (k KillTrial) Run(t testing.TB) (result KillResult) {
	host, random := Host(t), rand.New(rand.NewPCG(7, uint64(k.Kills)))
	nats := host.StartNATSCluster()
	stream, args := nats.Stream(), []string{"--nats", nats.URL}
	if k.MySQL != nil {
		args = append(args, "--db", k.MySQL.OverSocket("kills"))
	}
	daemons := make([]*killed, k.Daemons)
	for i := range daemons {
		d := &killed{site: NewFailingSite(t, fmt.Sprint("site", i)), hook: host.StartWebhook()}
		config := "lease: 2s\n" + d.site.Config("group_wait: 0s", "destinations: [{type: webhook, url: "+d.hook.URL+"}]")
		d.Daemon, daemons[i] = host.Serve(append(slices.Clone(args), "--config", WriteFile(t, "inquest.yaml", config))...), d
		d.site.FailJobs(1)
		d.site.AwaitVerdicts(t, stream)
	}
	upTo := func(milliseconds int) { time.Sleep(time.Duration(random.IntN(milliseconds)) * time.Millisecond) }
	for kill := range k.Kills {
		d := daemons[kill%len(daemons)]
		d.awaitActive(t)
		d.site.FailJobs(1 + random.IntN(20))
		d.changeHosts(t)
		upTo(1500)
		switch {
		case kill%9 == 4:
			server := nats.Servers[random.IntN(len(nats.Servers))]
			server.End(syscall.SIGTERM)
			server.Start()
			result.NATSRestarts++
			upTo(1500)
		case kill%25 == 12 && k.MySQL != nil:
			k.MySQL.Restart()
			result.DatabaseKills++
			upTo(1500)
		}
		d.Kill()
		d.Start()
		_, _ = stream.Read("") // so that little is left to read at the end
	}
	for _, d := range daemons {
		d.verify(t, stream)
		result.Jobs, result.Alerts = result.Jobs+d.site.Jobs, result.Alerts+len(d.alerts)
	}
	return result
}

// awaitActive keeps a kill from being wasted on a daemon that only stands by.
func (d *killed) awaitActive(t testing.TB) {
	Eventually(t, "the daemon to be active", func() error {
		_, metrics, err := d.Get("/metrics")
		if err == nil && !strings.Contains(metrics, fmt.Sprintf("inquest_active{cluster=%q} 1", d.site.Cluster)) {
			err = errors.New("it stands by")
		}
		return err
	})
}

// changeHosts takes a host out of service or returns it, but only once the last
// change has been reported: a fault that came and went while the daemon was dead cannot be.
func (d *killed) changeHosts(t testing.TB) {
	if len(d.hookAlerts(t)) != len(d.alerts) {
		return
	}
	name := fmt.Sprint("h", len(d.alerts)/2)
	if len(d.alerts)%2 == 0 {
		d.alerts = append(d.alerts, name+" firing")
		d.site.LockHost(name)
	} else {
		d.alerts = append(d.alerts, name+" resolved")
		d.site.LockHost("")
	}
}

// hookAlerts drops what a webhook's receiver would: repeats of one key and revision.
func (d *killed) hookAlerts(t testing.TB) []string {
	return nodeAlerts(slices.CompactFunc(Posted[model.Alert](t, d.hook), func(a, b model.Alert) bool { return a.Key == b.Key && a.Revision == b.Revision }))
}

// nodeAlerts lists the alerts about nodes, as "h1 firing".
func nodeAlerts(alerts []model.Alert) (lines []string) {
	for _, alert := range alerts {
		if alert.Kind == model.AlertNodes {
			lines = append(lines, alert.Nodes+" "+string(alert.Status))
		}
	}
	return lines
}

func (d *killed) verify(t testing.TB, stream *Stream) {
	d.site.AwaitVerdicts(t, stream)
	Eventually(t, "every alert, in order", func() error {
		published, err := stream.Read("inquest.alerts." + d.site.Cluster + ".")
		if diff := cmp.Diff(d.alerts, nodeAlerts(DecodePublished[model.Alert](t, published))) + cmp.Diff(d.alerts, d.hookAlerts(t)); diff != "" {
			return fmt.Errorf("(-want +got):\n%s%w", diff, err)
		}
		return nil
	})
	Eventually(t, "the last revision of every verdict, once", func() error {
		verdicts := MustDecode[model.Verdict](t, d.Inquest("jobs", "--all", "--json", "--cluster", d.site.Cluster))
		if len(verdicts) != d.site.Jobs {
			return fmt.Errorf("the store has %d verdicts on %d jobs", len(verdicts), d.site.Jobs)
		}
		published, err := stream.Read("")
		sent := map[string]bool{}
		for _, message := range published {
			if sent[message.ID] {
				t.Fatalf("the stream has %s twice", message.ID)
			}
			sent[message.ID] = true
		}
		for _, verdict := range verdicts {
			if id := fmt.Sprintf("%s:%d", verdict.ID, verdict.Revision); !sent[id] {
				return fmt.Errorf("%s, of job %s, is missing", id, verdict.Job)
			}
		}
		return err
	})
}
