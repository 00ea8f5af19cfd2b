package slurm

import (
	"context"
	"errors"
	"time"

	"inquest/collectors/slurm/pending"
	"inquest/internal/model"
)

// pollJobs calls squeue once. A large queue's waiting jobs are left out of most calls.
func (s *controllerSource) pollJobs(ctx context.Context, poll model.Poll) error {
	if !s.jobsAsked.due(poll.Now) {
		return nil
	}
	now, states := poll.Now.UTC().Truncate(time.Second), startedStates
	var waiting *listing
	var add func(*pending.Row)
	if s.waitingAsked.due(poll.Now) {
		waiting = &listing{Queue: model.Queue{At: now}, cluster: s.cluster, explainer: s.collector.explainer(ctx, now)}
		states, add = states+","+pending.States, waiting.add
	}
	skipped := skipList{command: "squeue"}
	jobs, err := s.collector.squeue(ctx, []string{"--states=" + states}, &skipped, add)
	if unreachable(err) {
		return err
	} else if err != nil {
		return s.queueFailed(poll, err)
	}
	facts := model.Facts{Live: &model.LiveJobs{At: now}, Skipped: skipped.items}
	for _, job := range jobs {
		if job.Ran() && !job.Start.IsZero() {
			facts.Live.Attempts = append(facts.Live.Attempts, job.Attempt(s.cluster))
		}
	}
	s.collector.setKnownShares(facts.Live.Attempts)
	s.jobsAsked.wait(poll.Now, min(time.Duration(len(jobs))*pausePerJob, longestPause))
	if waiting != nil {
		// A listing of our own jobs alone would clear everyone else's.
		facts.Queue, waiting.Failure = &waiting.Queue, s.visibility.update(ctx, poll.Now, s.collector.hiddenInController)
		s.collector.waiting.Replace(waiting.families)
		s.waitingAsked.wait(poll.Now, min(time.Duration(len(waiting.families))*pausePerJob, longestPause))
	}
	return poll.Emit(facts)
}

// queueFailed records that the queue is not known, and returns the cause.
func (s *controllerSource) queueFailed(poll model.Poll, cause error) error {
	s.waitingAsked = timer{}
	return errors.Join(cause, poll.Emit(model.Facts{Queue: &model.Queue{At: poll.Now.UTC().Truncate(time.Second), Failure: cause.Error()}}))
}
