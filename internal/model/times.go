package model

import (
	"reflect"
	"time"
)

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
func (o *Output) DropImplausibleTimes() { dropImplausibleTimes(reflect.ValueOf(o)) }

// DropImplausibleTimes forgets the times that cannot be true. The job's owner chooses some, as with --begin.
func (j *DelayedJob) DropImplausibleTimes() { dropImplausibleTimes(reflect.ValueOf(j)) }

// dropImplausibleTimes goes by reflection, so that it misses no field that is added later.
func dropImplausibleTimes(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		t, _ := reflect.TypeAssert[*time.Time](v.Addr())
		*t = PlausibleOrZero(*t)
	case v.Kind() == reflect.Pointer && !v.IsNil():
		dropImplausibleTimes(v.Elem())
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			dropImplausibleTimes(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				dropImplausibleTimes(field)
			}
		}
	}
}
