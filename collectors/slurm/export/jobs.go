package export

import (
	"slices"

	"inquest/collectors/slurm/record"
	"inquest/internal/capacity"
	"inquest/internal/model"
)

// jobOutput is the output of a file of jobs.
type jobOutput struct {
	*output
	cpus   capacity.CPUs
	report model.ExportReport
}

func (o *jobOutput) add(job *record.Job) error {
	if !job.State.Finished() {
		o.report.Unfinished++
		return nil
	}
	cluster := o.export.Cluster(job.Cluster)
	attempt := job.Attempt(cluster)
	attempt.Share = o.cpus.Share(&attempt)
	facts := o.batch(cluster)
	if len(facts.Attempts) == factsPerBatch/20 { // a large file: append would copy the batch a dozen times
		facts.Attempts = slices.Grow(facts.Attempts, factsPerBatch-o.held+1)
	}
	facts.Attempts = append(facts.Attempts, attempt)
	return o.flushIfFull()
}

// missingColumns lists what a table of jobs lacks, most important first.
func missingColumns(has func(names ...string) bool) (missing []model.MissingColumn) {
	for _, want := range []struct {
		names []string // any of them will do
		gives string
	}{
		{[]string{"NodeList"}, "the nodes: without them no node or switch can be blamed"},
		{[]string{"End"}, "when each job ended, to match it with node events and other failures"},
		{[]string{"Start", "Elapsed", "ElapsedRaw"}, "how long each job ran, and so the time lost"},
		{[]string{"Submit"}, "each attempt's identity, so that other exports and the daemon do not store it again"},
		{[]string{"JobIDRaw"}, "the identity of arrays' tasks and of heterogeneous jobs' parts"},
		{[]string{"ExitCode"}, "crashes, kills and exit codes"},
		{[]string{"User", "UID"}, "whether failures hit one user or many"},
		{[]string{"DerivedExitCode"}, "failed steps under a script that exited with 0"},
		{[]string{"UID"}, "whether a job's owner cancelled it, or someone else"},
		{[]string{"JobName"}, "the earlier runs of a job, for advice on its limits"},
		{[]string{"AllocTRES"}, "GPU-hours, and each job's share of its nodes"},
		{[]string{"ReqMem", "AllocTRES", "ReqTRES"}, "the memory that was asked for"},
		{[]string{"MaxRSS"}, "the memory that was used"},
		{[]string{"Timelimit", "TimelimitRaw"}, "advice on the time to ask for"},
		{[]string{"Account"}, "lost time by account"},
	} {
		if !has(want.names...) {
			missing = append(missing, model.MissingColumn{Name: want.names[0], Gives: want.gives})
		}
	}
	return missing
}
