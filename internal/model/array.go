package model

import "strings"

// ArrayTask returns the 123 and the 4 of a task that is typed 123_4 or 123[4].
func (a *Attempt) ArrayTask() (family, index string, ok bool) {
	at := strings.IndexAny(a.Job, "_[")
	if at < 0 {
		return "", "", false
	}
	family, index = a.Job[:at], strings.TrimSuffix(a.Job[at+1:], "]")
	return family, index, index != "" && strings.Trim(index, "0123456789") == ""
}

// ArrayDialect is a Dialect whose scheduler has arrays.
type ArrayDialect interface {
	// Task returns the submit option that runs one index of the attempt's array. The
	// index is its last number, and a list such as 1-3,7 may take its place.
	Task(attempt *Attempt, index string) string
}
