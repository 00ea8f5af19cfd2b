package why

import (
	"context"
	"net/http"
	"slices"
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

// ownOutput reads the output of one job with the caller's own rights, and has its
// attempts judged again with it. Nothing is stored.
type ownOutput struct {
	*Explainer
	conn   site.Connection
	job    string
	reader joblog.Direct
	// finders has one for each scheduler that is here, and recorded what they know of the job. Both are filled on first use.
	finders  map[model.Scheduler]model.JobFinder
	recorded map[model.AttemptID]*model.Attempt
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
