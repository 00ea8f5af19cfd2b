// Package nodelog reads the nodes' system logs, as a site gathers them in
// syslog files, journal exports or slurmd.log, and keeps the lines that a rule matches.
package nodelog

import (
	"bytes"
	"time"

	"inquest/internal/follow"
	"inquest/internal/hostnames"
	"inquest/internal/logline"
	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/scan"
)

const (
	// MaxMessage is how many bytes of a message the rules see. The kernel's end at 1024.
	MaxMessage = 4096
	// MaxHosts is how many hosts are accepted while the cluster's nodes are not known.
	MaxHosts = 100_000
	// maxCapture is the longest device or peer that is kept.
	maxCapture = 128
)

// reader turns lines into folded records.
type reader struct {
	rules *scan.Catalogue
	// nodes is empty if they are not known. Any host then counts as one.
	nodes hostnames.Index
	since time.Time // earlier lines are not wanted

	repeats    repeats
	lineCounts lineCounts
	ooms       oomReports
	assumed    map[string]bool      // the hosts that were taken for nodes
	started    map[string]time.Time // when each node last booted
	subject    []byte
}

func newReader(rules *scan.Catalogue) *reader {
	return &reader{rules: rules, repeats: newRepeats(), ooms: oomReports{}, assumed: map[string]bool{}, started: map[string]time.Time{}}
}

// read takes the next record of a file.
func (r *reader) read(record *follow.Record, from *origin) {
	e, ok := from.Parse(record.Text)
	if !ok {
		// journalctl puts "-- Boot 1f2e --" and the like between its entries.
		if text := bytes.TrimSpace(record.Text); len(text) > 0 && !bytes.HasPrefix(text, []byte("-- ")) {
			r.lineCounts.add(unreadable, record, nil)
		}
		return
	}
	e.Program = programOf(&e)
	for text := range e.Lines() {
		r.match(bytes.TrimSpace(text), &e, record, from)
	}
}

// match takes one line of an entry's message.
func (r *reader) match(text []byte, e *logline.Entry, record *follow.Record, from *origin) {
	r.subject = append(append(r.subject[:0], e.Program...), ": "...)
	r.subject = append(r.subject, text[:min(len(text), MaxMessage)]...)
	id, match, matched := r.rules.MatchLine(model.MediumNodeLog, string(r.subject))
	if !matched {
		r.lineCounts.add(unmatched, record, nil)
		return
	}
	line := model.NodeLog{
		Rule: id, Text: match.Text, Count: e.Repeats, File: record.File, Line: record.Line,
		Device: captured(match.Device), Peer: captured(match.Peer),
	}
	result, detail := r.keep(&line, e, &match, from)
	r.lineCounts.add(result, record, detail)
}

// keep places a matched line on its node and in time. If it cannot, it returns
// the part of the line that is at fault.
func (r *reader) keep(line *model.NodeLog, e *logline.Entry, match *model.Match, from *origin) (outcome, []byte) {
	if e.Forged {
		return forged, nil
	}
	host := e.Host
	if match.Node != "" { // a site's rule for a line that one host logs about another
		host = []byte(match.Node)
	} else if len(host) == 0 {
		if host = []byte(from.host(r.nodes)); len(host) == 0 {
			return noHost, nil
		}
	}
	if line.Node = r.node(string(host)); line.Node == "" {
		return unknownHost, host
	}
	at, placed := from.Place(e.Stamp)
	switch tooOld := at.Before(r.since); {
	case !placed, tooOld && !from.Watched.IsZero():
		return badTime, e.Stamp
	case tooOld:
		return old, nil
	}
	line.Time = at.UTC().Truncate(time.Second)
	setJob(line, match.Job)

	rule, _ := r.rules.Rule(line.Rule)
	if !r.ooms.complete(line, rule) {
		return kept, nil // the line before it says it all
	}
	if r.whileStarting(line, rule, e.Uptime) {
		return unmatched, nil
	}
	if rule.Incident == model.IncidentLink {
		r.repeats.countBurst(line, at, e.Uptime)
	}
	if !r.repeats.add(line, rule) {
		return capped, host
	}
	return kept, nil
}

// startRule matches the lines with which a node or its fabric driver starts.
const startRule = "node-starting"

// whileStarting reports whether a line only says that a link is not up yet, or that a port is unused.
func (r *reader) whileStarting(line *model.NodeLog, rule *model.Rule, uptime time.Duration) bool {
	if rule.ID == startRule {
		r.started[line.Node] = line.Time
	}
	since := line.Time.Sub(r.started[line.Node])
	return rule.Cause == model.CauseFabric && rule.Incident != model.IncidentNode && (uptime > 0 && uptime < bootTime || since >= 0 && since < bootTime)
}

func (r *reader) node(host string) string {
	if len(r.nodes) > 0 {
		return r.nodes.Resolve(host)
	}
	short := hostnames.Short(host)
	if !r.assumed[short] && (len(r.assumed) >= MaxHosts || !hostnames.Plausible(host)) {
		return ""
	}
	r.assumed[short] = true
	return short
}

func captured(text string) string { return safetext.Printable(text[:min(len(text), maxCapture)]) }
