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
func (q *inquiry) relevantLogs() []logLine {
	var lines []logLine
	for i := range q.NodeLogs {
		log := &q.NodeLogs[i]
		rule, ok := q.Rules.Rule(log.Rule)
		if !ok || rule.Cause == model.CauseNone || rule.Cause == model.CauseUnknown || !namesCause(rule.Role) {
			continue
		}
		named := slices.ContainsFunc(q.parts(), log.Names)
		if line := (logLine{log, rule, named}); q.inTime(line) && q.concerns(line) {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b logLine) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), a.Time.Compare(b.Time), cmp.Compare(a.Node, b.Node), cmp.Compare(a.Rule, b.Rule))
	})
	return lines
}

func namesCause(role model.Role) bool {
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
	case l.rule.Confidence == model.ConfidenceHigh && !l.secondHand():
		return 2
	default:
		return 1
	}
}

// secondHand reports whether the node only complains of another part.
func (l logLine) secondHand() bool { return l.Peer != "" || l.rule.Role == model.RoleWitness }

func (q *inquiry) inTime(line logLine) bool {
	a := q.attempt
	switch {
	case line.End().Before(a.Start):
		return false
	case !a.Finished():
		return true
	case line.named: // every attempt of a job has the same number
		return !line.Time.After(a.End.Add(LogsAfter)) && (q.Next == nil || !q.Next.Start.After(a.End) || line.Time.Before(q.Next.Start))
	case line.ofOneProcess():
		return !line.End().Before(a.End.Add(-LogsBefore)) && !line.Time.After(a.End.Add(sameReport))
	default:
		return !line.End().Before(a.End.Add(-LogsBefore)) && !line.Time.After(a.End.Add(LogsAfter))
	}
}

func (q *inquiry) concerns(line logLine) bool {
	switch {
	case line.named && line.RawJob != 0:
		return true
	case q.ownNode(line.Node) == "":
		return false
	case line.NamesJob(): // by its submit time, which an array's tasks share
		return line.named
	case line.rule.Cause == model.CauseGPUFault:
		return q.attempt.GPUs > 0 || !q.sharesNodes()
	case line.ofOneProcess():
		return !q.ofAnother(line)
	default:
		return true
	}
}

// ofAnother reports whether the line is part of a report about another job.
// The kernel reports a kill in several lines, and only one says whose.
func (q *inquiry) ofAnother(line logLine) bool {
	return slices.ContainsFunc(q.NodeLogs, func(other model.NodeLog) bool {
		return other.NamesJob() && !other.Names(q.attempt) && other.Node == line.Node && other.Time.Sub(line.Time).Abs() <= sameReport
	})
}
