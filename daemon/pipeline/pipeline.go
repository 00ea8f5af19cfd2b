// Package pipeline stores a source's facts, reads job
// output, has attempts judged and incidents looked for, and stores the results.
// The daemon, an import, the demo and a lone `why` differ only in their sources
// and their clock.
//
// Each stage takes its work from the store and commits its results with the next
// stage's work, so the process may die at any moment.
package pipeline

import (
	"context"
	"log/slog"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/internal/accounts"
	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Options is what a Pipeline works with. Only Examiner is required.
type Options struct {
	Examiner *Examiner
	// Reader reads job output; without one, verdicts say that it was not given.
	Reader model.OutputReader
	// Finder is asked for earlier runs of jobs that ran out of memory.
	Finder model.JobFinder
	// Accounts names the users whom a source knows only by uid.
	Accounts *accounts.Directory
	// Live says that the cluster is being watched as things happen: output may
	// still grow or become readable, huge arrays are sampled, and attempts are counted.
	Live bool
	// Settle is how long after it is stored an attempt is counted.
	Settle time.Duration
	// StoppedAfter is the least silence after which a running job can count as stopped. With 0, none does.
	StoppedAfter time.Duration
	// CountFrom is when the process began: no attempt that ended before is counted.
	CountFrom time.Time
	Now       func() time.Time
	Log       *slog.Logger
}

// Pipeline runs the stages for one cluster. Different stages may run at the same
// time; Ingest and Poll may also run beside themselves.
type Pipeline struct {
	Options
	cluster *store.Cluster
	began   time.Time

	maintenanceReasons atomic.Pointer[[]*regexp.Regexp]

	// ingesting guards the memory of the last snapshots.
	ingesting sync.Mutex
	last      snapshots

	inventory inventory
	reads     reads
	incidents incidentStage
	running   runningStage
}

// New returns the pipeline of a cluster, whose lease the caller should hold.
func New(cluster *store.Cluster, options Options) *Pipeline {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return &Pipeline{Options: options, cluster: cluster, began: options.Now(), reads: newReads(options.Live)}
}

// Cluster is the cluster that the pipeline writes to.
func (p *Pipeline) Cluster() *store.Cluster { return p.cluster }

// Drain runs every stage until nothing is left to do now. Nothing else may run beside it.
func (p *Pipeline) Drain(ctx context.Context) error {
	for _, stage := range []Stage{p.ReadOutputs, p.judgeBacklog, p.FetchEarlier, p.judgeBacklog, together(p.detectAll, p.Summarize), p.judgeBacklog, p.Summarize} {
		if err := stage.Exhaust(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Summarize is the Stage that keeps reports fast: see store.Cluster.Summarize.
func (p *Pipeline) Summarize(ctx context.Context) (bool, error) {
	return false, p.cluster.Summarize(ctx, time.Local)
}

// Stage does a bounded piece of work, and reports whether more may be waiting.
type Stage func(ctx context.Context) (more bool, err error)

// Exhaust runs the stage until it has no more to do. A panic is returned as an error.
func (s Stage) Exhaust(ctx context.Context) error {
	for {
		more := false
		if err := isolate.Catch(func() (err error) { more, err = s(ctx); return err }); err != nil || !more {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// together returns a stage that exhausts several at the same time.
func together(stages ...Stage) Stage {
	return func(ctx context.Context) (bool, error) {
		all, ctx := errgroup.WithContext(ctx)
		for _, stage := range stages {
			all.Go(func() error { return stage.Exhaust(ctx) })
		}
		return false, all.Wait()
	}
}

func idsOf(work []store.Work) []model.AttemptID {
	ids := make([]model.AttemptID, len(work))
	for i := range work {
		ids[i] = work[i].ID
	}
	return ids
}
