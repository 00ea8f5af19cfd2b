package model

import "fmt"

// RuleID names a rule of the catalogue. Ids are stored, so they never change.
type RuleID string

// Role is what a message means for the search for a cause.
type Role string

// The roles.
const (
	RoleCause     Role = "cause"
	RoleAftermath Role = "aftermath" // follows a failure; its Cause is at best a fallback
	RoleHarmless  Role = "harmless"  // healthy jobs print it too
	RoleEnding    Role = "ending"    // the scheduler ended the job; what follows is aftermath
	RoleWitness   Role = "witness"   // a survivor's view of a peer's death; a cause only if none died
	RoleRecovery  Role = "recovery"  // the program finished, or got past earlier errors
)

// Severity is how a message bears on the process that prints it.
type Severity string

// The severities.
const (
	SeverityWarning Severity = "warning" // jobs often carry on
	SeverityError   Severity = "error"   // it may be caught
	SeverityFatal   Severity = "fatal"   // a process died
)

// Context says where a message's reason stands, if not in its own line.
type Context string

// The places.
const (
	ContextAbove Context = "above" // it is printed after the reason, as an abort's banner is
	ContextBelow Context = "below" // it heads the reason
	ContextBox   Context = "box"   // the two share a frame of punctuation
	// ContextAround is for a catch-all, whose reason may stand on either side.
	ContextAround Context = "around"
)

// Heads reports whether the reason may stand below the message.
func (c Context) Heads() bool { return c == ContextBelow || c == ContextAround }

// Medium is the kind of text that a rule applies to.
type Medium string

// The media.
const (
	MediumOutput  Medium = "output"
	MediumNodeLog Medium = "node-log"
)

// Rule is one entry of the catalogue: a family of messages, and what they mean.
type Rule struct {
	ID     RuleID `json:"id" yaml:"id"`
	Medium Medium `json:"medium" yaml:"medium"` // output, unless given
	// Patterns are RE2, matched against one cleaned line. Named groups are the
	// captures: node, peer, rank, device, bytes, limit, job, time, detail, exit. The node
	// is who reports, and the peer is who is accused.
	Patterns []string `json:"patterns" yaml:"patterns"`
	// Unless holds patterns that keep the rule from matching a line.
	Unless []string `json:"unless,omitempty" yaml:"unless"`
	Cause  Cause    `json:"cause" yaml:"cause"`
	Role   Role     `json:"role" yaml:"role"`             // cause, unless given
	Blame  Blame    `json:"blame,omitempty" yaml:"blame"` // the cause's own, unless given
	// General marks a catch-all, which yields a line to any specific rule.
	General bool `json:"general,omitempty" yaml:"general"`
	// Severity is how the message bears on the process: error, unless given.
	Severity Severity `json:"severity" yaml:"severity"`
	// Late marks a message that is printed only when its step ends, so that it
	// outranks the errors before it.
	Late bool `json:"late,omitempty" yaml:"late"`
	// Context says which neighbouring lines are quoted with the message.
	Context Context `json:"context,omitempty" yaml:"context"`
	// Overflow is the cause if the captured bytes are negative or absurd: app-error, unless given.
	Overflow Cause `json:"overflow,omitempty" yaml:"overflow"`
	// Needs makes the rule count only if one of these matched in the same file.
	Needs []RuleID `json:"needs,omitempty" yaml:"needs"`
	// Excuses are rules of which each match of this one accounts for one match.
	Excuses []RuleID `json:"excuses,omitempty" yaml:"excuses"`
	// Incident, on a node-log rule, is the kind of incident that the line is
	// evidence for: node, link or switch.
	Incident IncidentKind `json:"incident,omitempty" yaml:"incident"`
	// Confidence is what the message alone warrants: high, unless given.
	Confidence  Confidence `json:"confidence" yaml:"confidence"`
	Explanation string     `json:"explanation" yaml:"explanation"`
	Advice      []Advice   `json:"advice,omitempty" yaml:"advice"`
	// Doubt says when the fault is not the user's, and what would settle that.
	Doubt    []Advice `json:"doubt,omitempty" yaml:"doubt"`
	Source   string   `json:"source,omitempty" yaml:"source"` // a link
	Examples Examples `json:"examples" yaml:"examples"`

	// Origin is where the rule is written. The loader sets it.
	Origin RuleOrigin `json:"origin" yaml:"-"`
}

// RuleOrigin is a rule's place in its file.
type RuleOrigin struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Site bool   `json:"site"` // as opposed to built in
}

func (o RuleOrigin) String() string { return fmt.Sprintf("%s:%d", o.File, o.Line) }

// Examples are lines that a rule must, and must not, claim.
type Examples struct {
	Match   []string `json:"match" yaml:"match"`
	NoMatch []string `json:"no_match,omitempty" yaml:"no_match"`
}

// RuleBook looks rules up. A stored finding may name a rule that is gone.
type RuleBook interface {
	Rule(id RuleID) (*Rule, bool)
}
