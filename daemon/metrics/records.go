package metrics

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/reliability"
	"inquest/internal/store"
)

const (
	// The figures of 30 days are kept for keepFactor times as long as they took to read, and at most for keepAtMost.
	keepFactor, keepAtMost = 300, 5 * time.Minute
	// maxRanked is how many of the worst nodes get series.
	maxRanked = 100
)

// Records gives the reliability figures of a default report, and the records of the worst nodes.
type Records struct {
	Cluster *store.Cluster
	Now     func() time.Time

	mutex sync.Mutex
	read  time.Time
	keep  time.Duration
	last  *recordGauges
}

type recordGauges struct {
	vectors
	rate, mtbf, availability, response, coverage *prometheus.GaugeVec
	faults, killed, expected, lost               *prometheus.GaugeVec
}

func (r *Records) gauges() *recordGauges {
	g := &recordGauges{vectors: vectors{cluster: r.Cluster.Name()}}
	g.rate = g.gauge("inquest_interruption_rate", "Running jobs that the system failed for each 1,000 node-days of the last 30 days, with the 95% interval.", "estimate")
	g.mtbf = g.gauge("inquest_mtbf_seconds", "Run time for each interruption in the last 30 days, by the most nodes of a job's size class.", "max_nodes", "estimate")
	g.availability = g.gauge("inquest_node_time_ratio", "Share of the nodes' time in the last 30 days: in-service, planned or unplanned.", "state")
	g.response = g.gauge("inquest_fault_response_seconds", "Median time from a fault to its detection, drain or repair in the last 30 days.", "step")
	g.coverage = g.gauge("inquest_history_coverage_ratio", "Share of the last 30 days that the stored jobs, node events and node logs cover.", "source")
	g.faults = g.gauge("inquest_node_faults", "Separate faults of one of the worst nodes in the last 30 days.", "node", "standing")
	g.killed = g.gauge("inquest_node_killed_jobs", "Failed jobs that such a node is blamed for.", "node")
	g.expected = g.gauge("inquest_node_expected_killed_jobs", "How many its share of the work predicts.", "node")
	g.lost = g.gauge("inquest_node_lost_node_seconds", "Its share of those jobs' node time.", "node")
	return g
}

// Describe implements prometheus.Collector.
func (r *Records) Describe(to chan<- *prometheus.Desc) { r.gauges().Describe(to) }

// Collect implements prometheus.Collector. It gives nothing while the store does not answer.
func (r *Records) Collect(to chan<- prometheus.Metric) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if now := r.Now(); r.last == nil || now.Sub(r.read).Abs() >= r.keep {
		began := time.Now()
		ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
		defer cancel()
		figures, figuresErr := query.ReliabilityOf(ctx, r.Cluster, now)
		ranked, rankedErr := query.RankNodes(ctx, r.Cluster, now)
		if r.read, r.last = now, r.gauges(); errors.Join(figuresErr, rankedErr) == nil {
			r.last.setReliability(&figures)
			r.last.setNodes(ranked[:min(len(ranked), maxRanked)])
		}
		r.keep = min(keepFactor*time.Since(began), keepAtMost)
	}
	r.last.Collect(to)
}

func (g *recordGauges) setReliability(r *query.Reliability) {
	set := func(gauge *prometheus.GaugeVec, value *float64, scale float64, labels ...string) {
		if value != nil {
			gauge.WithLabelValues(labels...).Set(*value * scale)
		}
	}
	estimate := func(gauge *prometheus.GaugeVec, e reliability.Estimate, scale float64, labels ...string) {
		for name, value := range map[string]*float64{"value": e.Value, "low": e.Low, "high": e.High} {
			set(gauge, value, scale, append(labels, name)...)
		}
	}
	estimate(g.rate, r.Rate, 1)
	for _, size := range r.BySize {
		estimate(g.mtbf, size.MTBFHours, time.Hour.Seconds(), strconv.Itoa(size.MaxNodes))
	}
	if a := r.Availability; a != nil {
		set(g.availability, &a.Share, 1, "in-service")
		set(g.availability, &a.PlannedShare, 1, "planned")
		set(g.availability, &a.UnplannedShare, 1, "unplanned")
	}
	set(g.response, r.Response.Detection.MedianSeconds, 1, "detection")
	set(g.response, r.Response.Drain.MedianSeconds, 1, "drain")
	set(g.response, r.Response.Repair.MedianSeconds, 1, "repair")
	for _, c := range r.Coverage {
		set(g.coverage, &c.Jobs, 1, string(model.SourceAccounting))
		set(g.coverage, &c.NodeEvents, 1, string(model.SourceNodeEvents))
		set(g.coverage, &c.NodeLogs, 1, string(model.SourceNodeLogs))
	}
}

func (g *recordGauges) setNodes(ranked []query.NodeReport) {
	for _, node := range ranked {
		g.faults.WithLabelValues(node.Name, string(node.Record.Standing)).Set(float64(node.Record.Faults))
		g.killed.WithLabelValues(node.Name).Set(float64(node.Record.Killed.Failures))
		g.expected.WithLabelValues(node.Name).Set(node.Record.ExpectedKilled)
		g.lost.WithLabelValues(node.Name).Set(node.Record.Killed.NodeHoursLost * time.Hour.Seconds())
	}
}
