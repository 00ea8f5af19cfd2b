package reading

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"inquest/internal/model"
)

// How much a verdict quotes, apart from the lines that belong to a message.
const (
	maxQuotedCandidates = 5
	maxQuotedUnmatched  = 4
	// maxUnmatchedBesideRule is for a cause that a catch-all gave.
	maxUnmatchedBesideRule = 2
)

// quotation collects evidence, each line once.
type quotation struct {
	evidence []model.Evidence
	texts    []string // without the count of repeats
}

func (q *quotation) addLine(file *model.OutputFile, number int64, text string) *model.Evidence {
	for i, e := range q.evidence {
		if e.File == file.Path && q.texts[i] == text {
			return &q.evidence[i]
		}
	}
	q.texts = append(q.texts, text)
	q.evidence = append(q.evidence, model.Evidence{Source: model.SourceOutput, File: file.Path, Line: number, Text: text})
	return &q.evidence[len(q.evidence)-1]
}

// addMatch quotes a match among the lines of its context that are given.
func (q *quotation) addMatch(c *candidate, match model.Match, context []model.ContextLine, suffix string) {
	addContext := func(below bool) {
		for _, line := range context {
			if number := match.Number + line.Distance; line.Distance > 0 == below {
				q.addLine(c.file, number*min(match.Number, 1), line.Text)
			}
		}
	}
	addContext(false)
	if e := q.addLine(c.file, match.Number, match.Text); e.Rule == "" {
		e.Time, e.Node, e.Rule, e.Text = match.Time, match.Node, c.rule.ID, match.Text+suffix
	}
	addContext(true)
}

// evidence quotes the best candidate first, then what agrees with it, the scheduler's
// ending and the strongest of the rest. Where the cause is in doubt it adds the
// lines that no rule knows.
func (a *assessment) evidence(best *candidate) []model.Evidence {
	var q quotation
	unsure := best == nil || best.priority <= priorityHint
	for _, c := range a.quoted(best) {
		var context []model.ContextLine
		if c == best || !c.is(model.RoleAftermath) && (unsure || c.cause == best.cause) || unsure && c == a.earliest() {
			context = c.match.Context
		}
		// A catch-all's last line may be another error, as in a chain of exceptions.
		if last := c.last(); c.rule.General && !c.is(model.RoleAftermath) && withoutDigits(last.Detail) != withoutDigits(c.match.Detail) {
			q.addMatch(c, c.match, context, "")
			q.addMatch(c, last, nil, "")
		} else {
			q.addMatch(c, c.match, context, c.repeats())
		}
	}
	wanted := 0
	if unsure {
		wanted = maxQuotedUnmatched
	} else if best.rule.General {
		wanted = maxUnmatchedBesideRule
	}
	for _, line := range a.unmatched[:min(len(a.unmatched), wanted)] {
		q.addLine(line.file, line.Number, line.Text)
	}
	return q.evidence
}

// quoted picks the candidates to quote, one for each line.
func (a *assessment) quoted(best *candidate) []*candidate {
	var list []*candidate
	if best != nil {
		list = a.agreeing(best)
		list = list[:min(len(list), maxQuotedCandidates-2)]
	}
	if a.ending != nil {
		list = append(list, a.ending)
	}
	if first := a.earliest(); first != nil && (best == nil || best.priority <= priorityHint) {
		list = append(list, first)
	}
	for _, c := range a.candidates {
		if !c.recovered || best == nil || best.cause == model.CauseUnknown {
			list = append(list, c)
		}
	}
	return distinct(list)
}

func distinct(candidates []*candidate) []*candidate {
	var list []*candidate
	for _, c := range candidates {
		if len(list) < maxQuotedCandidates && !slices.ContainsFunc(list, c.sameLine) {
			list = append(list, c)
		}
	}
	return list
}

// healthEvidence quotes the signs of success, and the warnings that may have worried the reader.
func (a *assessment) healthEvidence() []model.Evidence {
	var q quotation
	for _, c := range distinct(slices.DeleteFunc(slices.Concat(a.recoveries, a.harmless), func(c *candidate) bool {
		return c.is(model.RoleHarmless) && (c.rule.General || c.cause != model.CauseNone)
	})) {
		q.addMatch(c, c.match, nil, c.repeats())
	}
	return q.evidence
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
