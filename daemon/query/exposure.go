package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// errorsLast is how long into a fault a job that it has hit may go on printing.
	errorsLast = 3 * time.Minute
	// leastSilence is how long output must not have grown to count as stopped.
	leastSilence = 2 * time.Minute
)

// Exposure is what an open incident is still costing.
type Exposure struct {
	// Running are the jobs on its nodes that it can harm, the worst hit first.
	Running      []RunningJob `json:"running"`
	RunningCount int          `json:"running_count"`
	// StoppedCount counts those whose output has stopped, and NodeHoursBurning
	// is the time that they have used since.
	StoppedCount     int     `json:"stopped_count"`
	NodeHoursBurning float64 `json:"node_hours_burning"`
}

// RunningJob is a job that still runs on an incident's suspects.
type RunningJob struct {
	ID    model.AttemptID `json:"id"`
	Job   string          `json:"job"`
	User  string          `json:"user"`
	Nodes string          `json:"nodes"`
	Start time.Time       `json:"start"`
	// LastOutput is null if its output is not followed.
	LastOutput *time.Time `json:"last_output"`
	// Hit says that it has printed an error which the incident explains.
	Hit bool `json:"hit"`
	// Stopped says that it has printed nothing since the fault reached it. That alone does not make it hung.
	Stopped          bool    `json:"stopped"`
	NodeHoursBurning float64 `json:"node_hours_burning"`
}

func (v *incidentViewer) exposure(ctx context.Context, incident *model.Incident, victims []model.Victim) (Exposure, error) {
	exposure := Exposure{Running: []RunningJob{}}
	hit := map[model.AttemptID]bool{}
	for _, victim := range victims {
		if victim.End.IsZero() {
			hit[victim.ID] = true
		}
	}
	// The victims that hung outlast the repair.
	if !incident.Open() && len(hit) == 0 {
		return exposure, nil
	}
	attempts, err := v.exposed(ctx, incident, hit)
	if err != nil {
		return exposure, err
	}
	ids := make([]model.AttemptID, len(attempts))
	for i := range attempts {
		ids[i] = attempts[i].ID
	}
	outputs, err := v.cluster.Outputs(ctx, ids)
	for _, a := range attempts {
		job := v.runningJob(incident, a, outputs[a.ID], hit[a.ID])
		exposure.RunningCount++
		if job.Stopped {
			exposure.StoppedCount++
			exposure.NodeHoursBurning += job.NodeHoursBurning
		}
		if v.caller.Sees(job.User) {
			exposure.Running = append(exposure.Running, job)
		}
	}
	slices.SortStableFunc(exposure.Running, func(a, b RunningJob) int { return cmp.Compare(b.NodeHoursBurning, a.NodeHoursBurning) })
	return exposure, err
}

func (v *incidentViewer) exposed(ctx context.Context, incident *model.Incident, hit map[model.AttemptID]bool) (exposed []model.Attempt, err error) {
	if v.running == nil {
		v.running, err = v.cluster.Running(ctx)
	}
	nodes := hostlist.SetOf(incident.Nodes)
	for _, a := range v.running {
		if hit[a.ID] || incident.Open() && incident.Threatens(a.NodeCount) && nodes.Overlaps(a.Nodes) {
			exposed = append(exposed, a)
		}
	}
	return exposed, err
}

func (v *incidentViewer) runningJob(incident *model.Incident, a model.Attempt, output *model.Output, hit bool) RunningJob {
	job := RunningJob{ID: a.ID, Job: a.Job, User: a.User.Name, Nodes: a.Nodes, Start: a.Start, Hit: hit}
	if output == nil || len(output.Files) == 0 {
		return job
	}
	last := slices.MaxFunc(output.Files, func(a, b model.OutputFile) int { return a.Modified.Compare(b.Modified) }).Modified
	reached := latest(incident.FirstSeen, a.Start)
	job.LastOutput = model.OptionalTime(last)
	job.Stopped = !last.IsZero() && (hit || last.Before(reached.Add(errorsLast)) && v.now.Sub(latest(last, reached)) >= leastSilence)
	if job.Stopped {
		a.Start, a.End = latest(last, reached), v.now
		job.NodeHoursBurning = a.NodeHours()
	}
	return job
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
