//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/daemon/access"
	"inquest/daemon/metrics"
	"inquest/daemon/query"
	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/e2e/rig"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

// past is some hours of a simulated cluster that ended before the test began.
type past struct {
	*simtest.Watch
	service *query.Service
}

const (
	pastLength, pastScrape = 5 * time.Hour, 5 * time.Minute
	// badNode loses a GPU an hour before the end.
	badNode = "nid001003"
)

// recordPast scrapes the real collectors on a simulated clock, and stores the samples in Prometheus's folder.
func recordPast(t *testing.T, folder string) *past {
	t.Helper()
	site := sim.Typical(1, time.Now().Add(-pastLength-4*time.Hour).Truncate(pastScrape))
	site.Name, site.Start, site.Length, site.Nodes, site.TypicalRun, site.Faults = "past", site.End().Add(-time.Hour), time.Hour, 128, 10*time.Minute, nil
	site.Staged = []sim.Staged{{Style: sim.DrainedSwitch, From: time.Hour, Span: time.Hour}}
	w := simtest.New(t, site)
	rules, _ := simtest.Rules() // New has checked them
	registry := prometheus.NewRegistry()
	counters := metrics.NewCluster(registry, site.Name)
	registry.MustRegister(&metrics.Gauges{Cluster: w.Cluster, Counters: counters, Now: w.Now, Stalled: func(string) bool { return false }},
		&metrics.Incidents{Cluster: w.Cluster, Now: w.Now}, &metrics.Records{Cluster: w.Cluster, Now: w.Now}, &metrics.Hardware{Cluster: w.Cluster, Rules: rules, Now: w.Now})
	var samples strings.Builder
	for since := time.Duration(0); since <= pastLength; since += pastScrape {
		if w.RunUntil(site.End().Add(since)); since == pastLength-time.Hour {
			_, err := w.Pipeline.Ingest(t.Context(), "test", model.Facts{NodeLogs: []model.NodeLog{{
				Node: badNode, Time: w.Now(), Count: 3, Rule: "node-gpu-lost", Text: "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.",
			}}, NodeEvents: []model.NodeEvent{{Node: badNode, Start: w.Now(), Availability: model.NodeDrained, Class: model.ReasonHealthCheck}}})
			storetest.Must(t, err)
		}
		storetest.Must(t, w.Pipeline.Count(counters.Count).Exhaust(t.Context()))
		writeSamples(t, &samples, registry, w.Now())
	}
	rig.Host(t).MustRun("promtool", "tsdb", "create-blocks-from", "openmetrics", rig.WriteFile(t, "past.txt", samples.String()+"# EOF\n"), folder)
	return &past{w, &query.Service{Store: w.Store, Now: w.Now}}
}

func writeSamples(t *testing.T, to *strings.Builder, registry *prometheus.Registry, at time.Time) {
	t.Helper()
	families, err := registry.Gather()
	storetest.Must(t, err)
	for _, family := range families {
		for _, m := range family.GetMetric() {
			var labels []string
			for _, label := range m.GetLabel() {
				labels = append(labels, fmt.Sprintf("%s=%q", label.GetName(), label.GetValue()))
			}
			fmt.Fprintf(to, "%s{%s} %v %d\n", family.GetName(), strings.Join(labels, ","), m.GetGauge().GetValue()+m.GetCounter().GetValue(), at.Unix())
		}
	}
}

func (p *past) picked(length time.Duration) picked {
	return picked{cluster: p.Site.Name, node: badNode, to: p.Now(), length: length}
}

// checkRanges compares panels with the report, for two time ranges and for one partition.
func (p *past) checkRanges(t *testing.T, show func(title string, p picked) (float64, error)) {
	t.Helper()
	reportOn := func(request query.ReportRequest) query.Report {
		report, err := p.service.Report(access.WithCaller(t.Context(), access.Caller{Role: access.Admin}), "", request)
		storetest.Must(t, err)
		return report
	}
	check := func(choice picked, title string, want, tolerance float64) {
		if got, err := show(title, choice); err != nil || want <= 0 || math.Abs(got-want) > tolerance*want {
			t.Errorf("for %+v, %q shows %v (%v), and the report %v", choice, title, got, err, want)
		}
	}
	whole := reportOn(query.ReportRequest{})
	long, short, narrow := p.picked(4*time.Hour+30*time.Minute), p.picked(90*time.Minute), p.picked(4*time.Hour)
	narrow.partition = whole.ByPartition[len(whole.ByPartition)-1].Name
	for _, choice := range []picked{long, short, narrow} {
		report := reportOn(query.ReportRequest{Period: query.Period{Since: choice.to.Add(-choice.length)}, Partition: choice.partition})
		const extrapolated = 0.15 // Prometheus 3 estimates the first of a range's scrapes
		check(choice, "Jobs", float64(report.Attempts), extrapolated)
		check(choice, "Failures", float64(report.Failures), extrapolated)
	}
	if _, err := show("Jobs", picked{cluster: long.cluster, partition: "no-such", to: long.to, length: long.length}); err == nil {
		t.Error("a partition without jobs shows some")
	}
	const title = "Switches that were suspect, or had nodes out"
	check(long, title, float64(p.Site.LeafSize), 0)
	if got, _ := show(title, short); got > 2 {
		t.Errorf("the last %v show %v nodes out on a switch that was repaired before", short.length, got)
	}
	check(long, "GPU errors, by Xid", 3, 0.15)
	check(long, "Interruptions per 1,000 node-days", *whole.Rate.Value, 1e-9)
	check(long, "Node time in service", whole.Reliability.Availability.Share, 1e-9)
}
