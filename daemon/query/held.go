package query

import (
	"cmp"
	"context"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Held is the jobs that the scheduler holds because they could not be launched on an incident's nodes.
type Held struct {
	HeldJobs  []string `json:"held_jobs"`
	HeldCount int      `json:"held_count"`
	// ReleaseCommand releases HeldJobs. It is for when the nodes are out of service or repaired.
	ReleaseCommand string `json:"release_command,omitempty"`
}

func (v *incidentViewer) held(ctx context.Context, incident *model.Incident, victims []model.Victim) (held Held, err error) {
	held.HeldJobs = []string{}
	if v.heldJobs == nil {
		jobs, err := v.cluster.HeldAfterLaunch(ctx)
		queue, queueErr := v.cluster.Queue(ctx)
		if err := cmp.Or(err, queueErr); err != nil {
			return held, err
		}
		if v.heldJobs = []model.DelayedJob{}; queue.Doubt(v.now) == "" {
			v.heldJobs = append(v.heldJobs, jobs...)
		}
	}
	if len(v.heldJobs) == 0 || incident.Void() {
		return held, nil
	}
	nodes, killed := hostlist.SetOf(incident.Nodes), map[model.AttemptID]bool{}
	for _, victim := range victims {
		killed[victim.ID] = true
	}
	for _, job := range v.heldJobs {
		during := !job.Since.Before(incident.FirstSeen) && (incident.ResolvedAt == nil || !job.Since.After(*incident.ResolvedAt))
		if killed[job.FailedLaunch] || during && nodes.Overlaps(job.FailedOn) {
			if held.HeldCount++; v.caller.Sees(job.Attempt.User.Name) {
				held.HeldJobs = append(held.HeldJobs, job.Attempt.Job)
			}
		}
	}
	if dialect, ok := v.dialect.(model.QueueDialect); ok && len(held.HeldJobs) > 0 {
		held.ReleaseCommand = dialect.Release(held.HeldJobs...)
	}
	return held, nil
}
