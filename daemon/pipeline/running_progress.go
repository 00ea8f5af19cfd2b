package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// maxSamples is how many jobs' usage one pass asks for.
	maxSamples = 20
	// A job's usage is sampled again after a quarter of its silence, within these bounds and no sooner than a pass.
	leastSampleGap   = 5 * time.Second
	longestSampleGap = 10 * time.Minute
)

// observe carries a job's rhythm over to what a tail has found. It is recorded only once the output has been seen.
func (p *Pipeline) observe(l *tail) {
	modified := lastModified(&l.output)
	if modified.IsZero() || l.output.Retry {
		l.output.Rhythm = l.earlier.Rhythm // a look that failed shows no silence
		return
	}
	var rhythm model.Rhythm
	if l.earlier.Rhythm != nil {
		rhythm = *l.earlier.Rhythm
	}
	rhythm.Observe(l.at, modified)
	if rhythm.Patience = p.StoppedAfter; l.attempt.Suspended {
		rhythm.Suspended, rhythm.Samples = l.at, nil
	}
	l.output.Rhythm, l.erred = &rhythm, p.printedError(&l.output)
}

// suspect reports whether a job's silence calls for a closer look.
func (l *tail) suspect() bool {
	rhythm := l.output.Rhythm
	return rhythm != nil && (rhythm.Overdue() || rhythm.Silent() && l.erred)
}

// rhythmChanged reports whether there is something to store of a job whose output is as it was.
func (l *tail) rhythmChanged() bool {
	was, is := l.earlier.Rhythm, l.output.Rhythm
	if was == nil || is == nil {
		return was != is
	}
	// Each silence is stored as it grows by a quarter, which keeps a quiet job from costing a write at each look.
	return l.sampled || !is.Suspended.Equal(was.Suspended) || (is.Steady() || l.erred) && is.Silence() > was.Silence()*5/4
}

// printedError reports whether a rule that names a cause has matched.
func (p *Pipeline) printedError(output *model.Output) bool {
	return slices.ContainsFunc(output.Files, func(file model.OutputFile) bool {
		return slices.ContainsFunc(file.Findings, func(finding model.Finding) bool {
			rule, known := p.Examiner.Rules.Rule(finding.Rule)
			return known && rule.Role != model.RoleHarmless && rule.Cause.Failure()
		})
	})
}

// sampleUsage asks what the suspects use, in one call.
func (p *Pipeline) sampleUsage(ctx context.Context, tails []tail) {
	sampler, can := p.Finder.(model.UsageSampler)
	var due []*tail
	var attempts []*model.Attempt
	for i := range tails {
		if l := &tails[i]; can && l.suspect() && len(due) < maxSamples && !l.at.Before(p.running.nextSample[l.attempt.ID]) {
			due, attempts = append(due, l), append(attempts, l.attempt)
		}
	}
	if len(due) == 0 {
		return
	}
	usages, err := sampler.Usage(ctx, attempts)
	now := p.Now()
	for _, l := range due {
		rhythm := l.output.Rhythm
		gap := min(max(rhythm.Silence()/4, leastSampleGap), longestSampleGap)
		if usage, found := usages[l.attempt.ID]; found {
			usage.At = now
			rhythm.Samples, rhythm.NoSample = append(slices.Clone(rhythm.Samples[max(len(rhythm.Samples)-1, 0):]), usage), ""
		} else if rhythm.Samples, rhythm.NoSample = nil, "the scheduler measures none for this job"; err != nil {
			rhythm.NoSample, gap = "the scheduler gave no figures; it may give them only to root and to the job's owner", longestSampleGap
		}
		l.sampled, p.running.nextSample[l.attempt.ID] = true, now.Add(gap)
	}
}

// listStopped judges the suspects among the tails, and brings the list of stopped jobs into line.
func (p *Pipeline) listStopped(ctx context.Context, tx *store.Tx, tails []tail) error {
	var suspects []*model.Attempt
	var moving []model.AttemptID
	for i := range tails {
		if l := &tails[i]; l.suspect() {
			suspects = append(suspects, l.attempt)
		} else if p.running.stopped[l.attempt.ID] {
			moving = append(moving, l.attempt.ID)
		}
	}
	cases, err := p.Examiner.Cases(ctx, &tx.View, suspects)
	for i := 0; i < len(cases) && err == nil; i++ {
		var verdict model.Verdict
		if verdict, _, err = p.Examiner.Verdict(ctx, &tx.View, &cases[i]); verdict.Delay == nil {
			moving = append(moving, suspects[i].ID)
		} else if err == nil {
			job := model.DelayedJob{Attempt: *suspects[i], Wait: model.Wait{Reason: verdict.Delay.Reason}, Tasks: 1, Since: verdict.Delay.Since}
			err = tx.PutStopped(ctx, &job)
		}
	}
	return cmp.Or(err, tx.DropStuck(ctx, moving))
}

// forgetStopped learns which jobs are listed as stopped, and takes those that no longer run off the list.
func (p *Pipeline) forgetStopped(ctx context.Context, running []model.Attempt) error {
	rows, err := p.cluster.StuckRows(ctx)
	if err != nil {
		return err
	}
	runs := make(map[model.AttemptID]bool, len(running))
	for i := range running {
		runs[running[i].ID] = true
	}
	maps.DeleteFunc(p.running.nextSample, func(id model.AttemptID, _ time.Time) bool { return !runs[id] })
	p.running.stopped = map[model.AttemptID]bool{}
	var ended []model.AttemptID
	for _, row := range rows {
		if row.Reason.Stopped() && runs[row.ID] {
			p.running.stopped[row.ID] = true
		} else if row.Reason.Stopped() {
			ended = append(ended, row.ID)
		}
	}
	if len(ended) == 0 {
		return nil
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return tx.DropStuck(ctx, ended) })
}
