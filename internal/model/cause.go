package model

import (
	"slices"
	"time"
)

// Cause is why an attempt failed.
type Cause string

// The causes. Consumers are told to expect new ones.
const (
	CauseMemoryLimit     Cause = "memory-limit"
	CauseMemoryExhausted Cause = "memory-exhausted"
	CauseGPUMemory       Cause = "gpu-memory"
	CauseTimeLimit       Cause = "time-limit"
	CauseCancelled       Cause = "cancelled"
	CausePreempted       Cause = "preempted"
	CauseNodeFailure     Cause = "node-failure"
	CauseHardware        Cause = "hardware"
	CauseGPUFault        Cause = "gpu-fault"
	CauseFabric          Cause = "fabric"
	CauseCommSetup       Cause = "comm-setup"
	CauseCommLibrary     Cause = "comm-library"
	CauseFilesystem      Cause = "filesystem"
	CauseDiskQuota       Cause = "disk-quota"
	CauseResourceLimit   Cause = "resource-limit"
	CauseEnvironment     Cause = "environment"
	CauseLicense         Cause = "license"
	CauseLaunch          Cause = "launch"
	CauseAppCrash        Cause = "app-crash"
	CauseAppError        Cause = "app-error"
	CauseHang            Cause = "hang"
	CauseUnknown         Cause = "unknown"
	CauseNone            Cause = "none"
	// CauseBlocked is that of a job that will not start unless someone acts.
	CauseBlocked Cause = "blocked"
)

// Causes lists every cause that an attempt can end with, which CauseBlocked is not.
func Causes() []Cause {
	return []Cause{
		CauseMemoryLimit, CauseMemoryExhausted, CauseGPUMemory, CauseTimeLimit, CauseCancelled, CausePreempted,
		CauseNodeFailure, CauseHardware, CauseGPUFault, CauseFabric, CauseCommSetup, CauseCommLibrary,
		CauseFilesystem, CauseDiskQuota, CauseResourceLimit, CauseEnvironment, CauseLicense, CauseLaunch,
		CauseAppCrash, CauseAppError, CauseHang, CauseUnknown, CauseNone,
	}
}

// Valid reports whether c is one of Causes.
func (c Cause) Valid() bool { return slices.Contains(Causes(), c) }

// CauseUnstarted is what counts give a job that was cancelled while it waited. No verdict has it.
const CauseUnstarted Cause = "unstarted"

// Counted returns the cause under which an attempt with this one is counted.
func (c Cause) Counted(start, end time.Time, nodes string) Cause {
	if c == CauseCancelled && start.IsZero() && !end.IsZero() && nodes == "" {
		return CauseUnstarted
	}
	return c
}

// Failure reports whether an attempt that is Counted under this cause is a failure: any that
// did not succeed, unless it was cancelled before it started. Every count of failures uses it.
func (c Cause) Failure() bool {
	return c != "" && c != CauseNone && c != CauseUnstarted && c != CauseBlocked
}

// Blame returns whose fault c is when no evidence says otherwise.
func (c Cause) Blame() Blame {
	switch c {
	case CauseNodeFailure, CauseHardware, CauseGPUFault, CauseFabric, CauseFilesystem, CauseLaunch:
		return BlameSystem
	case CauseMemoryLimit, CauseMemoryExhausted, CauseGPUMemory, CauseTimeLimit, CauseDiskQuota,
		CauseResourceLimit, CauseEnvironment, CauseAppCrash, CauseAppError:
		return BlameUser
	case CauseCancelled, CausePreempted, CauseNone:
		return BlameNone
	default:
		return BlameUnknown
	}
}

// Blame is whose fault a failure was.
type Blame string

// The parties that can be blamed.
const (
	BlameUser    Blame = "user"
	BlameSystem  Blame = "system"
	BlameUnknown Blame = "unknown"
	BlameNone    Blame = "none"
)

// Blames lists every blame.
func Blames() []Blame { return []Blame{BlameUser, BlameSystem, BlameUnknown, BlameNone} }

// Valid reports whether b is one of Blames.
func (b Blame) Valid() bool { return slices.Contains(Blames(), b) }

// Confidence is how well the evidence supports a verdict or an incident.
type Confidence string

// The degrees of confidence.
const (
	ConfidenceHigh   Confidence = "high"
	ConfidenceMedium Confidence = "medium"
	ConfidenceLow    Confidence = "low"
)

// Lower returns the next degree down.
func (c Confidence) Lower() Confidence {
	if c == ConfidenceHigh {
		return ConfidenceMedium
	}
	return ConfidenceLow
}
