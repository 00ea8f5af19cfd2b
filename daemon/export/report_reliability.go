package export

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/reliability"
	"inquest/internal/render"
)

const rateTitle = "Interruptions per 1,000 node-days"

// Figure spells an estimate's number to three digits.
func Figure(n float64) string {
	if n >= 99.95 {
		return number(int(math.Round(n)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 3, 64), 64) // it reads what it wrote
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// FinePercent spells a share of the nodes' time.
func FinePercent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func seconds(n float64) string {
	return human.Duration(time.Duration(min(n, 9e9) * float64(time.Second)))
}

// SizeName spells the node counts of a size class.
func SizeName(size *query.SizeClass) string {
	if size.MinNodes == size.MaxNodes {
		return number(size.MinNodes)
	}
	return number(size.MinNodes) + "-" + number(size.MaxNodes)
}

func reliabilityTables(r *query.Report, zone *time.Location) []Table {
	sizes := Table{Columns: columns([]string{"Job size in nodes"}, "Jobs", "Run hours", "Interruptions", "Measured MTBF in hours", "Projected")}
	for _, size := range r.Reliability.BySize {
		projected := size.ProjectedHours.Text(Figure)
		if size.ProjectedHours.Value != nil {
			projected = Figure(*size.ProjectedHours.Value)
		}
		sizes.add(SizeName(&size), number(size.Attempts), human.Hours(size.RunHours), number(size.Interruptions), size.MTBFHours.Text(Figure), projected)
	}
	sizes.Notes = []string{
		fmt.Sprintf("The system interrupted %s in %s node-days. For each 1,000 node-days that is %s.",
			human.Count(r.Interruptions, "running job"), Figure(r.NodeDays), r.Rate.Text(Figure)),
		fmt.Sprintf("Ranges and bounds are at 95%% confidence; fewer than %d interruptions give only a bound.", reliability.EnoughEvents),
		"One fault can interrupt many jobs, so the true ranges are wider.",
	}
	return []Table{sizes, availabilityTable(r.Reliability.Availability), responseTable(&r.Reliability.Response), checkpointTable(r.Reliability.Checkpoint), coverageTable(r, zone)}
}

func availabilityTable(a *query.Availability) Table {
	if a == nil {
		return Table{Notes: []string{"Availability is not known: no node states or node events are stored for these nodes."}}
	}
	t := Table{Columns: columns([]string{"Availability of " + human.Count(a.Nodes, "node")}, "Share", "Node-hours")}
	t.add("in service", FinePercent(a.Share), human.Hours(a.NodeHours-a.PlannedNodeHours-a.UnplannedNodeHours))
	t.add("out, planned", FinePercent(a.PlannedShare), human.Hours(a.PlannedNodeHours))
	t.add("out, unplanned", FinePercent(a.UnplannedShare), human.Hours(a.UnplannedNodeHours))
	return t
}

type responseStep struct {
	name string
	query.Delay
}

func stepsOf(r *query.Response) []responseStep {
	return []responseStep{{"detection", r.Detection}, {"drain", r.Drain}, {"repair", r.Repair}}
}

func responseTable(r *query.Response) Table {
	if r.Detection.Incidents == 0 {
		return Table{Notes: []string{"No incident began in this period, so there are no times to detection, drain and repair."}}
	}
	t := Table{Columns: columns([]string{"From a fault to its"}, "Incidents", "Still waiting", "Median", "Longest")}
	spell := func(n *float64, bound bool) string {
		if bound {
			return "at least " + seconds(*n)
		}
		return optional(n, seconds)
	}
	for _, step := range stepsOf(r) {
		t.add(step.name, number(step.Incidents), number(step.Waiting), spell(step.MedianSeconds, step.MedianIsBound), spell(step.LongestSeconds, step.LongestIsBound))
	}
	return t
}

func checkpointTable(c *query.Checkpoint) Table {
	if c == nil {
		return Table{}
	}
	t := Table{Columns: columns([]string{"Checkpoints of a job on"}, "MTBF in hours", "Best interval", "Useful work")}
	bound := ""
	if c.Basis == query.BasisBound {
		bound = "at least "
	}
	t.add(human.Count(c.Nodes, "node"), bound+Figure(c.MTBFHours), bound+seconds(c.IntervalSeconds), bound+Percent(c.Efficiency, 1))
	t.Notes = []string{
		map[query.Basis]string{
			query.BasisMeasured:  "The MTBF is measured on jobs of about that size.",
			query.BasisProjected: "Too few jobs of that size were interrupted, so the MTBF is projected from the rate of all sizes.",
			query.BasisBound:     "Too few jobs were interrupted to give more than a bound.",
		}[c.Basis],
		fmt.Sprintf("The interval is Daly's. It assumes that a checkpoint takes %s, a restart takes %s, and failures come independently.",
			seconds(c.WriteSeconds), seconds(c.RestartSeconds)),
	}
	return t
}

func coverageTable(r *query.Report, zone *time.Location) Table {
	t := Table{Columns: columns([]string{"Sources' coverage of"}, "Jobs", "Node events", "Node logs")}
	for _, c := range r.Reliability.Coverage {
		t.Rows = append(t.Rows, Row{Cluster: c.Cluster, Cells: []string{
			render.Time(c.Since, zone) + " to " + render.Time(c.Until, zone), Percent(c.Jobs, 1), Percent(c.NodeEvents, 1), Percent(c.NodeLogs, 1),
		}})
	}
	t.Notes = []string{fmt.Sprintf("%s of the failures were judged without their output, and %s have no known cause. Faults of the system may hide among them.",
		Percent(r.UnreadShare, 1), Percent(r.UnknownShare, 1))}
	return t
}

// PeriodName spells a period of a trend by its days.
func PeriodName(p *query.TrendPeriod, zone *time.Location) string {
	first, last := p.Since.In(zone).Format(time.DateOnly), p.Until.Add(-time.Second).In(zone).Format(time.DateOnly)
	if first == last {
		return first
	}
	return first + " to " + last
}

func trendTable(r *query.Report, zone *time.Location) Table {
	t := Table{Columns: columns([]string{"By " + string(r.Trend.Step)}, "Jobs", "Failed", "Change", "By the system", "Change", "System's node-hours", rateTitle, "In service")}
	if len(r.Trend.Periods) == 0 || r.Attempts == 0 {
		return t
	}
	add := func(name string, totals *query.Figures, change *query.Change, availability *query.Availability) {
		var failed, system, inService string
		if change != nil {
			failed, system = fmt.Sprintf("%+.1f", 100*change.FailureShare), fmt.Sprintf("%+.1f", 100*change.SystemShare)
		}
		if availability != nil {
			inService = FinePercent(availability.Share)
		}
		t.add(name, number(totals.Attempts), Percent(totals.Failures, totals.Attempts), failed, Percent(totals.System.Failures, totals.Attempts), system,
			human.Hours(totals.System.NodeHoursLost), totals.Rate.Text(Figure), inService)
	}
	for _, p := range r.Trend.Periods {
		add(PeriodName(&p, zone), &p.Figures, p.Change, p.Availability)
	}
	t.Notes = []string{"A change is in percentage points, against the period before."}
	if before := r.Trend.Before; before != nil {
		add("the whole period", &r.Figures, r.Trend.Change, r.Reliability.Availability)
		add("before it: "+PeriodName(before, zone), &before.Figures, nil, before.Availability)
	}
	return t
}
