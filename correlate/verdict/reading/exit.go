package reading

import (
	"slices"

	"inquest/internal/model"
)

// explainExit gives a cause to output in which a command merely exited with an
// error, if it complained just before.
func (a *assessment) explainExit() {
	best := a.best()
	if best == nil || best.priority != priorityUnexplained {
		return
	}
	at := slices.IndexFunc(a.candidates, func(c *candidate) bool { return c.match.Exit != "" && !c.recovered })
	if at < 0 {
		return
	}
	exited := a.candidates[at]
	if a.reasonFor(exited).text != "" {
		exited.cause, exited.explanation = model.CauseAppError, "a command exited with code "+exited.match.Exit
		exited.advice = []model.Advice{{Text: "No rule knows that message. Look it up in the manual of the program that printed it."}}
		exited.priority = priorityAftermath
		a.candidates[0], a.candidates[at] = exited, best
	}
}
