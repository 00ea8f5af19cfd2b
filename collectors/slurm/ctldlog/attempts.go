package ctldlog

import (
	"maps"
	"slices"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

func (r *reader) end(j *job, state record.State) {
	r.Controller.LastJob, r.Controller.LastJobLost = r.at, state == record.NodeFail
	r.emit(j, state, r.at)
	r.forget(j)
}

func (r *reader) forget(j *job) {
	delete(r.Jobs, j.Raw)
	if f := r.Families[j.ID.Family]; f != nil {
		delete(f.Members, j.Raw)
	}
}

func (r *reader) emit(j *job, state record.State, end time.Time) {
	if !r.attempts || j.Raw == 0 {
		return
	}
	row := record.Job{
		ID: j.ID, Raw: j.Raw, State: state, Exit: j.Exit, FailedNode: j.FailedNode, Submit: j.Submit, Start: j.Start, End: end,
		Nodes: j.Nodes, Partition: j.Partition, Allocated: record.TRES{CPUs: j.CPUs},
	}
	if j.Start.IsZero() && !j.Submit.IsZero() && (state == record.Cancelled || state == record.Deadline) {
		row.Nodes = record.NoNodes
	}
	if state == record.Cancelled && j.Kill != nil {
		row.CancelledBy = model.Actor{UID: j.Kill.UID, HasUID: true}
	}
	attempt := row.Attempt(r.cluster)
	attempt.FromLog = true
	r.facts.Attempts = append(r.facts.Attempts, attempt)
}

// A job that no line names for this long ended without one. A cancelled job is kept
// for less, in case the request was only for a signal and its true end is still to come.
const (
	maxJobAge       = 90 * 24 * time.Hour
	maxCancelledAge = 14 * 24 * time.Hour
)

func (r *reader) sweepJobs(now time.Time, patience time.Duration) {
	var due []int64
	for raw, j := range r.Jobs {
		if age := now.Sub(j.Seen); age > maxJobAge || j.Kill != nil && (age > maxCancelledAge || !j.Kill.Emitted && now.Sub(j.Kill.At) >= patience) {
			due = append(due, raw)
		}
	}
	slices.Sort(due)
	for _, raw := range due {
		j := r.Jobs[raw]
		if r.emitCancelled(j); now.Sub(j.Seen) > maxCancelledAge {
			r.forget(j)
		}
	}
	maps.DeleteFunc(r.Families, func(number int64, f *family) bool {
		return len(f.Members) == 0 && now.Sub(f.Seen) > maxCancelledAge && r.Jobs[number] == nil
	})
}
