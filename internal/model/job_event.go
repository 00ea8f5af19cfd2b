package model

import (
	"cmp"
	"strconv"
	"time"
)

// JobEventKind is what a scheduler's log says happened to a job.
type JobEventKind string

// The kinds of job event.
const (
	JobLostNode      JobEventKind = "lost-node"
	JobPreempted     JobEventKind = "preempted"
	JobLaunchFailed  JobEventKind = "launch-failed"
	JobCleanupFailed JobEventKind = "cleanup-failed" // its epilog failed, or it could not be killed
	JobExited        JobEventKind = "exited"
)

// JobEvent is a line of a scheduler's log that says more about a job than
// accounting does. It belongs to the attempt that ran at its time, whichever
// source recorded that. Job, Time, Kind and Node identify it.
type JobEvent struct {
	// Job is as its user types it, or its raw id. Family is the number that it begins with.
	Job    string       `json:"job"`
	Family int64        `json:"family"`
	Time   time.Time    `json:"time"`
	Kind   JobEventKind `json:"kind"`
	Node   string       `json:"node,omitempty"`
	By     string       `json:"by,omitempty"`   // the job that preempted it
	Code   int          `json:"code,omitempty"` // that it exited with
	Text   string       `json:"text"`
	File   string       `json:"file,omitempty"`
	Line   int64        `json:"line,omitempty"`
}

// LogSlack is how far apart a scheduler's log and its accounting may put one moment.
const LogSlack = 3 * time.Second

// RawJob spells the scheduler's own number for the job.
func (a *Attempt) RawJob() string { return strconv.FormatInt(a.ID.Raw, 10) }

// Concerns reports whether the event is about that finished attempt.
func (e *JobEvent) Concerns(a *Attempt) bool {
	const longestCleanup = 15 * time.Minute
	from, until := a.End, a.End
	switch e.Kind {
	case JobLaunchFailed:
		from = cmp.Or(a.Start, a.End)
	case JobCleanupFailed:
		until = a.End.Add(longestCleanup)
	}
	named := e.Job == a.Job || a.ID.Part == 0 && e.Job == a.RawJob()
	return named && !e.Time.Before(from.Add(-LogSlack)) && !e.Time.After(until.Add(LogSlack))
}

// Apply completes an attempt from one of its events. It only makes an ending
// more exact: it never turns a job's own failure into the system's.
func (a *Attempt) Apply(e *JobEvent) {
	stopped := a.Ending == EndingRequeued || a.Ending == EndingCancelled && a.CancelledBy.UID == 0
	switch {
	case e.Kind == JobLostNode && (a.Ending == EndingNodeLost || a.Ending == EndingResized):
		fill(&a.FailedNode, e.Node)
	case e.Kind == JobLostNode && a.Ending == EndingRequeued:
		a.Ending, a.FailedNode = EndingNodeLost, e.Node
	case e.Kind == JobPreempted && (stopped || a.Ending == EndingPreempted):
		a.Ending = EndingPreempted
	case e.Kind == JobLaunchFailed && (stopped || a.Ending == EndingNodeLost):
		a.Ending, a.FailedNode = EndingLaunchFailed, cmp.Or(e.Node, a.FailedNode)
	case e.Kind == JobExited && a.Exit.Folded && a.Exit.Code == e.Code%128:
		a.Exit = Exit{Known: true, Code: e.Code}
	}
}
