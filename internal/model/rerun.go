package model

// RerunMethod is how a script runs a job again, or why it does not.
type RerunMethod string

// The methods.
const (
	RerunRequeue RerunMethod = "requeue" // the controller still has the job
	RerunSubmit  RerunMethod = "submit"  // with its recorded submit line
	RerunDone    RerunMethod = "done"    // it has been run again already
	RerunManual  RerunMethod = "manual"  // only its owner can
)

// Rerun is a failed job, and how to run it again.
type Rerun struct {
	ID   AttemptID   `json:"id"`
	Job  string      `json:"job"`
	User string      `json:"user"`
	How  RerunMethod `json:"how"`
	// Why explains RerunDone and RerunManual.
	Why string `json:"why,omitempty"`

	Attempt *Attempt `json:"-"`
}

// Resubmitter is a Dialect that can run jobs again.
type Resubmitter interface {
	// Resubmit returns lines of POSIX shell for jobs whose How is RerunRequeue or
	// RerunSubmit. It changes to RerunManual those that it cannot run. A line that
	// fails sets the shell's variable "failed".
	Resubmit(jobs []*Rerun) string
}
