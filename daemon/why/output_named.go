package why

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"inquest/internal/model"
)

// outputError is a failure to use the files that the caller named, with which the scheduler cannot help.
type outputError struct{ error }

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
