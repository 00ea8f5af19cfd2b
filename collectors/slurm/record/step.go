package record

import (
	"slices"
	"time"

	"inquest/internal/model"
)

// The steps that have a name rather than a number.
const (
	BatchStep       = "batch"
	ExternStep      = "extern"
	InteractiveStep = "interactive"
)

// Step is one row of Slurm's step table.
type Step struct {
	ID          string // what follows the job's id and the dot: "batch", "0", "0+1"
	Name        string
	State       State
	Exit        model.Exit
	CancelledBy model.Actor
	Start, End  time.Time
	Nodes       string // a valid hostlist
	MaxRSS      int64  // bytes
	MaxRSSNode  string
	// Of Launch, a step has its SubmitLine and, from 25.05, its WorkDir, StdOut and StdErr.
	Launch Launch
}

// A job can have a million steps. Past the first limit only those that did not
// complete are kept, and past the second only the last of them.
const (
	MaxCompletedSteps = 200
	MaxSteps          = 400
)

// AddStep attaches a step to its job.
func (j *Job) AddStep(step Step) {
	j.peak = max(j.peak, step.MaxRSS)
	switch {
	case len(j.steps) >= MaxCompletedSteps && step.State == Completed && step.kind() == model.StepLaunched:
	case len(j.steps) >= MaxSteps:
		j.steps[len(j.steps)-1] = step
	default:
		j.steps = append(j.steps, step)
	}
}

// AwaitsSteps reports whether a finished job's steps may yet change. Its row is
// closed when the kill is sent, and its steps' rows when they have died.
func (j *Job) AwaitsSteps() bool {
	if len(j.steps) == 0 {
		return j.Ran()
	}
	return slices.ContainsFunc(j.steps, func(step Step) bool { return !step.Exit.Known })
}

func (j *Job) modelSteps() []model.Step {
	if len(j.steps) == 0 {
		return nil
	}
	prefix := j.ID.String() + "."
	steps := make([]model.Step, len(j.steps))
	for i, step := range j.steps {
		result := step.outcome()
		steps[i] = model.Step{
			ID:          prefix + step.ID,
			Kind:        step.kind(),
			Name:        validText(step.Name),
			State:       string(step.State),
			Ending:      result.ending,
			Exit:        result.exit,
			CancelledBy: j.identify(step.CancelledBy),
			Start:       step.Start,
			End:         step.End,
			Nodes:       step.Nodes,
			PeakMemory:  step.MaxRSS,
			PeakNode:    validText(step.MaxRSSNode),
		}
	}
	return steps
}

const sigKill, sigTerm = 9, 15

func (s *Step) outcome() outcome {
	result := interpret(s.State, s.Exit)
	// Slurm calls every signalled step CANCELLED, one that crashed too.
	signal := result.exit.Signal
	if s.State == Cancelled && s.CancelledBy == (model.Actor{}) && signal != 0 && signal != sigKill && signal != sigTerm {
		result.ending = model.EndingFailed
	}
	return result
}

func (s *Step) kind() model.StepKind {
	switch s.ID {
	case BatchStep, InteractiveStep:
		return model.StepScript
	case ExternStep:
		return model.StepContainer
	default:
		return model.StepLaunched
	}
}

// worstStep maps DerivedExitCode. A requeued job inherits it from its earlier
// attempt, so steps that are all known to have completed overrule it.
func (j *Job) worstStep() model.Exit {
	incomplete := func(step Step) bool { return step.kind() == model.StepLaunched && step.State != Completed }
	switch _, isOwn := slurmErrorOf(j.Derived.Signal); {
	case !j.Derived.Failed() || !j.State.Finished():
		return model.Exit{}
	case len(j.steps) > 0 && !slices.ContainsFunc(j.steps, incomplete):
		return model.Exit{}
	case j.Derived.Signal == sigOutOfMemory:
		return model.Exit{Known: true, Signal: sigKill} // what the kernel sent
	case isOwn:
		return model.Exit{Known: true, Code: 1} // what srun returns
	default:
		return j.Derived
	}
}
