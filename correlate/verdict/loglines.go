package verdict

import (
	"cmp"
	"slices"
	"time"

	"inquest/internal/model"
)

// sameReport is how far apart the lines of one kernel report may be stamped.
const sameReport = 2 * time.Second

// A logLine is a line of a node's log that may explain the attempt.
type logLine struct {
	*model.NodeLog
	rule  *model.Rule
	named bool // it names this very job
}

// ofOneProcess reports whether the line is about one process, which may be any job's.
func (l logLine) ofOneProcess() bool { return l.rule.Cause.Blame() == model.BlameUser }

// relevantLogs returns the lines that can have hurt the attempt, those that say most first.
func (a *analysis) relevantLogs() []logLine {
	var lines []logLine
	for i := range a.NodeLogs {
		log := &a.NodeLogs[i]
		rule, ok := a.Rules.Rule(log.Rule)
		if !ok || rule.Cause == model.CauseNone || rule.Cause == model.CauseUnknown || !isCauseRole(rule.Role) {
			continue
		}
		named := slices.ContainsFunc(a.parts(), log.Names)
		if line := (logLine{log, rule, named}); a.inTime(line) && a.concerns(line) {
			if !named && (a.sharesNodes() || a.attempt.Share == 0 && !line.ofOneProcess()) && !a.namesOwner(line) {
				line.NodeLog = withoutProcessNames(*log)
			}
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b logLine) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), a.Time.Compare(b.Time), cmp.Compare(a.Node, b.Node), cmp.Compare(a.Rule, b.Rule))
	})
	return lines
}

func isCauseRole(role model.Role) bool {
	return role == "" || role == model.RoleCause || role == model.RoleWitness
}

func (l logLine) weight() int {
	switch cause := l.rule.Cause; {
	case l.named && cause == model.CauseMemoryExhausted:
		return 6 // the scheduler's own line calls any kill a limit
	case l.named:
		return 5
	case cause == model.CauseHardware || cause == model.CauseGPUFault:
		return 4
	case cause == model.CauseMemoryExhausted || cause == model.CauseMemoryLimit:
		return 3
	case l.rule.Confidence == model.ConfidenceHigh && !l.aboutPeer():
		return 2
	default:
		return 1
	}
}

// aboutPeer reports whether the node only complains of another part.
func (l logLine) aboutPeer() bool { return l.Peer != "" || l.rule.Role == model.RoleWitness }

func (a *analysis) inTime(line logLine) bool {
	job := a.attempt
	switch {
	case line.End().Before(job.Start):
		return false
	case !job.Finished():
		return true
	case line.named: // every attempt of a job has the same number
		return !line.Time.After(job.End.Add(LogsAfter)) && (a.Next == nil || !a.Next.Start.After(job.End) || line.Time.Before(a.Next.Start))
	case line.ofOneProcess():
		return !line.End().Before(job.End.Add(-LogsBefore)) && !line.Time.After(job.End.Add(sameReport))
	default:
		return !line.End().Before(job.End.Add(-LogsBefore)) && !line.Time.After(job.End.Add(LogsAfter))
	}
}

func (a *analysis) concerns(line logLine) bool {
	switch {
	case line.named && line.RawJob != 0:
		return true
	case a.ownNode(line.Node) == "":
		return false
	case line.NamesJob(): // by its submit time, which an array's tasks share
		return line.named
	case line.rule.Cause == model.CauseGPUFault:
		return a.attempt.GPUs > 0 || !a.sharesNodes() || a.GPUsUntracked || a.reading.Cause == model.CauseGPUFault
	case line.ofOneProcess():
		return !a.ofAnother(line) && a.ofOwnProcess(line)
	default:
		return true
	}
}

// ofAnother reports whether the line is part of a report about another job.
// The kernel reports a kill in several lines, and only one says whose.
func (a *analysis) ofAnother(line logLine) bool {
	return slices.ContainsFunc(a.NodeLogs, func(other model.NodeLog) bool {
		return other.NamesJob() && !other.Names(a.attempt) && other.Node == line.Node && other.Time.Sub(line.Time).Abs() <= sameReport
	})
}
