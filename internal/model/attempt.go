package model

import "time"

// Scheduler names a kind of batch system.
type Scheduler string

// The schedulers that have a collector.
const (
	Slurm Scheduler = "slurm"
	LSF   Scheduler = "lsf"
)

// Ending is how the scheduler says that an attempt or step ended, in words that
// belong to no one scheduler. It is a claim to weigh, not a cause.
type Ending string

// The endings.
const (
	EndingUnfinished    Ending = "unfinished" // pending, running or suspended
	EndingCompleted     Ending = "completed"
	EndingFailed        Ending = "failed" // by itself: an exit code or a signal
	EndingCancelled     Ending = "cancelled"
	EndingTimeLimit     Ending = "time-limit" // run time, CPU time or a deadline
	EndingMemoryLimit   Ending = "memory-limit"
	EndingResourceLimit Ending = "resource-limit" // processes or threads
	EndingNodeLost      Ending = "node-lost"
	EndingPreempted     Ending = "preempted"
	EndingRequeued      Ending = "requeued"
	EndingResized       Ending = "resized"
	EndingLaunchFailed  Ending = "launch-failed" // the system could not start it
	EndingSetupFailed   Ending = "setup-failed"  // its output file or working directory could not be opened
)

// Exit is how a process ended. With Known set and both numbers 0, it succeeded.
type Exit struct {
	Known  bool `json:"known,omitempty"`
	Code   int  `json:"code,omitempty"`
	Signal int  `json:"signal,omitempty"`
	// Folded says that the source prints Code and 128+Code alike.
	Folded bool `json:"folded,omitempty"`
}

// Failed reports whether the process is known to have ended badly.
func (e Exit) Failed() bool { return e.Code != 0 || e.Signal != 0 }

// Actor is who did something. Sources give a name, a uid, or both.
type Actor struct {
	Name   string `json:"name,omitempty"`
	UID    uint32 `json:"uid,omitempty"`
	HasUID bool   `json:"has_uid,omitempty"`
	// Admin says that the source knows them to have acted as an administrator.
	Admin bool `json:"admin,omitempty"`
}

// LimitScope is the part of a job that a limit applies to.
type LimitScope string

// The scopes. The empty one stands for the site's usual way to ask for memory.
const (
	LimitPerJob  LimitScope = "job"
	LimitPerTask LimitScope = "task"
	LimitPerNode LimitScope = "node"
)

// Memory is what an attempt asked for and used, in bytes; 0 is "not known".
type Memory struct {
	Request int64 `json:"request,omitempty"` // over all of its nodes
	Peak    int64 `json:"peak,omitempty"`    // sampled, so a lower bound
	// PeakIsTotal says that Peak covers the whole job, not its largest task.
	PeakIsTotal bool `json:"peak_is_total,omitempty"`
	// LimitScope is what the number that the user gave for Request applies to.
	LimitScope LimitScope `json:"limit_scope,omitempty"`
}

// Attempt is one run of one job, as the scheduler recorded it. A field that
// the source does not give is zero. Times are whole seconds, in UTC.
type Attempt struct {
	ID        AttemptID `json:"id"`
	Cluster   string    `json:"cluster"`
	Scheduler Scheduler `json:"scheduler"`
	Job       string    `json:"job"`    // as its user types it: 123, 123_4, 123+1, 123[4]
	Family    int64     `json:"family"` // the number that Job begins with
	// Component marks one part of a heterogeneous job: the parts share a fate.
	Component bool `json:"component,omitempty"`

	Name      string `json:"name,omitempty"`
	User      Actor  `json:"user"`
	Account   string `json:"account,omitempty"`
	Partition string `json:"partition,omitempty"`

	State  string `json:"state"` // the scheduler's word, for display: FAILED, EXIT
	Ending Ending `json:"ending"`
	// Suspended says that the scheduler has paused it for now.
	Suspended bool `json:"suspended,omitempty"`
	// HeldAfterLaunch says that the scheduler held the job because this attempt could not be launched.
	HeldAfterLaunch bool `json:"held_after_launch,omitempty"`
	// Remark is the scheduler's own account of the ending, quoted as evidence.
	Remark      string `json:"remark,omitempty"`
	Exit        Exit   `json:"exit,omitzero"`
	WorstStep   Exit   `json:"worst_step,omitzero"` // known even where Steps were not fetched
	CancelledBy Actor  `json:"cancelled_by,omitzero"`
	FailedNode  string `json:"failed_node,omitempty"`
	// Requeued says that the scheduler is known to have put the job back in the queue.
	Requeued bool `json:"requeued,omitempty"`
	// Comment is the owner's note on the job, and AdminComment that of an admin or a site's script.
	Comment      string `json:"comment,omitempty"`
	AdminComment string `json:"admin_comment,omitempty"`

	Submit    time.Time     `json:"submit,omitzero"`
	Start     time.Time     `json:"start,omitzero"` // zero if it never ran
	End       time.Time     `json:"end,omitzero"`
	TimeLimit time.Duration `json:"time_limit,omitempty"`

	Nodes     string  `json:"nodes,omitempty"` // a hostlist
	NodeCount int     `json:"node_count,omitempty"`
	Share     float64 `json:"share,omitempty"` // of those nodes' CPUs; 0 counts as all
	CPUs      int     `json:"cpus,omitempty"`
	GPUs      int     `json:"gpus,omitempty"`
	Memory    Memory  `json:"memory,omitzero"`
	// Billing is what the site charges for each unit of run time: Slurm's TRES "billing".
	Billing int `json:"billing,omitempty"`

	// WorkDir and SubmitLine are kept only for attempts that are not clean.
	// The line has lost its quoting and its secrets.
	WorkDir    string `json:"work_dir,omitempty"`
	SubmitLine string `json:"submit_line,omitempty"`
	// Submission is a small hash of both, which a rerun shares. It is kept for clean attempts too, and 0 if not known.
	Submission uint32 `json:"submission,omitempty"`

	// FromLog says that only the scheduler's log recorded it, and not accounting.
	FromLog bool `json:"from_log,omitempty"`

	Steps  []Step      `json:"steps,omitempty"`
	Output OutputPaths `json:"output,omitzero"`
	Logs   LogPaths    `json:"logs,omitzero"`
}

// StepKind tells a job's script from the programs that it launched.
type StepKind string

// The kinds of step.
const (
	StepScript    StepKind = "script"
	StepLaunched  StepKind = "launched"
	StepContainer StepKind = "container" // holds processes that the scheduler did not start
)

// Step is one part of an attempt that the scheduler accounts for by itself.
type Step struct {
	ID          string    `json:"id"` // for display: 123.batch, 123.0
	Kind        StepKind  `json:"kind"`
	Name        string    `json:"name,omitempty"`
	State       string    `json:"state"`
	Ending      Ending    `json:"ending"`
	Exit        Exit      `json:"exit,omitzero"`
	CancelledBy Actor     `json:"cancelled_by,omitzero"`
	Start       time.Time `json:"start,omitzero"`
	End         time.Time `json:"end,omitzero"`
	Nodes       string    `json:"nodes,omitempty"`
	PeakMemory  int64     `json:"peak_memory,omitempty"` // bytes, of its largest task
	PeakNode    string    `json:"peak_node,omitempty"`
}

// OutputPaths is where an attempt wrote: absolute, with every pattern expanded.
// A path may begin with "~/", for the home of the attempt's user.
type OutputPaths struct {
	Files []string `json:"files,omitempty"` // standard output, then standard error if apart
	// Guessed marks defaults or candidates, of which any may not exist.
	Guessed bool `json:"guessed,omitempty"`
	// None says why there is no file at all, such as an interactive job.
	None string `json:"none,omitempty"`
}

// Finished reports whether the attempt is over.
func (a *Attempt) Finished() bool { return a.Ending != EndingUnfinished }

// Clean reports whether nothing in the record hints at a failure. Clean
// attempts are stored compactly, and their output is not read.
func (a *Attempt) Clean() bool {
	if a.Ending != EndingCompleted || a.WorstStep.Failed() {
		return false
	}
	for i := range a.Steps {
		step := &a.Steps[i]
		if step.Ending == EndingMemoryLimit || step.Kind == StepLaunched && (step.Exit.Failed() || step.Ending == EndingFailed) {
			return false
		}
	}
	return true
}

// RunTime is how long a finished attempt ran.
func (a *Attempt) RunTime() time.Duration {
	if a.Start.IsZero() || a.End.Before(a.Start) {
		return 0
	}
	return a.End.Sub(a.Start)
}

// NodeHours is the attempt's run time times its share of its nodes.
func (a *Attempt) NodeHours() float64 {
	share := a.Share
	if share == 0 {
		share = 1
	}
	return a.RunTime().Hours() * float64(a.NodeCount) * share
}

// GPUHours is the attempt's run time times its GPUs.
func (a *Attempt) GPUHours() float64 { return a.RunTime().Hours() * float64(a.GPUs) }
