// Package verdict weighs what is known of one attempt and gives its verdict.
// It does no I/O, reads no clock, and knows no scheduler's spelling.
package verdict

import (
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// How far around an attempt a Case must reach.
const (
	EventsBefore = time.Minute      // before its start
	EventsAfter  = 15 * time.Minute // after its end: a health check takes a while to come round
	LogsBefore   = 10 * time.Minute // before its end
	LogsAfter    = 5 * time.Minute  // after its end
)

// Case is everything that is known about one attempt. Only Attempt is required.
type Case struct {
	Attempt model.Attempt
	Number  int // of the attempt, from 1
	// JobEvents are what the scheduler's log says of its job, in any of its attempts.
	JobEvents []model.JobEvent
	// Output is nil if it was not read; the reason is then in Unchecked.
	Output *model.Output
	// Events are those on its nodes, from EventsBefore before its start to
	// EventsAfter after its end. Recorded and observed ones may describe the same outage.
	Events       []model.NodeEvent
	OutOfService hostlist.Set // now
	Maintenance  []model.Maintenance
	// NodeLogs are the lines of its nodes from LogsBefore before to LogsAfter
	// after its end, and any that name its raw id.
	NodeLogs []model.NodeLog
	// OtherUsers says that other users' jobs may have run on its nodes as it ended, though its Share is not known.
	OtherUsers bool
	// GPUsUntracked says that the cluster's accounting records no job's GPUs.
	GPUsUntracked bool
	Earlier       []model.Attempt   // of the same user and name, newest first
	Components    []model.Attempt   // the other parts of a heterogeneous job
	Next          *model.Attempt    // the job's next attempt, possibly unfinished
	Addresses     map[string]string // model.Topology's
	LastOutput    time.Time         // when a running job's output last grew
	// Incident claims the attempt as a victim or, for a running job, is open on
	// its nodes. Its Jobs and VerdictIDs need not be filled.
	Incident   *model.Incident
	Overruling *model.Overruling
	Unchecked  []model.Unchecked
}
