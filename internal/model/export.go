package model

import (
	"context"
	"io"
	"time"
)

// Format reads one kind of exported file for `inquest import`.
type Format interface {
	// Name is what the summary calls such a file: "sacct", "lsb.acct".
	Name() string
	// Recognize reports whether the file is of this format, from its Head alone,
	// and the cluster that the Head names, if it names one.
	Recognize(export *Export) (cluster string, recognized bool)
	// Read emits the file's facts in batches of bounded size. A bad row goes
	// into Facts.Skipped; an error means that the rest of the file is unread.
	Read(ctx context.Context, export *Export) (ExportReport, error)
}

// ExportedFormat is a Format that a command prints.
type ExportedFormat interface {
	Format
	// Command exports a file that can be read. It is shown with each file that cannot.
	Command() string
}

// RotatedFormat is a Format whose files continue each other. They are read
// oldest first, and after all others.
type RotatedFormat interface {
	Format
	// Begins returns the time of a file's first record, from its Head alone.
	Begins(export *Export) time.Time
}

// Export is one file that is being imported.
type Export struct {
	Path     string
	Modified time.Time
	// Head is the start of Text, up to a megabyte. Its last line may be cut short.
	Head []byte
	// Text is the whole file: decompressed, and in UTF-8 if it had a byte order mark.
	Text io.Reader

	// Zone is that of times that name none.
	Zone *time.Location
	// DateOrder settles dates such as 01/02/2026.
	DateOrder DateOrder
	// Columns names the columns of a file that has no header.
	Columns []string

	// Cluster returns the cluster that a record belongs to, given the name that
	// the record itself has for it, or "".
	Cluster func(named string) string
	// Emit stores a batch under a name that Cluster returned, and keeps the batch.
	Emit func(cluster string, facts Facts) error
}

// DateOrder is the order of day and month in a date. It is empty if the user did not say.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// ExportReport is what a file held besides the facts that were emitted.
type ExportReport struct {
	Unfinished  int // jobs that were still waiting or running
	Steps       int // all of them, orphans included
	OrphanSteps int // steps whose job is not in the file
	// Missing lists the columns that would have made the verdicts better.
	Missing []MissingColumn
	// Notes are sentences about values that were dropped or assumed.
	Notes []string
}

// MissingColumn is a column that an export lacks, and what it would have given.
type MissingColumn struct {
	Name  string `json:"name"`
	Gives string `json:"gives"`
}
