package why

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"inquest/collectors/joblog"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// ownReads is how many of an array's outputs one `why` reads itself, without --full.
const ownReads = 50

// outputError is a failure to use the files that the caller named, with which the scheduler cannot help.
type outputError struct{ error }

// ownOutput reads the output of one job with the caller's own rights, and has its
// attempts judged again with it. Nothing is stored.
type ownOutput struct {
	*Explainer
	conn   site.Connection
	job    string
	reader joblog.Direct
	// fromScheduler is asked once, for the paths of completed attempts, which no store keeps for long.
	fromScheduler func() map[model.AttemptID]*model.Attempt
}

// readOwnOutput completes the verdicts that lack their output, those of failures first.
func (e *Explainer) readOwnOutput(ctx context.Context, conn site.Connection, job string, verdicts []model.Verdict) error {
	// Loading the rules takes longer than all the rest, and a missing file needs none.
	var badRules atomic.Pointer[error]
	o := ownOutput{Explainer: e, conn: conn, job: job}
	o.reader = joblog.Direct{Accounts: e.site.Accounts, Limits: e.site.Config.JobOutput, Rules: sync.OnceValues(func() (*scan.Catalogue, error) {
		catalogue, err := e.site.Rules()
		badRules.Store(&err)
		return catalogue, err
	})}
	o.fromScheduler = sync.OnceValue(func() map[model.AttemptID]*model.Attempt { return o.askScheduler(ctx, &verdicts[0]) })
	if len(e.options.Outputs) > 0 {
		if err := o.judgeWithNamed(ctx, verdicts); err != nil {
			return outputError{err}
		}
		return nil
	}
	var failed, others []*model.Verdict
	for i := range verdicts {
		switch v := &verdicts[i]; {
		case v.Start == nil && v.Nodes == "", !lacksOutput(v) && !e.options.Full:
		case v.Cause == model.CauseNone:
			others = append(others, v)
		default:
			failed = append(failed, v)
		}
	}
	for i, verdict := range append(failed, others...) {
		if i == ownReads && !e.options.Full {
			break
		}
		if err := o.judgeAgain(ctx, verdict, nil); err != nil {
			return err
		}
	}
	if err := badRules.Load(); err != nil {
		return *err
	}
	return nil
}

func lacksOutput(v *model.Verdict) bool {
	return slices.ContainsFunc(v.Unchecked, func(u model.Unchecked) bool { return u.Source == model.SourceOutput })
}

// judgeWithNamed gives the files that the caller named to the job's last attempt.
func (o *ownOutput) judgeWithNamed(ctx context.Context, verdicts []model.Verdict) error {
	last := &verdicts[len(verdicts)-1]
	if slices.ContainsFunc(verdicts, func(v model.Verdict) bool {
		return v.Cluster != last.Cluster || v.User != last.User || v.Job != last.Job && !strings.Contains(v.Job, "+")
	}) {
		return fmt.Errorf("job %s stands for several jobs or tasks, and --output is for one: name a task, use --cluster, or give an id from --json", o.job)
	}
	rules, err := o.reader.Rules()
	if err != nil {
		return err
	}
	named := make([]model.OutputFile, len(o.options.Outputs))
	for i, path := range o.options.Outputs {
		if named[i], err = (FileScanner{Rules: rules, Stdin: o.options.Stdin}).read(path); err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		if named[i].Kind = model.LogGiven; path != StandardInput {
			named[i].Path, _ = filepath.Abs(path) // the file has just been opened by that path
		}
	}
	return o.judgeAgain(ctx, last, named)
}

func (o *ownOutput) judgeAgain(ctx context.Context, verdict *model.Verdict, named []model.OutputFile) error {
	path := api.InternalPrefix + "/verdicts/" + verdict.ID.String() + "/output"
	request, err := client.Get[model.OutputRequest](ctx, o.conn.Client, path, nil)
	if err != nil {
		return err
	}
	request.Full = o.options.Full
	output := o.read(ctx, request)
	output.Files = slices.DeleteFunc(output.Files, func(file model.OutputFile) bool {
		return slices.ContainsFunc(named, func(other model.OutputFile) bool { return other.Path == file.Path })
	})
	// A stored verdict knows best why the file was not read, or has read it while it was there.
	if output.Files = append(output.Files, named...); len(output.Files) == 0 && verdict.Revision > 0 {
		return nil
	}
	*verdict, err = client.Send[model.Verdict](ctx, o.conn.Client, http.MethodPost, path, nil, output)
	return err
}

func (o *ownOutput) read(ctx context.Context, request model.OutputRequest) model.Output {
	a := &request.Attempt
	if a.Clean() && len(a.Output.Files) == 0 && o.options.Target.DB == "" {
		if known := o.fromScheduler()[a.ID]; known != nil {
			a.Inherit(known)
		}
	}
	return o.reader.Read(ctx, request)
}

// askScheduler returns nothing where no scheduler answers: the verdict then says that the output is unchecked.
func (o *ownOutput) askScheduler(ctx context.Context, v *model.Verdict) map[model.AttemptID]*model.Attempt {
	attempts, job := map[model.AttemptID]*model.Attempt{}, o.job
	if isAttemptID(job) {
		job = v.Job
	}
	schedulers, _ := o.site.Schedulers()
	for _, scheduler := range schedulers {
		facts, _, _ := scheduler.Finder(v.Cluster).FindJob(ctx, job)
		for i := range facts.Attempts {
			attempts[facts.Attempts[i].ID] = &facts.Attempts[i]
		}
	}
	return attempts
}
