package model

import "time"

// Symptom is how an attempt looks on its own evidence, before any incident or
// admin revises its verdict. Incidents are inferred from symptoms and never
// from verdicts, or they would confirm themselves.
type Symptom struct {
	Cause Cause `json:"cause"`
	Blame Blame `json:"blame"`
	// Weak says that the cause rests on an exit status, aftermath or a catch-all.
	Weak bool `json:"weak,omitempty"`
	// OutputRead says that its output was seen, so that silence there means something.
	OutputRead bool   `json:"output_read,omitempty"`
	Rule       RuleID `json:"rule,omitempty"`
	// Signature is its error line with the numbers and paths masked, if it printed one.
	Signature string `json:"signature,omitempty"`
	// Exit is its exit code, or 128 plus the signal that ended it.
	Exit int `json:"exit,omitempty"`
	// Onset is when it broke, if the evidence puts that before its end.
	Onset    time.Time `json:"onset,omitzero"`
	Reporter string    `json:"reporter,omitempty"` // the first node to complain
	Suspects string    `json:"suspects,omitempty"` // a hostlist
}

// Observation is one attempt as the search for incidents sees it.
type Observation struct {
	ID        AttemptID `json:"id"`
	Job       string    `json:"job"`
	User      string    `json:"user"`
	Account   string    `json:"account,omitempty"`
	Name      string    `json:"name"`
	Partition string    `json:"partition"`
	Nodes     string    `json:"nodes"` // a hostlist
	Start     time.Time `json:"start"`
	// TimeLimit and CPUs tell apart runs of one name that do different work.
	TimeLimit time.Duration `json:"time_limit,omitempty"`
	CPUs      int           `json:"cpus,omitempty"`
	// At is when this became known: the attempt's end or, if it was Running, when
	// an error was seen in its output.
	At      time.Time `json:"at"`
	Running bool      `json:"running,omitempty"`
	Symptom Symptom   `json:"symptom"`
}
