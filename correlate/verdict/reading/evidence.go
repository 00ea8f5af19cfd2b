package reading

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"inquest/internal/model"
)

// How much a verdict quotes and advises.
const (
	maxQuotedClues = 4
	maxQuotedLoose = 4
	maxAdvice      = 4
)

// evidence quotes the lead first, then what agrees with it, the scheduler's
// ending and the strongest of the rest. Where the cause is in doubt it adds the
// lines that no rule knows.
func (s *story) evidence(lead *clue) []model.Evidence {
	var quoted []*clue
	if lead != nil {
		quoted = s.agreeing(lead)
		quoted = quoted[:min(len(quoted), maxQuotedClues-1)]
	}
	if s.ending != nil {
		quoted = append(quoted, s.ending)
	}
	for _, c := range s.clues {
		if !c.recovered || lead == nil || lead.cause == model.CauseUnknown {
			quoted = append(quoted, c)
		}
	}
	evidence := quote(quoted)
	if lead == nil || lead.standing <= standingHint {
		for _, line := range s.loose[:min(len(s.loose), maxQuotedLoose)] {
			evidence = append(evidence, model.Evidence{Source: model.SourceOutput, File: line.file.Path, Line: line.Number, Text: line.Text})
		}
	}
	return evidence
}

// reassurance quotes the signs of success, and the warnings that may have worried the reader.
func (s *story) reassurance() []model.Evidence {
	return quote(slices.DeleteFunc(slices.Concat(s.recoveries, s.harmless), func(c *clue) bool {
		return c.is(model.RoleHarmless) && (c.rule.General || c.cause != model.CauseNone)
	}))
}

// quote quotes each line once, though several rules may have matched it.
func quote(clues []*clue) []model.Evidence {
	var evidence []model.Evidence
	for i, c := range clues {
		if !slices.ContainsFunc(clues[:i], c.sameLine) && len(evidence) < maxQuotedClues {
			evidence = append(evidence, model.Evidence{
				Time: c.match.Time, Source: model.SourceOutput, Node: c.match.Node,
				File: c.file.Path, Line: c.match.Number, Rule: c.rule.ID, Text: c.match.Text + c.repeats(),
			})
		}
	}
	return evidence
}

func (c *clue) repeats() string {
	switch {
	case c.finding.Ranks > 1:
		return fmt.Sprintf(" (on %s ranks)", humanize.Comma(int64(c.finding.Ranks)))
	case c.finding.Count > 1:
		return fmt.Sprintf(" (%s times)", humanize.Comma(c.finding.Count))
	default:
		return ""
	}
}

func (c *clue) summary() string {
	if c.overflowed {
		return fmt.Sprintf("an allocation of impossible size (%s) failed: an integer overflow, not a lack of memory", c.match.Bytes)
	}
	summary := c.rule.Explanation
	if c.match.Detail != "" {
		summary += ": " + c.match.Detail
	}
	if c.finding.Ranks > 1 {
		summary += c.repeats()
	}
	if peers := c.finding.Peers; len(peers) > 0 && peers[0].Count > 1 && 2*peers[0].Count > c.finding.Count {
		summary += fmt.Sprintf("; %d of %d messages name %s", peers[0].Count, c.finding.Count, peerName(peers[0].Name))
	}
	return summary
}

func peerName(peer string) string {
	if isRank(peer) {
		return "rank " + peer
	}
	return peer
}

// advice is the lead's, then that of the specific messages that agree with it.
func (s *story) advice(lead *clue) []model.Advice {
	if lead.overflowed {
		return overflowAdvice(lead.cause)
	}
	var advice []model.Advice
	for _, c := range s.agreeing(lead) {
		if c != lead && len(advice) > 0 && (c.weak() || c.standing < lead.standing) {
			continue
		}
		for _, item := range c.rule.Advice {
			if len(advice) < maxAdvice && !slices.Contains(advice, item) {
				advice = append(advice, item)
			}
		}
	}
	return advice
}

func overflowAdvice(cause model.Cause) []model.Advice {
	if cause == model.CauseCommLibrary {
		return []model.Advice{{Text: "More memory will not help. Keep each transfer under 2 GiB, or try a newer version of the library."}}
	}
	return []model.Advice{{Text: "More memory will not help. Look for a size that is computed in 32 bits, is negative, or is read before it is set."}}
}
