package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/why"
	"inquest/internal/model"
	"inquest/internal/render"
)

func (a *app) whyCommand() *cobra.Command {
	var options why.Options
	cmd := &cobra.Command{
		Use:   "why JOB...",
		Short: "Say why a job failed, for each of its attempts",
		Long: "Say why a job failed, for each of its attempts.\n\n" +
			"It asks the daemon, or the store given with --db, or else the scheduler itself.\n" +
			"Output that the daemon could not read is read with your own rights, and not stored.",
		Example: "  inquest why 4117042\n  inquest why 4117042 --output solver.log\n  inquest why 123_4 '5010[7]' --json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, jobs []string) error { return a.why(cmd.Context(), jobs, options) },
	}
	cmd.Flags().BoolVar(&options.Full, "full", false, "read all of the output, however large")
	cmd.Flags().StringArrayVar(&options.Outputs, "output", nil, "judge the job with this `FILE` too, such as the program's own log; - is standard input")
	return cmd
}

func (a *app) printVerdicts(verdicts []model.Verdict, nameCluster bool) error {
	if a.flags.json {
		return printJSON(a.stdout, verdicts...)
	}
	if nameCluster {
		fmt.Fprintf(a.stdout, "On cluster %s:\n", verdicts[0].Cluster)
	}
	return render.Verdicts(a.stdout, verdicts, time.Local)
}

func (a *app) why(ctx context.Context, jobs []string, options why.Options) error {
	for _, job := range jobs {
		if err := why.CheckID(job); err != nil {
			return usageError{err}
		}
	}
	if len(options.Outputs) > 0 && len(jobs) > 1 {
		return usagef("--output is for one job")
	}
	options.Target, options.Params, options.Stdin = a.flags.Target, a.params(), a.stdin
	explainer := why.Open(ctx, a.site, options)
	defer explainer.Close()
	var failures error
	printed := false
	for _, job := range jobs {
		verdicts, err := explainer.Explain(ctx, job)
		for _, one := range why.ByJob(verdicts) {
			if printed && !a.flags.json {
				fmt.Fprintln(a.stdout)
			}
			printed, err = true, cmp.Or(err, a.printVerdicts(one, len(one) < len(verdicts)))
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
