package record

import (
	"fmt"

	"inquest/internal/model"
)

// slurmError is one of Slurm's own numbers. It stores them where a wait status
// belongs, so their low seven bits read as a signal.
type slurmError struct {
	ending model.Ending // empty if the state says how the job ended
	text   string
}

const (
	lowBits        = 0x7f
	sigOutOfMemory = 253 & lowBits // SIG_OOM
	// lastSignal is the highest that Linux has.
	lastSignal = 64
)

// slurmErrors are from slurm_errno.h and slurm_protocol_defs.h. Some have the
// number of a real-time signal, which nothing sends to end a job.
var slurmErrors = map[int]slurmError{
	sigOutOfMemory: {model.EndingMemoryLimit, ""},
	4001 & lowBits: {"", "Slurm could not kill its processes"},
	4004 & lowBits: {model.EndingLaunchFailed, "the node refused the job's credential"},
	4007 & lowBits: {model.EndingLaunchFailed, "the job's credential had expired when it reached the node"},
	4008 & lowBits: {"", "the job's credential was revoked before it started"},
	4009 & lowBits: {model.EndingLaunchFailed, "the job's credential had been used before"},
	4010 & lowBits: {model.EndingLaunchFailed, "Slurm could not write the batch script on the node"},
	4014 & lowBits: {model.EndingLaunchFailed, "Slurm could not set up the job's environment"},
	4016 & lowBits: {model.EndingLaunchFailed, "Slurm could not take on the user's identity"},
	4019 & lowBits: {model.EndingLaunchFailed, "Slurm could not fork"},
	4020 & lowBits: {model.EndingLaunchFailed, "Slurm could not execute the job"},
	4021 & lowBits: {model.EndingSetupFailed, "Slurm could not open the output file"},
	4022 & lowBits: {model.EndingLaunchFailed, "the prolog failed"},
	4023 & lowBits: {"", "the epilog failed"},
	4025 & lowBits: {"", "the node had too many steps"},
	4027 & lowBits: {model.EndingLaunchFailed, "the step never began to run"},
	4031 & lowBits: {model.EndingLaunchFailed, "the node has no usable container runtime"},
	4032 & lowBits: {"", "Slurm could not bind the tasks to the CPUs that were asked for"},
	4033 & lowBits: {"", "Slurm could not lay the tasks out on their CPUs"},
	993 & lowBits:  {model.EndingRequeued, "Slurm stopped it for a requeue"},
	994 & lowBits:  {model.EndingPreempted, "Slurm stopped it for a preemption"},
	996 & lowBits:  {model.EndingTimeLimit, "Slurm stopped it at its time limit"},
	997 & lowBits:  {"", "Slurm aborted it"},
	998 & lowBits:  {model.EndingNodeLost, "Slurm stopped it because a node failed"},
	999 & lowBits:  {"", "Slurm stopped it for a failure of the system"},
}

// slurmErrorOf reports whether what reads as a signal is none.
func slurmErrorOf(signal int) (slurmError, bool) {
	if known, ok := slurmErrors[signal]; ok {
		return known, true
	}
	return slurmError{text: "an error number of Slurm's own"}, signal > lastSignal
}

// WaitStatus decodes an exit code as slurmdbd stores it.
func WaitStatus(stored int64) model.Exit {
	const noValue = 0xfffffffe
	switch signal := int(stored & 0x7f); {
	case stored < 0 || stored >= noValue:
		return model.Exit{}
	case signal != 0:
		return model.Exit{Known: true, Signal: signal}
	default:
		return model.Exit{Known: true, Code: int(stored >> 8 & 0xff)}
	}
}

// outcome is a state and an exit status, read together.
type outcome struct {
	ending model.Ending
	exit   model.Exit
	remark string
}

func interpret(state State, exit model.Exit) outcome {
	ending := state.Ending()
	if ending == model.EndingUnfinished {
		return outcome{ending: ending}
	}
	own, isOwn := slurmErrorOf(exit.Signal)
	if !isOwn {
		// A 0 can stand for 128 only where something failed.
		exit.Folded = exit.Folded && exit.Signal == 0 && (exit.Code != 0 || state == Failed)
		return outcome{ending: ending, exit: exit}
	}
	result := outcome{ending: ending}
	if own.text != "" {
		result.remark = fmt.Sprintf("exit status 0:%d, %s", exit.Signal, own.text)
	}
	// A state that says more than "it ended badly" outranks the number.
	if own.ending != "" && (state == Failed || state == Cancelled) {
		result.ending = own.ending
	}
	return result
}
