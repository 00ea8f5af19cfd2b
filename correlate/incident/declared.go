package incident

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// Declaration is a fault that an admin knows of.
type Declaration struct {
	// Nodes is a hostlist, or empty for the whole cluster.
	Nodes string
	// Until is zero while the fault lasts.
	Since, Until time.Time
	Cause        model.Cause
	By, Note     string
}

// DeclarableCauses lists the causes that a fault of the system can have.
func DeclarableCauses() []model.Cause {
	return []model.Cause{
		model.CauseFilesystem, model.CauseFabric, model.CauseNodeFailure, model.CauseHardware, model.CauseGPUFault, model.CauseLaunch,
		model.CauseLicense, model.CauseEnvironment, model.CauseCommSetup, model.CauseCommLibrary, model.CauseMemoryExhausted, model.CauseDiskQuota,
	}
}

// Incident returns the incident that the declaration makes, without an id or victims.
func (d *Declaration) Incident(now time.Time) model.Incident {
	i := model.Incident{
		Declared: true, Kind: model.IncidentService, Name: string(d.Cause), Nodes: d.Nodes, Cause: d.Cause,
		Status: model.IncidentOpen, Confidence: model.ConfidenceHigh, FirstSeen: d.Since, DetectedAt: now,
	}
	count, _ := hostlist.Count(d.Nodes)
	where := "the whole cluster"
	if count == 1 {
		where = d.Nodes
	} else if count > 1 {
		where = human.Count(count, "node")
	}
	// A filesystem or a licence server is no fault of the nodes that cannot reach it.
	if count > 0 && !slices.Contains([]model.Cause{model.CauseFilesystem, model.CauseLicense, model.CauseDiskQuota, model.CauseEnvironment}, d.Cause) {
		if i.Kind, i.Name = model.IncidentOutage, d.Nodes; count == 1 {
			i.Kind = model.IncidentNode
		}
	}
	if !d.Until.IsZero() {
		i.Status, i.ResolvedAt = model.IncidentResolved, &d.Until
	}
	i.Summary = strings.TrimSuffix(fmt.Sprintf("an admin declared a fault (%s) on %s: %s", d.Cause, where, d.Note), ": ")
	i.Evidence = []model.Evidence{{Time: now, Source: model.SourceAdmin, Text: "declared by " + d.By}}
	return i
}

const (
	// noticeDelay is how long after a fault's end a job that it hit may still die, and count.
	noticeDelay = 5 * time.Minute
	// LongestHang is how long after a fault's end a job may end, if its output shows that it broke in time.
	LongestHang = 7 * 24 * time.Hour
	// sigbusExit is the status of a program whose mapped file has gone away.
	sigbusExit = 128 + 7
)

// Reach decides which attempts a declared incident claims.
type Reach struct {
	*model.Incident
	nodes hostlist.Set
}

// ReachOf prepares to ask about many attempts.
func ReachOf(declared *model.Incident) Reach { return Reach{declared, hostlist.SetOf(declared.Nodes)} }

// CouldHaveKilled reports whether an attempt broke on the fault's nodes, in its
// time, and in a way that the fault can cause.
func (r Reach) CouldHaveKilled(a *model.Attempt, s *model.Symptom) bool {
	broke := a.End
	if !s.Onset.IsZero() {
		broke = s.Onset
	}
	if a.Start.IsZero() || broke.Before(r.FirstSeen) || r.Nodes != "" && !r.nodes.Overlaps(a.Nodes) {
		return false
	}
	if end := r.ResolvedAt; end != nil && (!a.Start.Before(*end) || broke.After(end.Add(noticeDelay)) || a.End.After(end.Add(LongestHang))) {
		return false
	}
	return canCause(r.Cause, s) && (r.Threatens(a.NodeCount) || s.Cause == r.Cause)
}

// canCause reports whether a fault can make a job look like that. A job that ran
// out of time or was cancelled counts only if its output shows something more.
func canCause(fault model.Cause, s *model.Symptom) bool {
	brokenNode := fault == model.CauseHardware || fault == model.CauseGPUFault || fault == model.CauseNodeFailure
	switch {
	case !s.Cause.Failure() || s.Blame == model.BlameNone:
		return false
	case s.Cause == fault:
		return true
	}
	switch s.Cause {
	case model.CauseUnknown, model.CauseHang:
		return true
	case model.CauseFabric, model.CauseCommSetup, model.CauseCommLibrary:
		return brokenNode || fault == model.CauseFabric || fault == model.CauseCommSetup || fault == model.CauseCommLibrary
	case model.CauseNodeFailure, model.CauseHardware, model.CauseGPUFault:
		return brokenNode || s.Cause == model.CauseNodeFailure && (fault == model.CauseFabric || fault == model.CauseMemoryExhausted)
	case model.CauseLaunch:
		return brokenNode || fault == model.CauseFabric || fault == model.CauseFilesystem
	case model.CauseFilesystem:
		return fault == model.CauseFabric
	case model.CauseAppCrash:
		return fault == model.CauseHardware || fault == model.CauseGPUFault || fault == model.CauseFilesystem && s.Exit == sigbusExit
	case model.CauseAppError, model.CauseEnvironment:
		return s.Weak && (s.Blame != model.BlameUser || s.Rule == "")
	default:
		return false
	}
}
