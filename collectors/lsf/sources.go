package lsf

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"inquest/internal/model"
)

// commandPause is the least time between two runs of bjobs, which costs mbatchd
// far more than reading a file costs anyone.
const commandPause = time.Minute

// jobSource follows lsb.acct.
type jobSource struct {
	logFollower
	cluster string
}

func (*jobSource) Name() string { return "lsf-jobs" }

func (s *jobSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	cursor := resume[logCursor](poll)
	since := cursor.wantedSince(poll)
	var old, recent []model.Attempt
	outcome, err := s.read(ctx, &cursor, poll, func(f *fields, head header) {
		if head.kind != "JOB_FINISH" || head.time.Before(since) {
			return
		}
		switch r := readFinish(f, head); {
		case f.err != nil:
		case head.time.Unix() < cursor.Began:
			old = append(old, r.attempt(s.cluster, s.collector.site.policy))
		default:
			recent = append(recent, r.attempt(s.cluster, s.collector.site.policy))
		}
	})
	if err != nil || !outcome.moved {
		return outcome.progress, err
	}
	s.collector.setShares(ctx, old)
	s.collector.setShares(ctx, recent)
	last := model.Facts{Attempts: old, Skipped: outcome.skipped, Backfill: len(old) > 0}
	if len(recent) > 0 {
		if len(old) > 0 {
			if err := poll.Emit(model.Facts{Attempts: old, Backfill: true}); err != nil {
				return outcome.progress, err
			}
		}
		last.Attempts, last.Backfill = recent, false
	}
	if last.Cursor, err = json.Marshal(cursor); err != nil {
		return outcome.progress, err
	}
	return outcome.progress, poll.Emit(last)
}

// eventSource follows lsb.events.
type eventSource struct {
	logFollower
	firstHosts map[jobKey]string
}

type eventCursor struct {
	logCursor
	History hostHistory `json:"history"`
}

func (*eventSource) Name() string { return "lsf-events" }

func (s *eventSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	cursor := resume[eventCursor](poll)
	backfill := !cursor.CaughtUp
	cursor.History.firstHosts = s.firstHosts
	outcome, err := s.read(ctx, &cursor.logCursor, poll, cursor.History.read)
	s.firstHosts = cursor.History.firstHosts
	if err != nil || !outcome.moved {
		return outcome.progress, err
	}
	facts := model.Facts{NodeEvents: cursor.History.take(cursor.wantedSince(poll)), Skipped: outcome.skipped, Backfill: backfill}
	if facts.Cursor, err = json.Marshal(cursor); err != nil {
		return outcome.progress, err
	}
	return outcome.progress, poll.Emit(facts)
}

// hostSource polls bhosts.
type hostSource struct{ collector *Collector }

func (hostSource) Name() string { return "lsf-hosts" }

func (s hostSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	facts, err := s.collector.snapshot(ctx, poll.Now)
	if err != nil {
		return model.Progress{}, err
	}
	return model.Progress{Backfilled: 1}, poll.Emit(facts)
}

// liveSource polls bjobs.
type liveSource struct {
	collector *Collector
	cluster   string
	next      time.Time
	// askJSON is when to try again a bjobs that has no -json.
	askJSON time.Time
}

func (*liveSource) Name() string { return "lsf-live" }

func (s *liveSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	done := model.Progress{Backfilled: 1}
	if poll.Now.Before(s.next) {
		return done, nil
	}
	var facts model.Facts
	var err error
	if !poll.Now.Before(s.askJSON) {
		facts, err = s.collector.askJobs(ctx, s.cluster, poll.Now, "-u", "all", "-r")
		facts.Live, facts.Attempts = &model.LiveJobs{At: poll.Now, Attempts: facts.Attempts}, nil
	}
	if errors.Is(err, errOldBjobs) { // no fault: check says what is missed
		facts.Live, s.askJSON = nil, poll.Now.Add(24*time.Hour)
	} else if err != nil {
		return model.Progress{}, errors.Join(err, poll.Emit(model.Facts{Queue: &model.Queue{At: poll.Now, Failure: err.Error()}}))
	}
	waiting := s.collector.listQueue(ctx, s.cluster, poll.Now)
	facts.Queue, facts.Skipped, s.next = waiting.Queue, append(facts.Skipped, waiting.Skipped...), poll.Now.Add(commandPause)
	return done, poll.Emit(facts)
}
