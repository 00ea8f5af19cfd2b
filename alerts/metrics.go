package alerts

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"inquest/config"
	"inquest/internal/model"
)

// outcome is how one attempt to send a message ended.
type outcome string

const (
	outcomeDelivered outcome = "delivered"
	outcomeFailed    outcome = "failed" // and will be tried again
	outcomeRefused   outcome = "refused"
)

// Metrics are those of one cluster's alerts.
type Metrics struct {
	firing  *prometheus.GaugeVec
	sends   *prometheus.CounterVec
	waiting *prometheus.GaugeVec
	up      *prometheus.GaugeVec
}

// NewMetrics returns metrics that are not yet registered.
func NewMetrics(cluster string) *Metrics {
	labels := prometheus.Labels{"cluster": cluster}
	return &Metrics{
		firing: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "inquest_alerts_firing", Help: "Alerts that are firing, silenced ones included.", ConstLabels: labels,
		}, []string{"kind", "severity"}),
		sends: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "inquest_destination_sends_total", ConstLabels: labels,
			Help: "Attempts to send a message, by outcome: delivered, failed (to be retried) or refused (permanently).",
		}, []string{"destination", "feed", "outcome"}),
		waiting: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "inquest_destination_waiting_messages", Help: "Messages that a destination has yet to accept.", ConstLabels: labels,
		}, []string{"destination", "feed"}),
		up: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "inquest_destination_up", Help: "0 while sending to a destination fails, else 1.", ConstLabels: labels,
		}, []string{"destination", "feed"}),
	}
}

// Collectors returns what is to be registered while the service runs.
func (m *Metrics) Collectors() []prometheus.Collector {
	return []prometheus.Collector{m.firing, m.sends, m.waiting, m.up}
}

func (m *Metrics) setFiring(counts map[model.Labels]int) {
	for _, kind := range []model.AlertKind{model.AlertIncident, model.AlertNodes, model.AlertSource, model.AlertActions} {
		for _, severity := range model.AlertSeverities() {
			count := counts[model.Labels{Kind: kind, Severity: severity}]
			m.firing.WithLabelValues(string(kind), string(severity)).Set(float64(count))
		}
	}
}

func (m *Metrics) setDeliveries(configured []config.Destination, deliveries []model.Delivery) {
	for _, delivery := range deliveries {
		if !slices.ContainsFunc(configured, func(d config.Destination) bool {
			return d.Label() == delivery.Destination && (delivery.Feed == model.FeedAlerts || d.WantsVerdicts())
		}) {
			continue // the store keeps its position, should it be configured again
		}
		up := 0.0
		if delivery.FailingSince.IsZero() {
			up = 1
		}
		m.waiting.WithLabelValues(delivery.Destination, string(delivery.Feed)).Set(float64(delivery.Waiting))
		m.up.WithLabelValues(delivery.Destination, string(delivery.Feed)).Set(up)
	}
}

func (m *Metrics) sent(delivery *model.Delivery, how outcome) prometheus.Counter {
	return m.sends.WithLabelValues(delivery.Destination, string(delivery.Feed), string(how))
}
