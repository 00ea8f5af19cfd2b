package scan

import "bytes"

const (
	// inspectLength is for how many lines after a message each line is looked at, to
	// tell its stack trace from ordinary output. Later ones are merely counted.
	inspectLength = 128
	// maxContinuation is how many indented lines may continue a message or a frame.
	maxContinuation = 8
	// Open MPI sets its help texts between rulers.
	helpRulerLength = 74
	maxHelpLength   = 25
)

// progress counts lines of ordinary output, by which a job shows that it went on.
type progress struct {
	count int64

	inspect      int // lines that are still to be looked at
	continuation int // indented lines that would still continue the last one
	// helpStart is the count at the latest message or ruler, and helpLeft the
	// lines within which a ruler would show what followed to be a help text.
	helpStart int64
	helpLeft  int
}

// lineKind is what a line looks like, whatever it says.
type lineKind uint8

const (
	plainLine lineKind = iota
	indentedLine
	blankLine // or a row of punctuation
	frameLine
	helpRuler
	reportRuler
)

// kindOf takes a line, and where its message begins.
func kindOf(line []byte, start int) lineKind {
	switch message := line[start:]; {
	case isRuler(message, helpRulerLength):
		return helpRuler
	case isRuler(message, reportRulerLength):
		return reportRuler
	case !hasWords(message):
		return blankLine
	case isFrame(message):
		return frameLine
	case isIndented(line[:start]):
		return indentedLine
	default:
		return plainLine
	}
}

// message notes a line that a rule claimed. Healthy output may be full of
// harmless ones, so those do not make the lines after them worth a look.
func (p *progress) message(harmless bool) {
	if !harmless {
		p.inspect = inspectLength
	}
	p.continuation, p.helpStart, p.helpLeft = maxContinuation, p.count, maxHelpLength
}

// other notes any other line, and reports whether it is ordinary output.
func (p *progress) other(kind lineKind) bool {
	if p.inspect == 0 {
		p.count++
		return true
	}
	p.inspect--
	p.helpLeft--
	switch {
	case kind == helpRuler:
		if p.helpLeft >= 0 {
			p.count = p.helpStart
		}
		p.helpStart, p.helpLeft = p.count, maxHelpLength
	case kind == blankLine || kind == reportRuler:
	case kind == frameLine:
		p.inspect, p.continuation = inspectLength, maxContinuation
	case kind == indentedLine && p.continuation > 0:
		p.continuation--
	default:
		p.continuation = 0
		p.count++
		return true
	}
	return false
}

func isRuler(message []byte, length int) bool {
	return len(message) == length && message[0] == '-' && bytes.Count(message, []byte("-")) == length
}

func hasWords(message []byte) bool {
	for _, c := range message {
		if isLetter(c) || isDigit(c) || c >= 0x80 {
			return true
		}
	}
	return false
}

func isIndented(prefix []byte) bool {
	return bytes.HasSuffix(prefix, []byte("  ")) || bytes.HasSuffix(prefix, []byte("\t"))
}

// isFrame knows the stack traces of Python, Java, Julia, gdb, glibc, UCX,
// PyTorch, MPICH and the Fortran runtimes.
func isFrame(message []byte) bool {
	c := cursor{line: message}
	switch c.peek() {
	case 'F':
		return c.skip(`File "`)
	case 'T':
		return c.skip("Traceback (")
	case 'I':
		return c.skip("Image      ")
	case '#':
		return c.shape("#9")
	case '@':
		return c.skip("@ ")
	case 'a', 'f':
		if c.skip("at ") || c.skip("frame #") {
			return true
		}
	case 'M', 'P':
		if c.skip("MPI") || c.skip("PMPI") {
			return bytes.Contains(message, []byte(".:")) || bytes.Contains(message, []byte("):"))
		}
	}
	return hasAddress(message)
}

// hasAddress looks for "0x" and three hex digits, or Intel Fortran's bare program counter.
func hasAddress(message []byte) bool {
	for rest := message; ; {
		at := bytes.IndexByte(rest, 'x')
		if at < 0 {
			break
		}
		if at > 0 && rest[at-1] == '0' && at+3 < len(rest) && isHex(rest[at+1]) && isHex(rest[at+2]) && isHex(rest[at+3]) {
			return true
		}
		rest = rest[at+1:]
	}
	const imageWidth = 17 // the column that Intel Fortran cuts a file's name to
	return len(message) > imageWidth+6 && string(message[imageWidth:imageWidth+6]) == "  0000"
}

func isHex(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }
