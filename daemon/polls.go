package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"inquest/daemon/pipeline"
	"inquest/internal/model"
)

const (
	// After each failure a source waits twice as many periods, up to maxBackoffPeriods and maxBackoff.
	maxBackoffPeriods = 8
	maxBackoff        = 2 * time.Minute
	// A poll that stores nothing for stallPeriods, and at least shortestStall, is taken to hang.
	stallPeriods  = 3
	shortestStall = 15 * time.Second

	progressEvery = 5 * time.Second
)

// poller polls one source.
type poller struct {
	*watcher
	source   pipeline.Source
	pipeline *pipeline.Pipeline

	// lastProgress is when the present poll last made progress; nil between polls.
	lastProgress atomic.Pointer[time.Time]
	failures     int
	retryAt      time.Time
}

type polls []*poller

func (w *watcher) newPolls(p *pipeline.Pipeline) polls {
	all := make(polls, len(w.Sources))
	for i, source := range w.Sources {
		all[i] = &poller{watcher: w, source: source, pipeline: p}
		w.report(source.Name(), errStarting)
		w.daemon.health.probe(w.Cluster.Name()+" "+source.Name(), all[i].stall)
	}
	return all
}

func (all polls) stalled(source string) bool {
	return slices.ContainsFunc(all, func(p *poller) bool { return p.source.Name() == source && p.stall() != nil })
}

// slowSource is one that may work for long before it has anything to store.
type slowSource interface{ Patience() time.Duration }

func (p *poller) stall() error {
	patience := max(stallPeriods*p.config.Poll.Std(), shortestStall)
	if slow, ok := p.source.Source.(slowSource); ok {
		patience = max(patience, slow.Patience())
	}
	if last := p.lastProgress.Load(); last != nil && time.Since(*last) > patience {
		return fmt.Errorf("no answer for %v", time.Since(*last).Round(time.Second))
	}
	return nil
}

// tick is one turn of the schedule.
func (p *poller) tick(ctx context.Context) {
	if time.Now().Before(p.retryAt) {
		return
	}
	if err := p.catchUp(ctx); err == nil || errors.Is(err, errBlind) {
		p.failures = 0
		return
	}
	periods := min(1<<min(p.failures, maxBackoffPeriods), maxBackoffPeriods)
	p.failures++
	p.retryAt = time.Now().Add(min(time.Duration(periods-1)*p.config.Poll.Std(), maxBackoff))
}

var errBlind = errors.New("cannot see everything")

// catchUp polls until the source is no longer behind.
func (p *poller) catchUp(ctx context.Context) error {
	name, backfilling := p.source.Name(), false
	for logged := time.Now(); ; {
		polled, err := p.poll(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		problem := err
		if err == nil && polled.Blind != "" {
			problem = fmt.Errorf("%w: %s", errBlind, polled.Blind)
		}
		if changed := p.report(name, problem); changed && problem != nil {
			p.log.Error("a source is failing", "source", name, "error", problem)
		} else if changed {
			p.log.Info("a source answers", "source", name)
		}
		if err != nil || !polled.Behind {
			if backfilling && err == nil {
				p.log.Info("caught up", "source", name)
			}
			if problem != nil {
				return fmt.Errorf("%s: %w", name, problem)
			}
			return nil
		}
		if time.Since(logged) >= progressEvery {
			logged, backfilling = time.Now(), true
			p.log.Info("catching up", "source", name, "done", fmt.Sprintf("%.0f%%", 100*polled.Backfilled))
		}
	}
}

func (p *poller) poll(ctx context.Context) (pipeline.Polled, error) {
	began := time.Now()
	p.lastProgress.Store(&began)
	defer p.lastProgress.Store(nil)
	watched := pipeline.Source{Source: progressTracker{p.source, &p.lastProgress}, Gives: p.source.Gives}
	polled, err := p.pipeline.Poll(ctx, watched, p.pipeline.Now().Add(-p.config.Backfill.Std()))
	if ctx.Err() == nil {
		p.counters.Polled(p.source.Name(), time.Since(began), polled.Skipped, err)
	}
	return polled, err
}

// progressTracker notes the time of each batch that its source emits.
type progressTracker struct {
	model.Source
	lastProgress *atomic.Pointer[time.Time]
}

func (s progressTracker) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	emit := poll.Emit
	poll.Emit = func(facts model.Facts) error {
		s.lastProgress.Store(new(time.Now()))
		return emit(facts)
	}
	return s.Source.Poll(ctx, poll)
}
