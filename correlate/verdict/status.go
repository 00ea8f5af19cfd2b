package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"inquest/internal/exitcode"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

// describeExit says how a process ended, and no more than the status shows.
func describeExit(exit model.Exit) string {
	hidden := exitcode.PossibleSignal(exit)
	switch {
	case exitcode.IsCrash(exit.Signal):
		return "died of " + exitcode.Name(exit.Signal)
	case exit.Signal != 0:
		return "was ended by " + exitcode.Name(exit.Signal)
	case exitcode.Signal(exit) != 0:
		return fmt.Sprintf("exited with code %d (%s)", exit.Code, exitcode.Name(hidden))
	case exitcode.IsCrash(hidden) || hidden == exitcode.Kill || hidden == exitcode.Terminate:
		return fmt.Sprintf("exited with code %d or got %s (accounting shows both alike)", exit.Code, exitcode.Name(hidden))
	case exit.Code != 0:
		return fmt.Sprintf("exited with code %d", exit.Code)
	default:
		return "failed"
	}
}

// status returns the exit status that says most, and whose it is.
func (a *analysis) status() (subject string, exit model.Exit) {
	if a.step != nil && a.step.Exit.Failed() {
		return stepTitle(a.step), a.step.Exit
	}
	return "it", a.attempt.Exit
}

// fromStatus is the little that accounting supports without the output.
func (a *analysis) fromStatus() *diagnosis {
	subject, exit := a.status()
	seen := subject + " " + describeExit(exit)
	if a.step != nil && a.step.Ending == model.EndingTimeLimit {
		return diagnose(model.CauseTimeLimit, model.ConfidenceHigh, subject+" ran out of the time that it was given").
			advise("Raise that step's own time limit.", "")
	}
	if d := cmp.Or(a.killedNearMemoryLimit(seen, exit), a.warnedOfTimeLimit(seen, exit)); d != nil {
		return d
	}
	meaning := a.meaningOf(exit)
	d := guess(cmp.Or(meaning.Cause, model.CauseUnknown), cmp.Or(meaning.Confidence, model.ConfidenceLow), seen)
	if meaning.Advice.Text != "" {
		d.advice = append(d.advice, meaning.Advice)
	}
	if meaning.Text != "" {
		d.summary += ": " + meaning.Text
	}
	if meaning.Cause == "" {
		d.summary += a.outputGap()
		d.reporter = a.ownNode(a.reading.FirstNode)
	}
	if d.confidence == model.ConfidenceLow {
		d.advice = append(d.advice, a.whereToLook())
	}
	return d
}

// meaningOf allows for folded codes, which may be 128 higher. MPI programs abort
// with 255, so a folded 127 is evidence only in a job that died at once.
func (a *analysis) meaningOf(exit model.Exit) exitcode.Meaning {
	meaning := exitcode.Of(exit)
	if !exit.Folded || exitcode.Signal(exit) != 0 {
		return meaning
	}
	if exit.Code == exitcode.NotFound && (a.outputHasText() || a.attempt.Start.IsZero() || a.attempt.RunTime() > slack) {
		return exitcode.Meaning{}
	}
	meaning.Confidence = model.ConfidenceLow
	return meaning
}

func (a *analysis) outputHasText() bool {
	return a.outputRead && slices.ContainsFunc(a.Output.Files, func(file model.OutputFile) bool { return file.Lines > 0 })
}

// outputGap ends the summary of a failure that has no known cause.
func (a *analysis) outputGap() string {
	switch {
	case !a.outputRead:
		return "; without its output, nothing says why"
	case !a.outputHasText():
		return ", and its output is empty"
	default:
		return ", and its output does not say why"
	}
}

// whereToLook is the next step where the output that was read explains nothing.
func (a *analysis) whereToLook() model.Advice {
	command := "inquest why " + safetext.ShellWord(a.attempt.Job) + " --output "
	paths := a.attempt.Output
	switch {
	case a.outputRead && slices.ContainsFunc(a.Output.Files, func(file model.OutputFile) bool { return file.Kind == model.LogGiven }):
		return model.Advice{Text: "The file that you named does not explain it either. No next step is known, other than to run it again with more logging."}
	case a.outputRead:
		return model.Advice{Text: "If the program writes a log of its own, have the job judged with that file.", Command: command + "FILE"}
	case len(paths.Files) == 0 || paths.Guessed:
		return model.Advice{Text: "Have the job judged with its output, or with the program's own log.", Command: command + "FILE"}
	default:
		return model.Advice{
			Text:    "Have the job judged with its output, on a host and as a user that can read it.",
			Command: command + safetext.ShellWord(paths.Files[len(paths.Files)-1]),
		}
	}
}
