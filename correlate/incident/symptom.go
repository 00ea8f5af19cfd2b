package incident

import (
	"math"

	"inquest/internal/exitcode"
	"inquest/internal/model"
)

// family is how a job ended, as coarsely as tells the kinds of fault apart.
type family uint8

const (
	succeeded  family = iota
	network           // it could not reach a peer
	collective        // its communication library gave up, or it hung
	hardware          // memory, CPU or GPU errors
	storage           // a filesystem failed it
	launch            // the system could not start it
	crash             // a signal
	message           // it printed an error of any other kind
	silent            // its output does not say why
	unread            // nothing says why, and its output was not read
	overrun           // a limit or a person ended it, well after the same job usually ends
	slow              // it succeeded, but took far longer than the same job usually does
	stopped           // a limit or a person ended it, and nothing says that it hung
	lost              // a node died under it
	families
	// ignored says nothing of its nodes: it was preempted, or ran out of its own memory.
	ignored = families
)

// ordinary reports whether users' own mistakes commonly look like this.
func (f family) ordinary() bool { return f >= crash }

// exited reports whether only the job's output tells this from other failures.
func (f family) exited() bool { return f > succeeded && f <= unread && f != crash }

// Exit statuses.
const (
	bySignal   = 128
	aborted    = bySignal + 6 // as libraries do for any reason
	terminated = bySignal + exitcode.Terminate
)

func familyOf(s *model.Symptom) family {
	switch s.Cause {
	case model.CauseNone:
		return succeeded
	case model.CauseFabric:
		if s.Weak {
			return collective
		}
		return network
	case model.CauseCommSetup, model.CauseCommLibrary, model.CauseHang:
		return collective
	case model.CauseHardware, model.CauseGPUFault:
		return hardware
	case model.CauseFilesystem:
		return storage
	case model.CauseLaunch:
		return launch
	case model.CauseAppCrash:
		return crash
	case model.CauseNodeFailure:
		return lost
	case model.CauseTimeLimit, model.CauseCancelled:
		return stopped
	case model.CauseEnvironment, model.CauseResourceLimit, model.CauseDiskQuota, model.CauseLicense:
		return message
	case model.CauseAppError, model.CauseUnknown:
		return unexplained(s)
	default:
		return ignored
	}
}

func unexplained(s *model.Symptom) family {
	switch {
	case s.Exit == terminated:
		return ignored
	case !s.OutputRead && s.Exit != aborted && exitcode.IsCrash(s.Exit-bySignal):
		return crash
	case s.Signature != "" || s.Cause == model.CauseAppError && !s.Weak:
		return message
	case s.OutputRead:
		return silent
	default:
		return unread
	}
}

// level is how closely two failures are compared.
type level uint8

const (
	bySymptom level = iota // what they printed
	byStatus               // what accounting alone shows: the exit status, and whether it came at once
	levels
)

// symptomOf returns a failure's key at each level. The first is 0 if its output was not read.
func symptomOf(f family, s *model.Symptom, atOnce bool) (keys [levels]key) {
	keys[byStatus] = key(0).withNumber(s.Exit)
	if atOnce {
		keys[byStatus] = keys[byStatus].with("at once")
	}
	switch own := key(0).withNumber(-int(f)); {
	case f > unread:
		keys = [levels]key{weakKey(f), own}
	case !f.ordinary() || s.Cause == model.CauseLicense:
		keys[bySymptom] = own.with(string(s.Cause)) // one such fault has many wordings
	case f == crash:
		keys[bySymptom] = own.withNumber(s.Exit)
	case s.Rule != "" && (s.Cause == model.CauseDiskQuota || s.Cause == model.CauseResourceLimit):
		keys[bySymptom] = own.with(string(s.Rule))
	case s.Signature != "":
		keys[bySymptom] = own.with(s.Signature)
	case s.OutputRead:
		keys[bySymptom] = own.with(string(s.Rule)).withNumber(int(keys[byStatus]))
	}
	return keys
}

// weakKey is the symptom of a family in which the job printed nothing of note.
func weakKey(f family) key { return key(0).withNumber(-int(f)).with("weak") }

// runTimes is the mean and variance of the log of one job's run time.
type runTimes struct{ Runs, Mean, Variance float32 }

// judge returns the family that a run time gives a job which succeeded or was stopped.
func (r *runTimes) judge(f family, seconds int64) family {
	excess := math.Log(float64(max(seconds, minute))) - float64(r.Mean)
	const priorRuns, recentRuns = 2, 20
	spread := math.Sqrt(float64((r.Runs*r.Variance + priorRuns*usualSpread*usualSpread) / (r.Runs + priorRuns)))
	switch known := r.Runs >= priorRuns; {
	case f == stopped && known && excess > max(spread, slowest/2):
		return overrun
	case f == stopped:
		return f
	case known && excess > max(slowSpreads*spread, slowest):
		f, excess = slow, spread // so that a slow node does not become the usual
	}
	r.Runs = min(r.Runs+1, recentRuns)
	r.Mean += float32(excess) / r.Runs
	r.Variance += (float32(excess*excess)*(r.Runs-1)/r.Runs - r.Variance) / r.Runs
	return f
}
