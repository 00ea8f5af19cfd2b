package model

import (
	"slices"
	"time"
)

// DelayReason is why a job does not start or does not progress, in words that belong to no one scheduler.
type DelayReason string

// The reasons for which a job merely waits.
const (
	DelayTurn        DelayReason = "turn" // others come first, or use the nodes
	DelayBeginTime   DelayReason = "begin-time"
	DelayDependency  DelayReason = "dependency"
	DelayUserHold    DelayReason = "user-hold"
	DelayLimit       DelayReason = "limit" // that running jobs use up
	DelayReservation DelayReason = "reservation"
	DelayMaintenance DelayReason = "maintenance" // its nodes are out of service for planned work
	DelayLicense     DelayReason = "license"
	DelaySuspended   DelayReason = "suspended"
	DelayOther       DelayReason = "other"
)

// The reasons for which a job will not start unless someone acts.
const (
	DelayDependencyFailed DelayReason = "dependency-failed"
	DelayLaunchFailed     DelayReason = "launch-failed"
	DelayAdminHold        DelayReason = "admin-hold"
	DelayOverLimit        DelayReason = "over-limit"
	DelayTooLarge         DelayReason = "too-large"
	DelayNotAllowed       DelayReason = "not-allowed"
	DelayAllocationSpent  DelayReason = "allocation-spent"
	DelayPartitionClosed  DelayReason = "partition-closed"
	DelayNodesDown        DelayReason = "nodes-down"
)

// The reasons for which a running job counts as stopped.
const (
	DelayOutputStopped DelayReason = "output-stopped"
	DelayAfterError    DelayReason = "stopped-after-error"
)

// StuckReasons lists the reasons of blocked jobs, and then those of stopped ones.
func StuckReasons() []DelayReason {
	return []DelayReason{
		DelayLaunchFailed, DelayNodesDown, DelayPartitionClosed, DelayAdminHold, DelayDependencyFailed,
		DelayOverLimit, DelayTooLarge, DelayNotAllowed, DelayAllocationSpent, DelayAfterError, DelayOutputStopped,
	}
}

// Stopped reports whether the reason is that of a running job that makes no progress.
func (r DelayReason) Stopped() bool { return r == DelayOutputStopped || r == DelayAfterError }

// Blocks reports whether a job that waits for this reason will not start unless someone acts.
func (r DelayReason) Blocks() bool { return !r.Stopped() && slices.Contains(StuckReasons(), r) }

// Delay is the part of a verdict that only waiting and stopped jobs have.
type Delay struct {
	Reason DelayReason `json:"reason"`
	// ClearsByItself is null if that is not known.
	ClearsByItself *bool     `json:"clears_by_itself"`
	Since          time.Time `json:"since"`
	// ExpectedStart is the scheduler's own estimate, and null if it has none.
	ExpectedStart *time.Time `json:"expected_start"`
	Holding
}

// Holding is what blocked jobs ask for, or what stopped jobs hold and have used since they stopped.
type Holding struct {
	// Jobs counts each task of an array.
	Jobs      int     `json:"jobs"`
	Nodes     int     `json:"nodes"`
	GPUs      int     `json:"gpus"`
	NodeHours float64 `json:"node_hours_burning"`
	GPUHours  float64 `json:"gpu_hours_burning"`
}

// Add adds another's figures.
func (h *Holding) Add(other Holding) {
	h.Jobs, h.Nodes, h.GPUs = h.Jobs+other.Jobs, h.Nodes+other.Nodes, h.GPUs+other.GPUs
	h.NodeHours, h.GPUHours = h.NodeHours+other.NodeHours, h.GPUHours+other.GPUHours
}

// DelayedJob is a job that waits or has stopped. While it waits, its attempt's sizes are those that it asks for.
type DelayedJob struct {
	Attempt Attempt `json:"attempt"`
	Wait
	// Tasks is how many of an array's tasks it stands for, or else 1.
	Tasks int `json:"tasks"`
	// Since is its submission or requeue or, if it has stopped, its last output.
	Since         time.Time `json:"since"`
	ExpectedStart time.Time `json:"expected_start,omitzero"`
	// FailedLaunch and FailedOn are the attempt after which it was held, and its nodes.
	FailedLaunch AttemptID `json:"failed_launch,omitzero"`
	FailedOn     string    `json:"failed_on,omitempty"`
}

// Holding returns what the job asks for or, if it has stopped, what it has used up until now.
func (j *DelayedJob) Holding(now time.Time) Holding {
	h := Holding{Jobs: j.Tasks, Nodes: j.Tasks * j.Attempt.NodeCount, GPUs: j.Tasks * j.Attempt.GPUs}
	if j.Reason.Stopped() {
		idle := Attempt{Start: j.Since, End: now, NodeCount: j.Attempt.NodeCount, Share: j.Attempt.Share, GPUs: j.Attempt.GPUs}
		h.NodeHours, h.GPUHours = idle.NodeHours(), idle.GPUHours()
	}
	return h
}
