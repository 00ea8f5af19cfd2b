package grafana

import (
	"regexp"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

// panel is one query, and how to show it. In the query, {} selects the chosen clusters.
type panel struct {
	title, description string
	query, legend      string
	unit               string
	// page is the path among inquest's pages that a click leads to.
	page string
	// node is where Grafana has the clicked node's labels, for a link to that node's dashboard.
	node string
	// columns are a list's further values. Their queries give the same labels.
	columns []column
	// alarming makes any value above zero red.
	alarming bool
}

func datasource() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

var jobMetric = regexp.MustCompile(`(inquest_(?:jobs_total|job_failures_total|(?:recent_)?lost_\w+|recent_jobs|recent_failures)\{[^}]*)}`)

// scoped limits a query to the chosen clusters, and its job metrics to the chosen partitions.
func scoped(query string) string {
	return jobMetric.ReplaceAllString(inClusters(query), `${1},partition=~"$$partition"}`)
}

func inClusters(query string) string {
	const scope = `{cluster=~"$cluster"`
	return strings.NewReplacer("{}", scope+"}", "{", scope+",").Replace(query)
}

func (p panel) target() *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId("A").Datasource(datasource()).Expr(scoped(p.query)).LegendFormat(p.legend)
}

func (p panel) links() (links []cog.Builder[dashboard.DashboardLink]) {
	if p.page != "" {
		links = append(links, dashboard.NewDashboardLinkBuilder("Open in inquest").Url("${inquest:raw}"+p.page).TargetBlank(true))
	}
	if p.node != "" {
		links = append(links, dashboard.NewDashboardLinkBuilder("Open the node's dashboard").
			Url("/d/inquest-node?var-cluster=${"+p.node+".cluster}&var-node=${"+p.node+".node}&${datasource:queryparam}&${inquest:queryparam}&${__url_time_range}"))
	}
	return links
}

func (p panel) thresholds() *dashboard.ThresholdsConfigBuilder {
	steps := []dashboard.Threshold{{Color: "blue"}}
	if p.alarming {
		steps = []dashboard.Threshold{{Color: "green"}, {Color: "red", Value: new(1.0)}}
	}
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(steps)
}

func latest() *common.ReduceDataOptionsBuilder {
	return common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})
}

// figure is a sixth of a row wide, and the other kinds are a half.
func (p panel) figure() *stat.PanelBuilder {
	return stat.NewPanelBuilder().Title(p.title).Description(p.description).Span(4).Height(4).Unit(p.unit).Decimals(0).
		Datasource(datasource()).WithTarget(p.target().Instant()).DataLinks(p.links()).
		Thresholds(p.thresholds()).ReduceOptions(latest()).GraphMode(common.BigValueGraphModeNone)
}

func (p panel) graph() *timeseries.PanelBuilder {
	legend := common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)
	return timeseries.NewPanelBuilder().Title(p.title).Description(p.description).Span(12).Height(8).Unit(p.unit).Min(0).
		Datasource(datasource()).WithTarget(p.target().Range()).DataLinks(p.links()).
		FillOpacity(15).Legend(legend).Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
}

func (p panel) stack() *timeseries.PanelBuilder {
	return p.graph().FillOpacity(60).Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
}

func (p panel) ranking() *bargauge.PanelBuilder {
	return bargauge.NewPanelBuilder().Title(p.title).Description(p.description).Span(12).Height(8).Unit(p.unit).Min(0).Decimals(0).
		Datasource(datasource()).WithTarget(p.target().Instant()).DataLinks(p.links()).NoValue("None").
		Thresholds(p.thresholds()).ReduceOptions(latest()).Orientation(common.VizOrientationHorizontal).DisplayMode(common.BarGaugeDisplayModeBasic)
}
