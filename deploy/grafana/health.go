package grafana

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

func health() *dashboard.DashboardBuilder {
	const bySource = "{{cluster}} {{source}}"
	return board("inquest-health", "inquest: the daemon's health",
		panel{title: "Active daemons", description: "There should be one for each cluster.", query: "sum(inquest_active{})"}.figure(),
		panel{title: "Standbys", query: "sum(1 - inquest_active{})"}.figure(),
		panel{title: "Failing sources", query: "sum(1 - inquest_source_up{})", page: "/", alarming: true}.figure(),
		panel{title: "Daemons without their store", query: "sum(1 - inquest_store_up{})", alarming: true}.figure(),
		panel{title: "History fetched", query: "min(inquest_source_backfill_ratio{})", unit: "percentunit"}.figure(),
		panel{title: "Alerts firing", query: "sum(inquest_alerts_firing{})", alarming: true}.figure(),

		panel{
			title: "Time since each source answered", legend: bySource, unit: "s",
			query: "time() - max by (cluster, source) (inquest_source_last_success_timestamp_seconds{} > 0)",
		}.graph(),
		panel{
			title: "Time spent polling", description: "Near 100%, a source cannot keep up.", legend: bySource, unit: "percentunit",
			query: "sum by (cluster, source) (rate(inquest_source_poll_duration_seconds_sum{}[$__rate_interval]))",
		}.graph(),
		panel{
			title: "Errors a minute, by source, stage and destination", legend: "{{cluster}} {{source}}{{stage}}{{destination}}",
			query: "60 * (sum by (cluster, source) (rate(inquest_source_errors_total{}[$__rate_interval]))" +
				" or sum by (cluster, stage) (rate(inquest_stage_errors_total{}[$__rate_interval]))" +
				` or sum by (cluster, destination) (rate(inquest_destination_sends_total{outcome!="delivered"}[$__rate_interval])))`,
		}.graph(),
		panel{
			title: "Rows skipped a minute", legend: bySource,
			query: "60 * sum by (cluster, source) (rate(inquest_source_skipped_records_total{}[$__rate_interval]))",
		}.graph(),
		panel{
			title: "Waiting jobs and messages", legend: "{{cluster}} {{stage}}{{destination}}",
			query: "sum by (cluster, stage) (inquest_queued_attempts{}) or sum by (cluster, destination) (inquest_destination_waiting_messages{})",
		}.graph(),
		panel{title: "Releases", query: "max by (cluster, instance, version) (inquest_build_info{})", page: "/?cluster=${__data.fields.cluster}"}.list(),
		panel{title: "Memory", query: "process_resident_memory_bytes{} and on (job, instance) inquest_build_info", legend: "{{instance}}", unit: "bytes"}.graph(),
		panel{
			title: "CPU", legend: "{{instance}}", unit: "percentunit",
			query: "rate(process_cpu_seconds_total{}[$__rate_interval]) and on (job, instance) inquest_build_info",
		}.graph(),
	)
}
