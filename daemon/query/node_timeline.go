package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/store"
)

// EntryKind is what an entry of a node's timeline tells of.
type EntryKind string

// The kinds of entry.
const (
	EntryOut      EntryKind = "out" // the node left service, or its state or reason changed
	EntryReturn   EntryKind = "return"
	EntryIncident EntryKind = "incident"
	EntryHardware EntryKind = "hardware"
	EntryFabric   EntryKind = "fabric"
	EntryJob      EntryKind = "job" // that the node is blamed for
)

// TimelineEntry is one thing that happened to a node.
type TimelineEntry struct {
	Time time.Time `json:"time"`
	Kind EntryKind `json:"kind"`
	Text string    `json:"text"`
	By   string    `json:"by,omitempty"`
	// Job and VerdictID are given if the caller may see the job.
	Job       string           `json:"job,omitempty"`
	VerdictID *model.AttemptID `json:"verdict_id,omitempty"`
	Incident  model.IncidentID `json:"incident,omitempty"`
}

// DeviceErrors counts the lines of one kind that a node's log has about one GPU, DIMM or other device.
type DeviceErrors struct {
	Class   model.HardwareClass `json:"class"`
	Device  string              `json:"device"` // empty if the lines name none
	Rule    model.RuleID        `json:"rule"`
	Xid     string              `json:"xid,omitempty"`
	Meaning string              `json:"meaning"`
	Count   int                 `json:"count"`
	First   time.Time           `json:"first"`
	Last    time.Time           `json:"last"`
	// Line is the last of them. It may name a job, so only those who see all get it.
	Line string `json:"line,omitempty"`
}

// What spells the kind of error.
func (d DeviceErrors) What() string {
	if d.Xid != "" {
		return "Xid " + d.Xid + ": " + d.Meaning
	}
	return d.Meaning
}

type hardwareLine struct {
	model.NodeLog
	// kind has no counts and no times.
	kind DeviceErrors
}

func (h *NodeHistory) readLines(ctx context.Context, cluster *store.Cluster, rules model.RuleBook) error {
	err := cluster.EachNodeLog(ctx, h.Name, time.Time{}, time.Time{}, func(line *model.NodeLog) {
		if class := line.Hardware(rules); class != "" && class != model.HardwareGPUProgram {
			rule, _ := rules.Rule(line.Rule) // a line with a class has one
			h.lines = append(h.lines, hardwareLine{*line, DeviceErrors{Class: class, Device: line.Device, Rule: line.Rule, Xid: line.Xid(), Meaning: rule.Explanation}})
		}
	})
	slices.SortStableFunc(h.lines, func(a, b hardwareLine) int { return a.Time.Compare(b.Time) })
	h.Hardware = foldLines(h.lines, 1<<62, access.CallerOf(ctx).SeesAll())
	slices.SortStableFunc(h.Hardware, func(a, b DeviceErrors) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Device, b.Device))
	})
	return err
}

// foldLines joins the lines of each kind that are at most gap apart.
func foldLines(lines []hardwareLine, gap time.Duration, quote bool) []DeviceErrors {
	folded, places := []DeviceErrors{}, map[DeviceErrors]int{}
	for _, line := range lines {
		place, known := places[line.kind]
		if !known || line.Time.Sub(folded[place].Last) > gap {
			place, places[line.kind], folded = len(folded), len(folded), append(folded, line.kind)
			folded[place].First = line.Time
		}
		errs := &folded[place]
		if errs.Count, errs.Last = errs.Count+max(line.Count, 1), latest(errs.Last, line.End()); quote {
			errs.Line = line.Text
		}
	}
	return folded
}

func (h *NodeHistory) buildTimeline(ctx context.Context, killed []killedJob, signals []model.Signal) {
	entries := slices.Concat([]TimelineEntry{}, jobEntries(killed, access.CallerOf(ctx)), eventEntries(h.Events))
	for _, errs := range foldLines(h.lines, sameFault*time.Second, false) {
		entry := TimelineEntry{Time: errs.First, Kind: EntryHardware, Text: errs.What()}
		if errs.Class == model.HardwareFabric {
			entry.Kind = EntryFabric
		}
		if errs.Device != "" {
			entry.Text = errs.Device + ": " + entry.Text
		}
		if errs.Count > 1 {
			entry.Text += fmt.Sprintf(" (%s in %s)", human.Count(errs.Count, "line"), human.Duration(errs.Last.Sub(errs.First)))
		}
		entries = append(entries, entry)
	}
	only := hostlist.NewSet(h.Name)
	for _, signal := range signals {
		if signal.Evidence.Source == model.SourceFabric && only.Overlaps(signal.Nodes) {
			entries = append(entries, TimelineEntry{Time: signal.Time, Kind: EntryFabric, Text: cmp.Or(signal.Evidence.Text, signal.Summary)})
		}
	}
	for _, i := range h.Incidents {
		entries = append(entries, TimelineEntry{Time: i.FirstSeen, Kind: EntryIncident, Incident: i.ID, Text: fmt.Sprintf("incident %d began: %s", i.ID, i.Summary)})
		if i.ResolvedAt != nil {
			entries = append(entries, TimelineEntry{Time: *i.ResolvedAt, Kind: EntryIncident, Incident: i.ID, Text: fmt.Sprintf("incident %d was %s", i.ID, i.Status)})
		}
	}
	slices.SortStableFunc(entries, func(a, b TimelineEntry) int { return b.Time.Compare(a.Time) })
	h.Timeline, h.TimelineCount = append([]TimelineEntry{}, entries...), len(entries)
}

func jobEntries(killed []killedJob, caller access.Caller) (entries []TimelineEntry) {
	for _, job := range slices.Backward(killed) {
		entry := TimelineEntry{Time: job.End, Kind: EntryJob, Incident: job.Incident, Text: "a job failed: " + string(job.Cause)}
		if caller.Sees(job.User) {
			entry.Job, entry.VerdictID, entry.Text = job.Job, &job.ID, fmt.Sprintf("job %s failed: %s", job.Job, job.Cause)
		}
		if job.share < 1 {
			entry.Text += fmt.Sprintf(" (one of %.0f suspects)", 1/job.share)
		}
		if !job.Corroborated {
			entry.Text += ", by its own output alone"
		}
		entries = append(entries, entry)
	}
	return entries
}

// eventEntries takes the newest event first. One that the next follows at once is no return.
func eventEntries(events []model.NodeEvent) (entries []TimelineEntry) {
	var outSince, lastEnd time.Time
	lasts := false
	for i, event := range slices.Backward(events) {
		outSince, lastEnd, lasts = cmp.Or(outSince, event.Start), latest(lastEnd, event.End), lasts || event.End.IsZero()
		text := string(event.Availability) + ": " + cmp.Or(event.Reason, "no reason was given")
		entries = append(entries, TimelineEntry{Time: event.Start, Kind: EntryOut, Text: text, By: event.By})
		if !lasts && (i == 0 || events[i-1].Start.After(lastEnd)) {
			entries = append(entries, TimelineEntry{Time: lastEnd, Kind: EntryReturn, Text: "back in service after " + human.Duration(lastEnd.Sub(outSince))})
			outSince = time.Time{}
		}
	}
	slices.Reverse(entries)
	return entries
}
