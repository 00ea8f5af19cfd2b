package model

import (
	"context"
	"strings"
	"time"
)

// OwnReasonPrefix begins the reason of every drain that inquest makes.
const OwnReasonPrefix = "inquest:"

// OwnDrain reports whether the event is a drain by inquest. It follows from an
// incident, so it is not evidence. A node that then goes down keeps the reason.
func (e *NodeEvent) OwnDrain() bool {
	return e.Availability != NodeDown && strings.HasPrefix(e.Reason, OwnReasonPrefix)
}

// NodeController takes a scheduler's nodes out of service and returns them. No
// method sets a node down or ends a job.
type NodeController interface {
	// ReadNodes returns the present state of the named nodes. One on which a
	// drain would end a job has a Class, even if it is in service.
	ReadNodes(ctx context.Context, names []string) ([]Node, error)
	// DrainNodes replaces any reason that the nodes have. After an error, some may be drained.
	DrainNodes(ctx context.Context, names []string, reason string) error
	// UndrainNodes undoes a drain, and nothing else.
	UndrainNodes(ctx context.Context, names []string) error
	// CheckDrainRights says whether this user may drain nodes. It changes nothing.
	CheckDrainRights(ctx context.Context) CheckResult
}

// DrainStatus is what became of a decision to drain.
type DrainStatus string

// The statuses.
const (
	DrainDryRun     DrainStatus = "would-drain" // draining is not enabled
	DrainSkipped    DrainStatus = "skipped"     // a safeguard excludes the nodes
	DrainCapped     DrainStatus = "capped"      // it would have passed a cap
	DrainPending    DrainStatus = "pending"     // recorded, but not yet confirmed by the scheduler
	DrainAborted    DrainStatus = "aborted"     // the nodes or the incident changed while it was pending
	DrainFailed     DrainStatus = "failed"
	DrainDone       DrainStatus = "drained"
	DrainResumed    DrainStatus = "resumed"    // somebody else returned the nodes to service
	DrainOverridden DrainStatus = "overridden" // somebody else replaced the reason
	DrainReturning  DrainStatus = "returning"  // the incident was dismissed
	DrainReturned   DrainStatus = "returned"
)

// DrainStatuses lists every status of a drain.
func DrainStatuses() []DrainStatus {
	return []DrainStatus{
		DrainDryRun, DrainSkipped, DrainCapped, DrainPending, DrainAborted, DrainFailed,
		DrainDone, DrainResumed, DrainOverridden, DrainReturning, DrainReturned,
	}
}

// Active reports whether the nodes may now be drained with inquest's reason.
func (s DrainStatus) Active() bool { return s == DrainPending || s == DrainDone || s == DrainReturning }

// Drain is a decision about some of an incident's nodes. When they come to differ
// in their status, it is split into several with the same At.
type Drain struct {
	ID       int64       `json:"id"`
	Cluster  string      `json:"cluster"`
	Incident IncidentID  `json:"incident"`
	Nodes    string      `json:"nodes"` // a hostlist
	Status   DrainStatus `json:"status"`
	// At is when it was decided, and UpdatedAt when its status last changed.
	At        time.Time `json:"at"`
	UpdatedAt time.Time `json:"updated_at"`
	// Reason is the one that the scheduler is given.
	Reason string `json:"reason"`
	// Detail explains the status.
	Detail string `json:"detail,omitempty"`
	// JobsLostSince counts the incident's victims that started on the nodes after At.
	JobsLostSince int `json:"jobs_lost_since"`
}

// DrainState is whether a cluster's nodes are drained automatically.
type DrainState struct {
	Cluster string `json:"cluster"`
	// Enabled is the setting of the daemon that last watched the cluster.
	Enabled bool `json:"enabled"`
	// WatchedSince is when a daemon first looked for nodes to drain. Older evidence is history.
	WatchedSince time.Time `json:"watched_since,omitzero"`
	// Stop is set from when a cap is passed until an admin resets it.
	Stop    *DrainStop `json:"stop"`
	ResetAt time.Time  `json:"reset_at,omitzero"`
	ResetBy string     `json:"reset_by,omitempty"`
}

// DrainStop is why all draining has stopped.
type DrainStop struct {
	At       time.Time  `json:"at"`
	Incident IncidentID `json:"incident"`
	Detail   string     `json:"detail"`
}
