package verdict

import (
	"fmt"

	"inquest/internal/model"
)

// Signals, as Linux numbers them: that is what the nodes run, wherever inquest does.
const (
	sigInterrupt = 2
	sigIllegal   = 4
	sigTrap      = 5
	sigAbort     = 6
	sigBus       = 7
	sigFloat     = 8
	sigKill      = 9
	sigUser1     = 10
	sigSegment   = 11
	sigUser2     = 12
	sigPipe      = 13
	sigTerminate = 15
	sigCPUTime   = 24
	sigFileSize  = 25
	sigSyscall   = 31
)

// Exit codes that a shell gives a meaning.
const (
	exitCannotRun = 126
	exitNotFound  = 127
	exitBySignal  = 128 // plus the signal
)

var signalNames = map[int]string{
	sigInterrupt: "SIGINT", sigIllegal: "SIGILL", sigTrap: "SIGTRAP", sigAbort: "SIGABRT", sigBus: "SIGBUS",
	sigFloat: "SIGFPE", sigKill: "SIGKILL", sigUser1: "SIGUSR1", sigSegment: "SIGSEGV", sigUser2: "SIGUSR2",
	sigPipe: "SIGPIPE", sigTerminate: "SIGTERM", sigCPUTime: "SIGXCPU", sigFileSize: "SIGXFSZ", sigSyscall: "SIGSYS",
}

func signalName(signal int) string {
	if name, ok := signalNames[signal]; ok {
		return name
	}
	return fmt.Sprintf("signal %d", signal)
}

func isCrash(signal int) bool {
	return signal >= sigIllegal && signal <= sigFloat || signal == sigSegment || signal == sigSyscall
}

func isStop(signal int) bool {
	return signal == sigInterrupt || signal == sigKill || signal == sigTerminate
}

// signalOf returns the signal that ended a process or, going by its exit code, its child.
func signalOf(exit model.Exit) int {
	if _, ok := signalNames[exit.Code-exitBySignal]; ok {
		return exit.Code - exitBySignal
	}
	return exit.Signal
}

// possibleSignal is signalOf, but also gives the signal that a folded code may hide.
func possibleSignal(exit model.Exit) int {
	if _, ok := signalNames[exit.Code]; ok && exit.Folded {
		return exit.Code
	}
	return signalOf(exit)
}

// describeExit says how a process ended, and no more than the status shows.
func describeExit(exit model.Exit) string {
	hidden := possibleSignal(exit)
	switch {
	case isCrash(exit.Signal):
		return "died of " + signalName(exit.Signal)
	case exit.Signal != 0:
		return "was ended by " + signalName(exit.Signal)
	case signalOf(exit) != 0:
		return fmt.Sprintf("exited with code %d (%s)", exit.Code, signalName(hidden))
	case isCrash(hidden) || hidden == sigKill || hidden == sigTerminate:
		return fmt.Sprintf("exited with code %d or got %s (accounting shows both alike)", exit.Code, signalName(hidden))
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
	signal := signalOf(exit)
	switch {
	case a.step != nil && a.step.Ending == model.EndingTimeLimit:
		return diagnose(model.CauseTimeLimit, model.ConfidenceHigh, subject+" ran out of the time that it was given").
			advise("Raise that step's own time limit.", "")
	case signal == sigAbort:
		return crash(model.ConfidenceLow, seen)
	case isCrash(signal):
		return crash(model.ConfidenceMedium, seen)
	case signal == sigCPUTime:
		return guess(model.CauseTimeLimit, model.ConfidenceMedium, seen+": it used up its CPU time").
			advise("Raise the limit on CPU time, or split the work.", "ulimit -t")
	case signal == sigFileSize:
		return guess(model.CauseResourceLimit, model.ConfidenceMedium, seen+": a file passed the size limit").
			advise("Raise the limit on file size, or write smaller files.", "ulimit -f")
	case exit.Code == exitNotFound || exit.Code == exitCannotRun:
		if d := a.missingCommand(seen, exit); d != nil {
			return d
		}
	}
	if d := a.killedNearMemoryLimit(seen, exit); d != nil {
		return d
	}
	if d := a.warnedOfTimeLimit(seen, exit); d != nil {
		return d
	}
	return a.unexplained(seen, exit)
}

func crash(confidence model.Confidence, seen string) *diagnosis {
	return guess(model.CauseAppCrash, confidence, seen).
		advise("Allow core files in the job's script, run it again, and take a backtrace from the core with gdb.", "ulimit -c unlimited")
}

// missingCommand reads the shell's codes. Folded, they may also be 254 and 255,
// with which MPI programs abort: then only a job that died at once is evidence.
func (a *analysis) missingCommand(seen string, exit model.Exit) *diagnosis {
	confidence := model.ConfidenceMedium
	if exit.Folded {
		if a.outputRead || a.attempt.Start.IsZero() || a.attempt.RunTime() > slack {
			return nil
		}
		confidence = model.ConfidenceLow
	}
	meaning := ", as a shell does when a command or a library is missing"
	if exit.Code == exitCannotRun {
		meaning = ", as a shell does when a file cannot be executed"
	}
	return guess(model.CauseEnvironment, confidence, seen+meaning).
		advise("Check the paths and permissions of the script's commands, and the modules that it loads.", "")
}

func (a *analysis) unexplained(seen string, exit model.Exit) *diagnosis {
	d := guess(model.CauseUnknown, model.ConfidenceLow, seen+", and its output does not say why")
	d.reporter = a.ownNode(a.reading.FirstNode)
	if a.outputRead {
		d.advise("Look in the program's own log files, or run it again with more logging.", "")
	} else {
		d.summary = seen + "; without its output, nothing says why"
		d.advise(a.whereToLook(), "")
	}
	if signalOf(exit) == sigKill {
		d.advise("SIGKILL often means that memory ran out, but nothing here shows it. The node's kernel log would.", "")
	}
	return d
}

func (a *analysis) whereToLook() string {
	paths := a.attempt.Output
	if len(paths.Files) == 0 || paths.Guessed {
		return "Read the end of the job's output, or give the file to `inquest scan`."
	}
	return "Read the end of " + paths.Files[len(paths.Files)-1] + ", or give the file to `inquest scan`."
}
