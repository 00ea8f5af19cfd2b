package reading

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"inquest/internal/model"
)

// maxReason is how many characters of a neighbouring line a summary repeats.
const maxReason = 200

// reason is a line that says what a heading or a banner does not.
type reason struct {
	text  string
	above bool
}

// reasonFor returns the text under best if that is a heading or, if it only
// announces the end, what the program printed before.
func (a *assessment) reasonFor(best *candidate) reason {
	switch match := best.match; {
	case best.is(model.RoleAftermath) && !best.rule.Context.Heads():
		first := a.earliest()
		if first == nil || !first.is(model.RoleAftermath) {
			first = best
		}
		return a.reasonAbove(first, best.rule.Context == model.ContextAbove)
	case best.rule.Context == model.ContextAbove:
		return a.reasonAbove(best, true)
	case best.rule.Context == model.ContextBox && len(match.Context) > 0:
		return reason{text: match.Context[0].Text}
	case strings.HasSuffix(match.Text, ":") && best.rule.General, best.rule.Context.Heads() && (match.Detail == "" || !best.rule.General):
		if at := slices.IndexFunc(match.Context, func(l model.ContextLine) bool { return l.Distance > 0 }); at >= 0 {
			return reason{text: match.Context[at].Text}
		}
	}
	return reason{}
}

// reasonAbove prefers a line that looks like an error. Any other will do only
// if the program is known to have given up by itself.
func (a *assessment) reasonAbove(c *candidate, gaveUp bool) reason {
	nearest := ""
	for _, line := range c.match.Context {
		if line.Distance > 0 {
			break
		}
		if nearest = line.Text; slices.ContainsFunc(a.unmatched, func(u unmatchedLine) bool { return u.Text == line.Text }) {
			return reason{text: line.Text, above: true}
		}
	}
	if !gaveUp {
		return reason{}
	}
	return reason{text: nearest, above: true}
}

// keyLine is empty where the output only says that something ended.
func (a *assessment) keyLine(best *candidate) string {
	switch text := a.reasonFor(best).text; {
	case text != "":
		return text
	case best.priority <= priorityAftermath && len(a.unmatched) > 0:
		return a.unmatched[len(a.unmatched)-1].Text
	case best.priority == priorityUnexplained:
		return ""
	default:
		return best.match.Text
	}
}

func (a *assessment) summary(c *candidate) string {
	if c.overflowed {
		return fmt.Sprintf("an allocation of impossible size (%s) failed: an integer overflow, not a lack of memory", c.match.Bytes)
	}
	summary := c.explanation
	if c.match.Detail != "" {
		summary += ": " + strings.TrimRight(c.match.Detail, ": ")
	}
	if why := a.reasonFor(c); why.text != "" {
		text := strings.Join(strings.Fields(strings.TrimFunc(why.text, isBorder)), " ")
		if why.above {
			summary += ", after printing"
		}
		summary += fmt.Sprintf(": %.*s", maxReason, text)
	}
	if c.finding.Ranks > 1 {
		summary += c.repeats()
	}
	if peers := c.finding.Peers; len(peers) > 0 && peers[0].Count > 1 && 2*peers[0].Count > c.finding.Count {
		summary += fmt.Sprintf("; %d of %d messages name %s", peers[0].Count, c.finding.Count, peerName(peers[0].Name))
	}
	return summary
}

func isBorder(c rune) bool { return strings.ContainsRune(`|*#%!\_/ `, c) }

func peerName(peer string) string {
	if isRank(peer) {
		return "rank " + peer
	}
	return peer
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}
