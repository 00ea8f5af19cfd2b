// Package follow reads a log that another program appends to and rotates.
//
// It knows files by their content, never by name or inode, so it finds its
// place again after a rename, a copy, a truncation, compression or a restart.
// Where it cannot, it reads a file again: a record may come twice, but none is
// passed over. It polls, since logs on a file server raise no local events.
package follow

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"inquest/internal/model"
)

// DefaultBudget is how many bytes one Read takes, unless the Log says otherwise.
const DefaultBudget = 4 << 20

// Log is a live file and the archives beside it. It is not safe for concurrent use.
type Log struct {
	Path string
	// Split finds the end of a record. If it is nil, a record is a line.
	Split Split
	// Budget is the number of bytes after which Read stops, at a record's end.
	Budget int64
	// Folders is optional.
	Folders *Folders

	// parked is a compressed archive that the last Read left half read.
	// Resuming it by offset would inflate its beginning again on every call.
	parked *stream
}

// Result is what one Read did, beyond the records that it delivered.
type Result struct {
	// Position is to be stored together with what was made of the records.
	Position Position
	// Moved says that Position differs from the one that Read was given.
	Moved bool
	// Behind says that the budget ran out before the log did.
	Behind bool
	// Share is how much of the wanted files has been read, from 0 to 1.
	Share float64
	// Missing says that there is no live file, as happens during a rotation.
	Missing bool
	// Lost says that a file was deleted before it had been read to its end.
	Lost bool
	// Skipped lists overlong records and archives that could not be read.
	Skipped []model.Skipped
}

// Read delivers the records after from, oldest file first. The zero Position is
// the beginning. Archives last written before the earliest since that the
// position has met are left out; records are not filtered by time.
//
// A last record without its newline is held back while it may yet be finished.
// After an error, what was delivered is to be dropped and from given again.
func (l *Log) Read(ctx context.Context, from Position, since time.Time, each func(Record)) (Result, error) {
	p := &pass{log: l, each: each, position: from.reaching(since), budget: cmp.Or(l.Budget, DefaultBudget)}
	live, err := openFile(l.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.result.Missing = true
	case err != nil:
		return Result{}, err
	default:
		defer live.close()
	}
	if err := p.run(ctx, live); err != nil {
		return Result{}, err
	}
	p.result.Position = p.position
	p.result.Moved = p.result.Lost || p.position.Since != from.Since || p.position.Oldest != from.Oldest || p.position.Quiet != from.Quiet ||
		!slices.Equal(p.position.Marks, from.Marks)
	p.result.Share = 1
	if p.result.Behind && p.wantedBytes > 0 {
		p.result.Share = min(1, float64(p.doneBytes)/float64(p.wantedBytes))
	}
	return p.result, nil
}
