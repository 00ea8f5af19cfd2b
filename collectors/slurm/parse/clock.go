package parse

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
)

// ErrDateOrder marks a date that can be read day first or month first.
var ErrDateOrder = errors.New("could be day first or month first; say which with --date-order dmy or --date-order mdy")

// Clock reads times as Slurm prints them, or as a spreadsheet respells them.
type Clock struct {
	Zone  *time.Location // of times that name none; nil is UTC
	Order model.DateOrder
}

// localTime is a time that was read. When clocks go back, an hour's worth of
// times name two instants, and the other one is later.
type localTime struct{ at, later time.Time }

// Time reads one time, in UTC. An unset one is zero.
func (c Clock) Time(text string) (time.Time, error) {
	read, err := c.localTime(text)
	return read.at, err
}

func (c Clock) localTime(text string) (localTime, error) {
	if absent(text) || text == "0" {
		return localTime{}, nil
	}
	if wall, ok := standardTime(text); ok {
		return c.place(wall), nil
	}
	if len(text) == 9 || len(text) == 10 {
		if seconds, err := strconv.ParseUint(text, 10, 64); err == nil {
			return localTime{at: model.FromSeconds(int64(seconds))}, nil
		}
	}
	return c.otherSpelling(text)
}

// standardTime reads 2006-01-02T15:04:05, which nearly every time is, as if it were UTC.
func standardTime(text string) (time.Time, bool) {
	if len(text) != len(time.DateTime) {
		return time.Time{}, false
	}
	// The library has a fast path for this layout alone.
	wall, err := time.Parse(time.RFC3339, text+"Z")
	return wall, err == nil
}

// place finds the instants at which the zone's clocks showed wall.
func (c Clock) place(wall time.Time) localTime {
	if c.Zone == nil || c.Zone == time.UTC {
		return localTime{at: wall}
	}
	offset := func(at time.Time) time.Duration {
		_, seconds := at.In(c.Zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	const day = 24 * time.Hour
	before, after := offset(wall.Add(-day)), offset(wall.Add(day))
	first, second := wall.Add(-before), wall.Add(-after)
	switch {
	case before == after || offset(second) != after:
		return localTime{at: first}
	case offset(first) != before:
		return localTime{at: second}
	default:
		return localTime{at: first, later: second}
	}
}

var dateAndTime = regexp.MustCompile(
	`(?i)^(.+?)(?:,? +|[T_-])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *([AP]M)? *(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)

func (c Clock) otherSpelling(text string) (localTime, error) {
	parts := dateAndTime.FindStringSubmatch(text)
	if parts == nil {
		return localTime{}, invalid(text, "a date with a time of day")
	}
	date, err := c.date(parts[1])
	if errors.Is(err, ErrDateOrder) {
		return localTime{}, fmt.Errorf("%q %w", text, err)
	}
	hour, minute, second := digits(parts[2]), digits(parts[3]), digits(parts[4])
	if err != nil || hour > 23 || minute > 59 || second > 59 || parts[5] != "" && hour > 12 {
		return localTime{}, invalid(text, "a date with a time of day")
	}
	switch strings.ToUpper(parts[5]) {
	case "AM":
		hour %= 12
	case "PM":
		hour = hour%12 + 12
	}
	wall := date.Add(time.Duration(hour*3600+minute*60+second) * time.Second)
	if parts[6] == "" {
		return c.place(wall), nil
	}
	return localTime{at: wall.Add(-zoneOffset(parts[6]))}, nil
}

func zoneOffset(text string) time.Duration {
	if text[0] != '+' && text[0] != '-' {
		return 0
	}
	minutes := digits(text[1:3])*60 + digits(strings.TrimPrefix(text[3:], ":"))
	if text[0] == '-' {
		minutes = -minutes
	}
	return time.Duration(minutes) * time.Minute
}

// digits reads what a pattern has matched as digits, or as nothing.
func digits(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func (c Clock) date(text string) (time.Time, error) {
	text = strings.NewReplacer("/", " ", "-", " ", ", ", " ").Replace(text)
	for _, layout := range [...]string{
		"2006 1 2", "2006.1.2", "20060102", "2.1.2006", "2.1.06",
		"2 Jan 2006", "2 Jan 06", "2 January 2006", "Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006", "Mon Jan 2 2006",
	} {
		if date, err := time.Parse(layout, text); err == nil {
			return date, nil
		}
	}
	year := "2006"
	if len(text)-strings.LastIndexByte(text, ' ') == len(" 06") {
		year = "06"
	}
	dayFirst, dayErr := time.Parse("2 1 "+year, text)
	monthFirst, monthErr := time.Parse("1 2 "+year, text)
	switch {
	case c.Order == model.DayFirst || c.Order == "" && monthErr != nil:
		return dayFirst, dayErr
	case c.Order == model.MonthFirst || dayErr != nil || dayFirst.Equal(monthFirst):
		return monthFirst, monthErr
	default:
		return time.Time{}, ErrDateOrder
	}
}

var numericDate = regexp.MustCompile(`(?:^|[^\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d(?:\d\d)?,?[ T]\d\d?:`)

// GuessDateOrder looks through text for dates that can be read in one order only.
func GuessDateOrder(text []byte) model.DateOrder {
	var dayFirst, monthFirst bool
	for _, date := range numericDate.FindAllSubmatch(text, -1) {
		dayFirst = dayFirst || digits(string(date[1])) > 12
		monthFirst = monthFirst || digits(string(date[2])) > 12
	}
	switch {
	case dayFirst == monthFirst:
		return ""
	case dayFirst:
		return model.DayFirst
	default:
		return model.MonthFirst
	}
}
