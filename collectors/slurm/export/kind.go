package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
)

// tableKind is what tells one command's tables from another's.
type tableKind struct {
	layoutOf func(columns []string) layout
	// identifies reports whether a table with this layout is the command's.
	identifies func(layout) bool
	// defaults is what the command prints when it is given no format.
	defaults []string
}

func (k tableKind) accepts(columns []string) bool {
	return len(columns) > 1 && k.identifies(k.layoutOf(columns))
}

// find returns the shape of the table in a file, or nil if it has none of this kind.
func (k tableKind) find(export *model.Export) *shape {
	lines := headLines(export.Head)
	var rowless *shape
	for i, text := range lines {
		rest := slices.Concat(lines[i+1:min(i+4, len(lines))], []string{""})
		found := headerShape(text, rest[0], k.accepts)
		if found == nil {
			continue
		}
		// A list of fields on a command line of its own looks like a header, but has no rows below it.
		found.header = int64(i + 1)
		hasRow := func(text string) bool {
			return len(found.split(nil, found.unwrap(text), found.quoted)) >= len(found.columns)
		}
		if found.spans != nil || slices.ContainsFunc(rest, hasRow) && headerShape(rest[0], rest[min(1, len(rest)-1)], k.accepts) == nil {
			return found
		}
		if rowless == nil {
			rowless = found
		}
	}
	if rowless != nil {
		return rowless
	}
	columns := k.defaults
	if k.accepts(export.Columns) {
		columns = export.Columns
	}
	return guessShape(slices.DeleteFunc(lines, isFiller), columns, k.layoutOf)
}

// rowHandler takes the rows of one table. A row for which it returns an error is skipped.
type rowHandler func(fields []string) error

// read goes through a file's rows. It calls begin for the first header and for
// each later one, since exports get appended to each other, and after each row it calls flush.
func (k tableKind) read(ctx context.Context, out *output, first *shape, begin func(columns []string) (layout, rowHandler), flush func() error) error {
	t := table{shape: first, lines: newLineReader(out.export.Text), out: out}
	var handle rowHandler
	t.layout, handle = begin(t.columns)
	for current, more := t.lines.next(); more; current, more = t.lines.next() {
		if current.number <= first.header {
			continue
		}
		out.line = current.number
		fields, err := t.row(current)
		if err == nil {
			for i := range fields {
				fields[i] = strings.TrimSpace(fields[i])
			}
			err = handle(fields)
		}
		if errors.Is(err, parse.ErrDateOrder) {
			return fmt.Errorf("line %d: %w", current.number, err)
		}
		if err != nil && (current.tooLong || !isFiller(current.text)) {
			next, _ := t.lines.peek()
			if header := headerShape(current.text, next.text, k.accepts); header != nil {
				t.shape = header
				t.layout, handle = begin(t.columns)
			} else {
				out.skip(current.number, err)
			}
		}
		if err := errors.Join(flush(), ctx.Err()); err != nil {
			return err
		}
	}
	return t.lines.failure()
}

// namedCluster returns the cluster that most of the first rows name, or "".
func (k tableKind) namedCluster(export *model.Export, s *shape) string {
	t := table{shape: s, layout: k.layoutOf(s.columns), lines: newLineReader(bytes.NewReader(export.Head)), out: newOutput(export)}
	column := 0
	for column < len(s.columns) && t.layout.Name(column) != "Cluster" {
		column++
	}
	counts, best := map[string]int{}, ""
	for current, more := t.lines.next(); more && column < len(s.columns); current, more = t.lines.next() {
		if fields, err := t.row(current); err == nil && current.number > s.header && t.fitsEvery(fields) {
			if name := parse.ClusterName(fields[column]); name != "" {
				if counts[name]++; counts[name] > counts[best] {
					best = name
				}
			}
		}
	}
	return best
}
