package slurm_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/model"
)

// Some of the fields of the oldest and the newest release.
const (
	fieldsOf2011 = "JobID JobIDRaw State ExitCode DerivedExitCode Submit Start End TimelimitRaw User UID Account Partition " +
		"NodeList AllocTRES ReqTRES ReqMem MaxRSS MaxRSSNode JobName WorkDir SystemComment"
	fieldsOf2511 = fieldsOf2011 + " SubmitLine FailedNode Restarts SLUID StdOut StdErr"
)

type row = map[string]string

// cluster answers for sacct as the real one does, and keeps what a source emits.
type cluster struct {
	t               *testing.T
	now             time.Time
	version, fields string
	rows            []row
	down            bool
	calls           atomic.Int64 // two run at once

	source  model.Source
	cursor  []byte
	stored  map[model.AttemptID]model.Attempt
	skipped []model.Skipped
}

func newCluster(t *testing.T, now time.Time) *cluster {
	c := &cluster{t: t, now: now, version: "20.11.9", fields: fieldsOf2011, stored: map[model.AttemptID]model.Attempt{}}
	c.restart()
	return c
}

func (c *cluster) restart() {
	sources := slurm.New(config.Default().Slurm, c).Sources("lab")
	c.source = sources[slices.IndexFunc(sources, func(s model.Source) bool { return s.Name() == "slurm-jobs" })]
}

// ends records a job that failed after a minute, with its batch step.
func (c *cluster) ends(id int, at time.Time, changes row) {
	start := fmt.Sprint(at.Unix() - 60)
	job := row{
		"JobID": fmt.Sprint(id), "JobIDRaw": fmt.Sprint(id), "State": "FAILED", "ExitCode": "1:0", "Submit": start, "Start": start,
		"End": fmt.Sprint(at.Unix()), "User": "alice", "NodeList": "n01", "JobName": "solve", "WorkDir": "/work",
	}
	maps.Copy(job, changes)
	step := maps.Clone(job)
	step["JobID"], step["JobIDRaw"], step["JobName"] = job["JobID"]+".batch", job["JobID"]+".batch", "batch"
	c.rows = append(c.rows, job, step)
}

func (c *cluster) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	options := map[string]string{}
	for _, arg := range call.Args {
		name, value, _ := strings.Cut(arg, "=")
		options[name] = value
	}
	switch {
	case call.Program != "sacct":
		return "", read(strings.NewReader(""))
	case call.Args[0] == "--helpformat":
		return "", read(strings.NewReader(c.fields))
	case call.Args[0] == "--version":
		return "", read(strings.NewReader("slurm " + c.version))
	case c.down:
		return "", &command.ExitError{Program: "sacct", Status: 1, Stderr: "sacct: error: Problem talking to the database: Connection refused"}
	}
	c.calls.Add(1)
	var text strings.Builder
	for _, r := range c.rows {
		if !selects(options, r) {
			continue
		}
		for field := range strings.SplitSeq(options["--format"], ",") {
			if !slices.Contains(strings.Fields(c.fields), field) {
				return "", &command.ExitError{Program: "sacct", Status: 1, Stderr: "sacct: error: Invalid field requested: " + field}
			}
			text.WriteString(r[field] + options["--delimiter"])
		}
		text.WriteString("\n")
	}
	return "", read(strings.NewReader(text.String()))
}

func selects(options map[string]string, r row) bool {
	job, _, isStep := strings.Cut(r["JobID"], ".")
	if jobs, byID := options["--jobs"]; byID {
		return slices.Contains(strings.Split(jobs, ","), job)
	}
	seconds := func(text string) int { n, _ := strconv.Atoi(strings.TrimPrefix(text, "uts")); return n }
	return !isStep && seconds(options["--starttime"]) <= seconds(r["End"]) && seconds(r["End"]) <= seconds(options["--endtime"])
}

// watch polls every ten seconds for a while, and returns the last poll's error.
func (c *cluster) watch(span time.Duration) (err error) {
	emit := func(facts model.Facts) error {
		for _, a := range facts.Attempts {
			c.stored[a.ID] = a
		}
		if c.skipped = append(c.skipped, facts.Skipped...); facts.Cursor != nil {
			c.cursor = facts.Cursor
		}
		return nil
	}
	for until := c.now.Add(span); c.now.Before(until); {
		var progress model.Progress
		progress, err = c.source.Poll(c.t.Context(), model.Poll{Now: c.now, Cursor: c.cursor, Since: c.now.Add(-72 * time.Hour), Emit: emit})
		if err != nil || !progress.Behind {
			c.now = c.now.Add(10 * time.Second)
		}
	}
	return err
}

func (c *cluster) expect(jobs ...string) []model.Attempt {
	c.t.Helper()
	attempts := slices.SortedFunc(maps.Values(c.stored), func(a, b model.Attempt) int { return strings.Compare(a.ID.String(), b.ID.String()) })
	var got []string
	for _, a := range attempts {
		got = append(got, a.Job)
	}
	if !slices.Equal(got, jobs) {
		c.t.Fatalf("got jobs %q, want %q; skipped %+v", got, jobs, c.skipped)
	}
	return attempts
}
