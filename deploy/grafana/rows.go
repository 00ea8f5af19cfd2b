package grafana

import (
	"strconv"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

type column struct{ title, query string }

// list has a column for each label, one headed legend for the value if there is a legend, and its further columns.
func (p panel) list() *table.PanelBuilder {
	type organize struct {
		Exclude map[string]bool   `json:"excludeByName"`
		Rename  map[string]string `json:"renameByName"`
	}
	names := organize{map[string]bool{"Time": true, "Value": p.legend == ""}, map[string]string{"Value": p.legend}}
	list := table.NewPanelBuilder().Title(p.title).Description(p.description).Span(12).Height(8).Unit(p.unit).Datasource(datasource()).DataLinks(p.links())
	var order []cog.Builder[common.TableSortByFieldState]
	for i, c := range append([]column{{p.legend, p.query}}, p.columns...) {
		id := string(rune('A' + i))
		list.WithTarget(panel{query: c.query}.target().RefId(id).Instant().Format(prometheus.PromQueryFormatTable))
		if len(p.columns) > 0 {
			names.Rename["Value #"+id] = c.title // Grafana's name for the values of one of several queries
		}
		if c.title != "" {
			order = append(order, common.NewTableSortByFieldStateBuilder().DisplayName(c.title).Desc(true))
		}
	}
	if len(p.columns) > 0 {
		list.WithTransformation(dashboard.DataTransformerConfig{Id: "merge", Options: struct{}{}})
	}
	return list.SortBy(order).WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: names})
}

type state struct{ name, color string }

// timeline is a row wide. Its query gives 1 for the first state, 2 for the second, and so on.
func (p panel) timeline(states ...state) *statetimeline.PanelBuilder {
	const rowsPerPage = 20
	names := dashboard.NewValueMap()
	names.Options = map[string]dashboard.ValueMappingResult{}
	for i, s := range states {
		names.Options[strconv.Itoa(i+1)] = dashboard.ValueMappingResult{Text: &s.name, Color: &s.color}
	}
	return statetimeline.NewPanelBuilder().Title(p.title).Description(p.description).Span(24).Height(10).
		Datasource(datasource()).WithTarget(p.target().Range()).DataLinks(p.links()).Mappings([]dashboard.ValueMapping{{ValueMap: names}}).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed)).
		MergeValues(true).ShowValue(common.VisibilityModeAuto).PerPage(rowsPerPage)
}
