package incident

import "slices"

// streak is how the last few jobs of a user, or of one of their series, ended: the latest first.
type streak [4]outcome

func (s streak) count(o outcome) int {
	return count(s[:], func(earlier outcome) bool { return earlier == o })
}

// repeats learns, for each n, how often a job fails as n of the last few did.
// People run a broken job again, at some sites far more than at others.
type repeats [len(streak{}) + 1]struct{ hits, trials float64 }

func newRepeats() (r repeats) {
	const prior = 40
	for n, share := range [...]float64{0, .2, .45, .7, .9} {
		r[n].hits, r[n].trials = prior*share, prior
	}
	return r
}

func (r *repeats) chance(s streak, o outcome) float64 {
	n := s.count(o)
	return r[n].hits / r[n].trials
}

// learn adds an outcome to a streak.
func (r *repeats) learn(s *streak, o outcome, weight float64) {
	for i, earlier := range s {
		if earlier == survived || slices.Contains(s[:i], earlier) {
			continue
		}
		rate := &r[s.count(earlier)]
		if earlier == o {
			rate.hits += weight
		}
		if rate.trials += weight; rate.trials > siteMemory {
			rate.hits, rate.trials = rate.hits/2, rate.trials/2
		}
	}
	copy(s[1:], s[:])
	s[0] = o
}
