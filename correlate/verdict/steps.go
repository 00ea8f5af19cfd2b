package verdict

import (
	"time"

	"inquest/internal/exitcode"
	"inquest/internal/model"
)

// failedStep returns the step that says most about the ending: one that was
// killed for its memory, else one that crashed, else the first to fail.
func (a *analysis) failedStep() *model.Step {
	var best *model.Step
	launched := false
	for _, part := range a.parts() {
		movedOn := lastGoodStart(part.Steps)
		for i := range part.Steps {
			step := &part.Steps[i]
			launched = launched || step.Kind == model.StepLaunched
			if hasFailed(step) && a.affectsEnding(step, movedOn) && (best == nil || weight(step) > weight(best)) {
				best = step
			}
		}
	}
	// A later attempt inherits the worst status of those before it.
	if best == nil && !launched && a.Number <= 1 && a.attempt.WorstStep.Failed() {
		worst := &model.Step{Kind: model.StepLaunched, Ending: model.EndingFailed, Exit: a.attempt.WorstStep}
		if a.affectsEnding(worst, time.Time{}) {
			return worst
		}
	}
	return best
}

func hasFailed(step *model.Step) bool {
	if step.Ending == model.EndingMemoryLimit || killedByScheduler(step) {
		return true
	}
	return step.Kind == model.StepLaunched && (step.Exit.Failed() || step.Ending == model.EndingTimeLimit)
}

func weight(step *model.Step) int {
	switch {
	case step.Ending == model.EndingMemoryLimit && step.Kind != model.StepContainer:
		return 4
	case step.Ending == model.EndingMemoryLimit || killedByScheduler(step):
		return 3
	case exitcode.IsCrash(exitcode.Signal(step.Exit)):
		return 2
	case !exitcode.IsStop(exitcode.Signal(step.Exit)):
		return 1
	default:
		return 0
	}
}

// killedByScheduler reports whether a step was killed with SIGKILL by root,
// which is all that accounting shows of a memory limit enforced by polling.
func killedByScheduler(step *model.Step) bool {
	return isRoot(step.CancelledBy) && step.Exit.Signal == exitcode.Kill
}

// lastGoodStart returns when the last successful step began: the job had got
// past whatever failed before then.
func lastGoodStart(steps []model.Step) time.Time {
	var last time.Time
	for i := range steps {
		step := &steps[i]
		if step.Kind == model.StepLaunched && step.Ending == model.EndingCompleted && step.Start.After(last) {
			last = step.Start
		}
	}
	return last
}

func (a *analysis) affectsEnding(step *model.Step, movedOn time.Time) bool {
	endedWithin := func(span time.Duration) bool { return step.End.IsZero() || !step.End.Before(a.attempt.End.Add(-span)) }
	switch a.attempt.Ending {
	case model.EndingCompleted:
		return !a.merelyStopped(step, endedWithin(slack))
	case model.EndingFailed, model.EndingMemoryLimit:
		passedOn := step.Exit == a.attempt.Exit || exitcode.Signal(step.Exit) != 0 && exitcode.Signal(step.Exit) == exitcode.PossibleSignal(a.attempt.Exit)
		return passedOn || endedWithin(LogsBefore) && (step.End.IsZero() || !movedOn.After(step.End))
	default:
		// The scheduler ended the job, and every step with it. Only one that was broken and stuck counts.
		return endedWithin(slack) && (step.Ending == model.EndingMemoryLimit || exitcode.IsCrash(step.Exit.Signal))
	}
}

// merelyStopped reports whether a step of a completed job was merely stopped: by
// the job's owner, or because it ran in the background when the script ended.
func (a *analysis) merelyStopped(step *model.Step, atEnd bool) bool {
	if !exitcode.IsStop(step.Exit.Signal) || step.Ending == model.EndingMemoryLimit || step.Ending == model.EndingTimeLimit {
		return false
	}
	if a.outputShowsCause() || step.Exit.Signal == exitcode.Kill && a.memoryUse().nearLimit() {
		return false
	}
	return atEnd && !killedByScheduler(step) || sameActor(step.CancelledBy, a.attempt.User)
}

// stepFaulted reports whether a step died of a fault in its own code. An abort
// is not one: that is how libraries give up on a network.
func (a *analysis) stepFaulted() bool {
	return a.step != nil && exitcode.IsCrash(a.step.Exit.Signal) && a.step.Exit.Signal != exitcode.Abort
}

// scriptRan reports whether accounting shows the attempt to have run anything.
func (a *analysis) scriptRan() bool {
	for i := range a.attempt.Steps {
		step := &a.attempt.Steps[i]
		if step.Kind == model.StepLaunched || step.Kind == model.StepScript && step.Exit.Known {
			return true
		}
	}
	return false
}

// scriptNode returns the node that ran the script, or "".
func (a *analysis) scriptNode() string {
	for i := range a.attempt.Steps {
		if step := &a.attempt.Steps[i]; step.Kind == model.StepScript {
			return step.Nodes
		}
	}
	return a.onlyNode()
}

func stepTitle(step *model.Step) string {
	switch {
	case step.ID == "":
		return "a step"
	case step.Name == "" || step.Kind != model.StepLaunched:
		return "step " + step.ID
	default:
		return "step " + step.ID + " (" + step.Name + ")"
	}
}
