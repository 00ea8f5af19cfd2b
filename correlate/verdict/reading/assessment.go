package reading

import (
	"slices"

	"inquest/internal/model"
)

// An assessment is everything that an attempt's files show, by priority.
type assessment struct {
	candidates []*candidate // of failure, the strongest first
	ending     *candidate   // the scheduler's ending, or nil
	recoveries []*candidate
	harmless   []*candidate
	unmatched  []unmatchedLine // near the end, and explained by no rule

	ranks   int64 // the most that any one message came from
	skipped bool
	hasText bool
}

// An unmatchedLine looks like an error, but no rule knows it.
type unmatchedLine struct {
	file *model.OutputFile
	model.Line
}

func assess(output model.Output, book model.RuleBook) *assessment {
	a := &assessment{}
	for i := range output.Files {
		a.addFile(&output.Files[i], book)
	}
	a.prioritize()
	a.unmatched = slices.DeleteFunc(a.unmatched, a.isPassed)
	a.explainExit()
	return a
}

func (a *assessment) addFile(file *model.OutputFile, book model.RuleBook) {
	a.skipped = a.skipped || file.Skipped > 0
	a.hasText = a.hasText || file.Lines > 0
	for _, line := range file.Notable {
		a.unmatched = append(a.unmatched, unmatchedLine{file, line})
	}
	excused := excusedIn(file, book)
	for i := range file.Findings {
		finding := &file.Findings[i]
		rule, known := book.Rule(finding.Rule)
		if !known {
			a.unmatched = append(a.unmatched, unmatchedLine{file, finding.First.Line})
		} else if hasContext(rule, file) && excused[rule.ID] == 0 {
			a.add(newCandidate(rule, file, finding))
		}
	}
}

func (a *assessment) add(c *candidate) {
	switch c.rule.Role {
	case model.RoleHarmless:
		a.harmless = append(a.harmless, c)
	case model.RoleRecovery:
		a.recoveries = append(a.recoveries, c)
	default:
		a.candidates = append(a.candidates, c)
		a.ranks = max(a.ranks, int64(c.finding.Ranks))
	}
}

// hasContext reports whether the file has one of the messages that rule needs.
func hasContext(rule *model.Rule, file *model.OutputFile) bool {
	return len(rule.Needs) == 0 || slices.ContainsFunc(file.Findings, func(f model.Finding) bool {
		return slices.Contains(rule.Needs, f.Rule)
	})
}

// excusedIn counts the excuses for each rule. If any rule matched more often than it
// is excused, one of its matches was a real error, and there is no telling which.
func excusedIn(file *model.OutputFile, book model.RuleBook) map[model.RuleID]int64 {
	excuses := map[model.RuleID]int64{}
	for _, finding := range file.Findings {
		if rule, known := book.Rule(finding.Rule); known {
			for _, id := range rule.Excuses {
				excuses[id] += finding.Count
			}
		}
	}
	if slices.ContainsFunc(file.Findings, func(f model.Finding) bool { return excuses[f.Rule] > 0 && f.Count > excuses[f.Rule] }) {
		return nil
	}
	return excuses
}

// best returns the candidate that decides, or nil if there is none.
func (a *assessment) best() *candidate {
	if len(a.candidates) == 0 {
		return nil
	}
	return a.candidates[0]
}

// earliest returns the first sign of the failure, or nil.
func (a *assessment) earliest() *candidate {
	var first *candidate
	for _, c := range a.candidates {
		if !c.recovered && !c.rule.Late && (first == nil || c.precedes(first)) {
			first = c
		}
	}
	return first
}

// failsAfter reports whether some other sign of failure follows c.
func (a *assessment) failsAfter(c *candidate) bool {
	return slices.ContainsFunc(a.candidates, func(other *candidate) bool {
		return other.rule.Severity != model.SeverityWarning && (other.rule.Late || c.precedes(other))
	})
}

// failsBefore reports whether a program failed before c, and the job did not get past that.
func (a *assessment) failsBefore(c *candidate) bool {
	return slices.ContainsFunc(a.candidates, func(other *candidate) bool {
		failed := other.fatal() || other.is(model.RoleCause) && other.rule.Severity != model.SeverityWarning
		return failed && !other.recovered && other.precedes(c)
	})
}

// failsBesides reports whether anything but c shows a failure.
func (a *assessment) failsBesides(c *candidate) bool {
	return slices.ContainsFunc(a.candidates, func(other *candidate) bool {
		return other != c && other.rule.Severity != model.SeverityWarning && !other.doubtful()
	})
}
