// Package ctldlog reads slurmctld.log. It yields node events, maintenance
// windows and job events and, for a site without accounting, the attempts too.
package ctldlog

import (
	"bytes"
	"fmt"
	"time"

	"inquest/internal/follow"
	"inquest/internal/logline"
	"inquest/internal/model"
)

// state is what the lines so far leave open. The live source keeps it in its cursor.
type state struct {
	Jobs map[int64]*job `json:"jobs"` // waiting or running, by raw id
	// Families holds the arrays and heterogeneous jobs, by the number that their ids begin with.
	Families     map[int64]*family             `json:"families"`
	Nodes        map[string]*node              `json:"nodes"`
	Reservations map[string]*model.Maintenance `json:"reservations"`
	// ClosedPartitions holds when an admin took each out of the state UP.
	ClosedPartitions map[string]time.Time `json:"closed_partitions"`
	Controller       controller           `json:"controller"`
	Latest           time.Time            `json:"latest"` // of the last line
}

func newState() state {
	return state{
		Jobs: map[int64]*job{}, Families: map[int64]*family{}, Nodes: map[string]*node{},
		Reservations: map[string]*model.Maintenance{}, ClosedPartitions: map[string]time.Time{},
	}
}

// reader turns the lines of one controller, in their order, into facts.
type reader struct {
	state
	cluster string
	// attempts says that they are wanted, and openEvents that node events are wanted before they end.
	attempts, openEvents bool

	parser logline.Parser
	clock  logline.Clock
	facts  model.Facts
	swept  time.Time
	// emitted holds the reservations as they were last emitted.
	emitted map[string]model.Maintenance

	// These describe the line that is being read.
	record *follow.Record
	text   []byte
	at     time.Time

	// untimed is the first line whose time could not be read since the last flush.
	untimed      model.Skipped
	untimedCount int
}

func newReader(cluster string, s state) *reader {
	return &reader{state: s, cluster: cluster, emitted: map[string]model.Maintenance{}}
}

// sweepInterval is how often, in the log's own time, old state is settled.
const sweepInterval = 6 * time.Hour

func (r *reader) read(record *follow.Record) {
	entry, ok := r.parser.Parse(record.Text)
	if !ok || !fromController(&entry) {
		return
	}
	message, fields := match(entry.Message)
	if message == nil {
		return
	}
	at, placed := r.clock.Place(entry.Stamp)
	if !placed {
		if r.untimedCount++; r.untimedCount == 1 {
			r.untimed = model.Skipped{File: record.File, Line: record.Line, Reason: fmt.Sprintf("its time cannot be read, or lies in the future (%.40q)", entry.Stamp)}
		}
		return
	}
	r.record, r.text, r.at = record, entry.Message, at.UTC().Truncate(time.Second)
	r.Latest = r.at
	if r.at.Sub(r.swept).Abs() > sweepInterval {
		r.sweep(r.at, sweepInterval)
	}
	message.handle(r, fields)
}

// fromController is true of a line in the controller's own file, and of its lines in syslog.
func fromController(entry *logline.Entry) bool {
	return !entry.Forged && (len(entry.Host)+len(entry.Program) == 0 || bytes.Equal(entry.Program, []byte("slurmctld")))
}

// sweep emits what needs no further line: the cancellations that are older than
// patience, and the reservations that have begun.
func (r *reader) sweep(now time.Time, patience time.Duration) {
	r.swept = now
	r.sweepJobs(now, patience)
	r.sweepReservations(now)
}

func (r *reader) skip(cause error) {
	r.facts.Skipped = append(r.facts.Skipped, model.Skipped{File: r.record.File, Line: r.record.Line, Reason: cause.Error()})
}

func (r *reader) held() int {
	return len(r.facts.Attempts) + len(r.facts.JobEvents) + len(r.facts.NodeEvents) + len(r.facts.Maintenance) + len(r.facts.Skipped)
}

// flush returns the facts since the last call.
func (r *reader) flush() model.Facts {
	facts := r.facts
	if r.untimedCount > 1 {
		r.untimed.Reason += fmt.Sprintf("; %d lines in all", r.untimedCount)
	}
	if r.untimedCount > 0 {
		facts.Skipped = append(facts.Skipped, r.untimed)
	}
	r.facts, r.untimedCount = model.Facts{}, 0
	return facts
}

// recent reports whether t is when the controller logged the lines just before this one.
func (r *reader) recent(t time.Time) bool { return r.at.Sub(t).Abs() <= 2*time.Second }
