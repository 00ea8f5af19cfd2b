package joblog

import (
	"cmp"
	"context"
	"time"

	"inquest/config"
	"inquest/internal/model"
)

// Direct reads output in this process, with its rights. It suits a command that
// soon exits, since it can only abandon a read that hangs.
type Direct struct {
	Rules    Rules
	Accounts Accounts
	// Limits gives the timeout and the bytes to read of a file, unless it is zero.
	Limits config.JobOutput
}

var _ model.OutputReader = Direct{}

// Read implements model.OutputReader.
func (d Direct) Read(ctx context.Context, request model.OutputRequest) model.Output {
	if nothingToRead(&request.Attempt) {
		return noFiles(&request.Attempt)
	}
	owner, err := findOwner(ctx, d.Accounts, &request.Attempt, false)
	if err != nil {
		return ownerUnknown(err)
	}
	limits := cmp.Or(d.Limits, config.Default().JobOutput)
	t := newTask(request, owner, int64(limits.BytesPerFile), time.Now())
	timeout := t.timeout(limits)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	done := make(chan model.Output, 1)
	go func() { done <- t.run(d.Rules, time.Local).Output }()
	select {
	case output := <-done:
		return output
	case <-ctx.Done():
		return t.timedOut(timeout)
	}
}

// fullReadTimeouts is how many timeouts the reading of a whole huge file may take.
const fullReadTimeouts = 30

func (t *task) timeout(limits config.JobOutput) time.Duration {
	if t.Budget == 0 {
		return fullReadTimeouts * limits.Timeout.Std()
	}
	return limits.Timeout.Std()
}

func (t *task) timedOut(timeout time.Duration) model.Output {
	return postponed("%s: the filesystem did not answer within %s", t.place(), timeout)
}
