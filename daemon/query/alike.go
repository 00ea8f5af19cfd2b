package query

import (
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
)

// noteAlike tells the owner of a failed job if other jobs of its account fail in the same way.
// It gives counts, and no line of theirs. It is worked out when asked for, since later jobs count too.
func noteAlike(ctx context.Context, r *row, verdict *model.Verdict) error {
	const fewest, within = 2, 12 * time.Hour
	if r.Verdict == nil || verdict.Blame != model.BlameUser && verdict.Blame != model.BlameUnknown {
		return nil
	}
	jobs, users, err := r.cluster.Alike(ctx, &r.Attempt, verdict.Cause, within)
	if jobs < fewest {
		return err
	}
	text := fmt.Sprintf("%s of this account failed in the same way within 12 hours", human.Count(jobs, "other job"))
	if users > 1 {
		text += fmt.Sprintf("; they are of %d users, so look at what those share, such as an environment, a container or a quota", users)
	}
	verdict.Evidence = append(slices.Clip(verdict.Evidence), model.Evidence{Time: r.Attempt.End, Source: model.SourceAccounting, Text: text})
	return err
}
