//go:build bench

package bench

import (
	"testing"

	"inquest/e2e/rig"
)

// BenchmarkKills fails if a verdict or an alert is lost or doubled. It mostly waits.
func BenchmarkKills(b *testing.B) {
	trial := rig.KillTrial{Kills: scaled(1000), Daemons: 4, MySQL: rig.StartMySQL(b)}
	result := trial.Run(b)
	b.ReportMetric(float64(trial.Kills), "kills")
	b.ReportMetric(float64(result.NATSRestarts), "nats-restarts")
	b.ReportMetric(float64(result.DatabaseKills), "database-kills")
	b.ReportMetric(float64(result.Jobs), "jobs")
	b.ReportMetric(float64(result.Alerts), "alerts")
}
