package web

import (
	"cmp"
	"math"
	"time"

	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/model"
)

// periodChart has a stacked column for each period of a trend.
type periodChart struct {
	Title   string
	Series  []chartSeries
	Axis    axis
	Levels  []chartLevel
	Columns []chartColumn
}

type chartSeries struct{ Name, Class string }

type chartLevel struct {
	Y     float64
	Label string
}

type chartColumn struct {
	extent
	Title string
	Parts []chartPart
	// Low and High are the ends of a confidence interval, which stands at Middle. They are 0 without one.
	Middle    percent
	Low, High float64
}

type chartPart struct {
	Class     string
	Y, Height float64
}

// chartValue is one period's numbers: one for each series, and perhaps a confidence interval.
type chartValue struct {
	parts     []float64
	low, high float64
	text      string
}

func (s *site) chartsOf(r *query.Report) []periodChart {
	if len(r.Trend.Periods) == 0 {
		return nil
	}
	percents := func(n float64) string { return export.Figure(100*n) + "%" }
	charts := []periodChart{
		s.chartOf(r, "Share of jobs that failed", []chartSeries{{"the system's fault", "blame-system"}, {"other failures", "blame-none"}}, percents,
			func(p *query.TrendPeriod) chartValue {
				jobs := float64(max(p.Attempts, 1))
				return chartValue{parts: []float64{float64(p.System.Failures) / jobs, float64(p.Failures-p.System.Failures) / jobs}, text: export.Percent(p.Failures, p.Attempts)}
			}),
		s.chartOf(r, "Interruptions per 1,000 node-days", []chartSeries{{"with the 95% interval", "blame-system"}}, export.Figure,
			func(p *query.TrendPeriod) chartValue {
				zero := new(float64)
				value := chartValue{parts: []float64{*cmp.Or(p.Rate.Value, zero)}, text: p.Rate.Text(export.Figure)}
				value.low, value.high = *cmp.Or(p.Rate.Low, zero), *cmp.Or(p.Rate.High, zero)
				return value
			}),
	}
	if r.Reliability.Availability == nil {
		return charts
	}
	return append(charts, s.chartOf(r, "Share of node time out of service", []chartSeries{{"unplanned", "blame-system"}, {"planned", "node-planned"}}, percents,
		func(p *query.TrendPeriod) chartValue {
			a := cmp.Or(p.Availability, new(query.Availability))
			return chartValue{parts: []float64{a.UnplannedShare, a.PlannedShare}, text: export.FinePercent(a.UnplannedShare + a.PlannedShare)}
		}))
}

func (s *site) chartOf(r *query.Report, title string, series []chartSeries, spell func(float64) string, valueOf func(*query.TrendPeriod) chartValue) periodChart {
	const top, floor, levels, gap = 8.0, 142.0, 4, 0.15
	chart := periodChart{Title: title, Series: series, Axis: newAxis(r.Since, r.Until, s.Zone)}
	values, tallest := make([]chartValue, len(r.Trend.Periods)), 0.0
	for i := range values {
		values[i] = valueOf(&r.Trend.Periods[i])
		sum := 0.0
		for _, part := range values[i].parts {
			sum += part
		}
		// The wide bound of a period of some minutes must not flatten the others.
		if p := &r.Trend.Periods[i]; sum > 0 || p.Until.Sub(p.Since) > 12*time.Hour {
			tallest = max(tallest, sum, values[i].high)
		}
	}
	unit := roundStep(cmp.Or(tallest, 0.01) / levels)
	y := func(value float64) float64 {
		return math.Round(10*max(floor-value/(levels*unit)*(floor-top), top)) / 10
	}
	for i := range levels + 1 {
		chart.Levels = append(chart.Levels, chartLevel{Y: y(float64(i) * unit), Label: spell(float64(i) * unit)})
	}
	for i, value := range values {
		period := &r.Trend.Periods[i]
		slot := chart.Axis.between(period.Since, period.Until)
		column := chartColumn{
			extent: extent{X: slot.X + slot.Width*gap/2, Width: slot.Width * (1 - gap)}, Middle: slot.X + slot.Width/2,
			Title: export.PeriodName(period, s.Zone) + ": " + value.text,
		}
		sum := 0.0
		for n, part := range value.parts {
			column.Parts = append(column.Parts, chartPart{Class: series[n].Class, Y: y(sum + part), Height: math.Round(10*(y(sum)-y(sum+part))) / 10})
			sum += part
		}
		if value.high > 0 {
			column.Low, column.High = y(value.low), y(value.high)
		}
		chart.Columns = append(chart.Columns, column)
	}
	return chart
}

// roundStep returns the least round number that is at least n, which must be positive.
func roundStep(n float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(n)))
	for _, digit := range []float64{1, 2, 2.5, 5} {
		if digit*power >= n {
			return digit * power
		}
	}
	return 10 * power
}

// causeBar is the time that one cause lost, against the costliest cause.
type causeBar struct {
	Cause       model.Cause
	NodeHours   float64
	All, System percent
}

func causeBarsOf(lines []query.ReportLine) (bars []causeBar) {
	const shown = 8
	for _, line := range lines[:min(len(lines), shown)] {
		most := lines[0].NodeHoursLost
		bars = append(bars, causeBar{model.Cause(line.Name), line.NodeHoursLost, share(line.NodeHoursLost, most), share(line.System.NodeHoursLost, most)})
	}
	return bars
}
