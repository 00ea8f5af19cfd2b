package query

import (
	"cmp"
	"time"
)

// Step is the length of a trend's periods. A week begins on Monday.
type Step string

// The steps.
const (
	ByDay   Step = "day"
	ByWeek  Step = "week"
	ByMonth Step = "month"
)

// Steps lists every step.
func Steps() []Step { return []Step{ByDay, ByWeek, ByMonth} }

// next returns the start of the period after the one that holds t, in t's zone.
func (s Step) next(t time.Time) time.Time {
	const noon = 12 // of a day whose midnight the clocks skip, it finds the first hour
	year, month, day := t.Date()
	switch s {
	case ByMonth:
		month, day = month+1, 1
	case ByWeek:
		day += 7 - (int(t.Weekday())+6)%7
	default:
		day++
	}
	next := time.Date(year, month, day, 0, 0, 0, 0, t.Location())
	if next.Hour() > noon {
		return next.Add(time.Hour)
	}
	return next
}

// Trend divides a report's period, and compares it with the one before.
type Trend struct {
	Step    Step          `json:"step"`
	Periods []TrendPeriod `json:"periods"`
	// Before is as long as the report's period, or as much of that as is stored. It is null if nothing is.
	Before *TrendPeriod `json:"before"`
	// Change is that of the whole period against Before.
	Change *Change `json:"change"`
}

// TrendPeriod is the figures of one period. The first and the last may be cut short.
type TrendPeriod struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	Figures
	Availability *Availability `json:"availability"`
	// Change is against the period before. It is null if either has no jobs.
	Change *Change `json:"change"`

	availability Availability
}

// Change compares shares and rates, which a period's length does not affect.
type Change struct {
	// FailureShare and SystemShare are differences between shares of all attempts.
	FailureShare float64 `json:"failure_share"`
	SystemShare  float64 `json:"system_share"`
	// Rate is the difference between the rates of interruptions, unless one is only a bound.
	Rate *float64 `json:"interruptions_per_1000_node_days"`
}

func changeOf(before, after *Figures) *Change {
	if before.Attempts == 0 || after.Attempts == 0 {
		return nil
	}
	change := &Change{
		FailureShare: shareOf(after.Failures, after.Attempts) - shareOf(before.Failures, before.Attempts),
		SystemShare:  shareOf(after.System.Failures, after.Attempts) - shareOf(before.System.Failures, before.Attempts),
	}
	if before.Rate.Value != nil && after.Rate.Value != nil {
		change.Rate = new(*after.Rate.Value - *before.Rate.Value)
	}
	return change
}

// periodsOf returns the period before a scope's, and then the scope's in steps.
func periodsOf(scope *Scope, request ReportRequest) (Step, []TrendPeriod) {
	const day = 24 * time.Hour
	length, step := scope.Until.Sub(scope.Since), request.Step
	switch {
	case step == "" && length > 100*day, length > 1100*day:
		step = ByMonth
	case step == "":
		step = ByWeek
	}
	before := earliest(latest(scope.Since.Add(-length), cmp.Or(scope.oldest, scope.Since)), scope.Since)
	periods := []TrendPeriod{{Since: before.UTC(), Until: scope.Since}}
	for since := scope.Since; since.Before(scope.Until); since = periods[len(periods)-1].Until {
		periods = append(periods, TrendPeriod{Since: since, Until: earliest(step.next(since.In(cmp.Or(request.Zone, time.Local))).UTC(), scope.Until)})
	}
	return step, periods
}

func trendOf(step Step, periods []TrendPeriod, whole *Figures) Trend {
	for i := range periods {
		period := &periods[i]
		period.finish()
		if period.Availability = period.availability.finished(); i > 1 {
			period.Change = changeOf(&periods[i-1].Figures, &period.Figures)
		}
	}
	trend := Trend{Step: step, Periods: periods[1:], Change: changeOf(&periods[0].Figures, whole)}
	if periods[0].Attempts > 0 {
		trend.Before = &periods[0]
	}
	return trend
}
