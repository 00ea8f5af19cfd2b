package incident

import (
	"cmp"
	"math"
	"slices"
)

const (
	// contention is how far behind the best a run may be and still count.
	contention = 5
	// mostContenders bounds the runs that are compared with each other.
	mostContenders = 120
)

type contender struct {
	span
	score float64
}

// field is the runs of nodes that explain some jobs about equally well.
type field struct {
	contenders []contender
	best       float64
}

func (f *field) enter(run span, score float64) {
	if score > f.best-contention {
		f.contenders, f.best = append(f.contenders, contender{run, score}), max(f.best, score)
	}
}

// safest returns the run that is likeliest to be mostly right. A few jobs on
// neighbouring nodes fit many runs, and the single best is often an extreme one.
func (f *field) safest() (safest span) {
	contenders := slices.DeleteFunc(f.contenders, func(c contender) bool { return c.score <= f.best-contention })
	slices.SortStableFunc(contenders, func(a, b contender) int { return cmp.Compare(b.score, a.score) })
	contenders = contenders[:min(len(contenders), mostContenders)]
	odds := make([]float64, len(contenders))
	for i, c := range contenders {
		odds[i] = math.Exp(c.score - f.best)
	}
	most := 0.0
	for _, choice := range contenders {
		worth := 0.0
		for i, truth := range contenders {
			common := choice.shared(truth.span)
			likeness := float64(common) / float64(choice.count+truth.count-common)
			if worth += odds[i] * likeness; likeness >= .5 {
				worth += odds[i]
			}
		}
		if worth > most {
			safest, most = choice.span, worth
		}
	}
	return safest
}

// shared counts the places that two spans have in common. Strides are 1 or 2.
func (s span) shared(other span) int {
	if s.stride < other.stride {
		s, other = other, s
	}
	first, last := max(s.first, other.first), min(s.last(), other.last())
	if other.stride == 2 && (s.first-other.first)%2 != 0 {
		return 0
	}
	if first += (first - s.first) % s.stride; first > last {
		return 0
	}
	return (last-first)/s.stride + 1
}
