// Package metrics is what the daemon tells Prometheus. Every series has a
// cluster label, and none a job id or free text.
//
// Counters count an attempt once, when its verdict has settled. Totals that a
// revision can move are gauges, read from the store at each scrape.
package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/model"
	"inquest/internal/store"
)

// Cluster holds the counters of one cluster. They live as long as the process.
type Cluster struct {
	Active prometheus.Gauge

	jobs, failures, lostNodes, lostGPUs *prometheus.CounterVec
	pollErrors, skipped, stageErrors    *prometheus.CounterVec
	pollDuration                        *prometheus.HistogramVec

	partitions partitionLabels
	states     []string // guarded by the mutex of partitions
}

// NewCluster registers the counters of a cluster.
func NewCluster(registry prometheus.Registerer, name string) *Cluster {
	labels := prometheus.Labels{"cluster": name}
	counter := func(name, help string, variable ...string) *prometheus.CounterVec {
		vector := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels}, variable)
		registry.MustRegister(vector)
		return vector
	}
	c := &Cluster{
		jobs:        counter("inquest_jobs_total", "Attempts that ended, by the scheduler's state.", "partition", "state"),
		failures:    counter("inquest_job_failures_total", "Attempts that failed.", "partition", "cause", "blame"),
		lostNodes:   counter("inquest_lost_node_seconds_total", "Node time of those attempts: an upper bound on what was lost.", "partition", "cause", "blame"),
		lostGPUs:    counter("inquest_lost_gpu_seconds_total", "GPU time of those attempts: an upper bound on what was lost.", "partition", "cause", "blame"),
		pollErrors:  counter("inquest_source_errors_total", "Polls that failed.", "source"),
		skipped:     counter("inquest_source_skipped_records_total", "Records that could not be read, and were skipped.", "source"),
		stageErrors: counter("inquest_stage_errors_total", "Failures of a stage of the pipeline, which is then tried again.", "stage"),
		pollDuration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "inquest_source_poll_duration_seconds", Help: "How long a poll takes, storing included.", ConstLabels: labels,
			Buckets: []float64{0.03, 0.1, 0.3, 1, 3, 10, 30, 120},
		}, []string{"source"}),
		Active: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "inquest_active", Help: "1 if this daemon watches the cluster, 0 if it stands by.", ConstLabels: labels,
		}),
	}
	registry.MustRegister(c.pollDuration, c.Active)
	c.partitions = partitionLabels{named: map[string]bool{}, added: c.beginAtZero}
	return c
}

// ExpectStates gives a scheduler's usual states, whose counters begin at 0.
func (c *Cluster) ExpectStates(states ...string) {
	c.partitions.mutex.Lock()
	defer c.partitions.mutex.Unlock()
	c.states = states
}

// beginAtZero makes a partition's likely series, since one that first appears with the value 1 shows no increase.
func (c *Cluster) beginAtZero(partition string) {
	for _, state := range c.states {
		c.jobs.WithLabelValues(partition, state)
	}
	for _, cause := range model.Causes() {
		for _, blame := range []model.Blame{cause.Blame(), model.BlameSystem} {
			if cause.Failure() {
				c.addFailure(partition, cause, blame, 0, &model.Attempt{})
			}
		}
	}
}

// Count counts an attempt whose verdict has settled.
func (c *Cluster) Count(entry *store.Entry) {
	a := &entry.Attempt
	partition := c.partitions.of(a.Partition)
	c.jobs.WithLabelValues(partition, stateLabel(a.State)).Inc()
	if v := entry.Verdict; v != nil && v.Cause.Counted(a.Start, a.End, a.Nodes).Failure() {
		c.addFailure(partition, v.Cause, v.Blame, 1, a)
	}
}

func (c *Cluster) addFailure(partition string, cause model.Cause, blame model.Blame, count float64, a *model.Attempt) {
	c.failures.WithLabelValues(partition, string(cause), string(blame)).Add(count)
	c.lostNodes.WithLabelValues(partition, string(cause), string(blame)).Add(a.NodeHours() * time.Hour.Seconds())
	c.lostGPUs.WithLabelValues(partition, string(cause), string(blame)).Add(a.GPUHours() * time.Hour.Seconds())
}

// Polled records one poll of a source.
func (c *Cluster) Polled(source string, took time.Duration, skipped int, err error) {
	c.pollDuration.WithLabelValues(source).Observe(took.Seconds())
	c.skipped.WithLabelValues(source).Add(float64(skipped))
	c.pollErrors.WithLabelValues(source).Add(oneIf(err != nil))
}

// Ran records one run of a stage.
func (c *Cluster) Ran(stage string, err error) {
	c.stageErrors.WithLabelValues(stage).Add(oneIf(err != nil))
}

// BuildInfo returns the gauge that names the release.
func BuildInfo(version string) prometheus.Collector {
	info := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "inquest_build_info", Help: "Always 1; the label gives the release."}, []string{"version"})
	info.WithLabelValues(version).Set(1)
	return info
}
