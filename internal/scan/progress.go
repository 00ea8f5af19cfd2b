package scan

const (
	// inspectLength is for how many lines after a message each line is looked at, to
	// tell its stack trace and the script's ending from work. Later ones are merely counted.
	inspectLength = 128
	// maxContinuation is how many indented lines may continue a message or a frame.
	maxContinuation = 8
	// reportLength is how many lines after one of a closing report are taken for more of it.
	reportLength = 8
	// prosePerStep lines with no number are as much evidence of work as one with.
	prosePerStep = 5
	// Open MPI sets its help texts between rulers.
	helpRulerLength = 74
	maxHelpLength   = 25
)

// counts measures the output up to some place.
type counts struct {
	ordinary int64 // lines that belong to no message, listing or closing report
	work     int64 // those of them that show the program at work
}

// progress counts the lines by which a job shows that it went on.
type progress struct {
	counts

	inspect      int // lines that are still to be looked at
	continuation int // indented lines that would still continue the last one
	reportLeft   int
	prose        int
	// helpStart is the count at the latest message or ruler, and helpLeft the
	// lines within which a ruler would show what followed to be a help text.
	helpStart counts
	helpLeft  int
}

// pass counts lines that were not looked at.
func (p *progress) pass(lines int64) {
	p.ordinary += lines
	p.work += lines
}

// message notes a line that a rule claimed, and that may tell of a failure.
func (p *progress) message() {
	p.inspect, p.reportLeft, p.prose = inspectLength, 0, 0
	p.continuation, p.helpStart, p.helpLeft = maxContinuation, p.counts, maxHelpLength
}

// notice notes a claimed line that healthy output may be full of. A logger's
// INFO line is one, and may report work.
func (p *progress) notice(showsWork bool) {
	if showsWork {
		p.work++
	}
	p.continuation, p.helpStart, p.helpLeft = maxContinuation, p.counts, maxHelpLength
}

// other notes any other line, and reports whether it stands apart from the last message.
func (p *progress) other(kind lineKind, indented bool) bool {
	if p.inspect == 0 {
		p.pass(1)
		return true
	}
	p.inspect--
	p.helpLeft--
	switch {
	case kind == helpRuler:
		if p.helpLeft >= 0 {
			p.counts = p.helpStart
		}
		p.helpStart, p.helpLeft = p.counts, maxHelpLength
	case kind == blankLine || kind == reportRuler:
	case kind == frameLine:
		p.inspect, p.continuation = inspectLength, maxContinuation
	case indented && p.continuation > 0:
		p.continuation--
	default:
		p.continuation = 0
		p.count(kind)
		return true
	}
	return false
}

func (p *progress) count(kind lineKind) {
	switch {
	case kind == stepLine:
		p.pass(1)
		p.reportLeft = 0
	case kind == listingLine:
		p.inspect, p.reportLeft = inspectLength, reportLength
	case kind == accountingLine:
		p.reportLeft = reportLength
	case p.reportLeft > 0:
		p.reportLeft--
	case kind == figureLine:
		p.pass(1)
	default:
		p.ordinary++
		if p.prose++; p.prose%prosePerStep == 0 {
			p.work++
		}
	}
}
