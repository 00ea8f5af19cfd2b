package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

// Section is a part of a report.
type Section string

// The sections.
const (
	SectionBlame       Section = "blame"
	SectionCause       Section = "cause"
	SectionIncident    Section = "incident"
	SectionNode        Section = "node"
	SectionPartition   Section = "partition"
	SectionAccount     Section = "account"
	SectionTrend       Section = "trend"
	SectionReliability Section = "reliability"
	SectionRefundTotal Section = "refund-total"
	SectionRefund      Section = "refund"
	SectionClaimed     Section = "claimed"
	SectionPaid        Section = "paid"
)

// Sections lists them in a report's order.
func Sections() []Section {
	return []Section{
		SectionBlame, SectionCause, SectionIncident, SectionNode, SectionPartition, SectionAccount, SectionTrend, SectionReliability,
		SectionRefundTotal, SectionRefund, SectionClaimed, SectionPaid,
	}
}

// AboutRefunds reports whether query.Refunds is enough for the section.
func (s Section) AboutRefunds() bool {
	return s == SectionRefundTotal || s == SectionRefund || s == SectionClaimed || s == SectionPaid
}

// ShownLines is how much of a long section a whole report shows.
const ShownLines = 10

// Report prints one section in full or, for the empty one, the start of each.
func Report(to io.Writer, r *query.Report, only Section, zone *time.Location) error {
	w := bufio.NewWriter(to) // it keeps the first error for Flush
	if fmt.Fprint(w, safetext.Printable(Subject(&r.Scope))); r.Since.Before(r.Until) {
		fmt.Fprintf(w, ", %s to %s", render.Time(r.Since, zone), render.Time(r.Until, zone))
	}
	fmt.Fprint(w, "\n\n")
	if only.AboutRefunds() {
		printRefundSums(w, &r.RefundLists, only)
	} else {
		printTotals(w, r)
		for _, note := range Caveats(r) {
			fmt.Fprintln(w, note)
		}
	}
	for _, section := range Sections() {
		shown := section == only || section == SectionRefundTotal && only == SectionRefund ||
			only == "" && section != SectionReliability && section != SectionRefundTotal && section != SectionPaid
		if !shown {
			continue
		}
		for _, table := range Tables(r, section, zone) {
			if only == "" {
				if more := CutShort(r, section, &table); more > 0 {
					table.Notes = append(table.Notes, fmt.Sprintf("and %s more; --section %s lists them", number(more), section))
				}
			}
			table.Write(w)
		}
	}
	return w.Flush()
}

// CutShort keeps the first ShownLines of a section that can be long, and returns how many it leaves out.
func CutShort(r *query.Report, section Section, table *Table) (more int) {
	if section == SectionCause || section == SectionTrend || section == SectionReliability {
		return 0
	}
	all := max(len(table.Rows), jobsIn(r, section))
	table.Rows = table.Rows[:min(ShownLines, len(table.Rows))]
	return all - len(table.Rows)
}

// Subject says whose jobs a report covers.
func Subject(s *query.Scope) string {
	subject := "Cluster " + strings.Join(s.Clusters, ", ")
	if s.User != "" {
		subject = "The jobs of " + s.User + " on " + strings.Join(s.Clusters, ", ")
	}
	if s.Partition != "" {
		subject += ", partition " + s.Partition
	}
	if s.Account != "" {
		subject += ", account " + s.Account
	}
	if s.Incident != 0 {
		subject += fmt.Sprint(", refunds for incident ", s.Incident)
	}
	return subject
}

func printTotals(w io.Writer, r *query.Report) {
	switch {
	case r.Attempts == 0:
		fmt.Fprintln(w, "No stored job of this kind ended in this period.")
		return
	case r.Failures == 0:
		fmt.Fprintf(w, "%s ended, and none went wrong.\n", human.Count(r.Attempts, "job"))
		return
	}
	fmt.Fprintf(w, "Failures    %s of %s (%s)\n", number(r.Failures), human.Count(r.Attempts, "job"), Percent(r.Failures, r.Attempts))
	if r.All && r.Untimed == r.Attempts {
		fmt.Fprintln(w, "Lost        not known")
	} else {
		fmt.Fprintf(w, "Lost        at most %s node-hours (%s of those used) and %s GPU-hours\n",
			human.Hours(r.NodeHoursLost), Percent(r.NodeHoursLost, r.NodeHours), human.Hours(r.GPUHoursLost))
	}
	fmt.Fprintf(w, "System      failed %s; interruptions for each 1,000 node-days: %s\n", human.Count(r.System.Failures, "job"), r.Rate.Text(Figure))
	printRefundSums(w, &r.RefundLists, "")
	fmt.Fprintf(w, "Not known   the cause of %s of the failures; %s were judged without their output\n", Percent(r.UnknownShare, 1), Percent(r.UnreadShare, 1))
}

// Caveats says which jobs a report's figures leave out.
func Caveats(r *query.Report) (notes []string) {
	if r.Unstarted == 1 {
		notes = append(notes, "1 job was cancelled before it started, which is no failure.")
	} else if r.Unstarted > 1 {
		notes = append(notes, number(r.Unstarted)+" jobs or array tasks were cancelled before they started, which is no failure.")
	}
	if r.Untimed > 0 && r.All {
		notes = append(notes, "The times and lost hours of "+human.Count(r.Untimed, "job")+" are not known: the export had no Start and End columns.")
	} else if r.Untimed > 0 {
		notes = append(notes, "No end time is known for "+human.Count(r.Untimed, "more job")+", which only a report on everything stored (--all) counts.")
	}
	return notes
}

// Tables returns a section's figures in full.
func Tables(r *query.Report, section Section, zone *time.Location) []Table {
	switch {
	case section == SectionTrend:
		return []Table{trendTable(r, zone)}
	case section == SectionReliability:
		return reliabilityTables(r, zone)
	case section == SectionRefundTotal:
		return []Table{refundTotalTable(&r.Refundable)}
	case section.AboutRefunds():
		return []Table{refundTable(r, section, zone)}
	default:
		return []Table{lossTable(r, section)}
	}
}

func linesOf(r *query.Report, section Section) []query.ReportLine {
	return map[Section][]query.ReportLine{
		SectionBlame: r.ByBlame, SectionCause: r.ByCause, SectionIncident: r.ByIncident, SectionNode: r.WorstNodes,
		SectionPartition: r.ByPartition, SectionAccount: r.ByAccount,
	}[section]
}

func lossTable(r *query.Report, section Section) Table {
	title := strings.ToUpper(string(section[:1])) + string(section[1:])
	if section == SectionNode {
		title = "Worst nodes"
	}
	t := Table{Columns: columns([]string{title}, "Failures", "Node-hours", "GPU-hours")}
	t.Columns[0].Max = 50
	mixed := section == SectionCause || section == SectionAccount || section == SectionPartition
	if mixed {
		t.Columns = append(t.Columns, columns(nil, "System's node-hours")...)
	}
	if section == SectionPartition {
		t.Columns = append(t.Columns, columns(nil, "Jobs", "Failed", rateTitle)...)
	}
	for _, l := range linesOf(r, section) {
		name := cmp.Or(strings.TrimSpace(incidentCell(l.Incident)+" "+l.Name), "(none)")
		row := Row{Cluster: l.Cluster, Incident: l.Incident, Cells: []string{name, number(l.Failures), human.Hours(l.NodeHoursLost), human.Hours(l.GPUHoursLost)}}
		if mixed {
			row.Cells = append(row.Cells, human.Hours(l.System.NodeHoursLost))
		}
		if section == SectionPartition {
			row.Cells = append(row.Cells, number(l.Attempts), Percent(l.Failures, l.Attempts), l.Rate.Text(Figure))
		}
		if section == SectionNode {
			row.Node = l.Name
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func number(n int) string { return humanize.Comma(int64(n)) }

// Percent spells a share with one decimal.
func Percent[T int | float64](part, whole T) string {
	if whole == 0 {
		return "0.0%"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}
