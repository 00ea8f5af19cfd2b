package grafana

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

const (
	lastMonth  = "Of the 30 days before each moment, as in inquest nodes --suspect."
	seriesNode = "/nodes/${__field.labels.cluster}/${__field.labels.node}"
)

func worstNodes() *table.PanelBuilder {
	worst := ever("cluster, node", "inquest_node_faults{}")
	return panel{
		title: "Worst nodes", description: "The most that each figure was in the time range. " + lastMonth, unit: "locale",
		page: "/nodes/${__data.fields.cluster}/${__data.fields.node}", node: "__data.fields", legend: "faults", query: worst,
		columns: []column{
			{"jobs killed", ever("cluster, node", "inquest_node_killed_jobs{}")},
			{"node-hours lost", "round(" + ever("cluster, node", "inquest_node_lost_node_seconds{}") + " / 3600)"},
		},
	}.list()
}

// nodeStates has a row for each node that a matcher picks, with the worst state that it is in.
func nodeStates(title, matcher string) *statetimeline.PanelBuilder {
	states := []state{{"maintenance", "blue"}, {"suspect", "purple"}, {"draining", "yellow"}, {"drained", "orange"}, {"down", "red"}}
	var terms []string
	for i, series := range []string{
		`inquest_node_out{reason="maintenance"%s}`, `inquest_node_suspect{kind!=""%s}`, `inquest_node_out{reason!="maintenance",availability="draining"%s}`,
		`inquest_node_out{reason!="maintenance",availability="drained"%s}`, `inquest_node_out{reason!="maintenance",availability="down"%s}`,
	} {
		terms = append(terms, fmt.Sprintf("%d * "+series, i+1, matcher))
	}
	return panel{
		title: title, description: "A node is suspect while an open incident names it.", legend: "{{node}}", page: seriesNode, node: "__field.labels",
		query: "max by (cluster, node) (" + strings.Join(terms, " or ") + ")",
	}.timeline(states...)
}

func oneNode() *dashboard.DashboardBuilder {
	const node = `{node="$node"}`
	record := func(title, gauge, scale string) panel {
		return panel{title: title, description: lastMonth, query: "max by (cluster, node) (" + gauge + node + ")" + scale, legend: "{{node}}", unit: "locale", page: seriesNode}
	}
	return board("inquest-node", "inquest: one node",
		record("Faults", "inquest_node_faults", "").figure().Span(6).NoValue("None"),
		record("Jobs that it killed", "inquest_node_killed_jobs", "").figure().Span(6).NoValue("None"),
		record("What its work predicts", "inquest_node_expected_killed_jobs", "").figure().Span(6).Decimals(1).NoValue("-"),
		record("Node-hours that they lost", "inquest_node_lost_node_seconds", " / 3600").figure().Span(6).NoValue("None"),

		nodeStates("Its state", `,node="$node"`).Height(4),
		panel{
			title: "Incidents that named it", page: incidentPage, query: ever("cluster, incident, kind", "inquest_node_suspect"+node),
		}.list(),
		panel{
			title: "Why it was out of service", page: "/nodes/${__data.fields.cluster}/${__data.fields.node}",
			query: ever("cluster, node, availability, reason", "inquest_node_out"+node),
		}.list(),
		record("Jobs that it killed, over time", "inquest_node_killed_jobs", "").graph(),
		panel{
			title: "Its hardware errors in the day before each moment", description: needsNodeLogs, legend: "{{class}} {{xid}}", page: seriesNode,
			query: "max by (cluster, node, class, xid) (inquest_node_recent_hardware_events" + node + ")",
		}.graph(),
	).WithVariable(labelVariable("node", "Node", `{__name__=~"inquest_node_out|inquest_node_suspect|inquest_node_faults|inquest_node_recent_hardware_events"}`))
}
