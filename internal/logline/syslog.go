package logline

import (
	"bytes"
	"time"
)

// parseSyslog reads RFC 5424, or any stamp followed by "HOST PROGRAM[PID]: MESSAGE".
func parseSyslog(line []byte) (e Entry, ok bool) {
	if n := digits(line); n > 0 && bytes.HasPrefix(line[n:], []byte(" <")) {
		line = line[n+1:] // the length that frames a message over TCP
	}
	line = skipPriority(line)
	if rest, found := bytes.CutPrefix(line, []byte("1 ")); found {
		return parseRFC5424(rest)
	}
	size := stampSize(line)
	if size == 0 {
		return e, false
	}
	e.Stamp = line[:size]
	if e.Host, line = field(line[size:]); bytes.HasSuffix(e.Host, []byte(":")) {
		return e, false // a program, in a log that names no hosts
	}
	e.splitProgram(line)
	e.Host = hostOf(e.Host)
	return e, len(e.Host) > 0
}

func parseRFC5424(line []byte) (e Entry, ok bool) {
	var fields [5][]byte // stamp, host, program, process and message id
	for i := range fields {
		if fields[i], line = field(line); len(fields[i]) == 0 {
			return e, false
		} else if string(fields[i]) == "-" {
			fields[i] = nil
		}
	}
	e.Stamp, e.Host = fields[0], hostOf(fields[1])
	line = bytes.TrimLeft(skipStructuredData(line), " \ufeff")
	if fields[2] == nil {
		e.splitProgram(line)
	} else {
		e.Program, e.Message = programName(fields[2]), line
	}
	return e, true
}

func skipStructuredData(line []byte) []byte {
	if rest, none := bytes.CutPrefix(line, []byte("-")); none {
		return rest
	}
	quoted := false
	for i := 0; i < len(line) && line[0] == '['; i++ {
		switch {
		case line[i] == '\\':
			i++
		case line[i] == '"':
			quoted = !quoted
		case line[i] == ']' && !quoted:
			line, i = line[i+1:], -1
		}
	}
	return line
}

// splitProgram reads "PROGRAM[PID]: MESSAGE", which may follow a "kern.err".
func (e *Entry) splitProgram(text []byte) {
	tag, rest := field(text)
	if bytes.IndexByte(tag, '.') > 0 && !bytes.ContainsAny(tag, "[:") {
		tag, rest = field(rest)
	}
	switch {
	case uptimeSize(text) > 0: // netconsole names no program
		e.Program, e.Message = []byte(kernel), text
	case bytes.HasPrefix(tag, []byte(kernel+":")):
		e.Program, e.Message = tag[:len(kernel)], text[bytes.IndexByte(text, ':')+1:]
	case bytes.HasSuffix(tag, []byte(":")) || bytes.HasSuffix(tag, []byte("]")):
		e.Program, e.Message = programName(tag), rest
	default:
		e.Message = text
	}
}

// programName turns "/usr/sbin/cxi_rh[3412]:" into "cxi_rh".
func programName(tag []byte) []byte {
	if end := bytes.IndexAny(tag, "[:"); end >= 0 {
		tag = tag[:end]
	}
	return tag[bytes.LastIndexByte(tag, '/')+1:]
}

// trimMessage removes what rsyslog and the kernel put around a message.
func (e *Entry) trimMessage() {
	e.Message, e.Repeats = bytes.TrimSpace(e.Message), 1
	if rest, found := bytes.CutPrefix(e.Message, []byte("message repeated ")); found {
		count, rest := field(rest)
		if inner, found := bytes.CutPrefix(rest, []byte("times: [")); found {
			e.Message, e.Repeats = bytes.TrimSpace(bytes.TrimSuffix(inner, []byte("]"))), max(1, int(number(count)))
		}
	}
	if string(e.Program) != kernel {
		return
	}
	e.Message = skipPriority(e.Message)
	if size := uptimeSize(e.Message); size > 0 {
		e.Uptime, e.Message = max(time.Second, seconds(bytes.TrimLeft(e.Message[:size], "[ "))), bytes.TrimLeft(e.Message[size:], " ")
	}
	if end := bytes.IndexByte(e.Message, ']'); end > 0 && e.Message[0] == '[' { // the calling task: "[ T1873]"
		if caller := bytes.TrimLeft(e.Message[1:end], " TC"); len(caller) > 0 && digits(caller) == len(caller) {
			e.Message = bytes.TrimLeft(e.Message[end+1:], " ")
		}
	}
}

// uptimeSize measures the "[ 412.425274]" that text begins with, or returns 0.
func uptimeSize(text []byte) int {
	if len(text) == 0 || text[0] != '[' {
		return 0
	}
	rest := bytes.TrimLeft(text[1:], " ")
	if n := digits(rest); n > 0 && hasShape(rest[n:], ".999999]") {
		return len(text) - len(rest) + n + len(".999999]")
	}
	return 0
}

func skipPriority(text []byte) []byte {
	if len(text) > 2 && text[0] == '<' {
		if n := 1 + digits(text[1:]); n < len(text) && text[n] == '>' {
			return bytes.TrimLeft(text[n+1:], " ")
		}
	}
	return text
}

// hostOf finds the sender in what syslog-ng writes: "local@node1" has the name
// of its source in front, and "node1/relay" the hosts that passed it on behind.
func hostOf(text []byte) []byte {
	text, _, _ = bytes.Cut(text, []byte("/"))
	return text[bytes.IndexByte(text, '@')+1:]
}
