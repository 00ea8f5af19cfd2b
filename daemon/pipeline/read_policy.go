package pipeline

import (
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// mayRunAgain reports whether another attempt may soon truncate this one's output.
func mayRunAgain(a *model.Attempt) bool {
	return slices.Contains([]model.Ending{
		model.EndingRequeued, model.EndingNodeLost, model.EndingPreempted, model.EndingLaunchFailed,
	}, a.Ending)
}

// readUrgency puts first what is about to be overwritten, then large jobs, and history last.
func readUrgency(a *model.Attempt, canWait bool) int64 {
	urgency := -int64(a.NodeCount)
	if canWait {
		return urgency + hostlist.MaxHosts
	}
	if mayRunAgain(a) {
		return urgency - hostlist.MaxHosts
	}
	return urgency
}

const (
	// A killed job's record closes when the signal is sent, and its last lines
	// reach the file, and our view of it, some time after.
	lastLinesWithin = 45 * time.Second

	firstRetry   = 15 * time.Second
	longestRetry = time.Hour
	maxRetries   = 30 // about a day
)

// nextRead says whether and when an attempt's output should be read again.
func (p *Pipeline) nextRead(read *finishedRead, now time.Time) (due time.Time, wanted bool) {
	a, tries := read.attempt, read.work.Tries
	if !p.Live {
		return due, false
	}
	if read.output.Retry {
		return now.Add(min(firstRetry<<min(tries, 10), longestRetry)), tries < maxRetries
	}
	explained := a.Ending == model.EndingFailed &&
		slices.ContainsFunc(read.output.Files, func(f model.OutputFile) bool { return len(f.Findings) > 0 })
	sampledOut := len(read.output.Unchecked) > 0 && read.output.Unchecked[0].Reason == notSampled
	due = a.End.Add(lastLinesWithin)
	return due, tries == 0 && due.After(now) && !explained && !sampledOut && !mayRunAgain(a)
}

// Of an array's failures in one hour, the first sampleAll are read, and then one in sampleOneIn.
const (
	sampleAll   = 500
	sampleOneIn = 50
	notSampled  = "so many tasks of this array failed that only a sample was read"
)

type arraySample struct {
	hour time.Time
	seen map[int64]int // by family
}

func (s *arraySample) takes(a *model.Attempt, now time.Time) bool {
	if hour := now.Truncate(time.Hour); !hour.Equal(s.hour) {
		s.hour, s.seen = hour, map[int64]int{}
	}
	s.seen[a.Family]++
	return s.seen[a.Family] <= sampleAll || s.seen[a.Family]%sampleOneIn == 0
}
