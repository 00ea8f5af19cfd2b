package reading

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"inquest/internal/model"
)

// How much a verdict quotes and advises.
const (
	maxQuotedCandidates = 4
	maxQuotedUnmatched  = 4
	maxAdvice           = 4
)

// evidence quotes the best candidate first, then what agrees with it, the scheduler's
// ending and the strongest of the rest. Where the cause is in doubt it adds the
// lines that no rule knows.
func (a *assessment) evidence(best *candidate) []model.Evidence {
	var quoted []*candidate
	if best != nil {
		quoted = a.agreeing(best)
		quoted = quoted[:min(len(quoted), maxQuotedCandidates-1)]
	}
	if a.ending != nil {
		quoted = append(quoted, a.ending)
	}
	for _, c := range a.candidates {
		if !c.recovered || best == nil || best.cause == model.CauseUnknown {
			quoted = append(quoted, c)
		}
	}
	evidence := quote(quoted)
	if best == nil || best.priority <= priorityHint {
		for _, line := range a.unmatched[:min(len(a.unmatched), maxQuotedUnmatched)] {
			evidence = append(evidence, model.Evidence{Source: model.SourceOutput, File: line.file.Path, Line: line.Number, Text: line.Text})
		}
	}
	return evidence
}

// healthEvidence quotes the signs of success, and the warnings that may have worried the reader.
func (a *assessment) healthEvidence() []model.Evidence {
	return quote(slices.DeleteFunc(slices.Concat(a.recoveries, a.harmless), func(c *candidate) bool {
		return c.is(model.RoleHarmless) && (c.rule.General || c.cause != model.CauseNone)
	}))
}

// quote quotes each line once, though several rules may have matched it.
func quote(candidates []*candidate) []model.Evidence {
	var evidence []model.Evidence
	for i, c := range candidates {
		if !slices.ContainsFunc(candidates[:i], c.sameLine) && len(evidence) < maxQuotedCandidates {
			evidence = append(evidence, model.Evidence{
				Time: c.match.Time, Source: model.SourceOutput, Node: c.match.Node,
				File: c.file.Path, Line: c.match.Number, Rule: c.rule.ID, Text: c.match.Text + c.repeats(),
			})
		}
	}
	return evidence
}

func (c *candidate) repeats() string {
	switch {
	case c.finding.Ranks > 1:
		return fmt.Sprintf(" (on %s ranks)", humanize.Comma(int64(c.finding.Ranks)))
	case c.finding.Count > 1:
		return fmt.Sprintf(" (%s times)", humanize.Comma(c.finding.Count))
	default:
		return ""
	}
}

func (c *candidate) summary() string {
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

// advice is the best candidate's, then that of the specific messages that agree with it.
func (a *assessment) advice(best *candidate) []model.Advice {
	if best.overflowed {
		return overflowAdvice(best.cause)
	}
	var advice []model.Advice
	for _, c := range a.agreeing(best) {
		if c != best && len(advice) > 0 && (c.weak() || c.priority < best.priority) {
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
