package verdict

import (
	"regexp"
	"strconv"

	"inquest/internal/model"
)

var (
	loggedUID = regexp.MustCompile(`(?i)\buid[=:] ?(\d+)`)
	// processName has the text before a program's name in its first groups, and the text after it in the last.
	processName = regexp.MustCompile(`(\bname=|\btask=|\b[Cc]omm[:=] ?|\bprocess:? \d+ \(|\bthread )[^\s,)]+` +
		`|(\bkernel: (?:traps: )?|\bs! \[|\btask |\b[Pp]rocess |\bKilling )[^\s\[:]+(\[\d+\]|:\d+| pid\b)`)
)

// ofOwnProcess reports whether a line about one process, which names no job, can
// only be about one of this job's owner. Any other is neither shown nor weighed.
func (a *analysis) ofOwnProcess(line logLine) bool {
	switch {
	case a.attempt.User.HasUID && loggedUID.MatchString(line.Text):
		return a.namesOwner(line)
	case a.attempt.Ending == model.EndingNodeLost && line.rule.Cause == model.CauseMemoryExhausted:
		return true // a node that ran out of memory and died took every job with it
	case a.sharesNodes():
		return false
	default:
		// Where its share is not known, a job that is not on record may have run beside it.
		return a.attempt.Share == 1 || a.statusFits(line.rule.Cause) || a.reading.Cause == line.rule.Cause
	}
}

func (a *analysis) namesOwner(line logLine) bool {
	found := loggedUID.FindStringSubmatch(line.Text)
	return found != nil && a.attempt.User.HasUID && found[1] == strconv.FormatUint(uint64(a.attempt.User.UID), 10)
}

// withoutProcessNames is for a line that concerns the whole node, but names the
// program that met the fault, which may be another user's.
func withoutProcessNames(log model.NodeLog) *model.NodeLog {
	log.Text = processName.ReplaceAllString(log.Text, "${1}${2}…${3}")
	return &log
}
