package parse

import (
	"slices"
	"time"

	"inquest/collectors/slurm/record"
)

// HeldJobs is how many jobs a step's row may be away from its job's. sacct
// prints it right below, but an export may have been sorted since.
const HeldJobs = 2000

// maxUnmatched bounds the steps that wait for their job's row.
const maxUnmatched = 50_000

// Assembler joins the rows of steps to those of their jobs, in bounded memory.
type Assembler struct {
	// Emit receives each job, in the order of the rows.
	Emit func(*record.Job) error
	// Jobs counts the jobs, and Orphans the steps whose job never came.
	Jobs, Orphans int

	held      []*record.Job
	unmatched []unmatchedStep
}

type unmatchedStep struct {
	job    record.JobID
	step   record.Step
	waited bool
}

// Add takes the next row.
func (a *Assembler) Add(row *JobRow) error {
	if row.Step == "" {
		job := row.Job
		return a.addJob(&job)
	}
	step := row.AsStep()
	if last := a.Last(); last != nil && last.ID == row.Job.ID && during(last, &step) {
		last.AddStep(step)
	} else if a.unmatched = append(a.unmatched, unmatchedStep{job: row.Job.ID, step: step}); len(a.unmatched) >= maxUnmatched {
		a.matchSteps()
	}
	return nil
}

func (a *Assembler) addJob(job *record.Job) error {
	a.Jobs++
	if last := a.Last(); last != nil && last.ID == job.ID && last.User == job.User && !job.State.Finished() {
		last.Requeued = last.State.Finished() && job.Submit.Sub(last.End).Abs() < time.Hour // or else its id was reused
	}
	if a.held = append(a.held, job); len(a.held) < 2*HeldJobs {
		return nil
	}
	return a.release(HeldJobs)
}

// Last returns the newest job, or nil.
func (a *Assembler) Last() *record.Job {
	if len(a.held) == 0 {
		return nil
	}
	return a.held[len(a.held)-1]
}

// Close emits the jobs that are still held.
func (a *Assembler) Close() error {
	err := a.release(len(a.held))
	a.Orphans, a.unmatched = a.Orphans+len(a.unmatched), nil
	return err
}

func (a *Assembler) release(count int) error {
	a.matchSteps()
	for _, job := range a.held[:count] {
		if err := a.Emit(job); err != nil {
			return err
		}
	}
	a.held = slices.Delete(a.held, 0, count)
	return nil
}

func (a *Assembler) matchSteps() {
	if len(a.unmatched) == 0 {
		return
	}
	attempts := make(map[record.JobID][]*record.Job, len(a.held))
	for _, job := range a.held {
		attempts[job.ID] = append(attempts[job.ID], job)
	}
	waiting := a.unmatched[:0]
	for _, s := range a.unmatched {
		owner := slices.IndexFunc(attempts[s.job], func(job *record.Job) bool { return during(job, &s.step) })
		switch {
		case owner >= 0:
			attempts[s.job][owner].AddStep(s.step)
		case len(attempts[s.job]) == 1: // a resized job's steps began before its row did
			attempts[s.job][0].AddStep(s.step)
		case s.waited:
			a.Orphans++
		default:
			s.waited = true
			waiting = append(waiting, s)
		}
	}
	a.unmatched = waiting
}

// during tells the attempts of one job apart: it reports whether the step could be this one's.
func during(job *record.Job, step *record.Step) bool {
	if step.Start.IsZero() {
		return true
	}
	return !step.Start.Before(job.Start) && (job.End.IsZero() || !step.Start.After(job.End))
}
