// Package exitcode is the one table of what exit codes and signals usually mean.
// Signals have Linux's numbers: that is what the nodes run, wherever inquest does.
package exitcode

import (
	"strconv"

	"inquest/internal/model"
)

// The signals that callers tell apart.
const (
	Interrupt = 2
	Abort     = 6
	Kill      = 9
	User1     = 10
	User2     = 12
	Terminate = 15
)

// NotFound is a shell's exit code for a missing command.
const NotFound = 127

// bySignal plus a signal is the exit code of a shell whose command died of it.
const bySignal = 128

// Meaning is what a status suggests when nothing else is known.
type Meaning struct {
	Cause      model.Cause // or empty, if it has too many causes
	Confidence model.Confidence
	Text       string // a clause, or empty if the signal's name says it all
	Advice     model.Advice
}

const medium, low = model.ConfidenceMedium, model.ConfidenceLow

var codes = map[int]Meaning{
	124: {model.CauseTimeLimit, low, "the timeout command returns that when its time runs out", model.Advice{
		Text: "Look for a timeout command in the script, and raise its duration. The job's own time limit was not the cause."}},
	126: {model.CauseEnvironment, low, "a shell returns that when a file is not executable", model.Advice{
		Text: "Check that each program that the script runs is a file with execute permission, on a filesystem that allows it."}},
	NotFound: {model.CauseEnvironment, medium, "a shell returns that when a command or a library is missing, or for an unset variable under set -u", model.Advice{
		Text: "Check the paths of the script's commands, the modules that it loads and, if it has set -u, its variables."}},
}

func crash(confidence model.Confidence) Meaning {
	return Meaning{model.CauseAppCrash, confidence, "", model.Advice{
		Text: "Allow core files in the job's script, run it again, and take a backtrace from the core with gdb.", Command: "ulimit -c unlimited"}}
}

func hint(text string) Meaning { return Meaning{Advice: model.Advice{Text: text}} }

var (
	stopped = hint("Something asked it to stop: a person, a launcher after another process had failed, or the script itself. The records do not say which.")
	warned  = hint("Schedulers send this signal as a warning before a time limit, if the job asks for one. Unless the script traps it, it ends the job.")
)

var signals = map[int]struct {
	name string
	Meaning
}{
	1:         {"SIGHUP", hint("The terminal or connection that it depended on was closed. Run it as a batch job.")},
	Interrupt: {"SIGINT", stopped},
	3:         {"SIGQUIT", stopped},
	4:         {"SIGILL", crash(medium)},
	5:         {"SIGTRAP", crash(medium)},
	Abort:     {"SIGABRT", crash(low)}, // libraries also give up on a network so
	7:         {"SIGBUS", crash(medium)},
	8:         {"SIGFPE", crash(medium)},
	Kill:      {"SIGKILL", hint("SIGKILL often means that memory ran out, but nothing here shows it. The node's kernel log would.")},
	User1:     {"SIGUSR1", warned},
	11:        {"SIGSEGV", crash(medium)},
	User2:     {"SIGUSR2", warned},
	13: {"SIGPIPE", Meaning{model.CauseAppError, low, "a command wrote to a closed pipe", model.Advice{
		Text: "Look at the script's pipelines. Either a later command in one failed, or it stops reading early, as head does, and set -o pipefail takes that for a failure."}}},
	14: {"SIGALRM", Meaning{model.CauseTimeLimit, low, "a timer that the program had set ran out", model.Advice{
		Text: "Look for a timeout in the program's own settings. The job's time limit was not the cause."}}},
	Terminate: {"SIGTERM", stopped},
	24: {"SIGXCPU", Meaning{model.CauseTimeLimit, medium, "it used up its CPU time", model.Advice{
		Text: "Raise the limit on CPU time, or split the work.", Command: "ulimit -t"}}},
	25: {"SIGXFSZ", Meaning{model.CauseResourceLimit, medium, "a file passed the size limit", model.Advice{
		Text: "Raise the limit on file size, or write smaller files.", Command: "ulimit -f"}}},
	31: {"SIGSYS", crash(medium)},
}

// Of returns what a status suggests, which may be nothing.
func Of(exit model.Exit) Meaning {
	if signal := Signal(exit); signal != 0 {
		return signals[signal].Meaning
	}
	return codes[exit.Code]
}

// Signal returns the signal that ended a process or, going by its exit code, its child; or 0.
func Signal(exit model.Exit) int {
	if _, known := signals[exit.Code-bySignal]; known {
		return exit.Code - bySignal
	}
	return exit.Signal
}

// PossibleSignal is Signal, but also gives the one that a folded code may hide.
func PossibleSignal(exit model.Exit) int {
	if _, known := signals[exit.Code]; known && exit.Folded && exit.Code > 1 {
		return exit.Code
	}
	return Signal(exit)
}

// Name returns a signal's name, such as SIGKILL.
func Name(signal int) string {
	if known, ok := signals[signal]; ok {
		return known.name
	}
	return "signal " + strconv.Itoa(signal)
}

// IsCrash reports whether a process gets the signal for a fault of its own.
func IsCrash(signal int) bool { return signals[signal].Cause == model.CauseAppCrash }

// IsStop reports whether the signal is one with which people and schedulers end a process.
func IsStop(signal int) bool { return signal == Interrupt || signal == Kill || signal == Terminate }
