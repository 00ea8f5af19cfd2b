package check

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"inquest/collectors/joblog"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// checkOutputs tries the output of up to sampledOutputs recent jobs from each source.
const sampledOutputs = 200

var errSampled = errors.New("the sample is large enough")

func (c checker) checkOutputs(ctx context.Context, schedulers []site.Scheduler, catalogue *scan.Catalogue) []model.CheckResult {
	if !c.Config.JobOutput.Enabled || len(schedulers) == 0 {
		return nil
	}
	sample := map[model.AttemptID]model.Attempt{}
	for _, s := range schedulers {
		for _, source := range s.Sources("check") {
			sampleAttempts(ctx, source, sample)
		}
	}
	pool := joblog.NewPool(c.Config.JobOutput, catalogue, c.Accounts)
	defer pool.Close()
	return pool.Check(ctx, slices.Collect(maps.Values(sample)))
}

// sampleAttempts ignores a source's failure, which its scheduler's own checks report.
func sampleAttempts(ctx context.Context, source model.Source, sample map[model.AttemptID]model.Attempt) {
	const mostPolls = 3
	enough := len(sample) + sampledOutputs
	poll := model.Poll{Now: time.Now(), Since: time.Now().Add(-24 * time.Hour)}
	poll.Emit = func(facts model.Facts) error {
		if facts.Cursor != nil {
			poll.Cursor = facts.Cursor
		}
		if facts.Live != nil {
			facts.Attempts = append(facts.Attempts, facts.Live.Attempts...)
		}
		for _, attempt := range facts.Attempts {
			known := sample[attempt.ID]
			if attempt.Inherit(&known); len(attempt.Output.Files) > 0 && !attempt.Start.IsZero() {
				sample[attempt.ID] = attempt
			}
			if len(sample) >= enough {
				return errSampled
			}
		}
		return nil
	}
	for range mostPolls {
		if progress, err := source.Poll(ctx, poll); err != nil || !progress.Behind {
			return
		}
	}
}
