package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

// Table is some figures as people read them, on a terminal or on a page.
type Table struct {
	Columns []render.Column
	Rows    []Row
	// Notes are sentences that belong under it.
	Notes []string
}

// Row is a line of a Table, and what it is about.
type Row struct {
	Cells   []string
	Cluster string
	// At most one of these is set.
	Node     string
	Incident model.IncidentID
	Attempt  model.AttemptID
}

// columns makes those of text, and then those of numbers.
func columns(texts []string, numbers ...string) (all []render.Column) {
	for _, title := range texts {
		all = append(all, render.Column{Title: title})
	}
	for _, title := range numbers {
		all = append(all, render.Column{Title: title, Right: true})
	}
	return all
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, Row{Cells: cells}) }

// SeveralClusters reports whether the rows need a column for their cluster.
func (t Table) SeveralClusters() bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cluster != t.Rows[0].Cluster })
}

// Write prints a blank line, the table and its notes. The caller's writer keeps any error.
func (t *Table) Write(w io.Writer) {
	if len(t.Rows)+len(t.Notes) == 0 {
		return
	}
	var text render.Table
	several := t.SeveralClusters()
	if several {
		text.Columns = []render.Column{{Title: "CLUSTER"}}
	}
	for _, column := range t.Columns {
		column.Title = strings.ToUpper(column.Title)
		text.Columns = append(text.Columns, column)
	}
	for _, row := range t.Rows {
		if several {
			row.Cells = append([]string{row.Cluster}, row.Cells...)
		}
		text.Row(row.Cells...)
	}
	if fmt.Fprintln(w); len(t.Rows) > 0 {
		_ = text.Write(w)
	}
	for _, note := range t.Notes {
		fmt.Fprintln(w, safetext.Printable(note))
	}
}
