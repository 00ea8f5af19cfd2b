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
	ruling  query.Ruling
	attempt int
	undo    bool
}

func (a *app) overruleCommand() *cobra.Command {
	var flags overruleFlags
	cmd := &cobra.Command{
		Use:     "overrule JOB",
		Short:   "Set the cause or blame of a job by hand",
		Long:    "Set the cause or blame of a job by hand. The change is recorded with your name. JOB may also be the id of an attempt.",
		Example: "  inquest overrule 4117042 --cause filesystem --note 'OST 12 was failing over'\n  inquest overrule 4117042 --undo",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.overrule(cmd.Context(), args[0], flags) },
	}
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

func (a *app) overrule(ctx context.Context, job string, flags overruleFlags) error {
	method := http.MethodDelete
	if !flags.undo {
		method = http.MethodPut
		if err := flags.ruling.Check(); err != nil {
			return usageError{err}
		}
	}
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	id, err := a.oneAttempt(ctx, conn, job, flags.attempt)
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
