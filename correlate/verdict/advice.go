package verdict

import (
	"regexp"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// advice names the next step for this job, or says that there is none.
func (a *analysis) advice(d *diagnosis) []model.Advice {
	advice := append(append([]model.Advice{}, a.nextSteps(d)...), a.taskAdvice(d)...)
	for i := range advice {
		advice[i].Command = strings.ReplaceAll(advice[i].Command, " JOBID", " "+safetext.ShellWord(a.attempt.Job))
	}
	return advice
}

// nextSteps puts first whether a plain resubmit will help, where it will; and last where it will not.
func (a *analysis) nextSteps(d *diagnosis) []model.Advice {
	switch {
	case !a.attempt.Finished():
		if d.cause != model.CauseNone || d.incident != nil {
			check := model.Advice{Text: "Check whether it still makes progress. If not, cancel it: it is using up its allocation."}
			if dialect, ok := a.Dialect.(model.QueueDialect); ok {
				check.Command = dialect.Cancel(a.attempt.Job)
			}
			return append([]model.Advice{check}, d.advice...)
		}
		return d.advice
	case d.cause == model.CauseNone:
		return d.advice
	case d.blame == model.BlameSystem || d.maintenance || d.cause == model.CausePreempted:
		return slices.Concat([]model.Advice{a.resubmission(d)}, withoutResubmitAdvice(d.advice), a.forAdmins(d), missingCorroboration(d))
	case a.Next != nil && a.Next.Clean():
		return []model.Advice{a.resubmission(d)}
	case a.requeued():
		advice := append([]model.Advice{a.resubmission(d)}, withoutResubmitAdvice(d.advice)...)
		if willRecur(d) {
			advice = append(advice, model.Advice{Text: "Unless that is mended, its next run will probably fail the same way."})
		}
		return advice
	}
	advice := slices.Clone(d.advice)
	if a.attempt.Ending == model.EndingCompleted {
		advice = append(advice, model.Advice{Text: "Check its results, and make the script stop when a command fails.", Command: "set -e"})
	}
	if len(advice) == 0 {
		advice = append(advice, noNextStep(d))
	}
	if willRecur(d) && !slices.ContainsFunc(d.advice, func(item model.Advice) bool { return resubmitSentence.MatchString(item.Text) }) {
		advice = append(advice, model.Advice{Text: "A plain resubmit will probably fail the same way."})
	}
	return advice
}

func noNextStep(d *diagnosis) model.Advice {
	if d.blame == model.BlameNone {
		return model.Advice{Text: "There is nothing to do, unless the work is still wanted."}
	}
	return model.Advice{Text: "No specific next step is known for this failure. Start from the evidence above."}
}

func willRecur(d *diagnosis) bool {
	return d.blame == model.BlameUser && d.confidence != model.ConfidenceLow
}

// requeued reports whether the scheduler runs the job again by itself.
func (a *analysis) requeued() bool {
	return a.Next != nil || a.attempt.Requeued || a.attempt.Ending == model.EndingRequeued
}

// resubmitSentence matches a sentence that speaks of resubmitting. A dot within a word ends none.
var resubmitSentence = regexp.MustCompile(`(?i)(?:[^.]|\.\S)*\bre-?submit(?:[^.]|\.\S)*\.?`)

// withoutResubmitAdvice drops a rule's general advice to resubmit, which resubmission replaces.
func withoutResubmitAdvice(advice []model.Advice) (rest []model.Advice) {
	for _, item := range advice {
		if item.Text = strings.TrimSpace(resubmitSentence.ReplaceAllString(item.Text, "")); item.Text != "" {
			rest = append(rest, item)
		}
	}
	return rest
}

// command returns a command in the scheduler's syntax, if that is known.
func (a *analysis) command(spell func(model.Dialect) string) string {
	if a.Dialect == nil {
		return ""
	}
	return spell(a.Dialect)
}
