package metrics_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/daemon/metrics"
	"inquest/daemon/sim/simtest"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// gather returns how many series each metric has, and their sum.
func gather(t *testing.T, registry *prometheus.Registry) (series map[string]int, sums map[string]float64) {
	t.Helper()
	families, err := registry.Gather()
	storetest.Must(t, err)
	series, sums = map[string]int{}, map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			series[family.GetName()]++
			series["all"]++
			sums[family.GetName()] += m.GetGauge().GetValue() + m.GetCounter().GetValue()
		}
	}
	return series, sums
}

func TestTheSeriesAreBounded(t *testing.T) {
	now := func() time.Time { return storetest.Noon }
	cluster, registry := storetest.Cluster(t, storetest.Open(t, storetest.Location(t), now), "c"), prometheus.NewRegistry()
	var nodes []model.Node
	var attempts []model.Attempt
	for i := range 2000 {
		nodes = append(nodes, model.Node{Name: fmt.Sprint("n", i), Availability: model.NodeDown, Class: model.ReasonNotResponding})
	}
	for i := range 100 {
		attempts = append(attempts, storetest.Completed("c", int64(i+1), storetest.Noon))
		attempts[i].Partition = fmt.Sprint([]string{"p", "a,p", "free text "}[i%3], i)
	}
	storetest.Must(t, cluster.Update(t.Context(), func(tx *store.Tx) error {
		if _, err := tx.PutAttempts(t.Context(), attempts); err != nil {
			return err
		}
		return tx.PutNodes(t.Context(), nodes)
	}))
	counters := metrics.NewCluster(registry, "c")
	counters.ExpectStates("COMPLETED")
	registry.MustRegister(&metrics.Gauges{Cluster: cluster, Counters: counters, Now: now})
	gather(t, registry) // the counters begin with the partitions that it sees
	series, sums := gather(t, registry)
	if series["all"] > 5000 || series["inquest_jobs_total"] > 27 || series["inquest_jobs_total"] != series["inquest_recent_jobs"] || sums["inquest_recent_jobs"] != 100 {
		t.Errorf("series: %v", series)
	}
	if sums["inquest_nodes_unavailable"] != 2000 || sums["inquest_node_out"] != 1000 || sums["inquest_omitted_series"] != 1000 {
		t.Errorf("sums: %v", sums)
	}
}

func TestAHardwareLineIsCountedOnceWithAllItsRepeats(t *testing.T) {
	now := storetest.Noon
	clock := func() time.Time { return now }
	cluster, registry := storetest.Cluster(t, storetest.Open(t, storetest.Location(t), clock), "c"), prometheus.NewRegistry()
	rules, err := simtest.Rules()
	storetest.Must(t, err)
	registry.MustRegister(&metrics.Hardware{Cluster: cluster, Rules: rules, Now: clock})
	step := func(rule model.RuleID, at time.Time, count int, wantTotal, wantRecent float64) {
		t.Helper()
		storetest.Must(t, cluster.Update(t.Context(), func(tx *store.Tx) error {
			_, err := tx.PutNodeLog(t.Context(), &model.NodeLog{Node: "n1", Time: at, Count: count, Rule: rule, Text: "kernel: x"})
			return err
		}))
		if _, sums := gather(t, registry); sums["inquest_hardware_events_total"] != wantTotal || sums["inquest_recent_hardware_events"] != wantRecent {
			t.Errorf("at %v: %v", now, sums)
		}
	}
	step("node-gpu-lost", now.Add(-time.Hour), 5, 0, 5) // history
	step("node-hardware-corrected", now, 1, 0, 6)
	step("node-hardware-corrected", now, 3, 0, 8)
	now = now.Add(10 * time.Minute)
	step("node-oom-node", now, 1, 3, 8) // no hardware
	now = now.Add(25 * time.Hour)
	step("node-oom-node", now, 1, 3, 0)
}
