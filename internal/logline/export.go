package logline

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"time"

	"inquest/internal/model"
)

var dateInName = regexp.MustCompile(`(?:^|\D)(20\d\d)[-._]?(\d\d)[-._]?(\d\d)`)

// ImportClock returns the clock of a file that is imported. A date in its name
// is a better guide to the year than the time of a copy.
func ImportClock(export *model.Export, now time.Time) Clock {
	clock := Clock{Zone: export.Zone, Now: now, Written: now}
	if export.Modified.Year() >= firstRealYear && export.Modified.Before(now) {
		clock.Written = export.Modified
	}
	if parts := dateInName.FindStringSubmatch(filepath.Base(export.Path)); parts != nil {
		day, err := time.Parse("20060102", parts[1]+parts[2]+parts[3])
		// The date may be that of the file's first line.
		if end := day.AddDate(0, 2, 0); err == nil && end.Before(clock.Written) {
			clock.Written = end
		}
	}
	return clock
}

// Head returns the records at the start of a file that are not blank.
func Head(export *model.Export) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := export.Head; len(rest) > 0; {
			size := cmp.Or(Split(rest), len(rest))
			if record := bytes.TrimRight(rest[:size], " \t\r\n"); len(record) > 0 && !yield(record) {
				return
			}
			rest = rest[size:]
		}
	}
}

// Notes says which year was assumed, if any.
func (c *Clock) Notes() []string {
	if c.guessed.IsZero() {
		return nil
	}
	return []string{fmt.Sprintf("Some lines give no year: the last of them was taken to be of %s. "+
		"If that is wrong, put the file's date into its name, as in messages-20250930.", c.guessed.Format(time.DateOnly))}
}
