package grafana

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

const (
	settled    = "A job is counted some minutes after its end, with the verdict that it has then."
	upperBound = settled + " An upper bound, since a job may have saved its work."
	revised    = "Read from the store, so with imported history and every later revision of the verdicts."

	inRange      = "&since=${__from:date:iso}&until=${__to:date:iso}"
	incidentPage = "/incidents/${__data.fields.cluster}/${__data.fields.incident}"
)

// grown is how much a counter grew in the chosen time range, by some labels.
func grown(labels, counter string) string {
	return "sum by (" + labels + ") (increase(" + counter + "[$__range]))"
}

// hourly is a counter's growth in an hour, by a label.
func hourly(label, counter string) string {
	return "3600 * sum by (" + label + ") (rate(" + counter + "[$__rate_interval]))"
}

// ever is the most that a gauge was in the chosen time range, by some labels.
func ever(labels, gauge string) string {
	return "max by (" + labels + ") (max_over_time(" + gauge + "[$__range]))"
}

func failures() *dashboard.DashboardBuilder {
	const (
		failed, bySystem = "inquest_job_failures_total{}", "/jobs?blame=system" + inRange
		byCause          = "/jobs?cause=${__field.labels.cause}" + inRange
		byBlame          = "/jobs?blame=${__field.labels.blame}" + inRange
		byPartition      = "/jobs?partition=${__field.labels.partition}" + inRange
	)
	return board("inquest-failures", "inquest: job failures",
		panel{title: "Open incidents", query: "sum(inquest_incidents_open{})", page: "/incidents?open=true", alarming: true}.figure(),
		panel{title: "Jobs", description: settled, query: grown("", "inquest_jobs_total{}"), unit: "locale", page: "/jobs?all=true" + inRange}.figure(),
		panel{title: "Failures", description: settled, query: grown("", failed), unit: "locale", page: "/jobs?all=false" + inRange}.figure(),
		panel{
			title: "The system's fault", description: settled, unit: "locale", alarming: true,
			query: grown("", `inquest_job_failures_total{blame="system"}`), page: bySystem,
		}.figure(),
		panel{
			title: "Node-hours lost to the system", description: upperBound, unit: "locale",
			query: grown("", `inquest_lost_node_seconds_total{blame="system"}`) + " / 3600", page: bySystem,
		}.figure(),
		panel{
			title: "GPU-hours lost to the system", description: upperBound, unit: "locale",
			query: grown("", `inquest_lost_gpu_seconds_total{blame="system"}`) + " / 3600", page: bySystem,
		}.figure(),

		panel{
			title: "Incidents that were open", legend: "jobs lost", page: incidentPage,
			query: ever("cluster, incident", "inquest_incident_victims{}") + " * on (cluster, incident) group_right () " +
				ever("cluster, incident, kind, name", "inquest_incident_info{}"),
		}.list(),
		worstNodes(),
		panel{title: "Failures by cause", description: settled, legend: "{{cause}}", unit: "locale", query: top(grown("cause", failed)), page: byCause}.ranking(),
		panel{title: "Failures by partition", description: settled, legend: "{{partition}}", unit: "locale", query: top(grown("partition", failed)), page: byPartition}.ranking(),
		panel{title: "Failures an hour, by blame", description: settled, legend: "{{blame}}", query: hourly("blame", failed), page: byBlame}.stack().Interval("5m"),
		panel{title: "Failures an hour, by cause", description: settled, legend: "{{cause}}", query: hourly("cause", failed), page: byCause}.stack().Interval("5m"),
		panel{
			title: "The system's failures an hour, by partition", description: settled, legend: "{{partition}}",
			query: hourly("partition", `inquest_job_failures_total{blame="system"}`), page: byPartition + "&blame=system",
		}.stack().Interval("5m"),
		panel{
			title: "Jobs an hour, by how they ended", description: settled, legend: "{{state}}",
			query: hourly("state", "inquest_jobs_total{}"), page: "/jobs?all=true&state=${__field.labels.state}" + inRange,
		}.stack().Interval("5m"),
		panel{
			title: "Node-hours lost by cause", description: upperBound, legend: "{{cause}}", unit: "locale",
			query: top(grown("cause", "inquest_lost_node_seconds_total{}") + " / 3600"), page: byCause,
		}.ranking(),
		panel{
			title: "Failures in the day before each moment, by blame", description: revised, legend: "{{blame}}",
			query: "sum by (blame) (inquest_recent_failures{})", page: byBlame,
		}.stack(),
	).WithVariable(labelVariable("partition", "Partition", "inquest_jobs_total{}").Multi(true).IncludeAll(true).AllValue(".*"))
}

func top(query string) string { return "sort_desc(topk(10, " + query + " > 0))" }
