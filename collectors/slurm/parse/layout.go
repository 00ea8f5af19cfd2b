package parse

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Content is what a column can hold besides plain words. Slurm neither quotes
// nor escapes, so this decides how a row with too many fields can be read.
type Content uint8

// The kinds of content, each of which includes those before it.
const (
	Word     Content = iota
	List             // commas
	Path             // any delimiter
	FreeText         // line breaks
)

// column is one of a command's fields, and how to store it in a row.
type column[Row any] struct {
	name    string
	content Content
	// essential says that a row is useless or misleading without a valid value here.
	essential bool
	set       func(row *Row, text string) error // nil if the value is of no use
}

// layout is the columns of one table, in their order.
type layout[Row any] struct {
	columns []column[Row]
	blank   Row
	// Dropped, unless nil, is told of each value that is left out of a row that is kept.
	Dropped func(column string, cause error)
}

func newLayout[Row any](known []column[Row], names []string, blank Row) layout[Row] {
	l := layout[Row]{blank: blank, columns: make([]column[Row], len(names))}
	for i, name := range names {
		found := lookUp(known, name)
		if l.Has(found.name) {
			found.set = nil // the first of its name counts
		}
		l.columns[i] = found
	}
	return l
}

// lookUp finds a column by its name in any case, or by the start of it: a narrow column cuts its heading.
func lookUp[Row any](known []column[Row], name string) column[Row] {
	const shortest = 5
	key := Key(name)
	var begun []column[Row]
	for _, candidate := range known {
		if strings.EqualFold(candidate.name, key) {
			return candidate
		}
		if len(key) >= shortest && strings.HasPrefix(strings.ToLower(candidate.name), key) {
			begun = append(begun, candidate)
		}
	}
	if len(begun) == 1 {
		return begun[0]
	}
	if strings.Contains(key, "tres") {
		return column[Row]{content: List}
	}
	return column[Row]{}
}

// Key reduces a column's name to its letters and digits in lower case, without a width such as "%30".
func Key(name string) string {
	name, _, _ = strings.Cut(name, "%")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Has reports whether the table has one of these columns.
func (l *layout[Row]) Has(names ...string) bool {
	return slices.ContainsFunc(l.columns, func(c column[Row]) bool { return slices.Contains(names, c.name) })
}

// Width is the number of columns.
func (l *layout[Row]) Width() int { return len(l.columns) }

// Name is the proper name of column i, or "" if its values are of no use.
func (l *layout[Row]) Name(i int) string {
	if l.columns[i].set == nil {
		return ""
	}
	return l.columns[i].name
}

// Essential reports whether a bad value in column i spoils its row.
func (l *layout[Row]) Essential(i int) bool { return l.columns[i].essential && l.columns[i].set != nil }

// Content says what column i can hold.
func (l *layout[Row]) Content(i int) Content { return l.columns[i].content }

// Fits reports whether text could be a value of column i.
func (l *layout[Row]) Fits(i int, text string) bool {
	if l.columns[i].set == nil {
		return true
	}
	scratch := l.blank
	err := l.columns[i].set(&scratch, strings.TrimSpace(text))
	return err == nil || errors.Is(err, ErrDateOrder) || errors.Is(err, ErrCut)
}

func (l *layout[Row]) fill(row *Row, fields []string) error {
	*row = l.blank
	for i := range l.columns {
		c := &l.columns[i]
		if c.set == nil {
			continue
		}
		switch err := c.set(row, fields[i]); {
		case err == nil:
		case c.essential && (c.content != List || !errors.Is(err, ErrCut)):
			return fmt.Errorf("%s: %w", c.name, err)
		case l.Dropped != nil:
			l.Dropped(c.name, fmt.Errorf("%w, and was left out", err))
		}
	}
	return nil
}
