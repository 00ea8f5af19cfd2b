package logline

import (
	"cmp"
	"time"
)

const (
	// MaxAhead is how far a stamp may lie after the time of reading and be believed.
	MaxAhead = time.Minute
	// yearSlack is how far a stamp without a year may lie ahead and still be of this year.
	yearSlack = 48 * time.Hour
	// firstRealYear is later than the date that an unset clock starts from.
	firstRealYear = 2001
	maxZoneError  = 14 * time.Hour
)

// Clock gives the lines of one file their times, with the year and zone that their stamps leave out.
type Clock struct {
	Zone *time.Location
	// Now is when the lines are read, and Written when the file last grew.
	Now, Written time.Time
	// Watched, unless zero, is a recent moment at which the file did not yet
	// have the lines: they arrived between then and Now.
	Watched time.Time

	previous time.Time // of the last line that was placed
	dated    time.Time // of the last one that gave its year
	guessed  time.Time // of the last one that did not
}

// Place returns when a line was logged, or false if that cannot be known safely.
func (c *Clock) Place(text []byte) (time.Time, bool) {
	s, ok := parseStamp(text, c.Zone)
	t := s.Time
	if ok && (s.yearless || s.zoneless) {
		t, ok = c.complete(s)
	}
	switch {
	case !ok || t.Year() < firstRealYear || t.After(c.Now.Add(MaxAhead)):
		return c.Now, !c.Watched.IsZero()
	case s.zoneless && c.hoursBehind(t):
		return c.Now, true
	}
	if c.previous = t; s.yearless {
		c.guessed = t
	} else {
		c.dated = t
	}
	return t, true
}

// complete takes the latest year that does not put the line after its file was
// written or, in a file with dated lines too, the year that puts it nearest to those.
func (c *Clock) complete(s stamp) (time.Time, bool) {
	near := cmp.Or(c.previous, c.Written)
	if !c.Watched.IsZero() {
		near = c.Now
	}
	if !s.yearless {
		return s.inYear(s.Year(), c.Zone, near)
	}
	const halfYear = 183 * 24 * time.Hour
	latest := c.Written.Add(yearSlack)
	if !c.dated.IsZero() && c.Watched.IsZero() && c.dated.Add(halfYear).Before(latest) {
		latest = c.dated.Add(halfYear)
	}
	for year := latest.Year(); year >= latest.Year()-1; year-- {
		if t, exists := s.inYear(year, c.Zone, near); exists && !t.After(latest) {
			return t, true
		}
	}
	return time.Time{}, false
}

// hoursBehind reports whether a line that has just arrived is stamped whole
// hours ago: its node keeps another zone. A line that was merely held up on its
// way is late by no such round amount.
func (c *Clock) hoursBehind(t time.Time) bool {
	if c.Watched.IsZero() {
		return false
	}
	const slack = 5 * time.Second
	hours := c.Now.Sub(t).Round(time.Hour)
	shifted := t.Add(hours)
	return hours > 0 && hours <= maxZoneError && shifted.After(c.Watched.Add(-slack)) && shifted.Before(c.Now.Add(slack))
}
