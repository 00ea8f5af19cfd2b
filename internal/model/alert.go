package model

import "time"

// MessageVersion is the version of the JSON that destinations receive. It
// rises only if a field is removed or changes its meaning.
const MessageVersion = 1

// AlertKind is what an alert is about.
type AlertKind string

// The kinds of alert. Consumers are told to expect new ones.
const (
	AlertIncident  AlertKind = "incident"
	AlertNodes     AlertKind = "nodes"
	AlertSource    AlertKind = "source"  // a source or the store is failing
	AlertActions   AlertKind = "actions" // a cap has stopped all draining
	AlertDigest    AlertKind = "digest"
	AlertHeartbeat AlertKind = "heartbeat"
	AlertTest      AlertKind = "test" // from `inquest check --send`, which ignores routes
)

// AlertKinds lists the kinds that a route can name.
func AlertKinds() []AlertKind {
	return []AlertKind{AlertIncident, AlertNodes, AlertSource, AlertActions, AlertDigest, AlertHeartbeat}
}

// AlertSeverity is how soon somebody should look.
type AlertSeverity string

// The severities.
const (
	AlertInfo     AlertSeverity = "info"
	AlertWarning  AlertSeverity = "warning"
	AlertCritical AlertSeverity = "critical"
)

// AlertSeverities lists every severity, the mildest first.
func AlertSeverities() []AlertSeverity {
	return []AlertSeverity{AlertInfo, AlertWarning, AlertCritical}
}

// AlertStatus is whether an alert's fault lasts.
type AlertStatus string

// The statuses.
const (
	AlertFiring   AlertStatus = "firing"
	AlertResolved AlertStatus = "resolved"
	AlertNotice   AlertStatus = "notice" // not about a fault, so it never resolves
)

// AlertEvent is the latest thing about an alert that was worth a message.
type AlertEvent string

// The events.
const (
	EventOpened   AlertEvent = "opened"
	EventWorsened AlertEvent = "worsened"
	EventDrained  AlertEvent = "drained" // inquest has drained nodes of its incident
	EventResolved AlertEvent = "resolved"
	EventFolded   AlertEvent = "folded" // the fault lasts, under its incident's alert
)

// Labels are the fields of an alert that routes match on, and that
// can change while it fires.
type Labels struct {
	Kind     AlertKind     `json:"kind"`
	Severity AlertSeverity `json:"severity"`
}

// Alert is the report of one fault to admins. Its lists are never null in JSON.
type Alert struct {
	Version int `json:"version"`
	// Key is opaque, and stays the same from the first message to the last.
	Key       string    `json:"key"`
	Revision  int       `json:"revision"`
	OpenedAt  time.Time `json:"opened_at"` // when it was first raised; it never changes
	UpdatedAt time.Time `json:"updated_at"`

	Cluster string `json:"cluster"`
	Labels
	// Formerly is set in a message whose destination was last sent other labels.
	Formerly Labels      `json:"formerly,omitzero"`
	Status   AlertStatus `json:"status"`
	Event    AlertEvent  `json:"event"`

	Title      string     `json:"title"`
	Summary    string     `json:"summary"`
	Since      time.Time  `json:"since"`
	ResolvedAt *time.Time `json:"resolved_at"`

	Nodes      string      `json:"nodes"` // a hostlist
	Partitions []string    `json:"partitions"`
	Incident   *IncidentID `json:"incident"`
	Source     string      `json:"source,omitempty"`
	Cost       *Cost       `json:"cost,omitempty"`

	// Drains are the latest of its incident.
	Drains   []Drain    `json:"drains,omitempty"`
	Evidence []Evidence `json:"evidence"`
	Advice   []Advice   `json:"advice"`
	URL      string     `json:"url"`

	SilencedBy SilenceID `json:"silenced_by,omitempty"`
}

// Cost is what a fault, or a period's failures, threw away. Its hours are upper bounds.
type Cost struct {
	Jobs          int     `json:"jobs"`
	Users         int     `json:"users,omitempty"`
	NodeHoursLost float64 `json:"node_hours_lost"`
	GPUHoursLost  float64 `json:"gpu_hours_lost"`
}

// VerdictMessage is a verdict as it is published.
type VerdictMessage struct {
	Version int `json:"version"`
	// Backfill marks a verdict on a job that ended before the daemon watched.
	Backfill bool `json:"backfill"`
	Verdict
}

// SilenceID numbers the silences of one cluster, from 1.
type SilenceID int64

// Silence holds back the alerts that match all of its fields that are set.
type Silence struct {
	ID      SilenceID `json:"id"`
	Cluster string    `json:"cluster"`

	Key       string     `json:"key,omitempty"`
	Kind      AlertKind  `json:"kind,omitempty"`
	Incident  IncidentID `json:"incident,omitempty"`
	Nodes     string     `json:"nodes,omitempty"` // a hostlist, which must hold all of the alert's nodes
	Partition string     `json:"partition,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	By        string    `json:"by"`
	Comment   string    `json:"comment,omitempty"`
}

// MatchesAll reports whether the silence names nothing, and so holds back every alert.
func (s *Silence) MatchesAll() bool {
	return s.Key == "" && s.Kind == "" && s.Incident == 0 && s.Nodes == "" && s.Partition == ""
}
