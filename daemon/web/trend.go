package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/store"
)

// period is some whole hours, cut into equal steps.
type period struct {
	since, until time.Time
	step         time.Duration
}

const maxSteps = 60

func newPeriod(end time.Time, length time.Duration, zone *time.Location) period {
	step := (length/maxSteps/day + 1) * day
	for _, finer := range []time.Duration{12 * time.Hour, 6 * time.Hour, 3 * time.Hour, time.Hour} {
		if length <= maxSteps*finer {
			step = finer
		}
	}
	// Totals are kept by the hour of UTC, which some zones cut in half.
	until := floorIn(end, min(step, day), zone).Add(min(step, day) + time.Hour - 1).Truncate(time.Hour)
	return period{since: until.Add(-(length + step - 1) / step * step), until: until, step: step}
}

func (p period) steps() int { return int(p.until.Sub(p.since) / p.step) }

// tally counts some attempts, and links to their list.
type tally struct {
	Jobs      int
	NodeHours float64
	URL       string
}

func (t *tally) add(total *store.Total) {
	t.Jobs += int(total.Jobs)
	t.NodeHours += total.NodeHours
}

// trend is a period's failures, over time and by cause.
type trend struct {
	All, Failed, System tally
	Step                time.Duration
	Axis                axis
	Levels              []level
	Bars                []bar
	Causes              []*causeRow
}

type level struct{ Y, Count int }

type bar struct {
	extent
	Title, URL string
	Parts      []barPart
}

type barPart struct {
	Blame     model.Blame
	Y, Height float64
}

type causeRow struct {
	Cause model.Cause
	tally
	System int
	Spark  string // a path, in a box of 100 by 20
	steps  []int
}

// The chart's bars stand on chartFloor, and the tallest may reach chartTop.
const chartTop, chartFloor = 10, 190

// stacked is the order of a bar's parts, from the floor, where a change is easiest to see.
func stacked() []model.Blame {
	return []model.Blame{model.BlameSystem, model.BlameUnknown, model.BlameUser, model.BlameNone}
}

func (s *site) trendOf(cluster string, p period, totals []store.Total) *trend {
	t := &trend{Step: p.step, Axis: newAxis(p.since, p.until, s.Zone)}
	list := func(pairs ...string) string {
		return s.to("/jobs", append([]string{"cluster", cluster, "since", iso(p.since)}, pairs...)...)
	}
	t.All.URL, t.Failed.URL, t.System.URL = list("all", "true"), list(), list("blame", string(model.BlameSystem))
	counts, causes := make([]map[model.Blame]int, p.steps()), map[model.Cause]*causeRow{}
	for i := range counts {
		counts[i] = map[model.Blame]int{}
	}
	for i := range totals {
		total := &totals[i]
		if t.All.add(total); !total.Cause.Failure() {
			continue
		}
		row, step := causes[total.Cause], total.Start.Sub(p.since)/p.step
		if row == nil {
			row = &causeRow{Cause: total.Cause, tally: tally{URL: list("cause", string(total.Cause))}, steps: make([]int, p.steps())}
			causes[total.Cause] = row
		}
		t.Failed.add(total)
		row.add(total)
		row.steps[step] += int(total.Jobs)
		counts[step][total.Blame] += int(total.Jobs)
		if total.Blame == model.BlameSystem {
			t.System.add(total)
			row.System += int(total.Jobs)
		}
	}
	t.Causes = slices.SortedFunc(maps.Values(causes), func(a, b *causeRow) int { return cmp.Or(b.Jobs-a.Jobs, cmp.Compare(a.Cause, b.Cause)) })
	for _, row := range t.Causes {
		row.Spark = sparkOf(row.steps)
	}
	t.drawBars(counts)
	for i := range t.Bars {
		from := p.since.Add(time.Duration(i) * p.step)
		t.Bars[i].URL = list("since", iso(from), "until", iso(from.Add(p.step)))
		t.Bars[i].Title = s.minute(from) + ": " + t.Bars[i].Title
	}
	return t
}

func (t *trend) drawBars(counts []map[model.Blame]int) {
	const levels, gap = 4, 0.2
	sum := func(byBlame map[model.Blame]int) (n int) {
		for _, count := range byBlame {
			n += count
		}
		return n
	}
	tallest := sum(slices.MaxFunc(counts, func(a, b map[model.Blame]int) int { return sum(a) - sum(b) }))
	unit := roundUp(float64(tallest) / levels)
	for i := range levels + 1 {
		t.Levels = append(t.Levels, level{Y: chartFloor - i*(chartFloor-chartTop)/levels, Count: i * unit})
	}
	slot, scale := percent(100)/percent(len(counts)), float64(chartFloor-chartTop)/float64(levels*unit)
	for i, byBlame := range counts {
		b := bar{extent: extent{X: (percent(i) + gap/2) * slot, Width: (1 - gap) * slot}, Title: human.Count(sum(byBlame), "failure")}
		y := float64(chartFloor)
		for _, blame := range stacked() {
			if count := byBlame[blame]; count > 0 {
				height := max(math.Round(float64(count)*scale*10)/10, 1)
				y -= height
				b.Parts = append(b.Parts, barPart{Blame: blame, Y: math.Round(y*10) / 10, Height: height})
				b.Title += fmt.Sprintf(", %s %s", blame, number(count))
			}
		}
		t.Bars = append(t.Bars, b)
	}
}

// roundUp returns the least round number that is at least n, and at least 1.
func roundUp(n float64) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 3, 4, 5, 6, 8} {
			if float64(digit*power) >= n {
				return digit * power
			}
		}
	}
}

func sparkOf(counts []int) string {
	var path strings.Builder
	tallest, slot := float64(slices.Max(counts)), 100/float64(len(counts))
	for i, count := range counts {
		if count > 0 {
			height := max(20*float64(count)/tallest, 1)
			fmt.Fprintf(&path, "M%s 20v-%sh%sV20z", decimal(float64(i)*slot), decimal(height), decimal(slot*0.8))
		}
	}
	return path.String()
}
