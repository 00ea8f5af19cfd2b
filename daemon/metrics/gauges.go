package metrics

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/model"
	"inquest/internal/store"
)

// scrapeTimeout is under Prometheus's own default of ten seconds.
const scrapeTimeout = 5 * time.Second

// RecentSince is where the "recent" gauges begin: they cover this hour and the 23 before it.
func RecentSince(now time.Time) time.Time { return now.Truncate(time.Hour).Add(-23 * time.Hour) }

// Gauges reads a cluster's gauges from the store. It never calls the scheduler.
type Gauges struct {
	Cluster *store.Cluster
	// Counters begin at 0 for each partition that the gauges see.
	Counters *Cluster
	Now      func() time.Time
	// Stalled reports whether a source's present poll has stopped making progress.
	Stalled func(source string) bool
}

// Describe implements prometheus.Collector.
func (g *Gauges) Describe(to chan<- *prometheus.Desc) { g.newScrape().vectors.Describe(to) }

// Collect implements prometheus.Collector.
func (g *Gauges) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	s := g.newScrape()
	err := errors.Join(s.readTotals(ctx), s.readNodes(ctx), s.readSources(ctx), s.readQueue(ctx))
	s.storeUp.WithLabelValues().Set(oneIf(err == nil))
	s.vectors.Collect(to)
}

// scrape holds the values of one Collect.
type scrape struct {
	*Gauges
	vectors
	nodeGauges

	jobs, failures, lostNodes, lostGPUs        *prometheus.GaugeVec
	sourceUp, lastSuccess, backfilled, waiting *prometheus.GaugeVec
	storeUp, setAside                          *prometheus.GaugeVec
}

func (g *Gauges) newScrape() *scrape {
	s := &scrape{Gauges: g, vectors: vectors{cluster: g.Cluster.Name()}}
	s.nodeGauges = newNodeGauges(&s.vectors)
	s.jobs = s.gauge("inquest_recent_jobs", "Attempts that ended in this hour and the 23 before it.", "partition", "state")
	s.failures = s.gauge("inquest_recent_failures", "Recent attempts that failed, by their present verdicts.", "partition", "cause", "blame")
	s.lostNodes = s.gauge("inquest_recent_lost_node_seconds", "Node time of the recent failures.", "partition", "cause", "blame")
	s.lostGPUs = s.gauge("inquest_recent_lost_gpu_seconds", "GPU time of the recent failures.", "partition", "cause", "blame")
	s.sourceUp = s.gauge("inquest_source_up", "1 if the source answers, and sees all that it should.", "source")
	s.lastSuccess = s.gauge("inquest_source_last_success_timestamp_seconds", "When the source last answered in full.", "source")
	s.backfilled = s.gauge("inquest_source_backfill_ratio", "Share of the wanted history that has been fetched.", "source")
	s.waiting = s.gauge("inquest_queued_attempts", "Attempts that wait for a stage of the pipeline.", "stage")
	s.setAside = s.gauge("inquest_set_aside_items", "Items that a stage failed on again and again, and went on without.", "stage")
	s.storeUp = s.gauge("inquest_store_up", "1 if the store answered this scrape.")
	return s
}

func (s *scrape) readTotals(ctx context.Context) error {
	totals, err := s.Cluster.RecentTotals(ctx, RecentSince(s.Now()))
	for _, total := range totals {
		partition := s.Counters.partitions.of(total.Partition)
		s.jobs.WithLabelValues(partition, stateLabel(total.State)).Add(float64(total.Jobs))
		if cause, blame := string(total.Cause), string(total.Blame); total.Cause.Failure() {
			s.failures.WithLabelValues(partition, cause, blame).Add(float64(total.Jobs))
			s.lostNodes.WithLabelValues(partition, cause, blame).Add(total.NodeHours * time.Hour.Seconds())
			s.lostGPUs.WithLabelValues(partition, cause, blame).Add(total.GPUHours * time.Hour.Seconds())
		}
	}
	return err
}

func (s *scrape) readSources(ctx context.Context) error {
	sources, err := s.Cluster.Sources(ctx)
	for _, source := range sources {
		s.sourceUp.WithLabelValues(source.Name).Set(oneIf(source.FailingSince.IsZero() && !s.Stalled(source.Name)))
		s.lastSuccess.WithLabelValues(source.Name).Set(float64(model.Seconds(source.LastSuccess)))
		s.backfilled.WithLabelValues(source.Name).Set(source.Backfilled)
	}
	return err
}

func (s *scrape) readQueue(ctx context.Context) error {
	for stage, task := range map[string]store.Task{"read": store.TaskRead, "judge": store.TaskJudge} {
		count, err := s.Cluster.Queued(ctx, task)
		if err != nil {
			return err
		}
		s.waiting.WithLabelValues(stage).Set(float64(count))
	}
	counts, err := s.Cluster.CountSetAside(ctx)
	for _, stage := range model.Stages() {
		s.setAside.WithLabelValues(string(stage)).Set(float64(counts[stage]))
	}
	return err
}
