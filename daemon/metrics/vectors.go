package metrics

import "github.com/prometheus/client_golang/prometheus"

// vectors holds the gauges of one scrape.
type vectors struct {
	cluster string
	all     []*prometheus.GaugeVec
}

func (v *vectors) gauge(name, help string, labels ...string) *prometheus.GaugeVec {
	v.all = append(v.all, prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"cluster": v.cluster}}, labels))
	return v.all[len(v.all)-1]
}

// Describe implements prometheus.Collector.
func (v *vectors) Describe(to chan<- *prometheus.Desc) {
	for _, vector := range v.all {
		vector.Describe(to)
	}
}

// Collect implements prometheus.Collector.
func (v *vectors) Collect(to chan<- prometheus.Metric) {
	for _, vector := range v.all {
		vector.Collect(to)
	}
}
