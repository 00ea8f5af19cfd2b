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

// readOwnOutput reads, with the caller's own rights, the output that the verdicts
// lack, and has them judged again with it. Nothing is stored.
func (e *Explainer) readOwnOutput(ctx context.Context, conn site.Connection, verdicts []model.Verdict) error {
	full := e.options.Full
	// Loading the rules takes longer than all the rest, and a missing file needs none.
	var badRules atomic.Pointer[error]
	reader := joblog.Direct{Accounts: e.site.Accounts, Limits: e.site.Config.JobOutput, Rules: sync.OnceValues(func() (*scan.Catalogue, error) {
		catalogue, err := e.site.Rules()
		badRules.Store(&err)
		return catalogue, err
	})}
	reads := 0
	for i := range verdicts {
		verdict := &verdicts[i]
		if !lacksOutput(verdict) && !full || verdict.Cause == model.CauseNone && verdict.End != nil && verdict.Revision > 0 {
			continue
		}
		if reads++; reads > ownReads && !full {
			break
		}
		if err := rejudgeWithOutput(ctx, conn, reader, verdict, full); err != nil {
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

func rejudgeWithOutput(ctx context.Context, conn site.Connection, reader model.OutputReader, verdict *model.Verdict, full bool) error {
	path := api.InternalPrefix + "/verdicts/" + verdict.ID.String() + "/output"
	request, err := client.Get[model.OutputRequest](ctx, conn.Client, path, nil)
	if err != nil {
		return err
	}
	request.Full = full
	output := reader.Read(ctx, request)
	// A stored verdict knows best why the file was not read, or has read it while it was there.
	if len(output.Files) == 0 && verdict.Revision > 0 {
		return nil
	}
	*verdict, err = client.Send[model.Verdict](ctx, conn.Client, http.MethodPost, path, nil, output)
	return err
}
