package scan

import (
	"bytes"
	"slices"

	"inquest/internal/model"
)

// neighbour is a line near a saved one.
type neighbour struct {
	text, message []byte // with and without its prefixes
	distance      int64  // in lines; negative above
	kind          lineKind
	indented      bool
	marked        bool
	rule          *rule // of the catalogue that claims it, or nil
}

// neighbours returns the lines that the same process wrote around a saved one
// in the same run, each list the nearest first.
func (q *quoter) neighbours(saved *savedLine) (above, below []neighbour) {
	rawAbove, rawBelow := saved.window.lines()
	slices.Reverse(rawAbove)
	var own captures
	skipPrefixes(saved.text, &own)
	collect := func(lines [][]byte, step int64) (found []neighbour) {
		for i, text := range lines[:min(len(lines), 2*maxHelpLength)] {
			distance := step * int64(i+1)
			if at := saved.index + distance; at < q.start.index || at >= q.end.index {
				break
			}
			if n, rank := q.newNeighbour(text, distance); own[captureRank].empty() || rank == nil || bytes.Equal(rank, own[captureRank].of(saved.text)) {
				found = append(found, n)
			}
		}
		return found
	}
	return collect(rawAbove, -1), collect(rawBelow, 1)
}

func (q *quoter) newNeighbour(text []byte, distance int64) (n neighbour, rank []byte) {
	text = trimEnd(text)
	text = text[bytes.LastIndexByte(text, '\r')+1:] // what a progress bar last drew
	var prefixed captures
	seen := q.lineMatcher.examine(text)
	n = neighbour{
		text: text, message: text[skipPrefixes(text, &prefixed).message:], distance: distance,
		kind: seen.kind, indented: seen.indented, marked: seen.mark != nil,
	}
	if len(seen.claims) > 0 && seen.claims[0].rule.weight == 0 {
		n.rule = seen.claims[0].rule
	}
	if !prefixed[captureRank].empty() {
		rank = prefixed[captureRank].of(text)
	}
	return n, rank
}

func (n *neighbour) has(roles ...model.Role) bool {
	return n.rule != nil && slices.Contains(roles, n.rule.Role)
}

// isBorder knows the rows of punctuation that programs draw around a message.
func (n *neighbour) isBorder() bool {
	const minLength = 16
	return !hasWords(n.message) && len(n.message) >= minLength && bytes.Count(n.message, []byte(" ")) < len(n.message)/2
}

// isText leaves out blank lines, borders and banners drawn with letters.
func (n *neighbour) isText() bool {
	for i := 1; i < len(n.message); i++ {
		a, b := n.message[i-1], n.message[i]
		if isDigit(b) || isLetter(a) && isLetter(b) && a != b {
			return true
		}
	}
	return false
}
