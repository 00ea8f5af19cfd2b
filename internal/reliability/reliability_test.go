package reliability_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"inquest/internal/reliability"
)

func threeDigits(x float64) string { return fmt.Sprintf("%.3g", x) }

// The limits are those of the chi-squared tables: 4.795 and 18.39 for 10 events, 2.996 for none, 9.154 for 4.
func TestRatesAndTimesBetweenEvents(t *testing.T) {
	for _, c := range []struct {
		events      int
		exposure    float64
		rate, times string
	}{
		{10, 2, "5 (2.4 to 9.2)", "20 (10.9 to 41.7)"},
		{4, 2, "at most 4.58", "at least 21.8"},
		{0, 1, "at most 3", "at least 33.4"},
		{3, 0, "not known", "not known"},
	} {
		rate := reliability.Rate(c.events, c.exposure)
		if got, times := rate.Text(threeDigits), rate.Inverse(100).Text(threeDigits); got != c.rate || times != c.times {
			t.Errorf("%d in %v: %s and %s, want %s and %s", c.events, c.exposure, got, times, c.rate, c.times)
		}
	}
}

func TestFormulas(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"3 where 1 is expected":    {reliability.ChanceOfAtLeast(3, 1), 1 - 2.5/math.E},
		"none":                     {reliability.ChanceOfAtLeast(0, 0), 1},
		"1 where none is expected": {reliability.ChanceOfAtLeast(1, 0), 0},
		// f is 0.01: sqrt(2*2*100) * (1 + 0.1/3 + 0.01/9) - 2.
		"Daly":                          {reliability.CheckpointInterval(2, 100), 18.688889},
		"Daly, with failures too often": {reliability.CheckpointInterval(10, 4), 4},
		"efficiency":                    {reliability.Efficiency(2, 10, 20, 100), 0.8 / 1.1},
		"no progress":                   {reliability.Efficiency(10, 10, 4, 4), 0},
	} {
		if math.Abs(c.got-c.want) > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestIntervals(t *testing.T) {
	joined := reliability.Join([]reliability.Interval{{50, 60}, {0, 10}, {2, 4}, {12, 20}}, 2)
	if want := (reliability.Intervals{{0, 20}, {50, 60}}); !slices.Equal(joined, want) {
		t.Errorf("joined: %v", joined)
	}
	rest := joined.Without(reliability.Intervals{{5, 8}, {18, 55}})
	if want := (reliability.Intervals{{0, 5}, {8, 18}, {55, 60}}); !slices.Equal(rest, want) {
		t.Errorf("without: %v", rest)
	}
	if got := rest.Within(reliability.Interval{From: 4, Until: 57}); got != 1+10+2 {
		t.Errorf("within: %d", got)
	}
}
