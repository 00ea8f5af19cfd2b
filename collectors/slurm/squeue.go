package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"inquest/collectors/slurm/parse"
	"inquest/collectors/slurm/pending"
	"inquest/collectors/slurm/record"
	"inquest/internal/command"
)

// startedStates is every base state but PENDING, and COMPLETING, which a job that is being requeued has.
const startedStates = "R,S,CG,CD,CA,F,TO,NF,PR,BF,DL,OOM"

// queueFields pairs squeue's fields with the columns that they are read as. All exist from 20.11 on.
func queueFields() (fields, columns []string) {
	for _, pair := range [...][2]string{
		{"JobArrayID", "JobID"}, {"JobID", "JobIDRaw"}, {"State", "State"}, {"exit_code", "WaitStatus"},
		{"SubmitTime", "Submit"}, {"StartTime", "Start"}, {"EndTime", "End"}, {"TimeLimit", "Timelimit"},
		{"UserName", "User"}, {"UserID", "UID"}, {"Account", "Account"}, {"Partition", "Partition"},
		{"NodeList", "NodeList"}, {"tres-alloc", "AllocTRES"}, {"BatchFlag", "BatchFlag"}, {"BatchHost", "BatchHost"},
		{"RestartCnt", "Restarts"}, {"Name", "JobName"}, {"WorkDir", "WorkDir"}, {"STDOUT", "StdOut"}, {"STDERR", "StdErr"},
	} {
		fields, columns = append(fields, pair[0]), append(columns, pair[1])
	}
	return fields, columns
}

// waitFields follow those of queueFields, and matter only for a job that waits.
var waitFields = []string{"Reason", "Dependency", "QOS", "ReqNodes", "Reservation", "ArrayTaskID", "MinMemory", "MinCpus"}

func waitingRow(v []string) pending.Row {
	w := v[len(v)-len(waitFields):]
	return pending.Row{
		ID: v[0], Raw: v[1], State: v[2], Submit: v[4], Start: v[5], TimeLimit: v[7], User: v[8], UID: v[9], Account: v[10], Partition: v[11], TRES: v[13], Name: v[17],
		Reason: w[0], Dependency: w[1], QOS: w[2], RequiredNodes: w[3], Reservation: w[4], Tasks: w[5], MinMemory: w[6], MinCPUs: w[7],
	}
}

// queue is squeue for a caller that wants records alone.
func (c *Collector) queue(ctx context.Context, selection []string, skipped *skipList) ([]*record.Job, error) {
	return c.squeue(ctx, selection, skipped, nil)
}

// squeue lists jobs as the controller knows them. `scontrol show job` says the same, but in a form that
// a job's name can forge, and at five times the length. Those that wait go to waiting instead, unless that is nil.
func (c *Collector) squeue(ctx context.Context, selection []string, skipped *skipList, waiting func(*pending.Row)) ([]*record.Job, error) {
	fields, columns := queueFields()
	if waiting != nil {
		fields = append(fields, waitFields...)
	}
	delimiter := newDelimiter()
	args := []string{"--all", "--local", "--noheader", "--noconvert", "--Format=" + strings.Join(fields, ":"+delimiter+",") + ":" + delimiter}
	args = append(args, selection...)
	table := parse.NewJobTable(columns, parse.Clock{})
	var jobs []*record.Job
	var waits pending.Row
	err := c.run(ctx, "squeue", args, func(text io.Reader) error {
		return eachRow(text, delimiter, len(fields), skipped.addRow, func(values []string) error {
			if waiting != nil && pending.Waits(values[2]) {
				waits = waitingRow(values)
				waiting(&waits)
				return nil
			}
			var row parse.JobRow
			if strings.Contains(values[0], "[") && !strings.HasSuffix(values[0], "]") {
				values[0] += "...]" // squeue cuts a long list of tasks
			}
			if err := table.Read(&row, values[:len(columns)]); err != nil {
				skipped.addRow(fmt.Errorf("job %.30s: %w", values[0], err))
			} else {
				jobs = append(jobs, correctQueued(row.Job))
			}
			return nil
		})
	})
	return jobs, err
}

// correctQueued undoes where squeue says something else than sacct would.
func correctQueued(job record.Job) *record.Job {
	if job.Nodes == "" && job.Launch.BatchHost == "" {
		job.Nodes = record.NoNodes
	}
	if job.Start.Before(job.Submit) { // a requeue resets the submit time first
		job.Start = time.Time{}
	}
	// Before 24.05 it makes up the default path, and for an array's task the wrong one.
	launch := &job.Launch
	madeUp := launch.WorkDir + "/slurm-" + strconv.FormatInt(job.Raw, 10) + ".out"
	if launch.StdErr == launch.StdOut {
		launch.StdErr = ""
	}
	switch {
	case launch.Interactive:
		launch.StdOut, launch.StdErr = "", ""
	case launch.StdOut == madeUp || launch.StdOut == "":
		launch.StdOut = job.DefaultOutput()
	}
	return &job
}

// unreachable reports whether a failure would meet any other question to the controller too.
func unreachable(err error) bool {
	exit, refused := errors.AsType[*command.ExitError](err)
	return err != nil && (!refused || strings.Contains(exit.Stderr, "Unable to contact") || strings.Contains(exit.Stderr, "timed out"))
}
