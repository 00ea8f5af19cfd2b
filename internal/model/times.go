package model

import "time"

// LastYear leaves room for "unlimited" reservations, and is within JSON's range in every zone.
const LastYear = 3000

// Plausible reports whether a time lies between 1970 and LastYear.
func Plausible(t time.Time) bool { return t.Unix() >= 0 && t.UTC().Year() <= LastYear }

// PlausibleOrZero is for a time that a user may have made up, in a job's output or on a file.
func PlausibleOrZero(t time.Time) time.Time {
	if !Plausible(t) {
		return time.Time{}
	}
	return t
}

// DropImplausibleTimes forgets the times in an output that cannot be true.
func (o *Output) DropImplausibleTimes() {
	for i := range o.Files {
		file := &o.Files[i]
		file.Modified = PlausibleOrZero(file.Modified)
		for j := range file.Findings {
			finding := &file.Findings[j]
			finding.First.Time, finding.Last.Time = PlausibleOrZero(finding.First.Time), PlausibleOrZero(finding.Last.Time)
		}
	}
}
