package metrics

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/alerts"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Incidents reads the gauges of a cluster's incidents from the store. They are
// all gauges, since later facts and admins can take an incident back.
type Incidents struct {
	Cluster *store.Cluster
	Now     func() time.Time
}

type incidentGauges struct {
	vectors

	open, recent, recentVictims, recentNodes, recentGPUs *prometheus.GaugeVec
	info, victims, lostNodes, lostGPUs, firstSeen        *prometheus.GaugeVec
}

func (c *Incidents) gauges() *incidentGauges {
	g := &incidentGauges{vectors: vectors{cluster: c.Cluster.Name()}}
	g.open = g.gauge("inquest_incidents_open", "Incidents whose fault is thought to last.", "kind")
	g.recent = g.gauge("inquest_recent_incidents", "Incidents that were open in this hour or the 23 before it.", "kind")
	g.recentVictims = g.gauge("inquest_recent_incident_victims", "Attempts that the recent incidents killed.", "kind")
	g.recentNodes = g.gauge("inquest_recent_incident_lost_node_seconds", "Node time of the recent incidents' victims.", "kind")
	g.recentGPUs = g.gauge("inquest_recent_incident_lost_gpu_seconds", "GPU time of the recent incidents' victims.", "kind")
	g.info = g.gauge("inquest_incident_info", "1 for each open incident.", "incident", "kind", "name", "status", "confidence")
	g.victims = g.gauge("inquest_incident_victims", "Attempts that an open incident has killed.", "incident")
	g.lostNodes = g.gauge("inquest_incident_lost_node_seconds", "Node time of an open incident's victims.", "incident")
	g.lostGPUs = g.gauge("inquest_incident_lost_gpu_seconds", "GPU time of an open incident's victims.", "incident")
	g.firstSeen = g.gauge("inquest_incident_first_seen_timestamp_seconds", "When an open incident showed its first sign.", "incident")
	return g
}

// Describe implements prometheus.Collector.
func (c *Incidents) Describe(to chan<- *prometheus.Desc) { c.gauges().Describe(to) }

// Collect implements prometheus.Collector. While the store does not answer it
// gives nothing, which unlike a zero does not claim that all is well.
func (c *Incidents) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	incidents, err := c.Cluster.Incidents(ctx, RecentSince(c.Now()), time.Time{})
	if err != nil {
		return
	}
	g := c.gauges()
	for _, kind := range model.IncidentKinds() {
		for _, vector := range []*prometheus.GaugeVec{g.open, g.recent, g.recentVictims, g.recentNodes, g.recentGPUs} {
			vector.WithLabelValues(string(kind))
		}
	}
	for i := range incidents {
		if !incidents[i].Void() {
			g.add(&incidents[i])
		}
	}
	g.Collect(to)
}

func (g *incidentGauges) add(incident *model.Incident) {
	kind, id := string(incident.Kind), strconv.FormatInt(int64(incident.ID), 10)
	nodeSeconds, gpuSeconds := incident.NodeHoursLost*time.Hour.Seconds(), incident.GPUHoursLost*time.Hour.Seconds()
	g.recent.WithLabelValues(kind).Inc()
	g.recentVictims.WithLabelValues(kind).Add(float64(incident.JobCount))
	g.recentNodes.WithLabelValues(kind).Add(nodeSeconds)
	g.recentGPUs.WithLabelValues(kind).Add(gpuSeconds)
	if !incident.Open() {
		return
	}
	g.open.WithLabelValues(kind).Inc()
	g.info.WithLabelValues(id, kind, alerts.RedactIncident(*incident).Name, string(incident.Status), string(incident.Confidence)).Set(1)
	g.victims.WithLabelValues(id).Set(float64(incident.JobCount))
	g.lostNodes.WithLabelValues(id).Set(nodeSeconds)
	g.lostGPUs.WithLabelValues(id).Set(gpuSeconds)
	g.firstSeen.WithLabelValues(id).Set(float64(incident.FirstSeen.Unix()))
}
