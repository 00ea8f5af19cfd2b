package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/collectors/slurm/parse"
	"inquest/collectors/slurm/record"
	"inquest/internal/command"
	"inquest/internal/model"
)

// wantedFields is asked for as far as this sacct knows them.
func wantedFields() []string {
	return []string{
		"JobID", "JobIDRaw", "State", "ExitCode", "DerivedExitCode", "Submit", "Start", "End", "TimelimitRaw",
		"User", "UID", "Account", "Partition", "NodeList", "FailedNode", "AllocTRES", "ReqTRES", "ReqMem",
		"MaxRSS", "MaxRSSNode", "Restarts", "SLUID", "JobName", "WorkDir", "StdOut", "StdErr", "SubmitLine", "SystemComment",
		"AdminComment", "Comment",
	}
}

// sacctFeatures is what the installed sacct can do.
type sacctFeatures struct {
	version string
	fields  []string
	folds   bool // it prints exit code 139 as 11
}

var release = regexp.MustCompile(`(\d\d\.\d\d)\.\S*`)

// probe asks sacct about itself, unless that is known.
func (c *Collector) probe(ctx context.Context) (*sacctFeatures, error) {
	c.mu.Lock()
	known := c.features
	c.mu.Unlock()
	if known != nil {
		return known, nil
	}
	listed, err := c.output(ctx, "sacct", "--helpformat")
	if err != nil {
		return nil, err
	}
	offered := strings.Fields(strings.ToLower(listed))
	features := &sacctFeatures{folds: true}
	features.fields = slices.DeleteFunc(wantedFields(), func(field string) bool { return !slices.Contains(offered, strings.ToLower(field)) })
	if !slices.Contains(features.fields, "JobID") || !slices.Contains(features.fields, "State") {
		return nil, fmt.Errorf("sacct --helpformat does not list JobID and State: it printed %.60q", listed)
	}
	version, err := c.output(ctx, "sacct", "--version")
	if found := release.FindStringSubmatch(version); err == nil && found != nil {
		features.version, features.folds = found[0], found[1] < "25.11"
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.features = features
	return features, nil
}

// forgetFeatures makes the next query probe again: Slurm may have been upgraded.
func (c *Collector) forgetFeatures() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.features = nil
}

// sacct runs one query, and hands over every attempt that it selects.
func (c *Collector) sacct(ctx context.Context, selection []string, skip func(error), each func(*record.Job)) error {
	features, err := c.probe(ctx)
	if err != nil {
		return err
	}
	delimiter := newDelimiter()
	args := append([]string{
		"--allusers", "--duplicates", "--local", "--noconvert", "--noheader", "--parsable",
		"--delimiter=" + delimiter, "--format=" + strings.Join(features.fields, ","),
	}, selection...)
	table := parse.NewJobTable(features.fields, parse.Clock{})
	table.Folded = features.folds
	err = c.run(ctx, "sacct", args, func(text io.Reader) error { return readJobs(text, delimiter, table, skip, each) })
	if err != nil {
		c.forgetFeatures()
	}
	return err
}

func readJobs(text io.Reader, delimiter string, table *parse.JobTable, skip func(error), each func(*record.Job)) error {
	assembler := parse.Assembler{Emit: func(job *record.Job) error {
		each(job)
		return nil
	}}
	var row parse.JobRow
	err := eachRow(text, delimiter, table.Width(), skip, func(fields []string) error {
		if err := table.Read(&row, fields); err != nil {
			skip(fmt.Errorf("job %.30s: %w", fields[0], err))
			return nil
		}
		return assembler.Add(&row)
	})
	if err != nil {
		return err
	}
	return assembler.Close()
}

// endedBetween selects the attempts that ended in a window, both ends included.
// It leaves their steps out: those cost ten times as much, and a window would cut them.
func endedBetween(from, to time.Time, states string) []string {
	return []string{"--allocations", "--state=" + states, "--starttime=" + epoch(from), "--endtime=" + epoch(to)}
}

// endStates leaves out REVOKED, which is a federation's copy of a job that ran elsewhere.
const endStates = "CD,CA,F,TO,NF,PR,BF,DL,OOM,RQ,RS"

// jobsPerCall is the most jobs whose steps one call asks for. From 200 on (its
// eq_range_index_dive_limit), the database reads slurmdbd's whole table of jobs for each call.
const jobsPerCall = 190

// EndedJobs implements Accounting.
func (c commands) EndedJobs(ctx context.Context, from, to time.Time, skip func(error), each func(*record.Job)) error {
	return c.sacct(ctx, endedBetween(from, to, endStates), skip, each)
}

// WithSteps implements Accounting. Two calls run at once, since slurmdbd spends most of each waiting for its database.
func (c commands) WithSteps(ctx context.Context, jobs []*record.Job, skip func(error)) ([]*record.Job, error) {
	batches := slices.Collect(slices.Chunk(jobs, jobsPerCall))
	whole, skipped := make([][]*record.Job, len(batches)), make([][]error, len(batches))
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(2)
	for i, batch := range batches {
		calls.Go(func() (err error) {
			whole[i], err = c.readAgain(ctx, batch, func(cause error) { skipped[i] = append(skipped[i], cause) })
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		return nil, err
	}
	for _, cause := range slices.Concat(skipped...) {
		skip(cause)
	}
	return slices.Concat(whole...), nil
}

func (c commands) readAgain(ctx context.Context, jobs []*record.Job, skip func(error)) (whole []*record.Job, err error) {
	wanted := make(map[model.AttemptID]bool, len(jobs))
	ids := make([]string, len(jobs))
	for i, job := range jobs {
		wanted[job.AttemptID("")] = true
		ids[i] = strconv.FormatInt(job.Raw, 10)
		if job.ID.Kind == record.Task && job.Raw == job.ID.Family {
			ids[i] = job.ID.String() // the bare number would fetch the whole array
		}
	}
	err = c.sacct(ctx, []string{"--jobs=" + strings.Join(ids, ",")}, skip, func(job *record.Job) {
		if id := job.AttemptID(""); wanted[id] && job.State.Finished() {
			whole, wanted[id] = append(whole, job), false
		}
	})
	return whole, err
}

// tooWide reports whether slurmdbd refused a window as longer than its MaxQueryTimeRange.
func tooWide(err error) bool {
	exit, refused := errors.AsType[*command.ExitError](err)
	return refused && strings.Contains(strings.ToLower(exit.Stderr), "too wide")
}
