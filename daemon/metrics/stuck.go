package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/store"
)

// Stuck reads from the store the gauges of the jobs that are blocked or have stopped.
type Stuck struct {
	Cluster *store.Cluster
	Now     func() time.Time
}

func (s *Stuck) descriptions() (blocked, stopped, nodes, gpus *prometheus.Desc) {
	describe := func(name, help string) *prometheus.Desc {
		return prometheus.NewDesc(name, help, []string{"reason"}, prometheus.Labels{"cluster": s.Cluster.Name()})
	}
	return describe("inquest_blocked_jobs", "Jobs that will not start unless someone acts. Absent while the queue cannot be listed."),
		describe("inquest_stopped_jobs", "Running jobs that have stopped making progress."),
		describe("inquest_stopped_nodes", "Nodes that stopped jobs hold, wholly or in part."),
		describe("inquest_stopped_gpus", "GPUs that stopped jobs hold.")
}

// Describe implements prometheus.Collector.
func (s *Stuck) Describe(to chan<- *prometheus.Desc) {
	blocked, stopped, nodes, gpus := s.descriptions()
	for _, description := range []*prometheus.Desc{blocked, stopped, nodes, gpus} {
		to <- description
	}
}

// Collect implements prometheus.Collector. A store that fails shows in inquest_store_up.
func (s *Stuck) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	totals, err := s.Cluster.StuckTotals(ctx, s.Now())
	if err != nil {
		return
	}
	blocked, stopped, nodes, gpus := s.descriptions()
	for reason, total := range totals {
		values := map[*prometheus.Desc]int{blocked: total.Jobs}
		if reason.Stopped() {
			values = map[*prometheus.Desc]int{stopped: total.Jobs, nodes: total.Nodes, gpus: total.GPUs}
		}
		for description, value := range values {
			to <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), string(reason))
		}
	}
}
