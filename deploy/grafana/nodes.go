package grafana

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

const needsNodeLogs = "Needs node logs."

func nodesAndFabric() *dashboard.DashboardBuilder {
	const (
		faulty      = `inquest_nodes_unavailable{reason!~"maintenance|power-saving"}`
		switchPage  = "/nodes?cluster=${__data.fields.cluster}&group=${__data.fields.switch}"
		needsFabric = "Needs the fabric source."
	)
	return board("inquest-nodes", "inquest: nodes and fabric",
		panel{title: "Nodes", query: "sum(inquest_nodes{})", unit: "locale", page: "/nodes"}.figure(),
		panel{title: "Nodes out for a fault", query: "sum(" + faulty + ")", page: "/nodes", alarming: true}.figure(),
		panel{title: "Nodes in maintenance", query: `sum(inquest_nodes_unavailable{reason="maintenance"})`, page: "/nodes"}.figure(),
		panel{title: "Bad nodes", query: `sum(inquest_incidents_open{kind="node"})`, page: "/incidents?kind=node&open=true", alarming: true}.figure(),
		panel{title: "Bad switches", query: `sum(inquest_incidents_open{kind="switch"})`, page: "/incidents?kind=switch&open=true", alarming: true}.figure(),
		panel{title: "Bad links", query: `sum(inquest_incidents_open{kind="link"})`, page: "/incidents?kind=link&open=true", alarming: true}.figure(),

		nodeStates("States of the nodes that were out or suspect", ""),
		panel{
			title: "Incidents over time", legend: "{{incident}}: {{kind}} {{name}}", page: "/incidents/${__field.labels.cluster}/${__field.labels.incident}",
			query: `max by (cluster, incident, kind, name) (inquest_incident_info{status="open"} or 2 * inquest_incident_info{status="acknowledged"})`,
		}.timeline(state{"open", "red"}, state{"acknowledged", "orange"}),
		worstNodes(),
		panel{
			title: "Switches that were suspect, or had nodes out", legend: "nodes out", page: switchPage,
			query: ever("cluster, switch", "inquest_switch_nodes_out{}") + " or 0 * " + ever("cluster, switch", "inquest_switch_suspect{}"),
		}.list(),
		panel{
			title: "Hardware errors an hour, by class", description: needsNodeLogs, legend: "{{class}}", page: "/nodes",
			query: hourly("class", "inquest_hardware_events_total{}"),
		}.stack().Interval("5m"),
		panel{
			title: "GPU errors, by Xid", description: needsNodeLogs, legend: "Xid {{xid}}", unit: "locale", page: "/nodes",
			query: top(grown("xid", `inquest_hardware_events_total{xid!=""}`)),
		}.ranking(),
		panel{title: "Nodes out for a fault, by reason", query: "sum by (reason) (" + faulty + ")", legend: "{{reason}}", page: "/nodes"}.stack(),
		panel{
			title: "Nodes out of service, by state", legend: "{{availability}}", page: "/nodes",
			query: `sum by (availability) (inquest_nodes_unavailable{reason!="power-saving"})`,
		}.stack(),
		panel{
			title: "Open incidents, by kind", legend: "{{kind}}", page: "/incidents?kind=${__field.labels.kind}",
			query: "sum by (kind) (inquest_incidents_open{})",
		}.stack(),
		panel{
			title: "What incidents had cost while open", legend: "node-hours", unit: "locale", page: incidentPage,
			query: "round(" + ever("cluster, incident", "inquest_incident_lost_node_seconds{}") + " / 3600) * on (cluster, incident) group_right () " +
				ever("cluster, incident, kind, name", "inquest_incident_info{}"),
		}.list(),
		panel{title: "Links that are down", description: needsFabric, query: `sum by (cluster) (inquest_fabric_links{state="down"})`, legend: "{{cluster}}"}.graph(),
		panel{title: "Switches that were lost", description: needsFabric, query: ever("cluster, switch", "inquest_fabric_switch_lost{}"), page: switchPage}.list(),
		panel{
			title: "Links that were unhealthy", description: needsFabric, page: "/incidents?cluster=${__data.fields.cluster}&kind=link" + inRange,
			query: ever("cluster, device, port, peer, peer_port, trouble", "inquest_fabric_port_unhealthy{}"),
		}.list(),
		panel{
			title: "Errors on unhealthy ports in the hour before each moment", description: needsFabric, legend: "{{device}}/{{port}} {{counter}}", unit: "short",
			query: "topk(20, max by (cluster, device, port, counter) (inquest_fabric_port_recent_errors{}))",
		}.graph(),
	)
}
