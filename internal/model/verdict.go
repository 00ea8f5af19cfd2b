package model

import "time"

// Verdict is the post-mortem of one attempt.
type Verdict struct {
	ID        AttemptID `json:"id"`
	Revision  int       `json:"revision"`
	UpdatedAt time.Time `json:"updated_at"`

	Cluster   string     `json:"cluster"`
	Job       string     `json:"job"`
	Attempt   int        `json:"attempt"`
	Name      string     `json:"name"`
	User      string     `json:"user"`
	Account   string     `json:"account"`
	Partition string     `json:"partition"`
	State     string     `json:"state"`
	ExitCode  *int       `json:"exit_code"` // null if unknown, or if a signal ended it
	Signal    *int       `json:"signal"`
	Nodes     string     `json:"nodes"`
	NodeCount int        `json:"node_count"`
	Submit    *time.Time `json:"submit"`
	Start     *time.Time `json:"start"`
	End       *time.Time `json:"end"`

	Judgement
	// Corroborated says that the system is blamed on evidence that the job's owner
	// cannot write. Refunds and actions rest only on such verdicts.
	Corroborated bool        `json:"corroborated"`
	Incident     *IncidentID `json:"incident"`
	// Delay is set only for a job that waits, or that runs but has stopped.
	Delay *Delay `json:"delay,omitempty"`
}

// Judgement is the part of a verdict that output alone can also yield.
// Its lists are never null in JSON.
type Judgement struct {
	Cause      Cause       `json:"cause"`
	Blame      Blame       `json:"blame"`
	Confidence Confidence  `json:"confidence"`
	Summary    string      `json:"summary"`
	Suspects   string      `json:"suspects"` // a hostlist
	Evidence   []Evidence  `json:"evidence"`
	Advice     []Advice    `json:"advice"`
	Unchecked  []Unchecked `json:"unchecked"`
}

// FileVerdict is what `inquest scan` says of one file.
type FileVerdict struct {
	File string `json:"file"`
	Judgement
}

// EvidenceSource is where evidence came from, or could not be had.
type EvidenceSource string

// The sources of evidence.
const (
	SourceAccounting   EvidenceSource = "accounting"
	SourceOutput       EvidenceSource = "output"
	SourceNodeEvents   EvidenceSource = "node-events"
	SourceSchedulerLog EvidenceSource = "scheduler-log"
	SourceNodeLogs     EvidenceSource = "node-logs"
	SourceFabric       EvidenceSource = "fabric"
	SourceIncidents    EvidenceSource = "incidents"
	SourceEarlierRuns  EvidenceSource = "earlier-runs"
	SourceQueue        EvidenceSource = "queue"
	SourceUsage        EvidenceSource = "usage" // of a running job's CPUs and files
	SourceAdmin        EvidenceSource = "admin"
	SourceComment      EvidenceSource = "comment" // which the job's owner wrote
)

// Evidence is one fact that a reader can check.
type Evidence struct {
	Time   time.Time      `json:"time,omitzero"`
	Source EvidenceSource `json:"source"`
	Node   string         `json:"node,omitempty"` // a hostlist
	File   string         `json:"file,omitempty"`
	Line   int64          `json:"line,omitempty"`
	Rule   RuleID         `json:"rule,omitempty"`
	Text   string         `json:"text"`
}

// Advice is one thing to do.
type Advice struct {
	Text    string `json:"text" yaml:"text"`
	Command string `json:"command,omitempty" yaml:"command"`
}

// Unchecked is evidence that could not be had, and why.
type Unchecked struct {
	Source EvidenceSource `json:"source"`
	Reason string         `json:"reason"`
}

// Overruling is an admin's word on a verdict. It outranks all evidence.
type Overruling struct {
	Cause Cause     `json:"cause"`
	Blame Blame     `json:"blame"`
	Note  string    `json:"note,omitempty"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
}

// OptionalTime returns nil for the zero time, which JSON then shows as null.
func OptionalTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
