package slurm

import (
	"context"
	"time"

	"inquest/collectors/slurm/record"
)

// Accounting is a way to slurmdbd's records. A row that cannot be read goes to skip.
type Accounting interface {
	// EndedJobs hands over the attempts that ended in a window, both ends
	// included, without their steps. It leaves out those that are REVOKED.
	EndedJobs(ctx context.Context, from, to time.Time, skip func(error), each func(*record.Job)) error
	// WithSteps reads the jobs again, with their steps. It leaves out those that are no longer there.
	WithSteps(ctx context.Context, jobs []*record.Job, skip func(error)) ([]*record.Job, error)
	// Events lists the node events that overlap a window.
	Events(ctx context.Context, from, to time.Time, skip func(error)) ([]record.Event, error)
}

// Tables is a faster way to the records than the commands are.
type Tables interface {
	Accounting
	// Usable is asked at each poll. While it says no, the commands are used.
	Usable(ctx context.Context) (bool, error)
}

// UseTables must be called before Sources. The sources keep their names and
// cursors, so changing between tables and commands costs nothing.
func (c *Collector) UseTables(tables Tables) { c.tables = tables }

// commands is Accounting through sacct and sacctmgr.
type commands struct{ *Collector }

// backend is the Accounting that one poll uses.
type backend struct {
	Accounting
	name string
	// hidden says why it shows only some of the jobs, or returns "".
	hidden func(context.Context) (string, error)
}

func (c *Collector) backend(ctx context.Context) (backend, error) {
	if c.tables != nil {
		if usable, err := c.tables.Usable(ctx); usable || err != nil {
			nothing := func(context.Context) (string, error) { return "", nil }
			return backend{Accounting: c.tables, name: "slurmdbd's tables", hidden: nothing}, err
		}
	}
	return backend{Accounting: commands{c}, name: "sacct and sacctmgr", hidden: c.hiddenInAccounting}, nil
}

// ignore is the skip of a question whose bad rows the polling reports anyway.
func ignore(error) {}
