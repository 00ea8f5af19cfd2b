package slurm

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

const (
	// runsWanted is how many earlier runs of a job are enough to size its next request.
	runsWanted = 5
	// maxSeries bounds the different jobs that one call of EarlierRuns looks for.
	maxSeries = 200
)

// series is the runs of one job by one user.
type series struct{ user, name string }

func (f *finder) EarlierRuns(ctx context.Context, attempts []model.Attempt) ([]model.Attempt, error) {
	if !f.collector.hasAccounting() {
		return nil, nil
	}
	runs := map[series][]*record.Job{}
	var to time.Time
	for i := range attempts {
		key := series{attempts[i].User.Name, attempts[i].Name}
		if listable(key.user) && listable(key.name) && len(runs) < maxSeries {
			runs[key], to = nil, later(to, attempts[i].End)
		}
	}
	// A job that runs a thousand times a day is found in the first, short window.
	for _, span := range [...]time.Duration{time.Hour, 23 * time.Hour, 29 * 24 * time.Hour} {
		err := f.findRuns(ctx, runs, to.Add(-span).Add(time.Second), to)
		if tooWide(err) {
			break
		}
		if err != nil {
			return nil, err
		}
		to = to.Add(-span)
	}
	whole, err := commands{f.collector}.WithSteps(ctx, slices.Concat(slices.Collect(maps.Values(runs))...), ignore)
	return f.collector.attempts(ctx, f.cluster, whole), err
}

// findRuns adds a window's newest successes to the series that have too few.
func (f *finder) findRuns(ctx context.Context, runs map[series][]*record.Job, from, to time.Time) error {
	var users, names []string
	for key, found := range runs {
		if len(found) < runsWanted {
			users, names = append(users, key.user), append(names, key.name)
		}
	}
	if len(users) == 0 || to.Unix() <= 0 {
		return nil
	}
	slices.Sort(users)
	slices.Sort(names)
	selection := append(endedBetween(from, to, "CD"),
		"--user="+strings.Join(slices.Compact(users), ","), "--name="+strings.Join(slices.Compact(names), ","))
	return f.collector.sacct(ctx, selection, ignore, func(job *record.Job) {
		key := series{job.User.Name, job.Name}
		if found, wanted := runs[key]; wanted && !job.Derived.Failed() {
			found = append(found, job)
			slices.SortFunc(found, func(a, b *record.Job) int { return b.End.Compare(a.End) })
			runs[key] = found[:min(len(found), runsWanted)]
		}
	})
}

// listable reports whether text can be one item of a list that sacct takes.
// slurmdbd puts such items into its SQL, so only the plainest will do.
func listable(text string) bool {
	const longest = 200
	odd := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`,'"\`+"`", r) }
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, odd)
}
