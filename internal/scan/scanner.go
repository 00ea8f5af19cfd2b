package scan

import (
	"bytes"
	"time"

	"inquest/internal/model"
)

const (
	// maxLine is the longest line that is matched whole. Of a longer one, a window
	// around each literal is, so a message of up to overlap bytes is found anywhere.
	maxLine = 8 << 10
	overlap = 1 << 10
)

// scanner holds the state of one pass over a file.
type scanner struct {
	matcher     *matcher
	lineMatcher *lineMatcher // lent while it reads
	zone        *time.Location
	splitter    splitter
	progress    progress
	report      report

	offset      int64  // of the chunk
	lines       int64  // that have ended
	linesBefore int64  // the extent
	numbered    bool   // false once a part was skipped
	resumed     int64  // where the last skip ended
	tail        []byte // the text just before the chunk
	// nextReturn is where in the chunk the next carriage return is. It ends a
	// message but no line: that is how progress bars redraw themselves.
	nextReturn int
	// beforeError is the ordinary output between the last skip and the first error after it.
	beforeError int64
	sawError    bool
}

func (c *Catalogue) newScanner(options Options) *scanner {
	s := &scanner{matcher: c.matchers[model.MediumOutput](), zone: options.Zone, numbered: true}
	if s.zone == nil {
		s.zone = time.Local
	}
	s.splitter = splitter{run: options.Run, current: newPart(place{}, newNameTable())}
	return s
}

// begin notes where in its file an extent lies.
func (s *scanner) begin(extent Extent) {
	s.offset, s.lines, s.linesBefore = extent.From, extent.LinesBefore, extent.LinesBefore
	s.numbered = extent.From == 0 || extent.LinesBefore > 0
	if extent.From > 0 {
		s.progress.inspect = inspectLength // an error may have come just before
	}
}

// skipTo notes that the next chunk does not follow the last.
func (s *scanner) skipTo(offset int64) {
	s.offset, s.numbered, s.report = offset, false, report{}
	s.resumed, s.tail = offset, nil
	s.beforeError, s.sawError = -s.progress.ordinary, false
}

func (s *scanner) place(at int) place {
	p := place{offset: s.offset + int64(at), index: s.lines, counts: s.progress.counts}
	if s.numbered {
		p.number = s.lines + 1
	}
	return p
}

// scanChunk takes cleaned text that begins a line. After an error it looks at
// every line; otherwise only at those that hold a literal.
func (s *scanner) scanChunk(chunk []byte) {
	s.nextReturn = -1
	for at := 0; at < len(chunk); {
		hit := at
		if s.progress.inspect == 0 && !s.report.open() && !s.splitter.closing {
			hit += s.matcher.filter.Index(chunk[at:])
			if at = s.passOver(chunk[:hit], at); hit == len(chunk) {
				return
			}
		}
		at = s.scanLine(chunk, at, hit)
	}
}

// passOver counts the whole lines in text[at:], and returns where the message
// that they are followed by begins.
func (s *scanner) passOver(text []byte, at int) int {
	start, floor := len(text), max(at, len(text)-(maxLine-overlap))
	for start > floor && text[start-1] != '\n' && text[start-1] != '\r' {
		start--
	}
	count := int64(bytes.Count(text[at:start], []byte("\n")))
	s.lines += count
	s.progress.pass(count)
	return start
}

// scanLine takes the message that begins at start and holds hit, and returns where to go on.
func (s *scanner) scanLine(chunk []byte, start, hit int) int {
	if s.nextReturn < hit {
		s.nextReturn = len(chunk)
		if distance := bytes.IndexByte(chunk[hit:], '\r'); distance >= 0 {
			s.nextReturn = hit + distance
		}
	}
	end := min(start+maxLine, s.nextReturn)
	if distance := bytes.IndexByte(chunk[hit:end], '\n'); distance >= 0 {
		end = hit + distance
	}
	next := end
	for next < len(chunk) && chunk[next] == '\r' {
		next++
	}
	endsLine := next < len(chunk) && chunk[next] == '\n'
	s.take(trimEnd(chunk[start:end]), start, endsLine)
	switch {
	case endsLine:
		s.lines++
		return next + 1
	case next == end && end < len(chunk): // the line is too long
		return max(hit+1, end-overlap)
	default:
		return next
	}
}

func (s *scanner) take(line []byte, at int, endsLine bool) {
	seen, here := s.lineMatcher.examine(line), s.place(at)
	if s.report.open() && s.report.quotes(seen.kind) {
		return
	}
	if seen.mark != nil && !s.takeMark(line, seen.mark, here) {
		return
	}
	switch {
	case len(seen.claims) > 0:
		s.takeClaims(line, seen, here)
	case !endsLine || seen.mark != nil || s.report.open():
	case s.progress.other(seen.kind, seen.indented):
		s.splitter.ordinaryLine(here)
	}
}

func (s *scanner) takeClaims(line []byte, seen *examination, at place) {
	claims := seen.claims
	first := claims[0].rule
	if first.weight > 0 {
		if s.report.open() {
			return
		}
		claims = claims[:1]
	}
	if (first.Role == model.RoleCause || first.Role == model.RoleRecovery) && seen.mark == nil && !first.Late {
		s.splitter.ordinaryLine(at)
	}
	if !s.sawError && first.Role != model.RoleHarmless && first.Role != model.RoleRecovery && first.weight == 0 {
		s.beforeError, s.sawError = s.beforeError+at.ordinary, true
	}
	if first.Role == model.RoleHarmless || first.Role == model.RoleRecovery {
		s.progress.notice(first.General && seen.kind == stepLine)
	} else {
		s.progress.message()
	}
	for i := range claims {
		s.splitter.current.add(at, line, &claims[i])
	}
}

// takeMark reports whether rules may claim the line too. A job's name, which
// LSF's report repeats, can be its whole script.
func (s *scanner) takeMark(line []byte, mark *claim, at place) bool {
	s.progress.inspect = inspectLength
	switch mark.rule.mark {
	case stepEnded, jobEnded:
		s.splitter.sign(signatureOf(line, mark, s.zone), at)
		return true
	case reportBegan:
		s.report = report{left: maxReportLength}
		if signed := signatureOf(line, mark, s.zone); !s.splitter.run.quotes(signed) {
			s.splitter.beginReport(signed, at)
		}
	case reportStarted:
		if signed := &s.splitter.current.signature; s.report.open() && signed.report && signed.time.IsZero() {
			signed.time = parseTime(string(mark.found[captureTime].of(line)), s.zone)
		}
	case scriptAhead:
		s.report = report{left: maxReportLength, scriptAhead: true}
	case scriptBegan:
		s.report.beginScript()
	case outputFollows, outputAbove:
		s.report = report{}
		if s.splitter.current.signature.report {
			s.splitter.endReport(mark.rule.mark == outputAbove)
		}
	case reportField, noMark:
	}
	return false
}
