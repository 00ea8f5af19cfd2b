package export

import (
	"bufio"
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

// shownVictims is how many jobs of each kind an incident names without --all.
const shownVictims = 10

type textWriter struct {
	*bufio.Writer
	zone *time.Location
}

func (w textWriter) time(t time.Time) string { return render.Time(t, w.zone) }

// Incident writes the case for an incident, and what to do. With all, it names every job.
func Incident(to io.Writer, i *query.Incident, all bool, zone *time.Location) error {
	w := textWriter{bufio.NewWriter(to), zone} // it keeps the first error for Flush
	field := func(name, text string) { fmt.Fprintf(w, "%-11s %s\n", name, safetext.Printable(text)) }
	fmt.Fprintf(w, "Incident %d on cluster %s: %s\n\n", i.ID, i.Cluster, safetext.Printable(i.Headline()))
	field("Status", incidentStatus(&i.Incident))
	if !i.Void() {
		field("Suspect", fmt.Sprintf("%s %s (confidence: %s)", i.Kind, i.Name, i.Confidence))
	}
	if i.Nodes != "" && i.Nodes != i.Name {
		field("Nodes", i.Nodes)
	}
	field("First seen", w.time(i.FirstSeen))
	field(map[bool]string{false: "Detected", true: "Declared"}[i.Declared], fmt.Sprintf("%s, %s later", w.time(i.DetectedAt), human.Duration(i.DetectedAt.Sub(i.FirstSeen))))
	if i.ResolvedAt != nil && !i.Void() {
		field("Resolved", w.time(*i.ResolvedAt))
	}
	field("Cost", incidentCost(&i.Incident))
	for n := range i.Drains {
		field("Action", render.DrainLine(&i.Drains[n]))
	}
	if len(i.Evidence) > 0 {
		fmt.Fprintln(w, "\nEvidence")
		_ = render.Evidence(w, i.Evidence, zone)
	}
	if len(i.ErrorLines) > 0 {
		fmt.Fprintln(w, "\nWhat its victims printed")
	}
	for _, line := range i.ErrorLines {
		fmt.Fprintln(w, " ", safetext.Printable("job "+line.Job+"  "+line.Text))
	}
	printRunning(w, i, all)
	printHeld(w, &i.Held)
	printVictims(w, i, all)
	if len(i.Actions) > 0 {
		fmt.Fprintln(w, "\nActions by admins")
	}
	for _, action := range i.Actions {
		said := strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", action.By, action.Action, action.Note), ": ")
		fmt.Fprintf(w, "  %s  %s\n", w.time(action.At), safetext.Printable(said))
	}
	if len(i.Advice) > 0 {
		fmt.Fprintln(w, "\nWhat to do")
	}
	for _, advice := range i.Advice {
		if fmt.Fprintln(w, " ", safetext.Printable(advice.Text)); advice.Command != "" {
			fmt.Fprintln(w, "     ", safetext.Printable(advice.Command))
		}
	}
	return w.Flush()
}

func incidentStatus(i *model.Incident) string {
	switch {
	case i.MergedInto != nil:
		return fmt.Sprintf("withdrawn: it turned out to be part of incident %d", *i.MergedInto)
	case i.Status == model.IncidentWithdrawn:
		return "withdrawn: later facts explained it away"
	default:
		return string(i.Status)
	}
}

func incidentCost(i *model.Incident) string {
	if i.JobCount == 0 {
		return "no job"
	}
	cost := fmt.Sprintf("%s of %s; at most %s node-hours", human.Count(i.JobCount, "job"), human.Count(i.UserCount, "user"), human.Hours(i.NodeHoursLost))
	if i.GPUHoursLost > 0 {
		cost += " and " + human.Hours(i.GPUHoursLost) + " GPU-hours"
	}
	return cost
}

func printHeld(w textWriter, held *query.Held) {
	if held.HeldCount > 0 {
		fmt.Fprintf(w, "\nHeld after failed launches: %s\n", human.Count(held.HeldCount, "job"))
	}
	if held.ReleaseCommand != "" {
		fmt.Fprintf(w, "  Release them once the nodes are out of service or repaired.\n      %s\n", safetext.Printable(held.ReleaseCommand))
	}
}

func printRunning(w textWriter, i *query.Incident, all bool) {
	if i.RunningCount == 0 {
		return
	}
	fmt.Fprintf(w, "\nStill running on it: %s", human.Count(i.RunningCount, "job"))
	if i.StoppedCount > 0 {
		fmt.Fprintf(w, "; the output of %d has stopped, and %s node-hours have gone by since", i.StoppedCount, human.Hours(i.NodeHoursBurning))
	}
	fmt.Fprintln(w)
	shown := i.Running
	if !all {
		shown = shown[:min(len(shown), shownVictims)]
	}
	for _, job := range shown {
		var signs string
		if job.Hit {
			signs = "; it printed an error"
		}
		if job.Stopped {
			signs += "; silent since " + w.time(*job.LastOutput)
		}
		fmt.Fprintln(w, " ", safetext.Printable(fmt.Sprintf("%s (%s) on %s%s", job.Job, job.User, render.Cut(job.Nodes, 40), signs)))
	}
	if more := len(i.Running) - len(shown); more > 0 {
		fmt.Fprintf(w, "  and %d more; --all lists them\n", more)
	}
}

func printVictims(w io.Writer, i *query.Incident, all bool) {
	if len(i.Jobs) == 0 {
		return
	}
	title, shown := "Victims", i.Jobs
	if len(i.VerdictIDs) < i.JobCount {
		title = "Your jobs among its victims"
	}
	if !all {
		shown = shown[:min(len(shown), shownVictims)]
	}
	fmt.Fprintf(w, "\n%s\n  %s", title, safetext.Printable(strings.Join(shown, " ")))
	if more := len(i.Jobs) - len(shown); more > 0 {
		fmt.Fprintf(w, " and %d more: inquest jobs --incident %d", more, i.ID)
	}
	fmt.Fprintln(w)
}
