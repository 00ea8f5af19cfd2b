package scan

import "bytes"

// lineKind is what a line looks like, whatever it says.
type lineKind uint8

const (
	proseLine      lineKind = iota
	figureLine              // it reports a number
	stepLine                // and names a unit of work: a step, an epoch, a residual
	accountingLine          // of a script's or a site's closing report
	listingLine             // a file's name or a variable, one of perhaps thousands
	blankLine               // or a row of punctuation
	frameLine
	helpRuler
	reportRuler
)

func kindOf(message []byte) lineKind {
	switch {
	case isRuler(message, helpRulerLength):
		return helpRuler
	case isRuler(message, reportRulerLength):
		return reportRuler
	case !hasWords(message):
		return blankLine
	case isFrame(message):
		return frameLine
	case isListing(message):
		return listingLine
	default:
		return kindByWords(message)
	}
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
	}
	return isMPIFrame(message) || hasAddress(message)
}

// isMPIFrame knows "MPIR_Wait(41).....: ".
func isMPIFrame(message []byte) bool {
	c := cursor{line: message}
	if name := c.span(isNameByte).of(message); bytes.IndexByte(name, '_') < 0 || !c.skip("(") || c.digits().empty() || !c.skip(")") {
		return false
	}
	c.span(func(b byte) bool { return b == '.' })
	return c.skip(":")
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
