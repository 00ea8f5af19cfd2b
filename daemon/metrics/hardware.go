package metrics

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// linesSettle is how long after its last repeat a line is counted: by then no more is folded into it.
	linesSettle = model.FoldSpan + time.Minute
	// maxNodeSeries is how many pairs of a node and a kind of line get a series.
	maxNodeSeries = 300
)

// Hardware counts the hardware lines of the nodes' logs.
type Hardware struct {
	Cluster *store.Cluster
	Rules   model.RuleBook
	Now     func() time.Time

	mutex sync.Mutex
	// counted is up to when lines are in totals and hours.
	counted time.Time
	// totals are since the first scrape, and hours cover the recent past.
	totals map[lineKind]float64
	hours  map[int64]map[nodeKind]float64
}

type lineKind struct {
	class model.HardwareClass
	xid   string
}

type nodeKind struct {
	node string
	lineKind
}

func (h *Hardware) descriptions() (total, recent, ofNode *prometheus.Desc) {
	cluster := prometheus.Labels{"cluster": h.Cluster.Name()}
	return prometheus.NewDesc("inquest_hardware_events_total", "Lines of the nodes' logs about hardware.", []string{"class", "xid"}, cluster),
		prometheus.NewDesc("inquest_recent_hardware_events", "Those of this hour and the 23 before it.", []string{"class", "xid"}, cluster),
		prometheus.NewDesc("inquest_node_recent_hardware_events", "The same for the nodes with the most.", []string{"node", "class", "xid"}, cluster)
}

// Describe implements prometheus.Collector.
func (h *Hardware) Describe(to chan<- *prometheus.Desc) {
	total, recent, ofNode := h.descriptions()
	for _, description := range []*prometheus.Desc{total, recent, ofNode} {
		to <- description
	}
}

// Collect implements prometheus.Collector. It gives nothing while the store does not answer.
func (h *Hardware) Collect(to chan<- prometheus.Metric) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	byNode, err := h.update(ctx)
	if err != nil {
		return
	}
	total, recent, ofNode := h.descriptions()
	byKind := map[lineKind]float64{}
	for key, count := range byNode {
		byKind[key.lineKind] += count
		h.totals[key.lineKind] += 0 // a counter must be seen at 0 to show its first increase
	}
	for kind, count := range h.totals {
		to <- prometheus.MustNewConstMetric(total, prometheus.CounterValue, count, string(kind.class), kind.xid)
		to <- prometheus.MustNewConstMetric(recent, prometheus.GaugeValue, byKind[kind], string(kind.class), kind.xid)
	}
	worst := slices.SortedFunc(maps.Keys(byNode), func(a, b nodeKind) int {
		return cmp.Or(cmp.Compare(byNode[b], byNode[a]), cmp.Compare(a.node, b.node), cmp.Compare(a.class, b.class), cmp.Compare(a.xid, b.xid))
	})
	for _, key := range worst[:min(len(worst), maxNodeSeries)] {
		to <- prometheus.MustNewConstMetric(ofNode, prometheus.GaugeValue, byNode[key], key.node, string(key.class), key.xid)
	}
}

// update counts the lines that have settled since the last scrape, and returns the recent ones, settled or not.
func (h *Hardware) update(ctx context.Context) (map[nodeKind]float64, error) {
	now, first := h.Now(), h.totals == nil
	since, settled := RecentSince(now), now.Add(-linesSettle).Truncate(time.Second)
	if first || h.counted.Before(since) {
		h.counted = since
	}
	recent, fresh := map[nodeKind]float64{}, map[int64]map[nodeKind]float64{}
	if err := h.Cluster.EachNodeLog(ctx, "", h.counted, time.Time{}, func(line *model.NodeLog) {
		counts, hour := recent, line.End().Truncate(time.Hour).Unix()
		if line.End().Before(settled) {
			counts = countsOf(fresh, hour)
		}
		if class := line.Hardware(h.Rules); class != "" {
			counts[nodeKind{line.Node, lineKind{class, line.Xid()}}] += float64(max(line.Count, 1))
		}
	}); err != nil {
		return nil, err
	}
	if first {
		h.hours, h.totals = map[int64]map[nodeKind]float64{}, map[lineKind]float64{
			{class: model.HardwareGPU}: 0, {class: model.HardwareHost}: 0, {class: model.HardwareFabric}: 0, {class: model.HardwareKernel}: 0,
		}
	}
	for hour, counts := range fresh {
		for key, count := range counts {
			countsOf(h.hours, hour)[key] += count
			h.totals[key.lineKind] += count * oneIf(!first) // history makes no spike
		}
	}
	h.counted = slices.MaxFunc([]time.Time{h.counted, settled}, time.Time.Compare)
	maps.DeleteFunc(h.hours, func(hour int64, _ map[nodeKind]float64) bool { return hour < since.Unix() })
	for _, counts := range h.hours {
		for key, count := range counts {
			recent[key] += count
		}
	}
	return recent, nil
}

func countsOf(hours map[int64]map[nodeKind]float64, hour int64) map[nodeKind]float64 {
	if hours[hour] == nil {
		hours[hour] = map[nodeKind]float64{}
	}
	return hours[hour]
}
