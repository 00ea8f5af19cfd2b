package incident

import (
	"time"

	"inquest/internal/model"
)

// outcome is how a job ended, as coarsely as tells the kinds of fault apart.
type outcome uint8

const (
	survived  outcome = iota // it outlived any fault: a success, or a limit of its own
	fabric                   // it could not reach a peer
	comm                     // its communication library gave up, or it hung
	crash                    // a signal
	hardware                 // memory, CPU or GPU errors
	lost                     // a node died under it
	storage                  // a filesystem failed it
	program                  // it reported an error of its own
	silent                   // its output does not say why
	blind                    // nothing says why, and its output was not read
	stillborn                // it died within seconds, without a word of why
	refused                  // it could not start, or complained within seconds
	stopped                  // a time limit or a person ended it, as they end a hung job
	outcomes
)

// instant is how long a job may run and still count as never having got going.
const instant = 30 * time.Second

// chances gives each outcome a probability.
type chances [outcomes]float64

// of returns the chance of an outcome. A blind failure may be any of those
// that only output tells apart.
func (c *chances) of(o outcome) float64 {
	if o == blind {
		return c[blind] + c[silent] + c[program] + c[fabric] + c[comm] + c[storage] + c[hardware]
	}
	return c[o]
}

// quick reports whether the job ended before most faults could have touched it.
func (o outcome) quick() bool { return o == stillborn || o == refused }

// telling reports whether faults of the system are a common reason for the outcome.
func (o outcome) telling() bool {
	return o != survived && o != stopped && o != program && o != refused
}

// classify sorts an observation by its symptom.
func classify(o *model.Observation) outcome {
	result := bySymptom(&o.Symptom)
	if o.At.Sub(o.Start) > instant {
		return result
	}
	switch result {
	case silent, blind, crash:
		return stillborn
	case program:
		return refused
	default:
		return result
	}
}

func bySymptom(s *model.Symptom) outcome {
	switch s.Cause {
	case model.CauseFabric:
		if s.Weak {
			return comm
		}
		return fabric
	case model.CauseCommSetup, model.CauseCommLibrary, model.CauseHang:
		return comm
	case model.CauseAppCrash:
		return crash
	case model.CauseHardware, model.CauseGPUFault:
		return hardware
	case model.CauseNodeFailure:
		return lost
	case model.CauseFilesystem:
		return storage
	case model.CauseLaunch:
		return refused
	case model.CauseTimeLimit, model.CauseCancelled:
		return stopped
	case model.CauseEnvironment, model.CauseMemoryExhausted, model.CauseGPUMemory, model.CauseResourceLimit,
		model.CauseDiskQuota, model.CauseLicense:
		return program
	case model.CauseAppError, model.CauseUnknown:
		return unexplained(s)
	default:
		return survived
	}
}

func unexplained(s *model.Symptom) outcome {
	switch {
	case s.Cause == model.CauseAppError && !s.Weak:
		return program
	case s.OutputRead:
		return silent
	default:
		return blind
	}
}
