package reading

import (
	"slices"

	"inquest/internal/model"
)

// A story is everything that an attempt's files show, sorted by what it is worth.
type story struct {
	clues      []*clue // of failure, the strongest first
	ending     *clue   // the scheduler's last word, or nil
	recoveries []*clue
	harmless   []*clue
	loose      []looseLine // near the end, and explained by no rule

	ranks   int64 // the most that any one message came from
	skipped bool
	hasText bool
}

// A looseLine looks like an error, but no rule knows it.
type looseLine struct {
	file *model.OutputFile
	model.Line
}

func gather(output model.Output, book model.RuleBook) *story {
	s := &story{}
	for i := range output.Files {
		s.addFile(&output.Files[i], book)
	}
	s.weigh()
	s.loose = slices.DeleteFunc(s.loose, s.isPassed)
	return s
}

func (s *story) addFile(file *model.OutputFile, book model.RuleBook) {
	s.skipped = s.skipped || file.Skipped > 0
	s.hasText = s.hasText || file.Lines > 0
	for _, line := range file.Notable {
		s.loose = append(s.loose, looseLine{file, line})
	}
	excused := excusedIn(file, book)
	for i := range file.Findings {
		finding := &file.Findings[i]
		rule, known := book.Rule(finding.Rule)
		if !known {
			s.loose = append(s.loose, looseLine{file, finding.First.Line})
		} else if hasContext(rule, file) && excused[rule.ID] == 0 {
			s.add(newClue(rule, file, finding))
		}
	}
}

func (s *story) add(c *clue) {
	switch c.rule.Role {
	case model.RoleHarmless:
		s.harmless = append(s.harmless, c)
	case model.RoleRecovery:
		s.recoveries = append(s.recoveries, c)
	default:
		s.clues = append(s.clues, c)
		s.ranks = max(s.ranks, int64(c.finding.Ranks))
	}
}

// hasContext reports whether the file has one of the messages that rule needs.
func hasContext(rule *model.Rule, file *model.OutputFile) bool {
	return len(rule.Needs) == 0 || slices.ContainsFunc(file.Findings, func(f model.Finding) bool {
		return slices.Contains(rule.Needs, f.Rule)
	})
}

// excusedIn counts the excuses for each rule. If any rule matched more often than it
// is excused, one of its matches was in earnest, and there is no telling which.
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

// lead returns the clue that decides, or nil if there is none.
func (s *story) lead() *clue {
	if len(s.clues) == 0 {
		return nil
	}
	return s.clues[0]
}

// failsAfter reports whether some other sign of failure follows c.
func (s *story) failsAfter(c *clue) bool {
	return slices.ContainsFunc(s.clues, func(other *clue) bool {
		return other.rule.Severity != model.SeverityWarning && (other.rule.Late || c.precedes(other))
	})
}

// failsBesides reports whether anything but c shows a failure.
func (s *story) failsBesides(c *clue) bool {
	return slices.ContainsFunc(s.clues, func(other *clue) bool {
		return other != c && other.rule.Severity != model.SeverityWarning && !other.doubtful()
	})
}
