package model

import (
	"encoding/json"
	"time"
)

// AlertRecord is an alert as it is stored.
type AlertRecord struct {
	Alert Alert
	// Meta is private to package alerts: for example, which destinations were sent what.
	Meta []byte
}

// Dispatch is one message that waits for one destination.
type Dispatch struct {
	Number      int64 // rises with each dispatch of a cluster
	Destination string
	Alert       Alert
}

// AlertPlan is what one reading of the change log leads to. It commits as a whole.
type AlertPlan struct {
	Records    []AlertRecord
	Dispatches []Dispatch
	// Cursor is package alerts' own, and holds its position in the change log.
	Cursor []byte
}

// Feed is one of the sequences of messages in which a destination has a position.
type Feed string

// The feeds. They are apart so that a flood of verdicts delays no alert.
const (
	FeedAlerts   Feed = "alerts"   // its positions are numbers of dispatches
	FeedVerdicts Feed = "verdicts" // its positions are numbers of changes
)

// Delivery is how far one destination has got in one feed.
type Delivery struct {
	Cluster      string    `json:"cluster"`
	Destination  string    `json:"destination"`
	Feed         Feed      `json:"feed"`
	Position     int64     `json:"position"`
	DeliveredAt  time.Time `json:"delivered_at,omitzero"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Problem      string    `json:"problem,omitempty"`

	// The store counts these when it is read.
	Waiting int `json:"waiting"`
	Refused int `json:"refused"`
}

// Refusal is a message that a destination has permanently refused.
type Refusal struct {
	Cluster     string          `json:"cluster"`
	Destination string          `json:"destination"`
	Feed        Feed            `json:"feed"`
	Number      int64           `json:"number"`
	At          time.Time       `json:"at"`
	MessageID   string          `json:"message_id"`
	Reason      string          `json:"reason"`
	Message     json.RawMessage `json:"message"`
}

// Digest sums up a period.
type Digest struct {
	Attempts int
	// Failures has an entry for each pair of cause and blame that occurred.
	Failures []DigestLine
	// Incidents are those that were open at some time in the period.
	Incidents []Incident
}

// DigestLine is the failures of one cause and blame.
type DigestLine struct {
	Cause Cause
	Blame Blame
	Cost
}
