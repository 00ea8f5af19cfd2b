package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"inquest/internal/model"
)

// WaitCase is everything that is known about a job that waits. Only Job is required.
type WaitCase struct {
	Job    model.DelayedJob
	Number int // of the attempt that is to come, from 1
	// Dependencies holds, by job, the verdict on each that it depends on, if the asker may see it.
	Dependencies map[string]*model.Verdict
	// Incident is open on the nodes that it waits for, or on which it failed to launch.
	Incident *model.Incident
	// Doubt says why Job may be out of date.
	Doubt string
}

// Waiting says what a job waits for, and whether that will clear by itself.
func (j Judge) Waiting(c *WaitCase) model.Verdict {
	job := &c.Job
	v := header(&Case{Attempt: job.Attempt, Number: c.Number})
	v.Delay = &model.Delay{Reason: job.Reason, Since: c.since(), Holding: job.Holding(job.Since)}
	v.Judgement = model.Judgement{
		Cause: model.CauseNone, Blame: model.BlameNone, Confidence: model.ConfidenceHigh,
		Summary: c.summary(), Evidence: c.evidence(), Advice: []model.Advice{}, Unchecked: []model.Unchecked{},
	}
	if c.Doubt != "" {
		v.Cause, v.Blame, v.Confidence = model.CauseUnknown, model.BlameUnknown, model.ConfidenceLow
		v.Summary = "it is not known whether it still waits; when last seen, " + v.Summary
		v.Unchecked = append(v.Unchecked, model.Unchecked{Source: model.SourceQueue, Reason: c.Doubt})
		return v
	}
	switch {
	case job.Reason.Blocks():
		v.Cause, v.Blame, v.Delay.ClearsByItself = model.CauseBlocked, c.blame(), new(false)
	case job.Reason == model.DelayUserHold:
		v.Delay.ClearsByItself = new(false)
	case job.Reason == model.DelayDependency:
		v.Delay.ClearsByItself = c.dependenciesClear()
	case job.Reason == model.DelayOther:
		v.Confidence = model.ConfidenceLow
	case job.Reason != model.DelayMaintenance && job.Reason != model.DelaySuspended && (job.Reason != model.DelayLimit || job.Unchecked == ""):
		v.Delay.ClearsByItself = new(true)
	}
	v.Delay.ExpectedStart = model.OptionalTime(job.ExpectedStart)
	if job.Unchecked != "" {
		v.Confidence = atMostMedium(v.Confidence)
		v.Unchecked = append(v.Unchecked, model.Unchecked{Source: model.SourceQueue, Reason: job.Unchecked})
	}
	if job.Reason == model.DelayLaunchFailed {
		v.Suspects = job.FailedOn
	}
	if c.Incident != nil {
		v.Incident = new(c.Incident.ID)
	}
	if dialect, ok := j.Dialect.(model.QueueDialect); ok {
		v.Advice = append(v.Advice, dialect.Remedies(job)...)
	}
	return v
}

// dependenciesClear is false if a job that it waits for is blocked, and not known unless all of them have started.
func (c *WaitCase) dependenciesClear() *bool {
	clears := new(true)
	for _, dependency := range c.Job.Dependencies {
		if other := c.Dependencies[dependency.Job]; other != nil && other.Cause == model.CauseBlocked {
			return new(false)
		} else if other == nil || other.Start == nil {
			clears = nil
		}
	}
	if len(c.Job.Dependencies) == 0 {
		return nil
	}
	return clears
}

func (c *WaitCase) blame() model.Blame {
	switch c.Job.Reason {
	case model.DelayLaunchFailed, model.DelayNodesDown, model.DelayPartitionClosed:
		if c.Job.Reason == model.DelayLaunchFailed && c.Job.Unchecked != "" {
			return model.BlameUnknown
		}
		return model.BlameSystem
	case model.DelayAdminHold:
		return model.BlameNone
	case model.DelayDependencyFailed:
		switch other := c.failedDependency(); {
		case other == nil:
			return model.BlameUnknown
		case other.Cause == model.CauseNone: // the job asked for a failure
			return model.BlameNone
		default:
			return other.Blame
		}
	default:
		return model.BlameUser
	}
}

func (c *WaitCase) failedDependency() *model.Verdict {
	for _, dependency := range c.Job.Dependencies {
		if other := c.Dependencies[dependency.Job]; other != nil && c.Job.Reason == model.DelayDependencyFailed {
			return other
		}
	}
	return nil
}

// since is the job's submission, or a later moment at which its present reason is known to have begun.
func (c *WaitCase) since() time.Time {
	began := []time.Time{c.Job.Since}
	if other := c.failedDependency(); other != nil && other.End != nil {
		began = append(began, *other.End)
	}
	if c.Job.Named && len(c.Job.Examples) == 1 {
		began = append(began, c.Job.Examples[0].Since)
	}
	return slices.MaxFunc(began, time.Time.Compare)
}

func (c *WaitCase) evidence() []model.Evidence {
	job, list := &c.Job, []model.Evidence{}
	add := func(at time.Time, source model.EvidenceSource, nodes, format string, args ...any) {
		list = append(list, model.Evidence{Time: at, Source: source, Node: nodes, Text: fmt.Sprintf(format, args...)})
	}
	if job.Text != "" {
		add(time.Time{}, model.SourceQueue, "", "the scheduler's reason is %q", job.Text)
	}
	for _, dependency := range job.Dependencies {
		if other := c.Dependencies[dependency.Job]; other != nil {
			add(*cmp.Or(other.End, new(time.Time)), model.SourceAccounting, "", "it depends on %s; job %s is %s, with cause %s and blame %s: %s",
				dependency.Condition, other.Job, other.State, other.Cause, other.Blame, other.Summary)
		} else {
			add(time.Time{}, model.SourceQueue, "", "it depends on %s", dependency.Condition)
		}
	}
	for _, node := range job.Examples {
		add(node.Since, model.SourceNodeEvents, node.Name, "%s is %s: %s", node.Name, node.Availability, cmp.Or(node.Reason, "no reason is given"))
	}
	if window := job.Reservation; window != nil {
		add(window.Start, model.SourceQueue, "", "reservation %s begins", window.Name)
		add(window.End, model.SourceQueue, "", "reservation %s ends", window.Name)
	}
	if incident := c.Incident; incident != nil {
		add(incident.FirstSeen, model.SourceIncidents, incident.Nodes, "incident %d: %s", incident.ID, incident.Summary)
	}
	slices.SortStableFunc(list, func(a, b model.Evidence) int { return a.Time.Compare(b.Time) })
	return list
}
