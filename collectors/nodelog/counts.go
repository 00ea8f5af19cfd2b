package nodelog

import (
	"fmt"

	"inquest/internal/follow"
	"inquest/internal/model"
)

// outcome is what became of a line.
type outcome int

const (
	unmatched outcome = iota
	kept
	old // from before the wanted history
	unreadable
	unknownHost
	noHost
	badTime
	forged
	capped
	outcomeCount
)

// String returns the outcome's label in metrics.
func (o outcome) String() string {
	return [outcomeCount]string{"unmatched", "kept", "old", "unreadable", "unknown_host", "no_host", "bad_time", "forged", "capped"}[o]
}

// problem says why a line with that outcome is lost, or is empty if it is not.
func (o outcome) problem() string {
	return [outcomeCount]string{
		unreadable:  "not syslog or journal JSON with a time and a host",
		unknownHost: "from a host that is none of the cluster's nodes",
		noHost:      "the file does not say which node it is from: put the node in its name or its folder's, as in slurmd-n01.log or n01/slurmd.log",
		badTime:     "its time cannot be read, or comes from a wrong clock",
		forged:      "logged by an ordinary user in the name of the kernel or a daemon",
		capped:      fmt.Sprintf("its node has had %d records of this kind within the hour", MaxPerHour),
	}[o]
}

// lineCounts counts lines by outcome, so that a flood of bad lines is a few reports.
type lineCounts struct {
	counts [outcomeCount]int64
	first  [outcomeCount]model.Skipped
}

func (t *lineCounts) add(o outcome, record *follow.Record, detail []byte) {
	if t.counts[o]++; t.counts[o] == 1 && o > old {
		t.first[o] = model.Skipped{File: record.File, Line: record.Line, Reason: o.problem()}
		if len(detail) > 0 {
			t.first[o].Reason += fmt.Sprintf(" (%.60q)", detail)
		}
	}
}

// skipped returns the first line that was lost in each way, with how many more were.
func (t *lineCounts) skipped() []model.Skipped {
	var skipped []model.Skipped
	for o, first := range t.first {
		if first.Reason == "" {
			continue
		}
		if t.counts[o] > 1 {
			first.Reason += fmt.Sprintf("; %d lines in all", t.counts[o])
		}
		skipped = append(skipped, first)
	}
	return skipped
}
