package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Examiner gathers from the store what is known of attempts, and has it judged.
// It is safe for concurrent use.
type Examiner struct {
	Rules    model.RuleBook
	Dialects map[model.Scheduler]model.Dialect

	queues sync.Map // of *liveQueue, by the cluster's name
}

// earlierRuns is how many of a job's earlier runs its advice draws on.
const earlierRuns = 10

// Verdict judges a case, and stores nothing.
func (e *Examiner) Verdict(ctx context.Context, v *store.View, c *verdict.Case) (model.Verdict, model.Symptom, error) {
	judge := verdict.Judge{Rules: e.Rules, Dialect: e.Dialects[c.Attempt.Scheduler]}
	verdict, symptom := judge.Verdict(c)
	verdict.Delay = judge.Stopped(c)
	// Only these two causes need the earlier runs, so the others are spared the query.
	if symptom.Cause != model.CauseMemoryLimit && symptom.Cause != model.CauseTimeLimit {
		return verdict, symptom, nil
	}
	var err error
	if c.Earlier, err = v.EarlierRuns(ctx, &c.Attempt, earlierRuns); len(c.Earlier) > 0 {
		verdict, symptom = judge.Verdict(c)
	}
	return verdict, symptom, err
}

// Cases returns a case for each attempt, finished or running, in their order.
func (e *Examiner) Cases(ctx context.Context, v *store.View, attempts []*model.Attempt) ([]verdict.Case, error) {
	return e.cases(ctx, v, attempts, new(requeueCache))
}

func (*Examiner) cases(ctx context.Context, v *store.View, attempts []*model.Attempt, runs *requeueCache) ([]verdict.Case, error) {
	if len(attempts) == 0 {
		return nil, nil
	}
	s, err := loadCaseFacts(ctx, v, attempts, runs)
	if err != nil {
		return nil, err
	}
	cases := make([]verdict.Case, len(attempts))
	for i, a := range attempts {
		if cases[i], err = s.caseOf(ctx, v, a); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func (s *caseFacts) caseOf(ctx context.Context, v *store.View, a *model.Attempt) (verdict.Case, error) {
	c := verdict.Case{
		Attempt: *a, Output: s.outputs[a.ID], OutOfService: s.outOfService, Addresses: s.addresses,
		Incident: s.incidents[a.ID], Overruling: s.overrulings[a.ID], Unchecked: s.coverage.gaps(s.sources, a.End, s.lastNodeLog),
	}
	if c.JobEvents = s.jobEvents[a.Job]; len(s.jobEvents) > 0 && a.Job != a.RawJob() {
		c.JobEvents = slices.Concat(c.JobEvents, s.jobEvents[a.RawJob()])
	}
	if c.Output == nil {
		c.Unchecked = slices.Insert(c.Unchecked, 0, model.Unchecked{Source: model.SourceOutput, Reason: s.whyUnread(a)})
	} else if !a.Finished() {
		c.LastOutput = lastModified(c.Output)
	}
	for _, item := range s.setAside[a.ID] {
		if item.Stage == model.StageIngest || item.Stage == model.StageRead || item.Stage == model.StageFollow && !a.Finished() {
			c.Unchecked = append(c.Unchecked, item.Unchecked())
		}
	}
	from, until := eventWindow(a)
	nodes := hostlist.Names(a.Nodes)
	c.Events, c.Maintenance = s.eventsOn(nodes, from, until), s.maintenanceIn(from, until)

	l, err := s.runs.orderOf(ctx, v, a, s.hasLive)
	c.Number, c.Next = l.number, l.next
	if err == nil && !s.lastNodeLog.IsZero() && len(nodes) > 0 {
		c.NodeLogs, err = nodeLogsOf(ctx, v, a, hostlist.NewSet(nodes...))
	}
	if err == nil && len(c.NodeLogs) > 0 {
		err = s.addSharing(ctx, v, &c)
	}
	if err == nil && a.Component {
		c.Components, err = s.componentsOf(ctx, v, a)
	}
	return c, err
}

func (s *caseFacts) whyUnread(a *model.Attempt) string {
	switch {
	case a.Clean():
		return "that of a completed job is stored only if it shows a failure; `inquest why` reads it where it can"
	case s.coverage[model.SourceOutput] != "":
		return s.coverage[model.SourceOutput]
	default:
		return "it has not been read yet"
	}
}

func lastModified(output *model.Output) (last time.Time) {
	for _, file := range output.Files {
		if file.Modified.After(last) {
			last = file.Modified
		}
	}
	return last
}

// eventWindow is the period whose node events bear on an attempt. It has no end while the attempt runs.
func eventWindow(a *model.Attempt) (from, until time.Time) {
	if from = a.Start; from.IsZero() {
		from = a.End
	}
	if !a.End.IsZero() && a.Finished() {
		until = a.End.Add(verdict.EventsAfter)
	}
	return from.Add(-verdict.EventsBefore), until
}

func nodeLogsOf(ctx context.Context, v *store.View, a *model.Attempt, nodes hostlist.Set) ([]model.NodeLog, error) {
	if !a.Finished() {
		return v.NodeLogs(ctx, nodes, a.Start, time.Time{})
	}
	if a.End.IsZero() {
		return nil, nil
	}
	near := a.End.Add(-verdict.LogsBefore)
	since := near
	if !a.Start.IsZero() && a.Start.Before(near) {
		since = a.Start
	}
	logs, err := v.NodeLogs(ctx, nodes, since, a.End.Add(verdict.LogsAfter))
	return slices.DeleteFunc(logs, func(l model.NodeLog) bool {
		return l.RawJob != a.ID.Raw && l.Time.Before(near) && l.Last.Before(near)
	}), err
}

func (s *caseFacts) componentsOf(ctx context.Context, v *store.View, a *model.Attempt) ([]model.Attempt, error) {
	runs, err := s.runs.concurrent(ctx, v, a)
	if err != nil {
		return nil, err
	}
	family, err := v.Entries(ctx, store.IDsOf(runs))
	slices.SortFunc(family, func(a, b store.Entry) int { return hostlist.Compare(a.Attempt.Job, b.Attempt.Job) })
	var components []model.Attempt
	for _, entry := range family {
		other := entry.Attempt
		if other.Component && other.Job != a.Job {
			components = append(components, other)
		}
	}
	return components, err
}

// SupplyOutput gives a case output that someone else has read. Stored files that they could not read still count.
func SupplyOutput(c *verdict.Case, output *model.Output) {
	if c.Output != nil {
		unread := slices.DeleteFunc(slices.Clone(c.Output.Files), func(stored model.OutputFile) bool {
			return slices.ContainsFunc(output.Files, func(file model.OutputFile) bool { return file.Path == stored.Path })
		})
		if output.Files = append(unread, output.Files...); len(unread) > 0 {
			output.Unchecked = c.Output.Unchecked
		}
	}
	c.Output = output
	c.Unchecked = slices.DeleteFunc(c.Unchecked, func(u model.Unchecked) bool { return u.Source == model.SourceOutput })
	if !c.Attempt.Finished() {
		c.LastOutput = lastModified(output)
	}
}
