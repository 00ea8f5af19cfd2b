package ctldlog

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"inquest/collectors/slurm/parse"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// The log does not give a reservation's flags, so one for maintenance is known
// by its name or comment, or by being for root alone.
var (
	maintenanceWords = regexp.MustCompile(`(?i)maint|downtime|outage|shutdown|upgrade|update|patch|reboot`)
	rootAlone        = regexp.MustCompile(`^ (?:users|accounts)=root$`)
)

func (r *reader) reserved(fields []string) {
	name, owners, nodes, rest := fields[0], fields[1], fields[2], fields[5]
	old := r.Reservations[name]
	if old == nil && !maintenanceWords.MatchString(name+rest) && !rootAlone.MatchString(owners) || nodes == "(null)" {
		return
	}
	clock := parse.Clock{Zone: r.clock.Zone}
	start, startErr := clock.Time(fields[3])
	end, endErr := clock.Time(fields[4])
	_, nodesErr := hostlist.Count(nodes)
	if err := errors.Join(startErr, endErr, nodesErr); err != nil {
		r.skip(fmt.Errorf("reservation %.40q: %w", name, err))
		return
	}
	if old != nil && !old.Start.Equal(start) {
		r.reservationDeleted(fields)
	}
	r.Reservations[name] = &model.Maintenance{Name: reasonOf(name), Nodes: nodes, Start: start, End: end}
	r.sweepReservations(r.at)
}

func (r *reader) reservationDeleted(fields []string) {
	window := r.Reservations[fields[0]]
	delete(r.Reservations, fields[0])
	if window == nil || window.Start.After(r.at) {
		return
	}
	if window.End.After(r.at) {
		window.End = r.at
	}
	r.facts.Maintenance = append(r.facts.Maintenance, *window)
}

// sweepReservations emits those that have begun. The others may yet be moved or deleted.
func (r *reader) sweepReservations(now time.Time) {
	for _, name := range slices.Sorted(maps.Keys(r.Reservations)) {
		window := r.Reservations[name]
		if !window.Start.After(now) && r.emitted[name] != *window {
			r.facts.Maintenance, r.emitted[name] = append(r.facts.Maintenance, *window), *window
		}
		if window.End.Before(now) {
			delete(r.Reservations, name)
			delete(r.emitted, name)
		}
	}
}

// controller is what tells a planned downtime of the whole cluster: an admin
// stopped slurmctld, and it came back as another version or after more than a restart takes.
type controller struct {
	Version string    `json:"version,omitempty"`
	Stopped time.Time `json:"stopped,omitzero"`
	// Restarted is when it last came back from such a stop, however short.
	Restarted time.Time `json:"restarted,omitzero"`
	// LastJob is when a job last started or ended, and LastJobLost says that a node killed it.
	LastJob     time.Time          `json:"last_job,omitzero"`
	LastJobLost bool               `json:"last_job_lost,omitempty"`
	Downtime    *model.Maintenance `json:"downtime,omitempty"`
}

const (
	longestRestart = 5 * time.Minute
	// A downtime reaches from the last job before it to the first one after, but no further than this.
	downtimeReach = 6 * time.Hour
)

func (r *reader) stopped([]string) { r.Controller.Stopped = r.at }

func (r *reader) started(fields []string) {
	c := &r.Controller
	stopped, upgraded := c.Stopped, c.Version != "" && c.Version != fields[0]
	c.Stopped, c.Version = time.Time{}, fields[0]
	if stopped.IsZero() {
		return
	}
	if c.Restarted = r.at; !upgraded && r.at.Sub(stopped) < longestRestart {
		return
	}
	if c.Downtime == nil || c.Downtime.End.Before(stopped) {
		start := slices.MaxFunc([]time.Time{c.LastJob.Add(time.Second), stopped.Add(-downtimeReach)}, time.Time.Compare)
		if c.LastJobLost && stopped.Sub(c.LastJob) < downtimeReach || start.After(stopped) { // what came before was a fault
			start = stopped
		}
		c.Downtime = &model.Maintenance{Name: "slurmctld was stopped", Start: start}
	}
	c.Downtime.End = r.at.Add(downtimeReach)
	r.facts.Maintenance = append(r.facts.Maintenance, *c.Downtime)
}

func (r *reader) partitionSet(fields []string) {
	const up = "3" // PARTITION_UP
	if delete(r.ClosedPartitions, fields[1]); fields[0] != up {
		r.ClosedPartitions[fields[1]] = r.at
	}
}

const (
	// maxPlannedWait is how long a requested reboot or a closed partition may wait for its jobs.
	maxPlannedWait = 14 * 24 * time.Hour
	// afterRestart is how long a restarted controller takes to notice nodes that were rebooted with it.
	afterRestart = 30 * time.Minute
)

// plannedWork returns the reason for a node that goes down by an admin's doing, or "".
func (r *reader) plannedWork(n *node) string {
	switch {
	case r.at.Sub(n.Reboot) < maxPlannedWait:
		return "reboot requested"
	case r.at.Sub(r.ClosedPartitions[n.Partition]) < maxPlannedWait:
		return "planned down: partition " + reasonOf(n.Partition) + " was closed"
	case r.at.Sub(r.Controller.Restarted) < afterRestart:
		return "planned down: slurmctld was restarted"
	default:
		return ""
	}
}

// endDowntime is for the first job that starts, or that a node kills.
func (r *reader) endDowntime(at time.Time) {
	if window := r.Controller.Downtime; window != nil && at.Before(window.End) {
		window.End = at
		r.facts.Maintenance = append(r.facts.Maintenance, *window)
	}
	r.Controller.Downtime = nil
}
