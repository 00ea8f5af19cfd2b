// Package why finds the verdicts on a job for `inquest why`: from the daemon, a
// store or the scheduler itself. For `inquest scan` it judges files alone.
package why

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"inquest/correlate/verdict"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/daemon/site"
	"inquest/internal/model"
)

// Options is what the command line adds to the config.
type Options struct {
	Target site.Target
	// Params go with each request for a job; they may name its cluster.
	Params url.Values
	// Full reads all of the output, however large.
	Full bool
	// Outputs are files to judge the job with, besides its own. Stdin is read for the name "-".
	Outputs []string
	Stdin   io.Reader
}

// Explainer explains jobs over one connection.
type Explainer struct {
	site       *site.Site
	options    Options
	conn       site.Connection
	connectErr error
}

// Open connects if it can. If it cannot, Explain asks the scheduler.
func Open(ctx context.Context, s *site.Site, options Options) *Explainer {
	conn, err := s.Connect(ctx, options.Target)
	return &Explainer{site: s, options: options, conn: conn, connectErr: err}
}

// Close releases the connection.
func (e *Explainer) Close() {
	if e.connectErr == nil {
		e.conn.Close()
	}
}

// CheckID refuses text that is neither a job's id nor an attempt's.
func CheckID(job string) error {
	if _, err := query.ParseJobID(job); err != nil && !isAttemptID(job) {
		return err
	}
	return nil
}

// Explain returns the verdict on each attempt of a job.
func (e *Explainer) Explain(ctx context.Context, job string) (verdicts []model.Verdict, err error) {
	if err = e.connectErr; err == nil {
		verdicts, err = e.postMortem(ctx, e.conn, job, nil)
	}
	if err != nil && !errors.As(err, new(outputError)) && !e.options.Target.Named() && !isAttemptID(job) && !client.HasStatus(err, http.StatusForbidden) {
		return e.postMortemFromScheduler(ctx, job, err)
	}
	return verdicts, err
}

// postMortem fetches a job's verdicts, and completes them with what the caller
// can read of its output. Each gains the unchecked that are given.
func (e *Explainer) postMortem(ctx context.Context, conn site.Connection, job string, unchecked []model.Unchecked) ([]model.Verdict, error) {
	var verdicts []model.Verdict
	var err error
	if isAttemptID(job) {
		verdicts = make([]model.Verdict, 1)
		verdicts[0], err = client.Get[model.Verdict](ctx, conn.Client, api.Prefix+"/verdicts/"+job, nil)
	} else {
		verdicts, err = client.All[model.Verdict](ctx, conn.Client, api.Prefix+"/jobs/"+url.PathEscape(job), e.options.Params)
	}
	if err == nil {
		err = e.readOwnOutput(ctx, conn, job, verdicts)
	}
	if err != nil {
		return nil, err
	}
	verdict.ListFailedTasks(verdicts)
	for i := range verdicts {
		verdicts[i].Unchecked = append(verdicts[i].Unchecked, unchecked...)
	}
	return verdicts, nil
}

// ByJob parts the verdicts of different jobs that have one id, in other clusters
// or after the ids wrapped, and orders each job's by task and attempt.
func ByJob(verdicts []model.Verdict) [][]model.Verdict {
	var jobs [][]model.Verdict
	for _, v := range verdicts {
		i := slices.IndexFunc(jobs, func(job []model.Verdict) bool { return job[0].Cluster == v.Cluster && job[0].User == v.User })
		if i < 0 {
			i, jobs = len(jobs), append(jobs, nil)
		}
		jobs[i] = append(jobs[i], v)
	}
	for _, job := range jobs {
		slices.SortStableFunc(job, func(a, b model.Verdict) int { return cmp.Or(len(a.Job)-len(b.Job), cmp.Compare(a.Job, b.Job)) })
	}
	return jobs
}

func isAttemptID(text string) bool {
	_, err := model.ParseAttemptID(text)
	return err == nil
}
