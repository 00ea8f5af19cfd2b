package reading

import (
	"cmp"
	"slices"
	"strconv"

	"inquest/internal/exitcode"
	"inquest/internal/model"
)

// printedExit returns the status in c's line. Python writes a signal as a negative code.
func (c *candidate) printedExit() (model.Exit, bool) {
	code, err := strconv.Atoi(c.match.Exit)
	if code < 0 {
		return model.Exit{Signal: -code}, true
	}
	return model.Exit{Code: code}, err == nil
}

// explainedByExitCode reports whether c only gives an exit code, and that has a usual cause.
func (c *candidate) explainedByExitCode() bool {
	exit, printed := c.printedExit()
	return printed && c.priority == priorityAftermath && exitcode.Of(exit).Cause != ""
}

// readExitCode lets the table of exit codes speak for a line that only gives one.
func (c *candidate) readExitCode() {
	exit, printed := c.printedExit()
	meaning := exitcode.Of(exit)
	if !printed || !c.is(model.RoleAftermath) || meaning.Advice.Text == "" {
		return
	}
	c.advice = []model.Advice{meaning.Advice}
	c.explanation = "a command exited with code " + c.match.Exit + ": " + cmp.Or(meaning.Text, "it got "+exitcode.Name(exitcode.Signal(exit)))
	if c.cause == model.CauseUnknown {
		c.confidence = model.ConfidenceLow
	}
	c.cause = cmp.Or(meaning.Cause, model.CauseUnknown)
}

// explainExit gives a cause to output in which a command merely exited with an
// error, if it complained just before.
func (a *assessment) explainExit() {
	best := a.best()
	at := slices.IndexFunc(a.candidates, func(c *candidate) bool {
		exit, printed := c.printedExit()
		return printed && !c.recovered && exitcode.Signal(exit) == 0
	})
	if at < 0 || best.priority != priorityUnexplained {
		return
	}
	if exited := a.candidates[at]; a.reasonFor(exited).text != "" {
		exited.cause, exited.explanation = model.CauseAppError, "a command exited with code "+exited.match.Exit
		exited.advice = []model.Advice{{Text: "No rule knows that message. Look it up in the manual of the program that printed it."}}
		exited.priority = priorityAftermath
		a.candidates[0], a.candidates[at] = exited, best
	}
}
