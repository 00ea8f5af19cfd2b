package logline

import (
	"bytes"
	"strings"
	"time"
)

// stampSize measures the time that a line begins with, or returns 0.
func stampSize(line []byte) int {
	words := 0
	switch {
	case hasShape(line, "9999-99-99T99:99"), hasShape(line, "9999999999."):
		words = 1
	case hasShape(line, "9999-99-99 99:99"), hasShape(line, "9999/99/99 99:99"):
		words = 2
	case hasShape(line, "AAA 9999-99-99 99:99"): // journalctl -o short-full
		words = 4
	case hasShape(line, "AAA AAA 9"), hasShape(line, "AAA AAA  9"):
		words = 4
	case hasShape(line, "AAA 9"), hasShape(line, "AAA  9"):
		words = 3
	default:
		return 0
	}
	rest := line
	for range words {
		_, rest = field(rest)
	}
	// A year, the time of day after a year, or a zone may still follow.
	for hasShape(rest, "9999 ") || hasShape(rest, "99:99:99") || hasShape(rest, "UTC ") || hasShape(rest, "+99") || hasShape(rest, "-99") {
		_, rest = field(rest)
	}
	stamp := bytes.TrimRight(line[:len(line)-len(rest)], " \t")
	if !bytes.ContainsAny(stamp, ":.") {
		return 0
	}
	return len(stamp)
}

// stamp is a line's time, and how much of it the line left to be assumed.
type stamp struct {
	time.Time
	zoneless, yearless bool
}

// parseStamp reads a time. One without a year is in year 0, and one without a
// zone is in UTC, until they are settled.
func parseStamp(text []byte, zone *time.Location) (stamp, bool) {
	if hasShape(text, "9999999999.") {
		return stamp{Time: time.Unix(number(text), 0)}, true
	}
	if len(text) > 0 && digits(text) == len(text) {
		return stamp{Time: time.UnixMicro(number(text))}, true
	}
	if hasShape(text, "AAA AAA ") || hasShape(text, "AAA 9999-") {
		text = text[len("Mon "):]
	}
	layout := layoutOf(text)
	plain, yearless := strings.TrimSuffix(strings.ReplaceAll(string(text), "\t", " "), ":"), !strings.Contains(layout, "2006")
	for _, suffix := range [...]string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07"} {
		if t, err := time.Parse(layout+suffix, plain); err == nil {
			return stamp{Time: t, zoneless: suffix == "", yearless: yearless}, true
		}
	}
	// An abbreviation means something only if it is UTC or one of the zone's own.
	t, err := time.ParseInLocation(layout+" MST", plain, zone)
	return stamp{Time: t, yearless: yearless}, err == nil && (t.Location() == zone || t.Location() == time.UTC)
}

// layoutOf returns the layout of a stamp up to its zone.
func layoutOf(text []byte) string {
	_, rest := field(text)
	_, afterDay := field(rest)
	_, afterTime := field(afterDay)
	switch {
	case hasShape(text, "9999-99-99T"):
		return "2006-01-02T15:04:05"
	case hasShape(text, "9999-"):
		return time.DateTime
	case hasShape(text, "9999/"):
		return "2006/01/02 15:04:05"
	case hasShape(afterDay, "9999"):
		return "Jan 2 2006 15:04:05"
	case hasShape(afterTime, "9999"):
		return "Jan 2 15:04:05 2006"
	default:
		return "Jan 2 15:04:05"
	}
}

// inYear returns the stamp in a year and, if it names none, a zone. Of the two
// times that the end of summer time allows, it takes the one nearer to near.
// It fails for 29 February in a year without one.
func (s stamp) inYear(year int, zone *time.Location, near time.Time) (time.Time, bool) {
	if !s.zoneless {
		zone = s.Location()
	}
	t := time.Date(year, s.Month(), s.Day(), s.Hour(), s.Minute(), s.Second(), s.Nanosecond(), zone)
	for _, other := range [...]time.Time{t.Add(-time.Hour), t.Add(time.Hour)} {
		if other.Hour() == s.Hour() && other.Sub(near).Abs() < t.Sub(near).Abs() {
			t = other
		}
	}
	return t, t.Month() == s.Month()
}
