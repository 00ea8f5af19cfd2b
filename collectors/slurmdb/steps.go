package slurmdb

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// afterStep continues in the order of the primary key: one job can have a million steps.
const afterStep = " WHERE s.job_db_inx IN %[1]s AND (s.job_db_inx > %[2]d OR s.job_db_inx = %[2]d AND" +
	" (s.id_step > %[3]d OR s.id_step = %[3]d AND s.step_het_comp > %[4]d))" +
	" ORDER BY s.job_db_inx, s.id_step, s.step_het_comp LIMIT %[5]d"

type stepRow struct {
	job, id, component    number
	state, exit, killedBy number
	start, end            number
	name, nodes           text
	peaks, peakNodes      text
	submitLine, workDir   text
	out, errors           text
}

func (r *stepRow) columns() []column {
	return []column{
		{name: "job_db_inx", into: &r.job},
		{name: "id_step", into: &r.id},
		{name: "step_het_comp", into: &r.component},
		{name: "step_name", into: &r.name},
		{name: "state", into: &r.state},
		{name: "exit_code", into: &r.exit},
		{name: "kill_requid", into: &r.killedBy},
		{name: "time_start", into: &r.start},
		{name: "time_end", into: &r.end},
		{name: "nodelist", into: &r.nodes},
		{name: "tres_usage_in_max", into: &r.peaks},
		{name: "tres_usage_in_max_nodeid", into: &r.peakNodes},
		{name: "submit_line", into: &r.submitLine, since: "21.08"},
		{name: "cwd", into: &r.workDir, since: "25.05"},
		{name: "std_out", into: &r.out, since: "25.05"},
		{name: "std_err", into: &r.errors, since: "25.05"},
	}
}

func (t *Tables) addSteps(ctx context.Context, s *schema, jobs map[number]*record.Job, skip func(error)) error {
	keys := numbers(slices.Collect(maps.Keys(jobs)))
	var row stepRow
	for more := len(jobs) > 0; more; {
		rows := 0
		statement := s.steps + fmt.Sprintf(afterStep, keys, uint64(row.job), row.id, row.component, t.pageSize)
		err := t.query(ctx, statement, nil, destinations(row.columns()), func() {
			rows++
			job := jobs[row.job]
			if step, err := row.step(job); err != nil {
				skip(fmt.Errorf("step %s.%s: %w", job.ID, row.typedID(), err))
			} else {
				job.AddStep(step)
			}
		})
		if err != nil {
			return err
		}
		more = rows == t.pageSize
	}
	return nil
}

func (r *stepRow) step(job *record.Job) (record.Step, error) {
	state, known := record.StateOf(int64(r.state))
	if !known {
		return record.Step{}, fmt.Errorf("%d is not a step's state", r.state)
	}
	nodes, err := nodeList(r.nodes)
	step := record.Step{
		ID: r.typedID(), Name: string(r.name), State: state, Exit: record.WaitStatus(int64(r.exit)),
		Start: r.start.time(), End: r.end.time(),
		Launch: record.Launch{WorkDir: string(r.workDir), SubmitLine: string(r.submitLine), StdOut: string(r.out), StdErr: string(r.errors)},
	}
	if nodes != record.NoNodes {
		step.Nodes = nodes
	}
	// Like sacct, give the job's end to a step that has reported none.
	if step.End.IsZero() && job.State != record.Resizing {
		step.State, step.End, step.Exit = job.State, job.End, model.Exit{}
	}
	if step.State == record.Cancelled {
		step.CancelledBy = r.killedBy.actor()
	}
	step.MaxRSS, _ = r.peaks.amount(memoryResource)
	if index, found := r.peakNodes.amount(memoryResource); found {
		if names := hostlist.Names(step.Nodes); index < int64(len(names)) {
			step.MaxRSSNode = names[index]
		}
	}
	return step, err
}

func (r *stepRow) typedID() string {
	const extern, batch, interactive = -4, -5, -6
	switch {
	case r.id == batch:
		return record.BatchStep
	case r.id == extern:
		return record.ExternStep
	case r.id == interactive:
		return record.InteractiveStep
	case r.component.isSet():
		return fmt.Sprintf("%d+%d", r.id, r.component)
	default:
		return strconv.FormatInt(int64(r.id), 10)
	}
}
