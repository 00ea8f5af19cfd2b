// Package isolate keeps one bad item from stopping the batch that it is in.
package isolate

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrItem marks an error that is the fault of the data being handled, and so will
// recur. Any other error, such as a full disk, is waited out instead.
var ErrItem = errors.New("the item cannot be handled")

// Panic is a panic that was caught. It is an ErrItem.
type Panic struct {
	Value string
	Place string // the file and line that panicked
}

func (p *Panic) Error() string { return fmt.Sprintf("panic at %s: %s", p.Place, p.Value) }

// Is implements errors.Is.
func (*Panic) Is(target error) bool { return target == ErrItem }

// Catch runs work, and returns a panic of it as a *Panic.
func Catch(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{Value: fmt.Sprintf("%.200v", value), Place: panicPlace()}
		}
	}()
	return work()
}

// panicPlace finds the innermost frame of our own code, below Catch's deferred function.
func panicPlace() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for {
		if frame, more := frames.Next(); strings.HasPrefix(frame.Function, "inquest/") || !more {
			return fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line)
		}
	}
}

// Run hands items to try, which must do all or nothing. If that panics or fails with
// an ErrItem, each half is tried in turn. An item that fails twice alone goes to setAside.
func Run[T any](items []T, try func([]T) error, setAside func(item T, cause error) error) error {
	if len(items) == 0 {
		return nil
	}
	attempt := func() error { return try(items) }
	err := Catch(attempt)
	if errors.Is(err, ErrItem) && len(items) == 1 {
		if err = Catch(attempt); errors.Is(err, ErrItem) {
			return setAside(items[0], err)
		}
	}
	if !errors.Is(err, ErrItem) {
		return err
	}
	half := len(items) / 2
	if err := Run(items[:half], try, setAside); err != nil {
		return err
	}
	return Run(items[half:], try, setAside)
}
