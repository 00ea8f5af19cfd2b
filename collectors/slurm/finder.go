package slurm

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// eventMargin is how far around a job's run the events of its nodes are fetched.
	eventMargin = 24 * time.Hour
	// maxListedNodes is the longest hostlist that goes on a command line, in bytes. Beyond it we ask for all nodes.
	maxListedNodes = 32 << 10
)

// Finder returns the means to ask about single jobs. It needs no privilege.
func (c *Collector) Finder(cluster string) model.JobFinder {
	return &finder{collector: c, cluster: cluster, now: time.Now}
}

type finder struct {
	collector *Collector
	cluster   string
	now       func() time.Time
	scripts   storedScripts
}

func (f *finder) FindJob(ctx context.Context, job string) (model.Facts, []model.Unchecked, error) {
	id, err := record.ParseJobID(job)
	if err != nil || id.Kind == record.Unsplit {
		return model.Facts{}, nil, nil // Slurm has no job by such a name
	}
	search := jobSearch{finder: f, at: f.now().UTC().Truncate(time.Second)}
	if err := search.findAttempts(ctx, id); err != nil {
		return model.Facts{}, nil, err
	}
	if len(search.facts.Attempts) == 0 && search.facts.Live == nil {
		if hidden, _ := f.collector.hiddenInAccounting(ctx); hidden != "" {
			search.unchecked = append(search.unchecked, model.Unchecked{Source: model.SourceAccounting, Reason: hidden})
		}
		return search.facts, search.unchecked, nil
	}
	search.findNodes(ctx)
	return search.facts, search.unchecked, nil
}

// jobSearch is one call of FindJob.
type jobSearch struct {
	*finder
	at             time.Time
	controllerDown error

	facts     model.Facts
	unchecked []model.Unchecked
}

func (s *jobSearch) note(source model.EvidenceSource, err error) {
	if err != nil {
		s.unchecked = append(s.unchecked, model.Unchecked{Source: source, Reason: err.Error()})
	}
}

// findAttempts asks accounting and the controller at once. Either can stand in for the other.
func (s *jobSearch) findAttempts(ctx context.Context, id record.JobID) error {
	var recorded, queued []*record.Job
	var queueErr error
	var asking sync.WaitGroup
	asking.Go(func() {
		limited, cancel := context.WithTimeout(ctx, briefTimeout)
		defer cancel()
		queued, queueErr = s.collector.queue(limited, []string{"--states=all", "--jobs=" + id.String()}, &skipList{})
	})
	skipped := skipList{command: "sacct"}
	err := s.collector.sacct(ctx, []string{"--jobs=" + id.String()}, skipped.addRow, func(job *record.Job) { recorded = append(recorded, job) })
	asking.Wait()
	if err != nil && len(queued) == 0 {
		return err
	}
	s.note(model.SourceAccounting, err)
	if unreachable(queueErr) { // any other failure only says that it has forgotten the job
		s.controllerDown = queueErr
	}
	s.facts.Skipped = skipped.items

	live := &model.LiveJobs{At: s.at}
	for _, job := range merge(recorded, queued) {
		attempt := job.Attempt(s.cluster)
		if attempt.Finished() {
			s.facts.Attempts = append(s.facts.Attempts, attempt)
		} else {
			live.Attempts, s.facts.Live = append(live.Attempts, attempt), live
		}
	}
	return nil
}

// merge completes accounting's records with the controller's, which are never late and have the output's path.
func merge(recorded, queued []*record.Job) []*record.Job {
	places := make(map[model.AttemptID]int, len(recorded))
	for i, job := range recorded {
		places[job.AttemptID("")] = i
	}
	for _, job := range queued {
		switch i, found := places[job.AttemptID("")]; {
		case !found:
			recorded = append(recorded, job)
		case !recorded[i].State.Finished():
			recorded[i] = job
		case recorded[i].Stub():
			recorded[i].FillStub(job)
		case job.Ran():
			recorded[i].Launch = job.Launch
		}
	}
	return recorded
}

// findNodes adds the state, events and maintenance of the attempts' nodes.
func (s *jobSearch) findNodes(ctx context.Context) {
	attempts := s.facts.Attempts
	if s.facts.Live != nil {
		attempts = slices.Concat(attempts, s.facts.Live.Attempts)
	}
	used, from, to := hostlist.Set{}, s.at, time.Time{}
	for i := range attempts {
		if attempt := &attempts[i]; attempt.Nodes != "" && !attempt.Start.IsZero() {
			used.Add(hostlist.Names(attempt.Nodes)...)
			from, to = earlier(from, attempt.Start), later(to, attempt.End)
			if !attempt.Finished() {
				to = s.at
			}
		}
	}
	if len(used) == 0 {
		return
	}
	list := used.String()
	if len(list) > maxListedNodes || strings.HasPrefix(list, "-") {
		list = ""
	}
	var eventsErr error
	var asking sync.WaitGroup
	asking.Go(func() {
		var rows []record.Event
		rows, eventsErr = s.collector.listEvents(ctx, list, from.Add(-eventMargin), to.Add(eventMargin), ignore)
		s.facts.NodeEvents = nodeEvents(rows)
	})
	if s.controllerDown == nil {
		s.askController(ctx, list)
	}
	asking.Wait()
	s.note(model.SourceNodeEvents, s.controllerDown)
	s.note(model.SourceNodeEvents, eventsErr)
}

func (s *jobSearch) askController(ctx context.Context, list string) {
	nodes, err := s.collector.nodes(ctx, list, &skipList{})
	if err != nil && !unreachable(err) && list != "" { // one of them may have been removed since
		nodes, err = s.collector.nodes(ctx, "", &skipList{})
	}
	if s.note(model.SourceNodeEvents, err); err != nil {
		return
	}
	s.facts.Nodes = &model.NodeSnapshot{At: s.at, Nodes: nodes, Partial: true}
	s.collector.setKnownShares(s.facts.Attempts)
	s.facts.Maintenance, err = s.collector.maintenance(ctx, s.at, &skipList{})
	s.note(model.SourceNodeEvents, err)
}
