package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"inquest/collectors/slurm/parse"
)

// table cuts lines into rows of one shape.
type table struct {
	*shape
	layout layout
	lines  *lineReader
	out    *output
	fields []string
}

var (
	errAmbiguous = errors.New("holds the delimiter, so it is not clear where it ends, and was left out")
	errJoined    = errors.New("has a line break, so the next line was read as part of it")
)

// row reads the row that begins with first. Its fields last until the next call.
func (t *table) row(first line) ([]string, error) {
	if first.tooLong {
		return nil, fmt.Errorf("the line is longer than %d MiB", parse.MaxLine>>20)
	}
	text := t.unwrap(first.text)
	if t.delimiter == "" {
		return t.blankSeparatedRow(text)
	}
	fields := t.fieldsOf(text)
	whole, joined := t.joinLines(text, fields)
	if joined {
		fields = t.fieldsOf(whole)
	}
	switch {
	case len(fields) == len(t.columns) && !joined:
		return fields, nil
	case len(fields) < len(t.columns) && !joined && t.lacksOnlyEmptyCells(fields):
		return append(fields, make([]string, len(t.columns)-len(fields))...), nil
	case len(fields) > len(t.columns) && t.spreadsheet() && strings.Join(fields[len(t.columns):], "") == "" && t.fitsEvery(fields[:len(t.columns)]):
		return fields[:len(t.columns)], nil
	case len(fields) == len(t.columns) && t.fitsAll(fields):
		return fields, nil
	default:
		return t.realign(fields, text)
	}
}

// fieldsOf cuts a row. sacct writes no quotes, so with its delimiter they count only if the row needs them.
func (t *table) fieldsOf(text string) []string {
	t.fields = t.split(t.fields[:0], text, t.quoted)
	if !t.quoted && strings.Contains(text, `"`) && (len(t.fields) > len(t.columns) || strings.Contains(text, "\n")) {
		if quoted := t.split(nil, text, true); len(quoted) == len(t.columns) {
			return quoted
		}
	}
	return t.fields
}

// joinLines adds the lines that a value with line breaks goes on over.
func (t *table) joinLines(text string, fields []string) (whole string, joined bool) {
	last := len(t.columns) - 1
	endsInText := t.layout.Content(last) == parse.FreeText
	if len(fields) > last && !endsInText || len(fields) <= last && !t.reachesFreeText(fields) {
		return text, false
	}
	var all strings.Builder
	for count := len(fields); all.Len() < parse.MaxLine; {
		next, more := t.lines.peek()
		complete := count > last
		if !more || next.tooLong || complete && (!endsInText || t.standsAlone(next.text)) || t.beginsRow(next.text) {
			break
		}
		if !joined {
			all.WriteString(text)
		}
		if complete {
			t.out.drop(t.layout.Name(last), errJoined)
		}
		t.lines.next()
		all.WriteString("\n" + strings.TrimPrefix(next.text, t.prefix))
		count, joined = count+strings.Count(next.text, t.delimiter), true
		if t.quoted && strings.Contains(next.text, `"`) {
			count = len(t.split(nil, all.String(), true))
		}
	}
	return all.String(), joined
}

// reachesFreeText reports whether fields could be a row up to a line break inside a value.
func (t *table) reachesFreeText(fields []string) bool {
	for column := range fields {
		if t.layout.Content(column) == parse.FreeText {
			return t.fitsAll(fields[:column])
		}
	}
	return false
}

// standsAlone reports whether a line is no part of the whole row above it, be it a row, a damaged one or a header.
func (t *table) standsAlone(text string) bool {
	return strings.Count(text, t.delimiter) >= len(t.columns)-1 || isFiller(text)
}

// beginsRow reports whether a line is a row or the start of one, rather than the rest of a value.
func (t *table) beginsRow(text string) bool {
	fields := t.split(nil, t.unwrap(text), t.quoted)
	certain := false
	for column, value := range fields[:min(len(fields)-1, len(t.columns))] {
		if !t.fits(column, value) {
			return false
		}
		if certain = certain || t.layout.Essential(column) && value != ""; certain && t.layout.Content(column) >= parse.Path {
			break
		}
	}
	return certain
}

// lacksOnlyEmptyCells reports whether a short row has merely lost the empty cells at its end.
func (t *table) lacksOnlyEmptyCells(fields []string) bool {
	if _, more := t.lines.peek(); !more && t.columns[len(fields)] != "" {
		return false // the file may have been cut here
	}
	for column := len(fields); column < len(t.columns); column++ {
		if t.columns[column] != "" && (!t.spreadsheet() || t.layout.Essential(column)) {
			return false
		}
	}
	return t.fitsEvery(fields)
}

func (t *table) fitsEvery(fields []string) bool {
	for column, value := range fields {
		if !t.fits(column, value) {
			return false
		}
	}
	return true
}

func (t *table) realign(pieces []string, text string) ([]string, error) {
	fields, ambiguous := t.align(pieces)
	if fields == nil {
		return nil, t.wrongWidth(len(pieces), text)
	}
	if at := slices.IndexFunc(ambiguous, t.layout.Essential); at >= 0 {
		return nil, fmt.Errorf("%s holds the delimiter, so it is not clear where it ends", t.layout.Name(ambiguous[at]))
	}
	for _, column := range ambiguous {
		if t.layout.Name(column) != "" {
			t.out.drop(t.layout.Name(column), errAmbiguous)
		}
	}
	return fields, nil
}

func (t *table) wrongWidth(count int, text string) error {
	switch {
	case t.delimiter == "":
		return fmt.Errorf("the row does not line up with the header: %.50q", text)
	case count == len(t.columns):
		return fmt.Errorf("the row is broken over several lines: %.50q", text)
	default:
		return fmt.Errorf("the row has %d fields, not %d: %.50q", count, len(t.columns), text)
	}
}

func (t *table) blankSeparatedRow(text string) ([]string, error) {
	fields := t.fieldsOf(text)
	if len(fields) != len(t.columns) {
		return t.realign(fields, strings.TrimSpace(text))
	}
	for column, at := range t.spans {
		value := fields[column]
		if len(value) < at.end-at.start || !strings.HasSuffix(value, "+") || t.layout.Content(column) < parse.Path || t.layout.Name(column) == "" {
			continue
		}
		// The start of a name is still of use, but that of a path leads elsewhere.
		if t.layout.Content(column) == parse.Path {
			fields[column] = ""
		}
		t.out.drop(t.layout.Name(column), fmt.Errorf("%.40q %w", value, parse.ErrCut))
	}
	return fields, nil
}
