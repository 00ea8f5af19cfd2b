package reading

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"inquest/internal/model"
)

// A candidate is one finding, with what is made of it.
type candidate struct {
	rule    *model.Rule
	file    *model.OutputFile
	finding *model.Finding
	// match is the finding's first, or its last if the job got past the first.
	match model.Match

	// These are the rule's, unless the neighbouring lines or an exit code say more.
	cause       model.Cause
	explanation string
	confidence  model.Confidence
	advice      []model.Advice

	overflowed bool // it asked for a size that no machine has
	recovered  bool
	priority   priority
}

func newCandidate(rule *model.Rule, file *model.OutputFile, finding *model.Finding) *candidate {
	c := &candidate{rule: rule, file: file, finding: finding, match: finding.First, cause: cmp.Or(rule.Cause, model.CauseUnknown)}
	c.explanation, c.confidence, c.advice = rule.Explanation, rule.Confidence, rule.Advice
	c.readExitCode()
	if isAllocationFailure(c.cause) && isAbsurd(c.match.Bytes) {
		c.overflowed = true
		c.cause = cmp.Or(rule.Overflow, model.CauseAppError)
	}
	return c
}

func (c *candidate) last() model.Match {
	if c.finding.Count > 1 {
		return c.finding.Last
	}
	return c.finding.First
}

func (c *candidate) is(role model.Role) bool { return c.rule.Role == role }

func (c *candidate) fatal() bool { return c.rule.Severity == model.SeverityFatal }

func (c *candidate) inLibrary() bool {
	return c.cause == model.CauseCommSetup || c.cause == model.CauseCommLibrary
}

// doubtful reports whether c may be no more than a complaint.
func (c *candidate) doubtful() bool {
	return !c.is(model.RoleAftermath) && (c.rule.Confidence == model.ConfidenceLow || c.rule.General && c.is(model.RoleWitness))
}

// vague reports whether a catch-all found an error without telling its kind.
func (c *candidate) vague() bool {
	return c.rule.General && (c.cause == model.CauseAppError || c.cause == model.CauseAppCrash)
}

// heads reports whether c is a bare heading, such as "Fatal error:", over text.
func (c *candidate) heads(text *candidate) bool {
	const maxLinesBelow = 6
	below := text.match.Number - c.match.Number
	bare := c.cause == model.CauseAppError && (c.match.Detail == "" || strings.HasSuffix(c.match.Text, ":"))
	return bare && c.file == text.file && below > 0 && below <= maxLinesBelow && text.cause != model.CauseAppCrash
}

// fileCommands are what a script handles a program's results with.
var fileCommands = []string{"cp", "mv", "ls", "ln", "cat", "head", "tail", "grep", "wc", "du", "tar", "gzip", "rsync", "scp", "chmod", "sed", "awk", "sort"}

// missesFile reports whether c is such a command's complaint that a file is not there.
func (c *candidate) missesFile() bool {
	command, _, _ := strings.Cut(c.match.Text, ":")
	return c.cause == model.CauseEnvironment && slices.Contains(fileCommands, path.Base(command))
}

func (c *candidate) sameLine(other *candidate) bool {
	return c.file == other.file && c.match.Offset == other.match.Offset
}

func (c *candidate) weak() bool {
	return c.rule.General || c.priority <= priorityHint
}

// precedes reports whether c is known to have come first. Files have no common
// order but the times in their lines.
func (c *candidate) precedes(other *candidate) bool {
	if c.file == other.file {
		return c.match.Offset < other.match.Offset
	}
	return !c.match.Time.IsZero() && c.match.Time.Before(other.match.Time)
}

// sameProcess reports whether both are known to come from one rank or, where
// ranks are not told, from one node.
func (c *candidate) sameProcess(other *candidate) bool {
	a, b := c.match, other.match
	if a.Rank != "" && b.Rank != "" {
		return a.Rank == b.Rank
	}
	return a.Node != "" && a.Node == b.Node
}

// elsewhere reports whether the two seem to come from different processes.
func (c *candidate) elsewhere(other *candidate) bool {
	a, b := c.match, other.match
	if a.Rank != "" && b.Rank != "" || a.Node != "" && b.Node != "" {
		return !c.sameProcess(other)
	}
	return c.file != other.file
}
