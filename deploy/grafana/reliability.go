package grafana

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

func reliability() *dashboard.DashboardBuilder {
	const (
		asReported = "Of the 30 days before each moment, as in inquest report --section reliability."
		report     = "/report?cluster=${__field.labels.cluster}&until=${__to:date:iso}"
	)
	of := func(title, query, legend, unit string) panel {
		return panel{title: title, description: asReported, query: query, legend: legend, unit: unit, page: report}
	}
	response := func(step string) string {
		return `max by (cluster) (inquest_fault_response_seconds{step="` + step + `"})`
	}
	return board("inquest-reliability", "inquest: reliability",
		of("Interruptions per 1,000 node-days", `max by (cluster) (inquest_interruption_rate{estimate="value"})`, "{{cluster}}", "").figure().Decimals(1).NoValue("Too few"),
		of("Node time in service", `max by (cluster) (inquest_node_time_ratio{state="in-service"})`, "{{cluster}}", "percentunit").figure().Decimals(2),
		of("Time to detect a fault", response("detection"), "{{cluster}}", "s").figure(),
		of("Time to drain", response("drain"), "{{cluster}}", "s").figure(),
		of("Time to repair", response("repair"), "{{cluster}}", "s").figure(),
		of("History that jobs cover", `max by (cluster) (inquest_history_coverage_ratio{source="accounting"})`, "{{cluster}}", "percentunit").figure(),

		of("Interruptions per 1,000 node-days, with the 95% interval", "max by (cluster, estimate) (inquest_interruption_rate{})", "{{cluster}} {{estimate}}", "").graph(),
		of("Time between failures, by job size", `sort_desc(max by (cluster, max_nodes) (inquest_mtbf_seconds{estimate="value"}))`, "{{cluster}}: up to {{max_nodes}} nodes", "s").ranking(),
		of("Node time out of service", `max by (cluster, state) (inquest_node_time_ratio{state!="in-service"})`, "{{cluster}} {{state}}", "percentunit").graph(),
		of("Median time from a fault to each step", "max by (cluster, step) (inquest_fault_response_seconds{})", "{{cluster}} {{step}}", "s").graph(),
	).Time("now-30d", "now").Refresh("5m")
}
