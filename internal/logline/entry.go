// Package logline cuts the lines of system logs into time, host, program and
// message. It reads syslog, the journal, and the files that daemons write themselves.
package logline

import (
	"bytes"
	"iter"
	"regexp"
	"time"
)

// Entry is one line, cut into its parts. They are valid until the next line is
// parsed. The stamp is left as text for a Clock, since few lines need it read.
type Entry struct {
	Stamp []byte // empty if the line has no time of day
	// Host and Program are empty in a daemon's own file.
	Host, Program []byte
	Message       []byte
	Uptime        time.Duration // of the host, if the line says
	Repeats       int
	// Forged marks a line that the journal knows to come from an ordinary user.
	Forged bool
}

const kernel = "kernel"

// Parser reads the lines of one file in their order.
type Parser struct {
	// last is the previous entry without its message, and indent the blanks before it.
	last   Entry
	indent int
}

// journalIndent is less than the width of any time, host and program.
const journalIndent = 16

// Parse reads a line. journalctl indents the further lines of a message, and
// these get the time, host and program of its first, whatever they look like.
func (p *Parser) Parse(line []byte) (Entry, bool) {
	line = undecorated(line)
	indent := blanks(line)
	e, ok := parse(bytes.TrimLeft(line, " \t\x1e\ufeff"))
	if further := indent - p.indent; len(p.last.Stamp) > 0 && (further >= journalIndent || further > 0 && !ok) {
		e = p.last
		e.Message, e.Repeats = bytes.TrimSpace(line), 1
		return e, true
	}
	if ok {
		last := &p.last
		last.Stamp, last.Host, last.Program = append(last.Stamp[:0], e.Stamp...), append(last.Host[:0], e.Host...), append(last.Program[:0], e.Program...)
		last.Forged, p.indent = e.Forged, indent
	}
	return e, ok
}

func parse(line []byte) (e Entry, ok bool) {
	switch {
	case len(line) == 0:
	case line[0] == '{':
		e, ok = parseJournal(line)
	case line[0] == '[':
		e, ok = parseBracketed(line)
	default:
		e, ok = parseSyslog(line)
	}
	e.trimMessage()
	return e, ok
}

// parseBracketed reads "[STAMP] MESSAGE", as Slurm's daemons write it in each
// LogTimeFormat, and NVIDIA's fabric manager and `dmesg -T` too.
func parseBracketed(line []byte) (e Entry, ok bool) {
	stamp, message, closed := bytes.Cut(line[1:], []byte("]"))
	const shortStamp = len("Jan 02 15:04:05")
	switch size := stampSize(append(stamp[:len(stamp):len(stamp)], ' ')); { // a year at its end is known by the blank after it
	case !closed || len(stamp) == 0:
		return e, false
	case digits(stamp) == len(stamp): // "clock" counts CPU time
	case size >= shortStamp && bytes.Contains(stamp, []byte(" 0x")): // "thread_id" adds unpadded microseconds, a pid and a thread
		e.Stamp = stamp[:shortStamp]
	case size == len(stamp):
		e.Stamp = stamp
	default:
		return e, false
	}
	if e.Message = message; hasShape(stamp, "AAA AAA ") {
		e.Program = []byte(kernel)
	}
	return e, true
}

// Lines returns the lines of the message. rsyslog writes a line break as #012.
func (e *Entry) Lines() iter.Seq[[]byte] {
	if bytes.IndexByte(e.Message, '#') >= 0 {
		e.Message = bytes.ReplaceAll(e.Message, []byte("#012"), []byte("\n"))
	}
	return bytes.SplitSeq(e.Message, []byte("\n"))
}

// Split is a follow.Split. A record is a line, or an entry of `journalctl -o json-pretty`.
func Split(data []byte) int {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 || end > len("{\r\n") || data[0] != '{' {
		return end
	}
	for {
		size := bytes.IndexByte(data[end:], '\n') + 1
		if size == 0 {
			return 0
		}
		switch data[end] {
		case '}':
			return end + size
		case ' ', '\t':
			end += size
		default: // it was cut short
			return end
		}
	}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;:]*[mK]")

// undecorated undoes what a terminal or a ticket does to a line that is copied through it.
func undecorated(line []byte) []byte {
	const escape, noBreakSpace = 0x1b, "\u00a0"
	if bytes.IndexByte(line, escape) >= 0 {
		line = colour.ReplaceAll(line, nil)
	}
	if bytes.IndexByte(line, noBreakSpace[0]) >= 0 {
		line = bytes.ReplaceAll(line, []byte(noBreakSpace), []byte(" "))
	}
	return line
}
