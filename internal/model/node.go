package model

import "time"

// Availability is whether a node can take jobs.
type Availability string

// The availabilities.
const (
	NodeInService Availability = "in-service"
	NodeDraining  Availability = "draining" // takes no new job, but still runs some
	NodeDrained   Availability = "drained"
	NodeDown      Availability = "down"
)

// ReasonClass groups the free text for which a node is out of service. The
// collector knows its scheduler's phrases; the site's patterns add maintenance.
type ReasonClass string

// The classes of reason.
const (
	ReasonNotResponding ReasonClass = "not-responding"
	ReasonRebooted      ReasonClass = "rebooted" // unexpectedly
	ReasonLaunch        ReasonClass = "launch"   // a prolog, or the start of a job, failed
	ReasonCleanup       ReasonClass = "cleanup"  // an epilog failed, or a job could not be killed
	ReasonHealthCheck   ReasonClass = "health-check"
	ReasonRegistration  ReasonClass = "registration" // less memory, CPUs or GPUs than configured
	ReasonMaintenance   ReasonClass = "maintenance"
	ReasonPowerSaving   ReasonClass = "power-saving"
	// ReasonResumeTimeout is a node that was asleep to save power, and did not wake.
	ReasonResumeTimeout ReasonClass = "resume-timeout"
	ReasonOther         ReasonClass = "other"
)

// ReasonClasses lists every class of reason.
func ReasonClasses() []ReasonClass {
	return []ReasonClass{
		ReasonNotResponding, ReasonRebooted, ReasonLaunch, ReasonCleanup, ReasonHealthCheck,
		ReasonRegistration, ReasonMaintenance, ReasonPowerSaving, ReasonResumeTimeout, ReasonOther,
	}
}

// Planned reports whether the class is no fault.
func (c ReasonClass) Planned() bool { return c == ReasonMaintenance || c == ReasonPowerSaving }

// NodeEvent is a period in which a node was out of service. Node and Start
// identify it. One outage can be several events, one for each state or reason.
type NodeEvent struct {
	Node         string       `json:"node"`
	Start        time.Time    `json:"start"`
	End          time.Time    `json:"end,omitzero"` // zero while it lasts
	Availability Availability `json:"availability"`
	State        string       `json:"state"` // the scheduler's word
	Reason       string       `json:"reason"`
	Class        ReasonClass  `json:"class"`
	By           string       `json:"by,omitempty"`
	// Observed marks an event that was drawn from snapshots rather than from the
	// scheduler's history. Its Start is when the reason was set, whereas the
	// history may record a drain only when the node's last job ends.
	Observed bool `json:"observed,omitempty"`
}

// AsNode returns the node's state during the event.
func (e *NodeEvent) AsNode() Node {
	return Node{Name: e.Node, Availability: e.Availability, State: e.State, Reason: e.Reason, Class: e.Class, By: e.By, Since: e.Start}
}

// Node is a node's present state.
type Node struct {
	Name         string       `json:"name"`
	Availability Availability `json:"availability"`
	State        string       `json:"state"`
	Reason       string       `json:"reason,omitempty"`
	Class        ReasonClass  `json:"class,omitempty"`
	By           string       `json:"by,omitempty"`
	Since        time.Time    `json:"since,omitzero"` // zero if the scheduler does not say
	Partitions   []string     `json:"partitions,omitempty"`
	Address      string       `json:"address,omitempty"` // if it differs from Name
	CPUs         int          `json:"cpus,omitempty"`
	GPUs         int          `json:"gpus,omitempty"`
	Memory       int64        `json:"memory,omitempty"` // bytes
}

// NodeSnapshot is the state of a cluster's nodes at one moment. The pipeline
// turns the changes between snapshots into observed events.
type NodeSnapshot struct {
	At    time.Time
	Nodes []Node
	// Partial says that a node missing from it may still exist.
	Partial bool
}

// Maintenance is a period in which nodes are expected to be disturbed.
type Maintenance struct {
	Name  string    `json:"name"`            // with Start, identifies it
	Nodes string    `json:"nodes,omitempty"` // a hostlist; empty is every node
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	By    string    `json:"by,omitempty"`
}

// Switch is one switch and what hangs on it. A node may hang on several.
type Switch struct {
	Name     string   `json:"name"`
	Nodes    string   `json:"nodes,omitempty"`    // a hostlist of the nodes cabled to it
	Switches []string `json:"switches,omitempty"` // those below it
}

// Topology is one source's map of the fabric.
type Topology struct {
	Switches []Switch `json:"switches"`
	// Addresses resolves what job output names to hosts: "lid:23", "10.1.0.7".
	Addresses map[string]string `json:"addresses,omitempty"`
	// Others are the source's further maps, where partitions have their own. The
	// store returns each as a Topology by itself.
	Others []Topology `json:"others,omitempty"`
}

// SwitchCount counts the switches of all of the source's maps.
func (t *Topology) SwitchCount() int {
	count := len(t.Switches)
	for i := range t.Others {
		count += len(t.Others[i].Switches)
	}
	return count
}
