// Package reliability holds the formulas behind a site's reliability figures.
package reliability

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// EnoughEvents is the fewest events from which an Estimate has a value.
const EnoughEvents = 5

// Estimate is a figure with its 95% confidence interval. From fewer than
// EnoughEvents it is only a one-sided bound, and from no exposure it is empty.
type Estimate struct {
	Value *float64 `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// Rate estimates events for each unit of exposure, with the exact Poisson interval.
func Rate(events int, exposure float64) Estimate {
	n := float64(events)
	switch {
	case exposure <= 0:
		return Estimate{}
	case events < EnoughEvents:
		return Estimate{High: new(mathext.GammaIncRegInv(n+1, 0.95) / exposure)}
	default:
		return Estimate{
			Value: new(n / exposure),
			Low:   new(mathext.GammaIncRegInv(n, 0.025) / exposure),
			High:  new(mathext.GammaIncRegInv(n+1, 0.975) / exposure),
		}
	}
}

// Inverse turns a rate into the time between events, in units of 1/scale.
func (e Estimate) Inverse(scale float64) Estimate {
	invert := func(x *float64) *float64 {
		if x == nil {
			return nil
		}
		return new(scale / *x)
	}
	return Estimate{Value: invert(e.Value), Low: invert(e.High), High: invert(e.Low)}
}

// Text spells the estimate with a function that spells one number.
func (e Estimate) Text(spell func(float64) string) string {
	switch {
	case e.Value != nil:
		return spell(*e.Value) + " (" + spell(*e.Low) + " to " + spell(*e.High) + ")"
	case e.High != nil:
		return "at most " + spell(*e.High)
	case e.Low != nil:
		return "at least " + spell(*e.Low)
	default:
		return "not known"
	}
}

// ChanceOfAtLeast is the Poisson probability of that many events or more, where some are expected.
func ChanceOfAtLeast(events int, expected float64) float64 {
	if events <= 0 {
		return 1
	}
	return mathext.GammaIncReg(float64(events), max(expected, 0))
}

// CheckpointInterval is Daly's optimal time between checkpoints that each take
// write, for a job with a mean time between failures. All are in one unit.
func CheckpointInterval(write, mtbf float64) float64 {
	f := write / (2 * mtbf)
	if f >= 1 {
		return mtbf
	}
	return math.Sqrt(2*write*mtbf)*(1+math.Sqrt(f)/3+f/9) - write
}

// Efficiency is the share of such a job's wall time that does useful work. Each
// failure costs a restart and, on average, half an interval.
func Efficiency(write, restart, interval, mtbf float64) float64 {
	return max((1-(restart+interval/2)/mtbf)/(1+write/interval), 0)
}
