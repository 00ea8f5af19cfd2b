package model

import "time"

// MailStatus is how far a mail to a user has got.
type MailStatus string

// The statuses.
const (
	MailUnsent  MailStatus = "unsent" // nobody has asked for it to be sent
	MailQueued  MailStatus = "queued"
	MailSent    MailStatus = "sent"
	MailFailed  MailStatus = "failed"  // the server refused it
	MailExpired MailStatus = "expired" // the server could not be reached in time
)

// MailStatuses lists every status of a mail.
func MailStatuses() []MailStatus {
	return []MailStatus{MailUnsent, MailQueued, MailSent, MailFailed, MailExpired}
}

// Notice tells one owner of the jobs that an incident cost them.
type Notice struct {
	Cluster  string     `json:"cluster"`
	Incident IncidentID `json:"incident"`
	User     string     `json:"user"`
	// To is empty if no mail domain is set.
	To      string     `json:"to"`
	Jobs    []string   `json:"jobs"`
	Subject string     `json:"subject"`
	Body    string     `json:"body"`
	Status  MailStatus `json:"status"`
	SentAt  *time.Time `json:"sent_at"`
	Problem string     `json:"problem,omitempty"`
}

// JobMail is a mail that a scheduler wants sent about a job.
type JobMail struct {
	// Job is spelt as its user types it. An array's own number stands for all of its tasks.
	Job string `json:"job"`
	// Failed asks for the post-mortem.
	Failed  bool   `json:"failed"`
	Subject string `json:"subject"`
	// Recipient is the user's own, unchecked text.
	Recipient string `json:"recipient"`
}

// Mail is an entry of a cluster's mail queue: a notice, or a mail about jobs.
type Mail struct {
	Cluster string `json:"cluster"`
	// Key identifies it, and becomes its Message-ID.
	Key      string     `json:"key"`
	Status   MailStatus `json:"status"`
	QueuedAt time.Time  `json:"queued_at"`
	// Due is when a queued one is next tried.
	Due      time.Time `json:"due"`
	Attempts int       `json:"attempts,omitempty"`
	SentAt   time.Time `json:"sent_at,omitzero"`
	Problem  string    `json:"problem,omitempty"`

	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body,omitempty"`
	// Incident and User are set for a notice.
	Incident IncidentID `json:"incident,omitempty"`
	User     string     `json:"user,omitempty"`
	// Jobs are those of a notice, or those whose post-mortems are to make the body.
	Jobs []string `json:"jobs,omitempty"`
	// Tasks counts the mails about an array that it stands for.
	Tasks int `json:"tasks,omitempty"`
}
