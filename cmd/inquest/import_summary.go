package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"inquest/daemon/importer"
	"inquest/internal/mysqlurl"
	"inquest/internal/safetext"
)

// summary is lines for a terminal. All of them hold text from the files.
type summary struct{ strings.Builder }

func (s *summary) line(format string, args ...any) {
	s.WriteString(safetext.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func (a *app) printImport(result importer.Result, flags importFlags) error {
	var s summary
	var ignored []string
	finished := 0
	for _, file := range result.Files {
		switch finished += file.Finished; {
		case file.Ignored:
			ignored = append(ignored, file.File)
		case file.Format != "":
			s.file(file)
		}
	}
	if len(ignored) > 0 {
		const named = 3
		names := strings.Join(ignored[:min(len(ignored), named)], ", ")
		s.line("Ignored %s that hold no export, such as %s", counted(len(ignored), "file"), names)
	}
	for _, note := range result.Notes {
		s.line("Note: %s", note)
	}
	if finished > 0 {
		s.closing(flags, a.site.StoreLocation())
	}
	_, err := io.WriteString(a.stdout, s.String())
	return err
}

func (s *summary) file(file *importer.FileReport) {
	if len(file.Clusters) > 0 {
		s.line("%s: %s, cluster %s", file.File, file.Format, strings.Join(file.Clusters, " and "))
	} else {
		s.line("%s: %s", file.File, file.Format)
	}
	s.line("  read      %s", readCounts(file))
	if file.Finished > 0 {
		s.line("  judged    %s", stateCounts(file.States))
		s.line("  stored    %s new, %s changed, %s already there",
			humanize.Comma(int64(file.Added)), humanize.Comma(int64(file.Changed)), humanize.Comma(int64(file.Unchanged)))
	}
	if !file.LastEnd.IsZero() {
		s.line("  ended     from %s to %s", localTime(&file.FirstEnd), localTime(&file.LastEnd))
	}
	if file.Unfinished > 0 {
		s.line("  unjudged  %s", counted(file.Unfinished, "unfinished job"))
	}
	if file.OrphanSteps > 0 {
		s.line("  unjudged  %s without a job", counted(file.OrphanSteps, "step"))
	}
	s.skipped(file)
	for _, note := range file.Notes {
		s.line("  note      %s", note)
	}
	for _, column := range file.MissingColumns {
		s.line("  missing   %s, for %s", column.Name, column.Gives)
	}
}

func (s *summary) skipped(file *importer.FileReport) {
	if file.Skipped == 0 {
		return
	}
	s.line("  skipped   %s", counted(file.Skipped, "row"))
	for _, skip := range file.Skips {
		if skip.Line > 0 {
			s.line("    line %d: %s", skip.Line, skip.Reason)
		} else {
			s.line("    %s", skip.Reason)
		}
	}
	if more := file.Skipped - len(file.Skips); more > 0 {
		s.line("    and %s more", humanize.Comma(int64(more)))
	}
}

func readCounts(file *importer.FileReport) string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{file.Jobs, "job"}, {file.Steps, "step"}, {file.NodeEvents, "node event"}, {file.Nodes, "node"},
		{file.Switches, "switch"}, {file.Maintenance, "maintenance window"}, {file.NodeLogs, "log message"},
	} {
		if part.count > 0 {
			parts = append(parts, counted(part.count, part.noun))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func stateCounts(states map[string]int) string {
	names := slices.SortedFunc(maps.Keys(states), func(a, b string) int { return cmp.Or(states[b]-states[a], strings.Compare(a, b)) })
	for i, name := range names {
		names[i] = humanize.Comma(int64(states[name])) + " " + name
	}
	return strings.Join(names, ", ")
}

func (s *summary) closing(flags importFlags, location string) {
	s.line("")
	if zone, _ := time.Now().Zone(); flags.timezone == "" {
		s.line("Times without a zone were read as this host's (%s); --timezone names another.", zone)
	}
	if flags.logs == "" {
		s.line("No job output was read, so many causes are unknown; --logs DIR reads it.")
	}
	if mysqlurl.Is(location) {
		location = "URL" // which may hold a password
	}
	s.line("Next: inquest incidents --all --db %[1]s, or inquest jobs --all --db %[1]s", safetext.ShellWord(location))
	s.line("To browse it: inquest view --db %s", safetext.ShellWord(location))
}
