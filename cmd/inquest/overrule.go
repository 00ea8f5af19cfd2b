package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/render"
)

type overruleFlags struct {
	ruling    query.Ruling
	attempt   int
	undo, all bool
	batch     string
	filters   jobFilters
	consent
}

func (a *app) overruleCommand() *cobra.Command {
	var flags overruleFlags
	cmd := &cobra.Command{
		Use:   "overrule [JOB]",
		Short: "Replace the verdict on a job, or on many, with your own",
		Long: "Replace the verdict on a job with your own, which is kept with your name. JOB may also be the id of an attempt.\n\n" +
			"Without JOB it takes the failed jobs that pass the filters of `inquest jobs`, shows how many they are, and asks.\n" +
			"There, --was-cause and --was-blame filter by the verdict, since --cause and --blame give the new one.",
		Example: "  inquest overrule 4117042 --cause filesystem --note 'OST 12 was failing over'\n  inquest overrule 4117042 --undo\n" +
			"  inquest overrule --since 2d --account physics --was-cause unknown --cause license --blame system",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.overrule(cmd.Context(), args, &flags) },
	}
	flags.filters = newJobFilters(cmd, "was-")
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.all, "all", false, "let the filters reach failed jobs of any age, not only of the last day")
	cmd.Flags().StringVar(&flags.batch, "batch", "", "with --undo: the `ID` that overruling many jobs printed")
	cmd.Flags().StringVar((*string)(&flags.ruling.Cause), "cause", "", "the true `CAUSE`")
	cmd.Flags().StringVar((*string)(&flags.ruling.Blame), "blame", "", "the true `BLAME`: user, system, unknown or none (default the cause's own)")
	cmd.Flags().StringVar(&flags.ruling.Note, "note", "", "`TEXT` that the job's owner will read as the summary")
	cmd.Flags().IntVar(&flags.attempt, "attempt", 0, "the `NUMBER` of the attempt, if the job had several")
	cmd.Flags().BoolVar(&flags.undo, "undo", false, "restore the automatic verdict")
	cmd.MarkFlagsOneRequired("cause", "blame", "undo")
	for _, name := range []string{"cause", "blame", "note"} {
		cmd.MarkFlagsMutuallyExclusive(name, "undo")
	}
	_ = cmd.RegisterFlagCompletionFunc("cause", completeFrom(model.Causes())) // fails only for a flag that does not exist
	_ = cmd.RegisterFlagCompletionFunc("blame", completeFrom(model.Blames()))
	return cmd
}

func (a *app) overrule(ctx context.Context, args []string, flags *overruleFlags) error {
	method := http.MethodDelete
	if !flags.undo {
		method = http.MethodPut
		if err := flags.ruling.Check(); err != nil {
			return usageError{err}
		}
	}
	switch many := flags.filters.given() || flags.batch != ""; {
	case flags.batch != "" && !flags.undo:
		return usagef("--batch goes with --undo")
	case many == (len(args) == 1):
		return usagef("give either a JOB or some filters, such as --user, --node or --since")
	case many && flags.attempt != 0, !many && (flags.dryRun || flags.all):
		return usagef("--attempt goes with a JOB, and --all and --dry-run with filters")
	case many:
		return a.overruleMany(ctx, flags)
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	id, err := a.oneAttempt(ctx, conn, args[0], flags.attempt)
	if err != nil {
		return err
	}
	verdict, err := client.Send[model.Verdict](ctx, conn.Client, method, api.Prefix+"/verdicts/"+id.String()+"/overruling", nil, flags.ruling)
	switch {
	case err != nil:
		return err
	case a.flags.json:
		return printJSON(a.stdout, verdict)
	default:
		return render.Verdicts(a.stdout, []model.Verdict{verdict}, time.Local)
	}
}

// oneAttempt finds the attempt that is meant, and refuses to guess among several.
func (a *app) oneAttempt(ctx context.Context, conn site.Connection, job string, number int) (model.AttemptID, error) {
	if _, err := query.ParseJobID(job); err != nil {
		id, idErr := model.ParseAttemptID(job)
		if idErr != nil {
			return id, usageError{err}
		}
		return id, nil
	}
	verdicts, err := client.All[model.Verdict](ctx, conn.Client, api.Prefix+"/jobs/"+url.PathEscape(job), a.params())
	var meant []model.AttemptID
	for _, verdict := range verdicts {
		if number == 0 || verdict.Attempt == number {
			meant = append(meant, verdict.ID)
		}
	}
	switch {
	case err != nil:
		return model.AttemptID{}, err
	case len(meant) == 0:
		return model.AttemptID{}, fmt.Errorf("job %s has no attempt %d", job, number)
	case len(meant) > 1:
		return model.AttemptID{}, fmt.Errorf("job %s stands for %d attempts; name one task, use --attempt or --cluster, or give an id from `inquest why --json`", job, len(meant))
	}
	return meant[0], nil
}
