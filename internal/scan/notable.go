package scan

import (
	"cmp"
	"slices"

	"inquest/internal/model"
)

// weight is how much a line that no rule knows looks like a failure.
type weight int

const (
	weakError   weight = iota + 1 // "cannot open", "failed"
	strongError                   // "ERROR", "fatal"
)

// maxNotable is how many such lines are kept.
const maxNotable = 5

// notableRules yield to every rule of the catalogue.
func notableRules() []*rule {
	benign := mustParsePatterns(
		`(?i)\b(?:warn(?:ing)?|info|debug|notice|ignor(?:ed|ing)|retrying|non-?fatal)\b`,
		`(?i)\b(?:0|no|without) (?:\w+ ){0,3}(?:errors?|fail|fatal)`,
		// A count of none, a solver's residual, or a table's heading.
		`(?i)\b(?:errors?|failed|failures?|killed|aborted)\W{1,12}(?:\d*\.\d|\de-|0(?:$|[ ,;)])|none\b|false\b)`,
		`\b(?:0 OK|PASSED)$`,
		`(?i)\b(?:abs|absolute|rel|relative|rms|l2|max|mean|standard|std|test|train|training|validation|total)\W{1,2}error`,
		`(?i)unexpected behaviou?r|cannot be (?:guaranteed|used|determined)|will be used|\binstead\b`,
		`^(?:0 |\++ |File "|raise |except\b)`,
	)
	return []*rule{
		{weight: strongError, unless: benign, patterns: mustParsePatterns(
			`\b(?:ERROR|FATAL|Fatal|PANIC|CRITICAL|ABORT|FAILED|FAILURE)\b`,
			`(?i)\b(?:fatal|panic|error|exception)(?::|!|\]| in | at | while | during | occurred)`,
			`^Error\b`,
			`[a-z](?:Error|Exception)(?::|$)`,
			`(?i)\b(?:aborting|aborted|abnormal(?:ly)?|core dumped|crashed)\b`,
		)},
		{weight: weakError, unless: benign, patterns: mustParsePatterns(
			`(?i)\b(?:failed|failure|cannot|can't|could not|couldn't|unable to|killed|denied|refused|timed out)\b`,
			`(?i)\b(?:not found|does not exist|giving up|corrupted|invalid|illegal|unexpected(?:ly)?)\b`,
			`(?i)\btoo (?:large|small|big|long|short|many|few|high|low)\b|\bout of (?:range|bounds)|\b(?:mismatch|inconsistent|unsupported)\b`,
			`(?i)\bnot (?:supported|allowed|implemented|enough|valid|defined|recogni[sz]ed)\b|\bno valid\b|\bmust be\b|^error\b`,
		)},
	}
}

// notables keeps the latest few different lines of each weight: what ends a job
// comes near the end.
type notables [strongError][]*savedLine

func (n *notables) add(at place, line []byte, c *claim) {
	kept := n[c.rule.weight-1]
	oldest := slices.IndexFunc(kept, func(s *savedLine) bool { return sameShape(s.text, line) })
	if oldest < 0 && len(kept) < maxNotable {
		oldest, kept = len(kept), append(kept, new(savedLine))
	}
	oldest = max(oldest, 0)
	reused := kept[oldest]
	reused.set(at, line, c)
	n[c.rule.weight-1] = append(slices.Delete(kept, oldest, oldest+1), reused)
}

// all returns the heavier lines last, and within a weight the later ones.
func (n *notables) all() []*savedLine { return slices.Concat(n[:]...) }

func (n *notables) lines(q *quoter) []model.Line {
	all := n.all()
	var lines []model.Line
	for _, s := range all[max(0, len(all)-maxNotable):] {
		lines = append(lines, q.match(s).Line)
	}
	slices.SortFunc(lines, func(a, b model.Line) int { return cmp.Compare(a.Offset, b.Offset) })
	return lines
}

// sameShape reports whether two lines differ only in their numbers.
func sameShape(a, b []byte) bool {
	i, j := len(a)-1, len(b)-1 // from the end, since prefixes are alike
	for i >= 0 && j >= 0 {
		switch {
		case isDigit(a[i]) && isDigit(b[j]):
			i, j = beforeNumber(a, i), beforeNumber(b, j)
		case a[i] == b[j]:
			i, j = i-1, j-1
		default:
			return false
		}
	}
	return i < 0 && j < 0
}

func beforeNumber(line []byte, at int) int {
	for at >= 0 && isDigit(line[at]) {
		at--
	}
	return at
}
