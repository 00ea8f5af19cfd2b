package why

import (
	"context"

	"inquest/daemon/pipeline"
	"inquest/internal/model"
)

// read asks the scheduler for the paths that no store keeps: those of a completed job, and those in a stored script.
func (o *ownOutput) read(ctx context.Context, request model.OutputRequest) model.Output {
	a := &request.Attempt
	if a.Clean() && len(a.Output.Files) == 0 {
		o.addRecordedPaths(ctx, a)
	}
	output := o.reader.Read(ctx, request)
	if len(output.Files) == 0 {
		return output
	}
	if rules, err := o.reader.Rules(); err == nil && !output.NamesCause(rules) && pipeline.AddScriptLogs(ctx, o.finder(a), a) {
		return o.reader.Read(ctx, request)
	}
	return output
}

// finder returns nil for a store that the caller named, which may be of another site.
func (o *ownOutput) finder(a *model.Attempt) model.JobFinder {
	if o.finders == nil && o.options.Target.DB == "" {
		o.finders = map[model.Scheduler]model.JobFinder{}
		schedulers, _ := o.site.Schedulers() // without one, the verdict lists the output as unchecked
		for _, scheduler := range schedulers {
			o.finders[scheduler.Kind] = scheduler.Finder(a.Cluster)
		}
	}
	return o.finders[a.Scheduler]
}

func (o *ownOutput) addRecordedPaths(ctx context.Context, a *model.Attempt) {
	if finder := o.finder(a); o.recorded == nil && finder != nil {
		job := o.job
		if isAttemptID(job) {
			job = a.Job
		}
		facts, _, _ := finder.FindJob(ctx, job) // likewise if it does not answer
		o.recorded = map[model.AttemptID]*model.Attempt{}
		for i := range facts.Attempts {
			o.recorded[facts.Attempts[i].ID] = &facts.Attempts[i]
		}
	}
	if known := o.recorded[a.ID]; known != nil {
		a.Inherit(known)
	}
}
