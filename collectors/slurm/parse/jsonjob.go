package parse

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

// jsonJob is a job as every release's --json has it.
type jsonJob struct {
	JobID jsonNumber `json:"job_id"`
	Array struct {
		JobID  jsonNumber `json:"job_id"`
		TaskID jsonNumber `json:"task_id"`
		Task   string
	}
	Het struct {
		JobID  jsonNumber `json:"job_id"`
		Offset jsonNumber `json:"job_offset"`
	}
	Cluster, Name, User, Account, Partition, Nodes string

	State       struct{ Current jsonWords }
	Exit        jsonExit `json:"exit_code"`
	Derived     jsonExit `json:"derived_exit_code"`
	CancelledBy string   `json:"kill_request_user"`
	FailedNode  string   `json:"failed_node"`
	Comment     struct{ System, Administrator, Job string }

	Time      struct{ Submission, Start, End, Limit jsonNumber }
	NodeCount jsonNumber `json:"allocation_nodes"`
	TRES      struct{ Allocated, Requested []jsonResource }

	WorkDir        string `json:"working_directory"`
	SubmitLine     string `json:"submit_line"`
	StdOut, StdErr string
	Restarts       jsonNumber `json:"restart_cnt"`

	Steps []jsonStep
}

type jsonStep struct {
	Step struct {
		ID             jsonWords
		Name           string
		StdOut, StdErr string
	}
	SubmitLine  string `json:"submit_line"`
	State       jsonWords
	Exit        jsonExit `json:"exit_code"`
	CancelledBy string   `json:"kill_request_user"`
	Time        struct{ Start, End jsonNumber }
	Nodes       struct{ Range string }
	TRES        struct{ Requested struct{ Max []jsonResource } } // which holds what was used
}

// JSONRecord is one job of `sacct --json`.
type JSONRecord struct {
	Job   record.Job
	Steps int
	// LostCodes says that it has an exit code, which this release's JSON does not show.
	LostCodes bool
}

// JSONJob reads one element of "jobs".
func JSONJob(text []byte) (JSONRecord, error) {
	var j jsonJob
	if err := json.Unmarshal(text, &j); err != nil {
		if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
			return JSONRecord{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "a job"), wrong.Value)
		}
		return JSONRecord{}, err
	}
	if j.State.Current.first() == "" {
		return JSONRecord{}, errors.New("it has no state.current, as sacct's jobs have and squeue's and scontrol's do not")
	}
	id, idErr := j.id()
	state, stateErr := j.State.Current.state()
	nodes, nodesErr := nodeList(j.Nodes)
	failedNode, _ := oneNode(j.FailedNode) // the job is of use without it
	if err := cmp.Or(idErr, stateErr, nodesErr); err != nil {
		return JSONRecord{}, err
	}
	read := JSONRecord{Steps: len(j.Steps), LostCodes: state == record.Failed && j.Exit.lost(state), Job: record.Job{
		ID: id, Raw: j.JobID.value, Cluster: ClusterName(j.Cluster),
		Name: j.Name, User: model.Actor{Name: j.User}, Account: j.Account, Partition: j.Partition,
		State: state, Exit: j.Exit.exit(state), Derived: j.Derived.exit(record.Failed), CancelledBy: canceller(state, j.CancelledBy),
		FailedNode: failedNode, SystemComment: j.Comment.System, AdminComment: j.Comment.Administrator, Comment: j.Comment.Job,
		Submit: j.Time.Submission.time(), Start: j.Time.Start.time(), End: j.Time.End.time(),
		TimeLimit: time.Duration(min(j.Time.Limit.value, math.MaxInt64/int64(time.Minute))) * time.Minute,
		Nodes:     nodes, Allocated: jsonResources(j.TRES.Allocated), Requested: jsonResources(j.TRES.Requested),
		Launch: record.Launch{
			WorkDir: j.WorkDir, SubmitLine: j.SubmitLine, StdOut: j.StdOut, StdErr: j.StdErr, Restarts: int(j.Restarts.value),
		},
	}}
	read.Job.Allocated.Nodes = cmp.Or(read.Job.Allocated.Nodes, int(j.NodeCount.value))
	for i := range j.Steps {
		step, err := j.Steps[i].record()
		if err != nil {
			return JSONRecord{}, fmt.Errorf("step %d: %w", i+1, err)
		}
		read.Job.AddStep(step)
	}
	return read, nil
}

func (j *jsonJob) id() (record.JobID, error) {
	switch {
	case j.JobID.value == 0 || j.JobID.value > math.MaxUint32:
		return record.JobID{}, errors.New("it has no job_id")
	case j.Array.JobID.value != 0 && j.Array.TaskID.set:
		return record.ParseJobID(fmt.Sprintf("%d_%d", j.Array.JobID.value, j.Array.TaskID.value))
	case j.Het.JobID.value != 0 && j.Het.Offset.set:
		return record.ParseJobID(fmt.Sprintf("%d+%d", j.Het.JobID.value, j.Het.Offset.value))
	}
	// Some releases give the tasks as a bitmap, and the job's own number serves then.
	if id, err := record.ParseJobID(fmt.Sprintf("%d_[%s]", j.Array.JobID.value, j.Array.Task)); err == nil {
		return id, nil
	}
	return record.JobID{Family: j.JobID.value}, nil
}

func canceller(state record.State, name string) model.Actor {
	if state != record.Cancelled {
		return model.Actor{}
	}
	return model.Actor{Name: name}
}

func (s *jsonStep) record() (record.Step, error) {
	state, stateErr := s.State.state()
	nodes, nodesErr := nodeList(s.Nodes.Range)
	id := s.Step.ID.first()
	step := record.Step{
		ID: id[strings.IndexByte(id, '.')+1:], Name: s.Step.Name,
		State: state, Exit: s.Exit.exit(state), CancelledBy: canceller(state, s.CancelledBy),
		Start: s.Time.Start.time(), End: s.Time.End.time(),
		Launch: record.Launch{SubmitLine: s.SubmitLine, StdOut: s.Step.StdOut, StdErr: s.Step.StdErr},
	}
	if nodes != record.NoNodes {
		step.Nodes = nodes
	}
	for _, used := range s.TRES.Requested.Max {
		if used.Type == "mem" {
			step.MaxRSS = used.Count.value
			step.MaxRSSNode, _ = oneNode(used.Node) // the step is of use without it
		}
	}
	return step, cmp.Or(stateErr, nodesErr)
}
