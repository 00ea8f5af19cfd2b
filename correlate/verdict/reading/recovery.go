package reading

import (
	"slices"

	"inquest/internal/model"
)

// How many lines of work show that a job got past a message.
const (
	linesPastWarning = 3
	// linesPastError leaves room for buffered output.
	linesPastError = 40
	// linesPastLoneError is for an error with no other sign of failure, not even a traceback.
	linesPastLoneError = 15
	// linesPastProbe is for what a library reports as it looks for a device.
	linesPastProbe = 1
	// These suffice if the program then says that it finished.
	linesBeforeDoneAfterWarning = 2
	linesBeforeDone             = 5
	// A job that hung after an error printed next to nothing until it was ended.
	linesWhileHung     = 5
	linesWhileCrashing = 20
	// linesPerRank is what each other rank may print before it notices a failure.
	linesPerRank = 2
)

// markRecovery moves c on to its last match if the job got past the first, and
// marks it if the job got past that too.
func (a *assessment) markRecovery(c *candidate) {
	if c.rule.Late || !a.gotPast(c, c.match) {
		return
	}
	if last := c.last(); !a.gotPast(c, last) {
		c.match = last
		return
	}
	c.recovered = true
}

func (a *assessment) gotPast(c *candidate, match model.Match) bool {
	switch {
	case c.is(model.RoleEnding) || c.fatal():
		return match.Progress >= a.allowing(linesPastError)
	case c.rule.Severity == model.SeverityWarning:
		return a.gotPastWarning(c, match)
	case c.cause.Blame() == model.BlameSystem && !a.failsAfter(c), c.doubtful() && !a.failsBesides(c):
		return match.Progress >= linesPastWarning || a.recoversAfter(c.file, match.Line, linesBeforeDoneAfterWarning)
	case c.cause == model.CauseResourceLimit || c.inLibrary():
		// Libraries report such errors as they probe, and then use something else.
		return match.Progress >= a.allowing(linesPastError) || a.recoversAfter(c.file, match.Line, linesBeforeDoneAfterWarning)
	case !a.failsBesides(c) && match.Progress >= a.allowing(linesPastLoneError):
		return true
	default:
		return match.Progress >= a.allowing(linesPastError) || a.recoversAfter(c.file, match.Line, linesBeforeDone)
	}
}

// gotPastWarning is slower to say so of a job that then failed: a missing
// module, say, takes a few lines to bring it down.
func (a *assessment) gotPastWarning(c *candidate, match model.Match) bool {
	if a.failsAfter(c) {
		return match.Progress >= linesWhileCrashing
	}
	if c.rule.Confidence == model.ConfidenceLow && !a.failsBesides(c) {
		return true // healthy jobs print it too
	}
	if c.inLibrary() && !a.failsBesides(c) {
		return match.Progress >= linesPastProbe
	}
	return match.Progress >= linesPastWarning || a.recoversAfter(c.file, match.Line, linesBeforeDoneAfterWarning)
}

func (a *assessment) isPassed(line unmatchedLine) bool {
	if len(a.candidates) > 0 && !a.best().recovered {
		return line.Progress >= a.allowing(linesPastError)
	}
	return line.Progress >= linesPastWarning || a.recoversAfter(line.file, line.Line, linesBeforeDoneAfterWarning)
}

// recoversAfter reports whether the job says, after line, that it went on or
// finished. Scripts say so and exit 0 whatever happened, so a general phrase or
// the scheduler's word counts only with that much work in between.
func (a *assessment) recoversAfter(file *model.OutputFile, line model.Line, work int64) bool {
	return slices.ContainsFunc(a.recoveries, func(recovery *candidate) bool {
		if recovery.rule.Late {
			return work < linesBeforeDone && line.Progress >= work
		}
		last := recovery.last()
		if recovery.file != file || last.Offset < line.Offset || a.diesAround(file, line, last.Line) {
			return false
		}
		return !recovery.rule.General || line.Progress-last.Progress >= work
	})
}

// diesAround reports whether a process died after the error, and before the
// recovery or with little work done since, which contradicts that recovery.
func (a *assessment) diesAround(file *model.OutputFile, failure, recovery model.Line) bool {
	return slices.ContainsFunc(a.candidates, func(c *candidate) bool {
		last := c.last()
		return c.fatal() && c.file == file && last.Offset > failure.Offset && recovery.Progress-last.Progress < linesPastWarning
	})
}

// ranOnUntilEnded reports whether the job kept working between c and the
// scheduler's ending it. If not, it hung, and c is why.
func (a *assessment) ranOnUntilEnded(c *candidate) bool {
	work := c.last().Progress
	if c.file == a.ending.file && !a.ending.rule.Late {
		work -= a.ending.match.Progress
	}
	if c.fatal() {
		return work >= a.allowing(linesWhileCrashing)
	}
	return work >= a.allowing(linesWhileHung)
}

// allowing adds what the other ranks of a parallel job may print meanwhile.
func (a *assessment) allowing(lines int64) int64 {
	return lines + linesPerRank*max(a.ranks-1, 0)
}
