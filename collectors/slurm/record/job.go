// Package record holds Slurm's records as typed values, and maps them to the
// model. Whether a record came from sacct, from an exported file or from
// slurmdbd's tables, it passes through here, so all give the same facts.
package record

import (
	"cmp"
	"strings"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

// Job is one row of Slurm's job table, with its steps. What is not known is zero.
type Job struct {
	ID  JobID
	Raw int64 // the job's own number, which differs from ID.Family in arrays and heterogeneous jobs

	Cluster   string // as the record names it
	Name      string
	User      model.Actor
	Account   string
	Partition string

	State State
	// Exit and Derived are as Slurm has them, markers included: see WaitStatus.
	Exit, Derived         model.Exit
	CancelledBy           model.Actor
	FailedNode            string
	SystemComment         string
	Comment, AdminComment string
	// Requeued says that a later row shows the job in the queue again.
	Requeued bool

	Submit, Start, End time.Time
	TimeLimit          time.Duration

	Nodes                string // a valid hostlist, or NoNodes
	Allocated, Requested TRES
	ReqMem               MemoryRequest

	Launch Launch

	steps []Step
	peak  int64
}

// NoNodes is the node list of a job that never ran.
const NoNodes = "None assigned"

// TRES is the part of a list of trackable resources that we use.
type TRES struct {
	CPUs, GPUs, Nodes int
	Billing           int
	Memory            int64 // bytes
}

// MemoryRequest is a request for memory as the user made it. With neither flag, it is the job's total.
type MemoryRequest struct {
	Bytes           int64
	PerCPU, PerNode bool
}

// Attempt maps the record to the model.
func (j *Job) Attempt(cluster string) model.Attempt {
	attempt := model.Attempt{
		ID:          j.AttemptID(cluster),
		Cluster:     cluster,
		Scheduler:   model.Slurm,
		Job:         j.ID.String(),
		Family:      j.ID.Family,
		Component:   j.ID.Kind == Component,
		User:        j.owner(),
		Account:     validText(j.Account),
		Partition:   validText(j.Partition),
		State:       string(j.State),
		Suspended:   j.State == Suspended,
		CancelledBy: j.identify(j.CancelledBy),
		FailedNode:  j.FailedNode,
		Submit:      j.Submit,
		TimeLimit:   j.TimeLimit,
		Steps:       j.modelSteps(),
		WorstStep:   j.worstStep(),
		Output:      j.Output(),
		Memory:      model.Memory{Request: j.memoryRequest(), Peak: j.peak},
	}
	if !j.Stub() {
		attempt.Name = validText(j.Name)
	}
	result := interpret(j.State, j.Exit)
	attempt.Ending, attempt.Exit = result.ending, result.exit
	attempt.Remark = cmp.Or(result.remark, validText(j.SystemComment))
	attempt.Requeued = j.Requeued
	if attempt.Finished() {
		attempt.End = j.End
	}
	if j.Ran() {
		attempt.Start, attempt.Nodes, attempt.NodeCount = j.Start, j.Nodes, j.nodeCount()
		attempt.CPUs, attempt.GPUs = j.Allocated.CPUs, cmp.Or(j.Allocated.GPUs, j.Requested.GPUs)
		attempt.Billing = j.Allocated.Billing
	}
	if attempt.WorkDir = validText(j.Launch.WorkDir); !attempt.Clean() {
		attempt.Comment, attempt.AdminComment = keptComment(j.Comment), keptComment(j.AdminComment)
		attempt.SubmitLine = safetext.Redact(validText(j.Launch.SubmitLine))
	}
	attempt.Submission = j.Launch.submissionHash(j.Name)
	attempt.Logs = j.logs(&attempt)
	return attempt
}

// AttemptID returns the record's identity. An export may lack the columns that
// make it up, and then the next best ones keep its rows apart.
func (j *Job) AttemptID(cluster string) model.AttemptID {
	id := model.NewAttemptID(cluster, cmp.Or(j.Raw, j.ID.Family), cmp.Or(j.Submit, j.Start, j.End))
	if j.Raw == 0 && j.ID.Kind != Plain {
		return id.WithPart(j.ID.Index+1, time.Time{})
	}
	return id
}

// Ran reports whether the job may have had nodes. Slurm gives a start time to
// some jobs that were cancelled while they waited.
func (j *Job) Ran() bool { return j.Nodes != NoNodes && j.ID.Kind != Unsplit && j.State != Pending }

// Stub reports whether this is the placeholder that slurmdbd writes when a short
// job's end overtakes its start. For some seconds it lacks its name, its uid, its
// requests and its place in an array.
func (j *Job) Stub() bool { return j.Name == "allocation" && j.Launch.WorkDir == "" }

// FillStub completes a stub from the controller's record of the same attempt.
func (j *Job) FillStub(from *Job) {
	j.ID, j.Name, j.User, j.Partition = from.ID, from.Name, from.User, from.Partition
	j.TimeLimit, j.Allocated, j.Launch = from.TimeLimit, from.Allocated, from.Launch
}

// owner must not pass off a stub's missing uid as root's.
func (j *Job) owner() model.Actor {
	owner := j.User
	owner.Name = validText(owner.Name)
	owner.HasUID = owner.HasUID && (owner.UID != 0 || owner.Name == "root")
	return owner
}

func (j *Job) nodeCount() int {
	count, _ := hostlist.Count(j.Nodes) // NoNodes apart, the list is valid
	if count == 0 || j.Nodes == NoNodes {
		return cmp.Or(j.Allocated.Nodes, j.Requested.Nodes)
	}
	return count
}

func (j *Job) memoryRequest() int64 {
	request := j.ReqMem.Bytes
	switch {
	case j.ReqMem.PerCPU:
		request *= int64(cmp.Or(j.Allocated.CPUs, j.Requested.CPUs))
	case j.ReqMem.PerNode:
		request *= int64(j.nodeCount())
	}
	return cmp.Or(j.Allocated.Memory, request, j.Requested.Memory)
}

// identify completes an actor from what the record knows about its owner and root.
func (j *Job) identify(actor model.Actor) model.Actor {
	switch {
	case actor.HasUID && actor.UID == 0, actor.Name == "root":
		return model.Actor{Name: "root", HasUID: true}
	case actor.HasUID && j.User.HasUID && actor.UID == j.User.UID, actor.Name != "" && actor.Name == j.User.Name:
		return j.owner()
	default:
		return actor
	}
}

// validText replaces the bytes that are not UTF-8, which MySQL would refuse.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// keptComment drops a comment's secrets and its excess: some sites fill it with statistics.
func keptComment(text string) string {
	const maxKept = 1024
	text = safetext.Redact(text)
	return validText(text[:min(len(text), maxKept)])
}
