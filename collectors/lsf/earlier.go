package lsf

import (
	"context"
	"errors"
	"slices"
	"time"

	"inquest/internal/model"
)

// earlierRuns is how many successful runs are wanted for each user and name.
const earlierRuns = 5

// EarlierRuns implements model.JobFinder.
func (f finder) EarlierRuns(ctx context.Context, attempts []model.Attempt) ([]model.Attempt, error) {
	type series struct{ user, name string }
	runs := map[series][]model.Attempt{}
	s := search{budget: earlierSearchBudget}
	for _, attempt := range attempts {
		key := series{attempt.User.Name, attempt.Name}
		if _, listed := runs[key]; !listed && attempt.Name != "" {
			runs[key], s.needles = nil, append(s.needles, []byte(`"`+attempt.Name+`"`))
		}
	}
	if len(runs) == 0 {
		return nil, nil
	}
	lacking := len(runs)
	s.enough = func(time.Time) bool { return lacking == 0 }
	err := f.search(ctx, s, func(r *finishRecord, err error) {
		key := series{r.user, r.name}
		if found, wanted := runs[key]; wanted && err == nil && r.status&statusExit == 0 && r.peakKB > 0 {
			if runs[key] = append(found, r.attempt(f.cluster, f.collector.site.policy)); len(runs[key]) == earlierRuns {
				lacking--
			}
		}
	})
	if err != nil && !errors.Is(err, errSearchLimit) {
		return nil, err
	}
	var newest []model.Attempt
	for _, found := range runs {
		slices.SortFunc(found, func(a, b model.Attempt) int { return b.End.Compare(a.End) })
		newest = append(newest, found[:min(len(found), earlierRuns)]...)
	}
	return newest, nil
}
