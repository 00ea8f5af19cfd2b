package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

// Resubmission is a shell script that runs an incident's victims again.
type Resubmission struct {
	Cluster  string           `json:"cluster"`
	Incident model.IncidentID `json:"incident"`
	// Jobs are the victims that the caller may see, each once.
	Jobs   []model.Rerun `json:"jobs"`
	Script string        `json:"script"`
}

// Resubmission returns the script for the caller's own victims or, for one who sees all, for everyone's. It runs nothing.
func (s *Service) Resubmission(ctx context.Context, name string, id model.IncidentID) (Resubmission, error) {
	cluster, incident, err := s.findIncident(ctx, name, id)
	if err != nil {
		return Resubmission{}, err
	}
	dialect, able := s.Examiner.Dialects[cluster.Scheduler()].(model.Resubmitter)
	if !able {
		return Resubmission{}, Refuse(Invalid, "jobs of cluster %s cannot be resubmitted: its scheduler is not known", cluster.Name())
	}
	victims, err := cluster.Victims(ctx, id)
	if err != nil {
		return Resubmission{}, err
	}
	victims = slices.DeleteFunc(victims, func(v model.Victim) bool { return !access.CallerOf(ctx).Sees(v.User.Name) })
	jobs, err := rerunsOf(ctx, cluster, victims)
	if err != nil {
		return Resubmission{}, err
	}
	var pending []*model.Rerun
	for i := range jobs {
		if jobs[i].How == model.RerunRequeue || jobs[i].How == model.RerunSubmit {
			pending = append(pending, &jobs[i])
		}
	}
	commands := dialect.Resubmit(pending)
	return Resubmission{Cluster: cluster.Name(), Incident: id, Jobs: jobs, Script: scriptOf(VisibleIncident(ctx, incident), jobs, commands)}, nil
}

// rerunsOf decides for the last attempt of each job among the victims.
func rerunsOf(ctx context.Context, cluster *store.Cluster, victims []model.Victim) ([]model.Rerun, error) {
	ids, last := make([]model.AttemptID, len(victims)), map[[2]string]model.AttemptID{}
	for i, victim := range victims {
		ids[i] = victim.ID
		if key := [2]string{victim.Job, victim.User.Name}; last[key].Submit <= victim.ID.Submit {
			last[key] = victim.ID
		}
	}
	entries, entriesErr := cluster.Entries(ctx, ids)
	known, liveErr := cluster.LiveIDs(ctx)
	attempts, inController := map[model.AttemptID]*model.Attempt{}, map[model.AttemptID]bool{}
	for i := range entries {
		attempts[entries[i].Attempt.ID] = &entries[i].Attempt
	}
	for _, id := range known {
		inController[id] = true
	}
	jobs, err := []model.Rerun{}, cmp.Or(entriesErr, liveErr)
	for _, victim := range victims {
		if err != nil || last[[2]string{victim.Job, victim.User.Name}] != victim.ID {
			continue
		}
		job := model.Rerun{ID: victim.ID, Job: victim.Job, User: victim.User.Name, How: model.RerunSubmit, Attempt: attempts[victim.ID]}
		var again bool
		if job.Attempt != nil {
			again, err = wasRequeued(ctx, cluster, job.Attempt)
		}
		switch {
		case job.Attempt == nil && victim.End.IsZero():
			job.How, job.Why = model.RerunManual, "it still runs; cancel it if it hangs, and print this script again"
		case job.Attempt == nil:
			job.How, job.Why = model.RerunManual, "its record is past the retention"
		case again:
			job.How, job.Why = model.RerunDone, "it was requeued"
		case inController[victim.ID]:
			job.How = model.RerunRequeue
		}
		jobs = append(jobs, job)
	}
	if err != nil {
		return nil, err
	}
	return jobs, markResubmitted(ctx, cluster, jobs)
}

func scriptOf(incident model.Incident, jobs []model.Rerun, commands string) string {
	var script strings.Builder
	comment := func(format string, args ...any) {
		script.WriteString("# " + safetext.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	counts := map[model.RerunMethod]int{}
	for _, job := range jobs {
		counts[job.How]++
	}
	script.WriteString("#!/bin/sh\n")
	comment("Runs the victims of incident %d on cluster %s again: %s %s.", incident.ID, incident.Cluster, incident.Kind, incident.Name)
	comment("To requeue: %d. To submit again: %d. Rerun already: %d. Left to their owners: %d.",
		counts[model.RerunRequeue], counts[model.RerunSubmit], counts[model.RerunDone], counts[model.RerunManual])
	if commands != "" {
		comment("Read it first, and run it once. A recorded submit line has lost its quoting and its environment.")
		if incident.Open() {
			comment("THE INCIDENT IS STILL OPEN. Repair or drain its nodes first, or the jobs may fail again.")
		}
		script.WriteString("failed=0\n\n" + commands)
	}
	for _, part := range []struct {
		how   model.RerunMethod
		title string
	}{{model.RerunDone, "Rerun already:"}, {model.RerunManual, "Left to their owners:"}} {
		if counts[part.how] > 0 {
			script.WriteString("\n")
			comment("%s", part.title)
		}
		for _, job := range jobs {
			if job.How != part.how {
				continue
			}
			if comment("  %s of %s: %s", job.Job, job.User, job.Why); job.How == model.RerunManual && job.Attempt != nil && job.Attempt.SubmitLine != "" {
				comment("    in %s: %s", job.Attempt.WorkDir, job.Attempt.SubmitLine)
			}
		}
	}
	if commands != "" {
		script.WriteString("\nexit \"$failed\"\n")
	}
	return script.String()
}
