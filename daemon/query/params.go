package query

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/config"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Params reads the parameters of a URL, and gathers what is wrong with them.
type Params struct {
	url.Values
	Now time.Time
	// Zone is set for what a person types into a page. Times are then read in it,
	// and a date as `until` includes that day. For programs it is nil: UTC, and up to the day's start.
	Zone     *time.Location
	mistakes []string
}

// Err refuses the request if any parameter that was read is wrong.
func (p *Params) Err() error {
	if len(p.mistakes) == 0 {
		return nil
	}
	return Refuse(Invalid, "%s", strings.Join(p.mistakes, "; "))
}

// Check notes a mistake in the named parameter, unless err is nil or it is absent.
func (p *Params) Check(name string, err error) {
	if err != nil && p.Get(name) != "" {
		p.mistakes = append(p.mistakes, name+": "+err.Error())
	}
}

// Bool reads a switch.
func (p *Params) Bool(name string) bool {
	value, err := strconv.ParseBool(p.Get(name))
	if err != nil {
		p.Check(name, errors.New("must be true or false"))
	}
	return value
}

// Count reads a number that is not negative.
func (p *Params) Count(name string) int {
	value, err := strconv.ParseUint(p.Get(name), 10, 31)
	if err != nil {
		p.Check(name, errors.New("must be a whole number"))
	}
	return int(value)
}

// Time reads a moment, as ParseTime does, in the Zone unless it names another.
func (p *Params) Time(name string) time.Time {
	value, err := ParseTime(p.Get(name), p.Now, cmp.Or(p.Zone, time.UTC))
	p.Check(name, err)
	if _, notDate := time.Parse(anyDate, dashed(p.Get(name))); notDate == nil && name == "until" && p.Zone != nil {
		return value.AddDate(0, 0, 1)
	}
	return value
}

// Paging reads `after` and `limit`.
func (p *Params) Paging() Paging { return Paging{After: p.Get("after"), Limit: p.Count("limit")} }

// Filter reads the parameters that select verdicts.
func (p *Params) Filter() store.Filter {
	f := store.Filter{
		All: p.Bool("all"), Since: p.Time("since"), Until: p.Time("until"),
		User: p.Get("user"), Account: p.Get("account"), Partition: p.Get("partition"), Name: p.Get("name"),
		State: strings.ToUpper(p.Get("state")), Cause: oneOf(p, "cause", model.Causes()), Blame: oneOf(p, "blame", model.Blames()),
		Incident: model.IncidentID(p.Count("incident")),
	}
	if p.Zone != nil && !f.Until.IsZero() && !f.Since.Before(f.Until) {
		p.Check("since", errors.New("must be before until"))
	}
	nodes, err := parseNodes(p.Get("node"))
	p.Check("node", err)
	f.Nodes = nodes
	return f
}

// OnlyFilters is Err for a request that changes what its filters select. It also refuses a
// parameter that it does not know, since ignoring a misspelt filter would select too much.
func (p *Params) OnlyFilters(others ...string) error {
	known := append(strings.Fields("cluster dry_run all since until user account partition name state cause blame node incident"), others...)
	for name := range p.Values {
		if !slices.Contains(known, name) {
			p.mistakes = append(p.mistakes, name+": there is no such parameter")
		}
	}
	return p.Err()
}

// maxNodes is the most nodes that a caller may name at once.
const maxNodes = 100_000

// parseNodes returns nil for an empty hostlist.
func parseNodes(list string) (hostlist.Set, error) {
	switch count, err := hostlist.Count(list); {
	case err != nil || count == 0:
		return nil, err
	case count > maxNodes:
		return nil, fmt.Errorf("names more than %d nodes", maxNodes)
	}
	return hostlist.SetOf(list), nil
}

func oneOf[T ~string](p *Params, name string, choices []T) T {
	words := make([]string, len(choices))
	for i, choice := range choices {
		if words[i] = string(choice); words[i] == p.Get(name) {
			return choice
		}
	}
	p.Check(name, errors.New("must be one of "+strings.Join(words, ", ")))
	return ""
}

// anyDate takes a month and a day with or without a leading zero.
const anyDate = "2006-1-2"

func dashed(date string) string { return strings.ReplaceAll(date, "/", "-") }

// ParseTime reads a time in RFC 3339, a date with or without a time of day in
// zone, or a length of time such as "7d", which means that long before now.
func ParseTime(text string, now time.Time, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, anyDate + "T15:04:05", anyDate + "T15:04", anyDate + " 15:04:05", anyDate + " 15:04", anyDate} {
		if t, err := time.ParseInLocation(layout, dashed(text), zone); err == nil {
			return t, nil
		}
	}
	var ago config.Duration
	if ago.Set(text) != nil {
		return time.Time{}, errors.New(strconv.Quote(text) + " is not a time such as 2026-09-03, 2026-09-03T14:00:00Z or 7d")
	}
	return now.Add(-ago.Std()), nil
}
