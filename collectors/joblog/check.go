package joblog

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"inquest/internal/human"
	"inquest/internal/model"
)

const (
	// sampleSize is how many attempts are tried on each filesystem.
	sampleSize = 20
	// goodShare allows for users who delete, move and overwrite their output.
	goodShare = 0.7

	checkName = "job output"
)

// Check tries the output of some recent attempts, and reports the share that
// can be read on each filesystem.
func (p *Pool) Check(ctx context.Context, attempts []model.Attempt) []model.CheckResult {
	if !p.limits.Enabled {
		return []model.CheckResult{{
			Name: checkName, Status: model.CheckHint, Detail: "reading it is turned off, so most failures will be unknown",
			Fix: "set job_output.enabled to true",
		}}
	}
	byMount := map[string][]model.Attempt{}
	for _, attempt := range attempts {
		if len(attempt.Output.Files) > 0 && !nothingToRead(&attempt) {
			mount := p.mounts.of(attempt.Output.Files[0])
			byMount[mount] = append(byMount[mount], attempt)
		}
	}
	mounts := slices.Sorted(maps.Keys(byMount))
	results := make([]model.CheckResult, len(mounts))
	var checks sync.WaitGroup
	for i, mount := range mounts {
		checks.Go(func() { results[i] = p.checkMount(ctx, mount, sample(byMount[mount])) })
	}
	checks.Wait()
	return append([]model.CheckResult{p.checkRights(len(mounts) > 0)}, results...)
}

func (p *Pool) checkRights(anyTried bool) model.CheckResult {
	result := model.CheckResult{Name: checkName, Status: model.CheckOK, Detail: "it is read as each job's owner"}
	if !p.changesUser {
		result.Status = model.CheckHint
		result.Detail = fmt.Sprintf("it is read as uid %d, so files that only their owners can read stay unchecked", os.Geteuid())
		result.Fix = "give the daemon CAP_SETUID and CAP_SETGID, or run it as root"
	}
	if !anyTried {
		result.Detail += "; no recent job has a file to try"
	}
	return result
}

// sample takes attempts of as many users as it can: one array says little.
func sample(attempts []model.Attempt) []model.Attempt {
	var firsts, others []model.Attempt
	seen := map[model.Actor]bool{}
	for _, attempt := range attempts {
		if seen[attempt.User] {
			others = append(others, attempt)
		} else {
			firsts, seen[attempt.User] = append(firsts, attempt), true
		}
	}
	return append(firsts, others...)[:min(len(attempts), sampleSize)]
}

func (p *Pool) checkMount(ctx context.Context, mount string, attempts []model.Attempt) model.CheckResult {
	const sampleBudget = 64 << 10
	outputs := make([]model.Output, len(attempts))
	var reads sync.WaitGroup
	for i, attempt := range attempts {
		reads.Go(func() {
			outputs[i] = p.read(ctx, model.OutputRequest{Attempt: attempt}, func(t *task) { t.Budget, t.Request = sampleBudget, nil }).Output
		})
	}
	reads.Wait()

	failed := slices.DeleteFunc(outputs, func(o model.Output) bool { return len(o.Files) > 0 })
	read := len(attempts) - len(failed)
	share := float64(read) / float64(len(attempts))
	result := model.CheckResult{
		Name: checkName + " in " + mount, Status: model.CheckOK,
		Detail: fmt.Sprintf("read for %d of %s (%.0f%%)", read, human.Count(len(attempts), "job"), 100*share),
	}
	if share < goodShare {
		result.Status = model.CheckWarning
		result.Detail += "; for example, " + failed[0].Unchecked[0].Reason
		result.Fix = "mount " + mount + " on this host as the compute nodes do, and run the daemon with the right to become each job's owner"
	}
	return result
}
