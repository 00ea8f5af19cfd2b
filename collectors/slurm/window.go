package slurm

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

const (
	// factsPerBatch bounds the attempts that are stored in one transaction.
	factsPerBatch = 5000
	// historyAge is the age at which a job that is new to us counts as history, not as news.
	historyAge = time.Hour
	// stepTimeout is how long a finished job's steps are waited for. They take KillWait,
	// or UnkillableStepTimeout more; those on a node that died never report.
	stepTimeout = 15 * time.Minute
	// stubTimeout is how long a stub is held back, in the hope that it is filled in. The first poll
	// holds none back, since it may be the only one.
	stubTimeout = 15 * time.Second
	// maxAwaited bounds the jobs whose steps are waited for.
	maxAwaited = 20_000
	// maxAskedAgain bounds those of them that one poll asks about.
	maxAskedAgain = 10 * jobsPerCall
)

// window is the new and changed rows in one window of accounting.
type window struct {
	from, to time.Time
	rows     int       // all of them, news or not
	newest   time.Time // the latest end among those
	jobs     []*record.Job
	skipped  skipList
}

// awaitedSteps is a job that was passed on before its steps were complete.
type awaitedSteps struct {
	job         *record.Job
	first, next time.Time
}

// fetch reads the attempts that ended in a window, and keeps those that are new or changed.
func (p *jobPoll) fetch(ctx context.Context, from, to time.Time) (*window, error) {
	p.asked = to.Sub(from)
	w, err := p.load(ctx, from, to, true)
	if err != nil {
		return nil, err
	}
	p.await(w.jobs)
	w.skipped.items = p.seen.newSkips(w.skipped.items)
	return w, nil
}

// skippable reports whether a row was passed on before, or is a stub that may yet be filled in.
func (p *jobPoll) skippable(job *record.Job) bool {
	return p.seen.has(job) || job.Stub() && p.polledBefore && p.now.Sub(job.End) < stubTimeout && !mayRunAgain(job.State)
}

// load reads a window, with the steps of the attempts that are not clean. Unless
// recent is set it touches nothing that deliver does, and so can run beside it.
func (p *jobPoll) load(ctx context.Context, from, to time.Time, recent bool) (*window, error) {
	w := &window{from: from, to: to, skipped: skipList{command: p.backend.name}}
	needSteps := map[model.AttemptID]*record.Job{}
	err := p.backend.EndedJobs(ctx, from, to, w.skipped.addRow, func(job *record.Job) {
		w.rows, w.newest = w.rows+1, later(w.newest, job.End)
		switch {
		case !job.State.Finished() || recent && p.skippable(job):
		case needsSteps(job):
			needSteps[job.AttemptID("")] = job
		default:
			w.jobs = append(w.jobs, job)
		}
	})
	if err != nil {
		return nil, err
	}
	wanted := slices.Collect(maps.Values(needSteps))
	if recent {
		wanted = append(wanted, p.dueForSteps(needSteps)...)
	}
	whole, err := p.backend.WithSteps(ctx, wanted, w.skipped.addRow)
	if err != nil {
		return nil, err
	}
	for _, job := range whole {
		delete(needSteps, job.AttemptID(""))
	}
	// What is left was purged between the two calls.
	w.jobs = slices.AppendSeq(append(w.jobs, whole...), maps.Values(needSteps))
	return w, nil
}

func needsSteps(job *record.Job) bool {
	return job.Ran() && (job.State != record.Completed || job.Derived.Failed())
}

// mayRunAgain reports whether a next attempt may be about to overwrite this one's output.
func mayRunAgain(state record.State) bool {
	return state == record.Requeued || state == record.NodeFail || state == record.Preempted
}

// dueForSteps returns the awaited jobs to ask about now, ever more rarely, apart from those that are asked about anyway.
func (p *jobPoll) dueForSteps(anyway map[model.AttemptID]*record.Job) (due []*record.Job) {
	for id, awaited := range p.waiting {
		waited := p.now.Sub(awaited.first)
		switch {
		case p.now.Before(awaited.next) || anyway[id] != nil:
		case waited > stepTimeout:
			delete(p.waiting, id)
		case len(due) < maxAskedAgain:
			due, awaited.next = append(due, awaited.job), p.now.Add(waited/4)
		}
	}
	return due
}

// await notes which jobs' steps are still to come. A late record's steps are late too, so old jobs are awaited as well.
func (p *jobPoll) await(jobs []*record.Job) {
	for _, job := range jobs {
		recent := job.End.After(p.cursor.Began.Add(-stepTimeout))
		if id := job.AttemptID(""); recent && needsSteps(job) && job.AwaitsSteps() && p.waiting[id] == nil && len(p.waiting) < maxAwaited {
			p.waiting[id] = &awaitedSteps{job: job, first: p.now, next: p.now.Add(time.Second)}
		}
	}
}

// deliver emits a window's rows, and with the last of them the cursor.
func (p *jobPoll) deliver(ctx context.Context, w *window) error {
	slices.SortFunc(w.jobs, func(a, b *record.Job) int { return a.End.Compare(b.End) })
	history := later(p.cursor.Began, p.now.Add(-historyAge))
	firstRecent, _ := slices.BinarySearchFunc(w.jobs, history, func(job *record.Job, t time.Time) int { return job.End.Compare(t) })
	batches := slices.Collect(slices.Chunk(w.jobs[:firstRecent], factsPerBatch))
	batches = slices.AppendSeq(batches, slices.Chunk(w.jobs[firstRecent:], factsPerBatch))
	if len(batches) == 0 {
		batches = append(batches, nil)
	}
	for i, jobs := range batches {
		facts := model.Facts{Attempts: p.collector.attempts(ctx, p.cluster, jobs), Backfill: len(jobs) > 0 && jobs[0].End.Before(history)}
		if i == len(batches)-1 {
			cursor, err := json.Marshal(p.cursor)
			if err != nil {
				return err
			}
			facts.Cursor, facts.Skipped = cursor, w.skipped.items
		}
		if err := p.emit(facts); err != nil {
			return err
		}
		p.remember(jobs)
	}
	return nil
}

func (p *jobPoll) remember(jobs []*record.Job) {
	lookbackStart := p.lookbackStart()
	for _, job := range jobs {
		if !job.End.Before(lookbackStart) || !job.End.Before(p.cursor.Open) {
			p.seen.add(job)
		}
		if !job.AwaitsSteps() {
			delete(p.waiting, job.AttemptID(""))
		}
	}
}

func (c *Collector) attempts(ctx context.Context, cluster string, jobs []*record.Job) []model.Attempt {
	if len(jobs) == 0 {
		return nil
	}
	attempts := make([]model.Attempt, len(jobs))
	for i, job := range jobs {
		attempts[i] = job.Attempt(cluster)
	}
	c.setShares(ctx, attempts)
	return attempts
}
