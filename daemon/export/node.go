package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

// shownEntries is how much of a node's timeline is printed without --all.
const shownEntries = 30

// Node writes whether a node is bad, and then its record.
func Node(to io.Writer, h *query.NodeHistory, all bool, zone *time.Location) error {
	w := textWriter{bufio.NewWriter(to), zone} // it keeps the first error for Flush
	printNode(w, h, all)
	return w.Flush()
}

func printNode(w textWriter, h *query.NodeHistory, all bool) {
	r := h.Record
	fmt.Fprintf(w, "%s (cluster %s)\n", safetext.Printable(r.Standing.Headline(h.Name)), safetext.Printable(h.Cluster))
	for _, reason := range r.Reasons {
		fmt.Fprintln(w, " ", safetext.Printable(reason))
	}
	fmt.Fprintln(w)
	for _, fact := range NodeFacts(h, w.zone) {
		fmt.Fprintf(w, "%-12s %s\n", fact.Name, safetext.Printable(fact.Text))
	}
	incidents, hardware, timeline := NodeIncidents(h, w.zone), NodeHardware(h, w.zone), nodeTimeline(h, w.zone)
	if !all {
		timeline.Rows = timeline.Rows[:min(len(timeline.Rows), shownEntries)]
	}
	switch more := h.TimelineCount - len(timeline.Rows); {
	case more > 0 && all:
		timeline.Notes = []string{fmt.Sprintf("and %s earlier; --bundle FILE writes them all", number(more))}
	case more > 0:
		timeline.Notes = []string{fmt.Sprintf("and %s earlier; --all lists more", number(more))}
	case h.TimelineCount == 0:
		timeline.Notes = []string{"The stored history has no outage, incident, hardware error or killed job for it."}
	}
	for _, table := range []*Table{&incidents, &hardware, &timeline} {
		table.Write(w)
	}
}

// Fact is a named sentence.
type Fact struct{ Name, Text string }

// NodeFacts spells a node's state and the figures of its record.
func NodeFacts(h *query.NodeHistory, zone *time.Location) []Fact {
	r := h.Record
	facts := []Fact{{"State", nodeState(&h.Node, zone)}}
	if len(h.Switches) > 0 {
		facts = append(facts, Fact{"Switch", strings.Join(h.Switches, ", ")})
	}
	faults := number(r.Faults)
	if r.LastFault != nil {
		faults += "; the last began " + render.Time(*r.LastFault, zone)
	}
	facts = append(facts,
		Fact{"Period", "since " + render.Time(r.Since, zone)},
		Fact{"Faults", faults},
		Fact{"Work", fmt.Sprintf("%s, for %s hours", human.Count(r.Jobs, "job"), human.Hours(r.JobHours))},
		Fact{"Failed", fmt.Sprintf("%s of them, for any reason; %.1f expected", number(r.Failures), r.ExpectedFailures)},
		Fact{"Blamed for", fmt.Sprintf("%s and at most %s node-hours; %.1f jobs expected", human.Count(r.Killed.Failures, "job"), human.Hours(r.Killed.NodeHoursLost), r.ExpectedKilled)},
	)
	if r.Repair != nil {
		facts = append(facts, Fact{map[bool]string{true: "Last repair", false: "Fault ended"}[r.Repair.Recorded], fmt.Sprintf("%s; since then %s, %s and %s killed",
			render.Time(r.Repair.At, zone), human.Count(*cmp.Or(r.Repair.Jobs, new(0)), "job"), human.Count(r.Repair.Faults, "fault"), human.Count(r.Repair.Killed, "job"))})
	}
	return facts
}

func nodeState(n *model.Node, zone *time.Location) string {
	switch n.Availability {
	case "":
		return "not known"
	case model.NodeInService:
		return "in service"
	}
	state := string(n.Availability)
	if !n.Since.IsZero() {
		state += " since " + render.Time(n.Since, zone)
	}
	if n.By != "" {
		state += ", by " + n.By
	}
	return state + ": " + cmp.Or(n.Reason, "no reason was given")
}

// NodeIncidents lists the incidents that name a node.
func NodeIncidents(h *query.NodeHistory, zone *time.Location) Table {
	t := Table{Columns: columns([]string{"Incident", "Status", "Began"}, "Jobs lost")}
	t.Columns[0].Max = 50
	for _, i := range h.Incidents {
		t.Rows = append(t.Rows, Row{Cluster: h.Cluster, Incident: i.ID, Cells: []string{
			fmt.Sprint(i.ID, " ", i.Kind, " ", i.Name), string(i.Status), render.Time(i.FirstSeen, zone), number(i.JobCount),
		}})
	}
	return t
}

// NodeHardware lists the hardware lines of a node's log, by device.
func NodeHardware(h *query.NodeHistory, zone *time.Location) Table {
	t := Table{Columns: append(columns([]string{"Device", "Class"}, "Lines"), columns([]string{"First", "Last", "Error"})...)}
	for _, errs := range h.Hardware {
		t.add(errs.Device, string(errs.Class), number(errs.Count), render.Time(errs.First, zone), render.Time(errs.Last, zone), errs.What())
	}
	return t
}

func nodeTimeline(h *query.NodeHistory, zone *time.Location) Table {
	t := Table{Columns: columns([]string{"Time", "Kind", "By", "What happened"})}
	for _, entry := range h.Timeline {
		t.add(render.Time(entry.Time, zone), string(entry.Kind), entry.By, entry.Text)
	}
	return t
}

// NodeBundle writes the text for a vendor's ticket, with its times in UTC.
func NodeBundle(to io.Writer, b *query.NodeBundle) error {
	w := textWriter{bufio.NewWriter(to), time.UTC}
	fmt.Fprintf(w, "Fault record of node %s, made by inquest on %s.\n", safetext.Printable(b.Name), w.time(b.Made))
	fmt.Fprint(w, "Times are UTC. The names of users, their programs and their files have been removed.\n\n")
	printNode(w, &b.NodeHistory, true)
	if len(b.Lines) == 0 {
		fmt.Fprintln(w, "\nNo hardware line of its system log is stored.")
	} else {
		fmt.Fprintln(w, "\nHardware lines of its system log, oldest first:")
	}
	for _, line := range b.Lines {
		fmt.Fprint(w, line.Time.UTC().Format(time.RFC3339), " ", safetext.Printable(line.Text))
		if line.Count > 1 {
			fmt.Fprintf(w, "  [%s times, until %s]", number(line.Count), line.Last.UTC().Format(time.RFC3339))
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

// SuspectNodes lists ranked nodes, with the reasons.
func SuspectNodes(nodes []query.NodeReport) Table {
	t := Table{Columns: append(columns([]string{"Node", "Standing", "State"}, "Faults", "Jobs killed", "Expected"), columns([]string{"Why"})...)}
	for _, n := range nodes {
		r := n.Record
		t.Rows = append(t.Rows, Row{Cluster: n.Cluster, Node: n.Name, Cells: []string{
			n.Name, string(r.Standing), string(n.Availability), number(r.Faults), number(r.Killed.Failures), fmt.Sprintf("%.1f", r.ExpectedKilled),
			strings.Join(r.Reasons[:min(len(r.Reasons), 2)], " "),
		}})
	}
	return t
}
