package model

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

// Wait is what stands in a job's way. Only Reason is always set.
type Wait struct {
	Reason DelayReason `json:"reason"`
	// Text is the scheduler's own reason, quoted as evidence.
	Text string `json:"text,omitempty"`
	// Dependencies are those that have failed or, if none has, those that are still open.
	Dependencies []Dependency `json:"dependencies,omitempty"`
	Limit        *Limit       `json:"limit,omitempty"`
	Reservation  *Maintenance `json:"reservation,omitempty"`
	// Down is a hostlist of the nodes that it could use but that are out of service, and Examples are the first few.
	Down     string `json:"down,omitempty"`
	Examples []Node `json:"examples,omitempty"`
	// Named says that the job asks for nodes in its way by name.
	Named bool `json:"named,omitempty"`
	// Unchecked says what could not be looked up.
	Unchecked string `json:"unchecked,omitempty"`
}

// Dependency is a condition on another job.
type Dependency struct {
	Job       string `json:"job,omitempty"`
	Condition string `json:"condition"` // in the scheduler's spelling: afterok:12, done(12)
}

// Limit sets a limit against what a job asks for. Amounts of memory are in MiB, and times in minutes.
type Limit struct {
	Name  string `json:"name"`  // as the site's settings spell it; empty for the owner's own size
	Owner string `json:"owner"` // such as "QOS short" or "partition batch"
	// Resource is what it counts: one of the constants below, or the scheduler's name for another.
	Resource string `json:"resource"`
	// Minutes says that the amounts are of the resource times minutes.
	Minutes bool `json:"minutes,omitempty"`
	// PerNode says that Value and Request are for each node, and Minimum that the request must reach Value.
	PerNode bool  `json:"per_node,omitempty"`
	Minimum bool  `json:"minimum,omitempty"`
	Value   int64 `json:"value"`
	Request int64 `json:"request"` // 0 if it is not known
	Used    int64 `json:"used,omitempty"`
}

// The resources that advice knows by name.
const (
	ResourceTime   = "time"
	ResourceJobs   = "jobs"
	ResourceCPUs   = "cpu"
	ResourceNodes  = "node"
	ResourceMemory = "mem"
	ResourceGPUs   = "gres/gpu"
)

// Violated reports whether the request breaks the limit even if nothing else runs.
func (l *Limit) Violated() bool {
	if l.Minimum {
		return l.Request < l.Value
	}
	return l.Request > l.Value
}

// MaxBlockedPerReason is how many blocked jobs of one reason a Queue lists. A closed partition can block all of a site's.
const MaxBlockedPerReason = 2000

// Queue is one listing of the jobs that wait. It holds only the blocked ones.
type Queue struct {
	At time.Time `json:"at"`
	// Failure says why there is no listing.
	Failure string       `json:"failure,omitempty"`
	Blocked []DelayedJob `json:"-"`
	// Unlisted sums up the blocked jobs past MaxBlockedPerReason.
	Unlisted map[DelayReason]Holding `json:"unlisted,omitempty"`

	listed map[DelayReason]int
}

// Full reports whether a further job of that reason would only be counted.
func (q *Queue) Full(reason DelayReason) bool { return q.listed[reason] >= MaxBlockedPerReason }

// Add lists or counts a blocked job.
func (q *Queue) Add(job *DelayedJob) {
	if q.listed == nil {
		q.listed, q.Unlisted = map[DelayReason]int{}, map[DelayReason]Holding{}
	}
	if q.Full(job.Reason) {
		sum := q.Unlisted[job.Reason]
		sum.Add(job.Holding(q.At))
		q.Unlisted[job.Reason] = sum
	} else {
		q.listed[job.Reason]++
		q.Blocked = append(q.Blocked, *job)
	}
}

// queueLasts is how long a listing is believed. A large queue is listed once a minute.
const queueLasts = 10 * time.Minute

// Doubt says why the listing cannot be taken for the queue as it is now, or returns "".
func (q *Queue) Doubt(now time.Time) string {
	switch {
	case q.Failure != "":
		return "the queue cannot be listed: " + q.Failure
	case q.At.IsZero():
		return "no daemon has listed the queue"
	case now.Sub(q.At) > queueLasts:
		return "the queue was last listed at " + q.At.UTC().Format(time.RFC3339)
	default:
		return ""
	}
}

// QueueFinder is a JobFinder that can say why a job waits. Its methods may be called concurrently.
type QueueFinder interface {
	// FindWaiting returns the parts of a job, as its user types it, that wait now.
	FindWaiting(ctx context.Context, job string) ([]DelayedJob, error)
	// MayWait is false if the last listing of the queue had no job with that number.
	MayWait(family int64) bool
}

// WaitingSet implements MayWait. The zero value has seen no listing.
type WaitingSet struct{ sorted atomic.Pointer[[]int64] }

// Replace takes the numbers of one listing.
func (s *WaitingSet) Replace(families []int64) {
	slices.Sort(families)
	s.sorted.Store(&families)
}

// MayWait is as in QueueFinder.
func (s *WaitingSet) MayWait(family int64) bool {
	families := s.sorted.Load()
	if families == nil {
		return true
	}
	_, found := slices.BinarySearch(*families, family)
	return found
}

// QueueDialect spells the advice for jobs that wait or have stopped. Every command is safe to paste into a shell.
type QueueDialect interface {
	// Remedies says how to get a job going, or else how to look into its wait.
	Remedies(job *DelayedJob) []Advice
	// Release and Cancel return whole commands.
	Release(jobs ...string) string
	Cancel(job string) string
}
