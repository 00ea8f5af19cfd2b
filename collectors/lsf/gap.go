package lsf

import (
	"time"

	"inquest/internal/model"
)

// boundaries remembers the times on either side of the changes of file that
// reading has lately passed, so that a lost file can be reported with its period.
// All are in Unix seconds.
type boundaries struct {
	// Newest is the time of the last record that was read.
	Newest int64 `json:"newest,omitempty"`
	// Before is that of the record before the first change, and After that of the record after the last.
	Before int64 `json:"before,omitempty"`
	After  int64 `json:"after,omitempty"`
}

func (b *boundaries) note(record time.Time, firstOfFile bool) {
	if firstOfFile {
		if b.After == 0 {
			b.Before = b.Newest
		}
		b.After = record.Unix()
	}
	b.Newest = record.Unix()
}

// gap describes the loss of a rotated lsb.acct.
func (b *boundaries) gap(path string, now time.Time) model.Skipped {
	from, until := b.Before, b.After
	if until == 0 {
		from, until = b.Newest, now.Unix()
	}
	spell := func(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }
	period := "before " + spell(until)
	if from != 0 {
		period = "between " + spell(from) + " and " + spell(until)
	}
	return model.Skipped{File: path, Gap: true, Reason: "gap: a rotated file was deleted before it was read to its end, so jobs that ended " +
		period + " may be missing; if there is a copy, `inquest import` reads it"}
}
