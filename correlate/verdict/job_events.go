package verdict

import "inquest/internal/model"

// maxJobEvents is the most lines of the scheduler's log that a verdict quotes.
const maxJobEvents = 3

// withJobEvents returns the case with only the events of its own attempt, and
// with that attempt completed from them.
func withJobEvents(c *Case) *Case {
	if len(c.JobEvents) == 0 {
		return c
	}
	own := *c
	own.JobEvents = nil
	for i := range c.JobEvents {
		e := &c.JobEvents[i]
		ofNext := c.Next != nil && !c.Next.Start.IsZero() && e.Time.After(c.Next.Start)
		if c.Attempt.Finished() && !ofNext && e.Concerns(&c.Attempt) {
			own.JobEvents = append(own.JobEvents, *e)
			own.Attempt.Apply(e)
		}
	}
	return &own
}

// preemptor returns the job for which the attempt was preempted, or "".
func (a *analysis) preemptor() string {
	for i := range a.JobEvents {
		if by := a.JobEvents[i].By; by != "" {
			return by
		}
	}
	return ""
}

func (a *analysis) jobEventEvidence() (list []model.Evidence) {
	for _, e := range a.JobEvents[:min(len(a.JobEvents), maxJobEvents)] {
		list = append(list, model.Evidence{Time: e.Time, Source: model.SourceSchedulerLog, Node: e.Node, File: e.File, Line: e.Line, Text: e.Text})
	}
	return list
}

// onlyLogged is what a verdict lacks if only the scheduler's log recorded its attempt.
var onlyLogged = model.Unchecked{
	Source: model.SourceAccounting,
	Reason: "only the scheduler's log recorded this job, and it has no user, account, name, limits, steps or memory use",
}
