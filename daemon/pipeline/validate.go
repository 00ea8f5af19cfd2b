package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// validate skips the facts that no collector should emit, so that one bad record
// cannot fail its batch for ever, and brings times to whole seconds in UTC.
func (p *Pipeline) validate(source string, f *model.Facts) {
	refuse := func(what string, err error) bool {
		if err != nil {
			f.Skipped = append(f.Skipped, model.Skipped{File: source, Reason: fmt.Sprintf("%.80s: %v", what, err)})
		}
		return err != nil
	}
	validateAttempt := func(a *model.Attempt) bool { return refuse("job "+a.Job, p.validateAttempt(a)) }
	f.Attempts = without(f.Attempts, func(a *model.Attempt) bool { return !a.Finished() || validateAttempt(a) })
	if f.Live != nil {
		f.Live.Attempts = without(f.Live.Attempts, validateAttempt)
	}
	f.JobEvents = without(f.JobEvents, func(e *model.JobEvent) bool {
		return refuse("event of job "+e.Job, validateTimes(&e.Time)) || e.Node != "" && refuse("event of job "+e.Job, validateNode(e.Node))
	})
	f.NodeEvents = without(f.NodeEvents, func(e *model.NodeEvent) bool {
		return refuse("event of "+e.Node, errors.Join(validateNode(e.Node), validateTimes(&e.Start, &e.End)))
	})
	if f.Queue != nil && refuse("the queue", validateTimes(&f.Queue.At)) {
		f.Queue = nil
	} else if f.Queue != nil {
		f.Queue.Blocked = without(f.Queue.Blocked, func(j *model.DelayedJob) bool {
			j.DropImplausibleTimes()
			return refuse("job "+j.Attempt.Job, errors.Join(p.validateAttempt(&j.Attempt), validateTimes(&j.Since)))
		})
	}
	if f.Nodes != nil && refuse("the nodes", validateTimes(&f.Nodes.At)) {
		f.Nodes = nil
	} else if f.Nodes != nil {
		f.Nodes.Nodes = without(f.Nodes.Nodes, func(n *model.Node) bool {
			return refuse("node "+n.Name, errors.Join(validateNode(n.Name), validateTimes(&n.Since)))
		})
	}
	f.Maintenance = without(f.Maintenance, func(m *model.Maintenance) bool {
		_, err := hostlist.Count(m.Nodes)
		return refuse("maintenance "+m.Name, errors.Join(err, validateTimes(&m.Start, &m.End)))
	})
	f.NodeLogs = without(f.NodeLogs, func(l *model.NodeLog) bool {
		return refuse("log of "+l.Node, errors.Join(validateNode(l.Node), validateTimes(&l.Time, &l.Last, &l.JobSubmit)))
	})
	f.Signals = without(f.Signals, func(s *model.Signal) bool {
		return refuse("signal of "+s.Name, validateTimes(&s.Time, &s.Evidence.Time))
	})
}

// without is slices.DeleteFunc for a test that may also correct the item.
func without[T any](items []T, drop func(*T) bool) []T {
	kept := 0
	for i := range items {
		if !drop(&items[i]) {
			items[kept] = items[i]
			kept++
		}
	}
	return items[:kept]
}

func (p *Pipeline) validateAttempt(a *model.Attempt) error {
	a.Cluster, a.ID.Cluster = p.cluster.Name(), model.KeyOf(p.cluster.Name())
	count, err := hostlist.Count(a.Nodes)
	if a.NodeCount <= 0 || a.NodeCount > hostlist.MaxHosts {
		a.NodeCount = count
	}
	for _, size := range []*int{&a.CPUs, &a.GPUs} {
		if *size < 0 || *size > math.MaxInt32 {
			*size = 0
		}
	}
	if math.IsNaN(a.Share) || a.Share < 0 || a.Share > 1 {
		a.Share = 0
	}
	for i := 0; i < len(a.Steps) && err == nil; i++ {
		err = validateTimes(&a.Steps[i].Start, &a.Steps[i].End)
	}
	return errors.Join(err, validateTimes(&a.Submit, &a.Start, &a.End))
}

func validateNode(name string) error {
	if names, err := hostlist.Expand(name); err != nil || !slices.Equal(names, []string{name}) {
		return errors.New("that is not the name of one host")
	}
	return nil
}

func validateTimes(times ...*time.Time) error {
	for _, t := range times {
		if t.IsZero() {
			continue
		}
		if !model.Plausible(*t) {
			return fmt.Errorf("the year %d is not a plausible one", t.Year())
		}
		*t = model.FromSeconds(t.Unix())
	}
	return nil
}

// nameActors gives names to the users whom a source knows only by uid.
func (p *Pipeline) nameActors(ctx context.Context, attempts []model.Attempt) {
	for i := range attempts {
		a := &attempts[i]
		for _, actor := range []*model.Actor{&a.User, &a.CancelledBy} {
			switch {
			case actor.Name != "" || !actor.HasUID:
			case a.User.HasUID && actor.UID == a.User.UID && a.User.Name != "":
				actor.Name = a.User.Name
			case actor.UID == 0:
				actor.Name = "root"
			case p.Accounts != nil:
				if user, err := p.Accounts.ByUID(ctx, actor.UID); err == nil {
					actor.Name = user.Name
				}
			}
		}
	}
}
