package fabric

import (
	"github.com/prometheus/client_golang/prometheus"

	"inquest/internal/model"
)

// MaxUnhealthy is how many links, and how many lost switches, get series of their own.
const MaxUnhealthy = 1000

// Metrics exports how a cluster's fabric stands.
type Metrics struct {
	Cluster string
	// Health returns nil while that is not known.
	Health func() *model.FabricHealth
}

type descriptions struct {
	switches, links, lostSwitch, unhealthy, errors *prometheus.Desc
}

func (c Metrics) descriptions() descriptions {
	gauge := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("inquest_fabric_"+name, help, labels, prometheus.Labels{"cluster": c.Cluster})
	}
	return descriptions{
		switches:   gauge("switches", "Known switches, by whether the last survey reached them.", "state"),
		links:      gauge("links", "Known links, by whether the last survey found them up.", "state"),
		lostSwitch: gauge("switch_lost", "1 for each known switch that the last survey did not reach.", "switch"),
		unhealthy: gauge("port_unhealthy", "1 for each unhealthy link, named by its end nearer to the hosts.",
			"device", "port", "peer", "peer_port", "trouble"),
		errors: gauge("port_recent_errors", "Growth of an error counter in the last hour, at either end of an unhealthy link.",
			"device", "port", "counter"),
	}
}

// Describe implements prometheus.Collector.
func (c Metrics) Describe(to chan<- *prometheus.Desc) {
	m := c.descriptions()
	for _, description := range []*prometheus.Desc{m.switches, m.links, m.lostSwitch, m.unhealthy, m.errors} {
		to <- description
	}
}

// Collect implements prometheus.Collector. A healthy port has no series.
func (c Metrics) Collect(series chan<- prometheus.Metric) {
	health := c.Health()
	if health == nil {
		return
	}
	m := c.descriptions()
	send := func(description *prometheus.Desc, value int, labels ...string) {
		series <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	send(m.switches, health.Switches-len(health.LostSwitches), "up")
	send(m.switches, len(health.LostSwitches), "down")
	send(m.links, health.LinksUp, "up")
	send(m.links, health.Links-health.LinksUp, "down")
	for _, name := range health.LostSwitches[:min(len(health.LostSwitches), MaxUnhealthy)] {
		send(m.lostSwitch, 1, name)
	}
	// Two adapters can claim one name, and a repeated series would fail the whole scrape.
	sent := map[[2]string]bool{}
	for _, link := range health.Unhealthy[:min(len(health.Unhealthy), MaxUnhealthy)] {
		for i, end := range link.Ends {
			if sent[[2]string{end.Device, end.Port}] {
				continue
			}
			sent[[2]string{end.Device, end.Port}] = true
			if i == 0 {
				send(m.unhealthy, 1, end.Device, end.Port, link.Ends[1].Device, link.Ends[1].Port, string(link.Trouble))
			}
			for counter, growth := range end.Growth {
				if growth > 0 {
					send(m.errors, int(growth), end.Device, end.Port, model.Counter(counter).String())
				}
			}
		}
	}
}
