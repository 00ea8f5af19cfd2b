package model

import "time"

// IncidentID numbers the incidents of one cluster, from 1.
type IncidentID int64

// IncidentKind is what broke.
type IncidentKind string

// The kinds of incident.
const (
	IncidentSwitch  IncidentKind = "switch"
	IncidentLink    IncidentKind = "link"
	IncidentNode    IncidentKind = "node"
	IncidentOutage  IncidentKind = "outage"
	IncidentService IncidentKind = "service"
)

// IncidentKinds lists every kind of incident.
func IncidentKinds() []IncidentKind {
	return []IncidentKind{IncidentSwitch, IncidentLink, IncidentNode, IncidentOutage, IncidentService}
}

// IncidentStatus is where an incident stands.
type IncidentStatus string

// The statuses.
const (
	IncidentOpen         IncidentStatus = "open"
	IncidentAcknowledged IncidentStatus = "acknowledged" // and still open
	IncidentResolved     IncidentStatus = "resolved"
	IncidentDismissed    IncidentStatus = "dismissed" // it was no fault; it has no victims
	// IncidentWithdrawn means that later facts explained it away, or made it part
	// of another. It has no victims and is in no list, but keeps its id.
	IncidentWithdrawn IncidentStatus = "withdrawn"
)

// Incident is one fault of the system that hits or threatens jobs.
type Incident struct {
	ID        IncidentID `json:"id"`
	Revision  int        `json:"revision"`
	UpdatedAt time.Time  `json:"updated_at"`

	Cluster string       `json:"cluster"`
	Kind    IncidentKind `json:"kind"`
	Name    string       `json:"name"`
	// Signature is the masked error line that its jobs share, if that is what it rests on.
	// Name, Summary and Evidence may repeat it.
	Signature string         `json:"signature,omitempty"`
	Nodes     string         `json:"nodes"` // a hostlist
	Status    IncidentStatus `json:"status"`
	// Declared marks one that an admin recorded. The detector leaves it alone.
	Declared bool `json:"declared,omitempty"`
	// Cause is what its victims died of.
	Cause Cause `json:"cause"`

	FirstSeen  time.Time  `json:"first_seen"`
	DetectedAt time.Time  `json:"detected_at"`
	ResolvedAt *time.Time `json:"resolved_at"`

	Jobs          []string    `json:"jobs"`
	VerdictIDs    []AttemptID `json:"verdict_ids"`
	JobCount      int         `json:"job_count"` // also for callers who may not see them all
	UserCount     int         `json:"user_count"`
	AccountCount  int         `json:"account_count"`
	NodeHoursLost float64     `json:"node_hours_lost"`
	GPUHoursLost  float64     `json:"gpu_hours_lost"`

	Confidence Confidence `json:"confidence"`
	// Summary names no job and no user: everyone may read it.
	Summary  string     `json:"summary"`
	Evidence []Evidence `json:"evidence"`

	// Actions is what admins have said of it, oldest first.
	Actions []IncidentAction `json:"actions"`
	// MergedInto is the incident that a withdrawn one turned out to be part of.
	MergedInto *IncidentID `json:"merged_into,omitempty"`
}

// Action is something that an admin can say of an incident.
type Action string

// The actions.
const (
	ActionAcknowledge Action = "acknowledge"
	ActionResolve     Action = "resolve"
	ActionDismiss     Action = "dismiss"
)

// Actions lists every action.
func Actions() []Action { return []Action{ActionAcknowledge, ActionResolve, ActionDismiss} }

// IncidentAction records who said what of an incident.
type IncidentAction struct {
	Action Action    `json:"action"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Note   string    `json:"note,omitempty"`
}

// Victim is an attempt that an incident claims, and what it lost.
type Victim struct {
	ID   AttemptID
	Job  string
	User Actor
	// End is zero while it still runs.
	End                 time.Time
	NodeHours, GPUHours float64
}

// Open reports whether the fault is thought to last.
func (i *Incident) Open() bool {
	return i.Status == IncidentOpen || i.Status == IncidentAcknowledged
}

// Void reports whether it turned out to be no fault of its own.
func (i *Incident) Void() bool {
	return i.Status == IncidentDismissed || i.Status == IncidentWithdrawn
}

// ClosedAt returns when an admin first resolved or dismissed it, or the zero time.
func (i *Incident) ClosedAt() time.Time {
	for _, action := range i.Actions {
		if action.Action != ActionAcknowledge {
			return action.At
		}
	}
	return time.Time{}
}

// Threatens reports whether it endangers a job of that many nodes that runs on
// its own. The fabric is nothing to a job on one node.
func (i *Incident) Threatens(nodeCount int) bool {
	return nodeCount > 1 || i.Cause != CauseFabric
}

// List fills in Jobs and VerdictIDs. A job that lost several attempts is named once.
func (i *Incident) List(victims []Victim) {
	i.Jobs, i.VerdictIDs = make([]string, 0, len(victims)), make([]AttemptID, len(victims))
	named := make(map[string]bool, len(victims))
	for n, victim := range victims {
		if i.VerdictIDs[n] = victim.ID; !named[victim.Job] {
			i.Jobs, named[victim.Job] = append(i.Jobs, victim.Job), true
		}
	}
}
