package reliability

import (
	"cmp"
	"slices"
)

// Interval runs from one Unix second up to another.
type Interval struct{ From, Until int64 }

// Intervals are in order, and apart.
type Intervals []Interval

// Join merges the intervals that overlap, or lie at most gap seconds apart.
func Join(intervals []Interval, gap int64) Intervals {
	var joined Intervals
	for _, next := range slices.SortedFunc(slices.Values(intervals), func(a, b Interval) int { return cmp.Compare(a.From, b.From) }) {
		if last := len(joined) - 1; last >= 0 && next.From <= joined[last].Until+gap {
			joined[last].Until = max(joined[last].Until, next.Until)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// Without returns the parts of s that other does not cover.
func (s Intervals) Without(other Intervals) (rest Intervals) {
	for _, in := range s {
		for _, cut := range other {
			if cut.Until <= in.From || cut.From >= in.Until {
				continue
			}
			if cut.From > in.From {
				rest = append(rest, Interval{in.From, cut.From})
			}
			in.From = cut.Until
		}
		if in.From < in.Until {
			rest = append(rest, in)
		}
	}
	return rest
}

// Within returns how many seconds of s lie in a period.
func (s Intervals) Within(period Interval) (seconds int64) {
	for _, in := range s {
		seconds += max(min(in.Until, period.Until)-max(in.From, period.From), 0)
	}
	return seconds
}
