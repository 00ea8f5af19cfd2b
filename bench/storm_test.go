//go:build bench

package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

// BenchmarkStorm loses 2,000 nodes on a calm day, and again while a huge array fails and syslog floods.
func BenchmarkStorm(b *testing.B) {
	calm, _, _ := loseNodes(b, false)
	stormy, alerts, slowest := loseNodes(b, true)
	b.ReportMetric(calm.Seconds(), "calm-s")
	b.ReportMetric((stormy-calm).Seconds()/poll.Seconds(), "polls-later")
	b.ReportMetric(float64(alerts), "alerts")
	b.ReportMetric(slowest.Seconds(), "slowest-answer-s")
}

func loseNodes(b *testing.B, storm bool) (toAlert time.Duration, alerts int, slowest time.Duration) {
	const lost = 2000
	tasks, site, hook, syslog := 0, newLargeSite(b), rig.Host(b).StartWebhook(), rig.WriteFile(b, "nodes.log", "")
	var array, flood strings.Builder
	if now := time.Now(); storm {
		tasks = scaled(100_000)
		for i := range tasks {
			record := job{id: 7, firstNode: lost + i%(siteNodes-lost), nodes: 1, start: now.Add(-time.Minute), end: now, ending: model.EndingFailed}.inLSF()
			record.Index = int64(i + 1)
			array.WriteString(record.Record())
		}
		for i := range 10 * tasks {
			fmt.Fprintf(&flood, "%s %s kernel: nfs: server home not responding, still trying\n", now.Format(time.RFC3339), nodeName(i%lost))
		}
	}
	daemon := site.serve("node_logs: {files: [" + syslog + "]}\nalerts: {destinations: [{type: webhook, url: " + hook.URL + "}]}")
	defer daemon.Stop()

	// Both runs begin just after a poll.
	began := time.Now()
	site.Append("lsb.acct", array.String())
	site.loseNodes(lost)
	if err := os.WriteFile(syslog, []byte(flood.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	for ; toAlert == 0 || sum(b, daemon, "inquest_recent_failures") < float64(tasks); time.Sleep(100 * time.Millisecond) {
		took, err := fetch(daemon, "/api/v1/verdicts")
		if slowest = max(slowest, took); err != nil || time.Since(began) > 5*rig.Patience {
			b.Fatalf("after %v: %v", time.Since(began), err)
		}
		if toAlert == 0 && slices.ContainsFunc(rig.Posted[model.Alert](b, hook), func(a model.Alert) bool { return a.Kind == model.AlertIncident }) {
			toAlert = time.Since(began)
		}
	}
	awaitIdle(b, daemon)
	b.Logf("storm: %t; the daemon's peak was %.0f MB", storm, daemon.PeakMegabytes())
	return toAlert, len(rig.Posted[model.Alert](b, hook)), slowest
}
