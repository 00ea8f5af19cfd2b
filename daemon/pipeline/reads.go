package pipeline

import (
	"context"
	"runtime"
	"slices"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// liveReads is small, so that an urgent read never waits behind many others.
	// While reads take next to no time, the window widens up to mostReads.
	liveReads = 32
	mostReads = 1024
	// readWait is how long one pass waits for reads. Slower ones stay in
	// flight, and so hold up nothing.
	readWait = 200 * time.Millisecond
)

// reads is the state of ReadOutputs.
type reads struct {
	inFlight map[model.AttemptID]bool
	done     chan finishedRead // has room for all that are in flight
	slots    chan struct{}
	window   int // how many may be in flight
	sample   arraySample
	exposure exposureCheck
}

type finishedRead struct {
	work    store.Work
	attempt *model.Attempt
	output  model.Output
	err     error // the reader's panic
}

func newReads(live bool) reads {
	window, parallel := mostReads, runtime.GOMAXPROCS(0)
	if live {
		window, parallel = liveReads, liveReads // the reader has a budget of its own
	}
	return reads{inFlight: map[model.AttemptID]bool{}, window: window, done: make(chan finishedRead, mostReads), slots: make(chan struct{}, parallel)}
}

// ReadOutputs is the Stage that reads the output of attempts that failed, or may have.
func (p *Pipeline) ReadOutputs(ctx context.Context) (bool, error) {
	if p.Reader == nil {
		return false, nil
	}
	if err := p.queueExposed(ctx); err != nil {
		return false, err
	}
	if err := p.startReads(ctx); err != nil || len(p.reads.inFlight) == 0 {
		return false, err
	}
	began := time.Now()
	finished := p.awaitReads(ctx)
	if quick := len(finished) == p.reads.window && time.Since(began) < readWait/4; quick {
		p.reads.window = min(2*p.reads.window, mostReads)
	} else if p.Live {
		p.reads.window = max(p.reads.window/2, liveReads)
	}
	if len(finished) == 0 || ctx.Err() != nil {
		return true, ctx.Err()
	}
	return true, isolate.Run(finished, func(part []finishedRead) error {
		return p.cluster.Update(ctx, func(tx *store.Tx) error { return p.storeReads(ctx, tx, part) })
	}, func(read finishedRead, cause error) error {
		return p.setAsideWork(ctx, model.StageRead, read.work, cause)
	})
}

func (p *Pipeline) startReads(ctx context.Context) error {
	work, err := p.cluster.Due(ctx, store.TaskRead, p.Now(), p.reads.window)
	if err != nil {
		return err
	}
	work = slices.DeleteFunc(work, func(w store.Work) bool { return p.reads.inFlight[w.ID] })
	work = work[:max(0, min(len(work), p.reads.window-len(p.reads.inFlight)))]
	return p.isolateWork(ctx, model.StageRead, work, func(part []store.Work) error {
		requests, err := outputRequests(ctx, &p.cluster.View, idsOf(part))
		if _, byName := p.Reader.(model.FileIndex); byName && err == nil {
			err = addNamesakes(ctx, &p.cluster.View, requests)
		}
		for i := 0; i < len(part) && err == nil; i++ {
			if request, stored := requests[part[i].ID]; stored {
				p.startRead(ctx, part[i], request)
			} else { // pruned since it was queued
				p.reads.inFlight[part[i].ID] = true
				p.reads.done <- finishedRead{work: part[i]}
			}
		}
		return err
	})
}

func (p *Pipeline) startRead(ctx context.Context, work store.Work, request model.OutputRequest) {
	p.reads.inFlight[work.ID] = true
	read := finishedRead{work: work, attempt: &request.Attempt}
	if p.Live && work.Tries == 0 && !p.reads.sample.takes(read.attempt, p.Now()) {
		read.output.Unchecked = []model.Unchecked{{Source: model.SourceOutput, Reason: notSampled}}
		p.reads.done <- read
		return
	}
	go func() {
		p.reads.slots <- struct{}{}
		read.err = isolate.Catch(func() error { read.output = p.read(ctx, request, work); return nil })
		read.output.DropImplausibleTimes()
		<-p.reads.slots
		p.reads.done <- read
	}()
}

// read spares the scheduler questions about the scripts of a whole backfill.
func (p *Pipeline) read(ctx context.Context, request model.OutputRequest, work store.Work) model.Output {
	output := p.Reader.Read(ctx, request)
	history := work.Backfill && work.Tries == 0
	if !history && !output.Retry && !output.NamesCause(p.Examiner.Rules) && AddScriptLogs(ctx, p.Finder, &request.Attempt) {
		return p.Reader.Read(ctx, request)
	}
	return output
}

// AddScriptLogs asks the scheduler where the job's stored script sends output, and reports whether that adds any file.
func AddScriptLogs(ctx context.Context, finder model.JobFinder, a *model.Attempt) bool {
	known := a.Logs.Files
	if scripts, has := finder.(model.ScriptFinder); has && !a.Start.IsZero() {
		a.Logs.Add(scripts.ScriptLogs(ctx, a)...)
	}
	return !slices.Equal(known, a.Logs.Files)
}

func (p *Pipeline) awaitReads(ctx context.Context) []finishedRead {
	patience := time.NewTimer(readWait)
	defer patience.Stop()
	var finished []finishedRead
	for len(p.reads.inFlight) > 0 {
		select {
		case read := <-p.reads.done:
			delete(p.reads.inFlight, read.work.ID)
			finished = append(finished, read)
		case <-patience.C:
			return finished
		case <-ctx.Done():
			return finished
		}
	}
	return finished
}
