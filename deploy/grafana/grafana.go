// Package grafana defines the dashboards. `make golden` writes them to the folder dashboards.
package grafana

import (
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

// Dashboards returns each dashboard by its uid, which is also its file's name.
func Dashboards() (map[string]dashboard.Dashboard, error) {
	built := map[string]dashboard.Dashboard{}
	for _, builder := range []*dashboard.DashboardBuilder{failures(), nodesAndFabric(), oneNode(), reliability(), health()} {
		board, err := builder.Build()
		if err != nil {
			return nil, err
		}
		built[*board.Uid] = board
	}
	return built, nil
}

// labelVariable offers the values that a label has in the chosen clusters.
func labelVariable(label, title, series string) *dashboard.QueryVariableBuilder {
	return dashboard.NewQueryVariableBuilder(label).Label(title).Datasource(datasource()).Refresh(dashboard.VariableRefreshOnTimeRangeChanged).
		Query(dashboard.StringOrMap{String: new("label_values(" + inClusters(series) + ", " + label + ")")}).Sort(dashboard.VariableSortAlphabeticalAsc)
}

// board gives some panels the variables, links and annotations that all dashboards share.
func board(uid, title string, panels ...cog.Builder[dashboard.Panel]) *dashboard.DashboardBuilder {
	const tag = "inquest"
	b := dashboard.NewDashboardBuilder(title).Uid(uid).Tags([]string{tag}).Time("now-24h", "now").Refresh("1m").
		Tooltip(dashboard.DashboardCursorSyncCrosshair).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(dashboard.NewQueryVariableBuilder("cluster").Label("Cluster").Datasource(datasource()).
			Query(dashboard.StringOrMap{String: new("label_values(inquest_active, cluster)")}).
			Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Multi(true).IncludeAll(true).AllValue(".+")).
		WithVariable(dashboard.NewTextBoxVariableBuilder("inquest").Label("inquest's pages").
			DefaultValue(dashboard.StringOrMap{String: new("http://127.0.0.1:9747")})).
		Link(dashboard.NewDashboardLinkBuilder("Dashboards").Type(dashboard.DashboardLinkTypeDashboards).Tags([]string{tag}).IncludeVars(true).KeepTime(true)).
		Link(dashboard.NewDashboardLinkBuilder("Post-mortems").Type(dashboard.DashboardLinkTypeLink).Url("${inquest:raw}/jobs").TargetBlank(true)).
		Annotation(dashboard.NewAnnotationQueryBuilder().Name("Incidents").Datasource(datasource()).Enable(true).IconColor("red").
			Expr(scoped("max by (cluster, incident, kind, name) (inquest_incident_info{})")).Step("1m").
			TitleFormat("Incident {{incident}}").TextFormat("{{kind}} {{name}}").TagKeys("cluster,kind"))
	for _, p := range panels {
		b.WithPanel(p)
	}
	return b
}
