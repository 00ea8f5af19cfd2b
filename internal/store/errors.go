package store

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"

	"inquest/internal/isolate"
)

// Error is a failure of the database itself. It is an isolate.ErrItem if the
// database works, but refuses a row or holds one that cannot be decoded.
type Error struct {
	Location string
	Err      error
}

func (e *Error) Error() string { return fmt.Sprintf("store %s: %v", e.Location, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Is implements errors.Is.
func (e *Error) Is(target error) bool {
	if target != isolate.ErrItem {
		return false
	}
	_, syntax := errors.AsType[*json.SyntaxError](e.Err)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](e.Err)
	return syntax || mistyped || errors.Is(e.Err, sqlite3.TOOBIG) || errors.Is(e.Err, sqlite3.CONSTRAINT) || errors.Is(e.Err, errRowTooLarge) ||
		isMySQLError(e.Err, mysqlNull, mysqlRowTooLarge, mysqlOutOfRange, mysqlBadValue, mysqlTooLong, mysqlSignal)
}

func asError(err error) *Error {
	failure, _ := errors.AsType[*Error](err)
	return failure
}

func (s *Store) failure(err error) error {
	if err == nil || asError(err) != nil {
		return err
	}
	return &Error{Location: s.location, Err: s.engine.explain(err)}
}
