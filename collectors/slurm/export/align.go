package export

import (
	"cmp"
	"strings"

	"inquest/collectors/slurm/parse"
)

// layout is what is known of a table's columns.
type layout interface {
	Has(names ...string) bool
	Name(i int) string
	Content(i int) parse.Content
	Essential(i int) bool
	Fits(i int, text string) bool
	Accepts(fields []string) bool
}

// maxSurplus is the most delimiters that a row's values may hold between them.
const maxSurplus = 300

// alignment shares out a row's pieces among the columns, when their numbers
// differ: sacct does not escape a delimiter in a value, and a table whose blanks
// were squeezed has lost its empty cells.
type alignment struct {
	*table
	pieces []string
	// finishes caches whether the pieces from a place on fit the columns from there on.
	finishes map[place]bool
	budget   int
}

// place is a column, and the first piece that is left for it.
type place struct{ column, piece int }

// align returns the fields of a row that was cut into pieces, and the columns
// that it left empty because they can be read in several ways. It returns nil if there is no way.
func (t *table) align(pieces []string) (fields []string, ambiguous []int) {
	const mostBytesTried = 16 << 20
	a := alignment{table: t, pieces: pieces, finishes: map[place]bool{}, budget: mostBytesTried}
	if len(pieces)-len(t.columns) > maxSurplus || !a.canFinish(place{}) {
		return nil, nil
	}
	fields = make([]string, len(t.columns))
	reached := map[int]bool{0: true}
	for column := range fields {
		values, next := map[string]bool{}, map[int]bool{}
		for piece := range reached {
			a.eachValue(place{column, piece}, func(value string, after place) {
				values[value], next[after.piece], fields[column] = true, true, value
			})
		}
		if reached = next; len(values) > 1 {
			fields[column], ambiguous = "", append(ambiguous, column)
		}
	}
	if a.budget < 0 {
		return nil, nil
	}
	return fields, ambiguous
}

func (a *alignment) canFinish(at place) bool {
	if at.column == len(a.columns) {
		return at.piece == len(a.pieces)
	}
	can, known := a.finishes[at]
	if !known {
		a.eachValue(at, func(string, place) { can = true })
		a.finishes[at] = can
	}
	return can
}

// eachValue yields the values that a column can take at a place such that the rest of the row fits too.
func (a *alignment) eachValue(at place, yield func(value string, after place)) {
	least, most := 1, 1
	switch content := a.layout.Content(at.column); {
	case a.delimiter == "":
		if !a.layout.Essential(at.column) {
			least = 0
		}
		if content == parse.FreeText && len(a.pieces) > len(a.columns) {
			most += len(a.pieces) - len(a.columns)
		}
	case content >= parse.Path || content == parse.List && a.delimiter == ",":
		most += len(a.pieces) - len(a.columns)
	}
	for count := least; count <= min(most, len(a.pieces)-at.piece) && a.budget >= 0; count++ {
		after := place{at.column + 1, at.piece + count}
		if a.budget--; !a.canFinish(after) {
			continue
		}
		value := strings.Join(a.pieces[at.piece:after.piece], cmp.Or(a.delimiter, " "))
		if a.budget -= len(value); a.fits(at.column, value) {
			yield(value, after)
		}
	}
}

func (t *table) fits(column int, value string) bool {
	if t.layout.Content(column) != parse.FreeText && strings.Contains(value, "\n") {
		return false
	}
	if column == len(t.columns)-1 && t.columns[column] == "" { // what follows a final delimiter
		return strings.TrimSpace(value) == ""
	}
	return t.layout.Fits(column, value)
}

// fitsAll reports whether fields could be a row, or the start of one.
func (t *table) fitsAll(fields []string) bool {
	for column, value := range fields {
		if (t.layout.Essential(column) || t.columns[column] == "" || strings.Contains(value, "\n")) && !t.fits(column, value) {
			return false
		}
	}
	return true
}
