package slurmdb

import (
	"cmp"
	"fmt"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
)

// jobRow is one row of the job table, with its association's names.
type jobRow struct {
	key, id                             number
	array, task, maxTasks               number
	hetJob, hetOffset                   number
	uid, association, killedBy          number
	state, exit, derived                number
	submit, eligible, start, end, limit number
	restarts                            number

	tasks, name, account, partition   text
	nodes, failedNode, systemComment  text
	comment, adminComment             text
	allocated, requested              text
	workDir, submitLine, out, errors  text
	associatedUser, associatedAccount text
}

func (r *jobRow) columns() []column {
	return []column{
		{name: "job_db_inx", into: &r.key},
		{name: "id_job", into: &r.id},
		{name: "id_array_job", into: &r.array},
		{name: "id_array_task", into: &r.task},
		{name: "array_task_str", into: &r.tasks},
		{name: "array_max_tasks", into: &r.maxTasks},
		{name: "het_job_id", into: &r.hetJob},
		{name: "het_job_offset", into: &r.hetOffset},
		{name: "id_user", into: &r.uid},
		{name: "id_assoc", into: &r.association},
		{name: "job_name", into: &r.name},
		{name: "account", into: &r.account},
		{name: "partition", into: &r.partition},
		{name: "state", into: &r.state},
		{name: "exit_code", into: &r.exit},
		{name: "derived_ec", into: &r.derived},
		{name: "kill_requid", into: &r.killedBy},
		{name: "system_comment", into: &r.systemComment},
		{name: "admin_comment", into: &r.adminComment},
		{name: "derived_es", into: &r.comment},
		{name: "time_submit", into: &r.submit},
		{name: "time_eligible", into: &r.eligible},
		{name: "time_start", into: &r.start},
		{name: "time_end", into: &r.end},
		{name: "timelimit", into: &r.limit},
		{name: "nodelist", into: &r.nodes},
		{name: "tres_alloc", into: &r.allocated},
		{name: "tres_req", into: &r.requested},
		{name: "work_dir", into: &r.workDir},
		{name: "submit_line", into: &r.submitLine, since: "21.08"},
		{name: "failed_node", into: &r.failedNode, since: "23.02"},
		{name: "std_out", into: &r.out, since: "24.05"},
		{name: "std_err", into: &r.errors, since: "24.05"},
		{name: "restart_cnt", into: &r.restarts, since: "24.11"},
	}
}

func (r *jobRow) associationColumns() []column {
	return []column{{name: "user", into: &r.associatedUser}, {name: "acct", into: &r.associatedAccount}}
}

func (r *jobRow) destinations() []any {
	return destinations(append(r.columns(), r.associationColumns()...))
}

// job gives the row as sacct would, but for its exit code, which keeps the 128 that sacct subtracts.
func (r *jobRow) job(s *schema) (*record.Job, error) {
	state, known := record.StateOf(int64(r.state))
	if !known {
		return nil, fmt.Errorf("job %d: %d is not a job's state", r.id, r.state)
	}
	id, idErr := r.typedID()
	nodes, nodesErr := nodeList(r.nodes)
	failedNode, _ := nodeList(r.failedNode)
	if err := cmp.Or(idErr, nodesErr); err != nil {
		return nil, fmt.Errorf("job %d: %w", r.id, err)
	}
	job := &record.Job{
		ID: id, Raw: int64(r.id), Name: string(r.name), User: r.uid.actor(),
		Account: string(cmp.Or(r.account, r.associatedAccount)), Partition: string(r.partition),
		State: state, Exit: record.WaitStatus(int64(r.exit)), Derived: record.WaitStatus(int64(r.derived)),
		FailedNode: failedNode, SystemComment: string(r.systemComment), AdminComment: string(r.adminComment), Comment: string(r.comment),
		Submit: r.submit.time(), Start: r.start.time(), End: r.end.time(),
		Nodes: nodes, Allocated: s.sum(r.allocated), Requested: s.sum(r.requested),
		Launch: record.Launch{
			WorkDir: string(r.workDir), SubmitLine: string(r.submitLine), StdOut: string(r.out), StdErr: string(r.errors),
			Restarts: int(max(r.restarts, 0)),
		},
	}
	job.User.Name = string(r.associatedUser)
	if r.restarts >= 0 { // the release that counts restarts is the one that made the key a SLUID
		job.Launch.SLUID = sluid(uint64(r.key))
	}
	if state == record.Cancelled {
		job.CancelledBy = r.killedBy.actor()
	}
	if !job.End.IsZero() && job.Start.After(job.End) {
		job.Start = job.End
	}
	if r.limit.isSet() && r.limit <= longestLimit {
		job.TimeLimit = time.Duration(r.limit) * time.Minute
	}
	return job, nil
}

// longestLimit is a century in minutes: a Duration holds little more.
const longestLimit = 100 * 365 * 24 * 60

func (r *jobRow) typedID() (record.JobID, error) {
	switch {
	case r.tasks != "":
		tasks, err := formatTasks(string(r.tasks), int64(r.maxTasks))
		if err != nil {
			return record.JobID{}, err
		}
		return record.ParseJobID(fmt.Sprintf("%d_[%s]", r.array, tasks))
	case r.array > 0 && r.task.isSet():
		return record.JobID{Kind: record.Task, Family: int64(r.array), Index: int64(r.task)}, nil
	case r.hetJob > 0 && r.hetJob.isSet():
		return record.JobID{Kind: record.Component, Family: int64(r.hetJob), Index: int64(r.hetOffset)}, nil
	default:
		return record.JobID{Family: int64(r.id)}, nil
	}
}

func nodeList(stored text) (string, error) {
	switch stored {
	case "", "(null)", "(unknown)":
		return "", nil
	case record.NoNodes:
		return record.NoNodes, nil
	}
	if _, err := hostlist.Count(string(stored)); err != nil {
		return "", err
	}
	return string(stored), nil
}

// sluid spells a row's key in Crockford's base 32, as %S in an output path does.
func sluid(key uint64) string {
	const digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	spelled := []byte("s0000000000000")
	for i := len(spelled) - 1; key > 0; i, key = i-1, key/32 {
		spelled[i] = digits[key%32]
	}
	return string(spelled)
}
