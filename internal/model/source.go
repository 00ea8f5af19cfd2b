package model

import (
	"context"
	"time"
)

// Facts is one batch from a source. Any field may be empty, and any fact may
// come twice or late: the pipeline stores each by its identity.
type Facts struct {
	Attempts    []Attempt // finished ones
	Live        *LiveJobs
	Queue       *Queue
	JobEvents   []JobEvent
	NodeEvents  []NodeEvent
	Nodes       *NodeSnapshot
	Maintenance []Maintenance
	Topology    *Topology
	NodeLogs    []NodeLog
	Signals     []Signal
	// Survey and Counters are not stored, but judged into Signals on their way in.
	Survey   *FabricSurvey
	Counters *CounterReading
	Skipped  []Skipped

	// Cursor, unless nil, is stored with the batch and handed to the next Poll.
	Cursor []byte
	// Backfill marks history from before the daemon watched, which neither
	// counts in rates nor pages anyone for what is over.
	Backfill bool
}

// LiveJobs is every started attempt that the scheduler's controller knows at
// one moment, finished or not. It supplies the output paths that accounting
// lacks, and says what is still running.
type LiveJobs struct {
	At       time.Time
	Attempts []Attempt
}

// Skipped is a piece of input that could not be read. The rest was kept.
type Skipped struct {
	File   string `json:"file"` // or the command that printed it
	Line   int64  `json:"line,omitempty"`
	Reason string `json:"reason"`
	// Gap says that an unknown number of records is missing, not just one.
	Gap bool `json:"gap,omitempty"`
}

// Poll is what a source is asked.
type Poll struct {
	Now    time.Time
	Cursor []byte    // nil the first time
	Since  time.Time // how far back history is wanted
	// Nodes and Topologies are what the scheduler last reported. Only the sources
	// of node logs and of the fabric get them, and must not change them.
	Nodes      []Node
	Topologies []Topology
	// Emit stores a batch durably. After an error the source must return it,
	// and will be handed the last stored cursor again.
	Emit func(Facts) error
}

// Progress is where a source stands after a poll.
type Progress struct {
	// Behind asks to be polled again at once: history remains to be fetched.
	Behind bool
	// Backfilled is the share of the wanted history that is fetched, from 0 to 1.
	Backfilled float64
	// Blind says why the source, though it answers, cannot see all that it should.
	Blind string
}

// Source is a collector that the daemon polls. Poll is never called
// concurrently with itself, does a bounded amount of work, and ends with ctx.
type Source interface {
	// Name is short and constant, such as "slurm-jobs": it labels metrics and keys the cursor.
	Name() string
	Poll(ctx context.Context, poll Poll) (Progress, error)
}

// JobFinder asks a scheduler about single jobs, outside the polling.
// Its methods may be called at any time, concurrently.
type JobFinder interface {
	// FindJob returns every attempt of a job as its user types it, with the
	// state and events of its nodes. A job that does not exist gives no facts.
	// What it may not or cannot see, it lists as unchecked.
	FindJob(ctx context.Context, job string) (Facts, []Unchecked, error)
	// EarlierRuns returns, with their peak memory, the newest few successful
	// runs that share a user and a name with each of the attempts, in one batch.
	EarlierRuns(ctx context.Context, attempts []Attempt) ([]Attempt, error)
}

// Dialect spells advice in one scheduler's words. Every result is safe to
// paste into a shell.
type Dialect interface {
	// AskMemory and AskTime return submit options, such as "--mem=4G".
	AskMemory(attempt *Attempt, bytesPerNode int64) string
	AskTime(limit time.Duration) string
	// Exclude returns the submit option that avoids a hostlist.
	Exclude(nodes string) string
	// ShowNodes, Drain and Resume return whole commands, for a hostlist.
	ShowNodes(nodes string) string
	Drain(nodes, reason string) string
	Resume(nodes string) string
}
