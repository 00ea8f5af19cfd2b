package ctldlog

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"inquest/internal/follow"
	"inquest/internal/logline"
	"inquest/internal/model"
)

const (
	// killPatience is how long a live request to kill a job waits for a line that gives the job another end.
	killPatience = 30 * time.Second
	// maxWatchGap is the longest pause between polls after which a line's arrival can stand in for its time.
	maxWatchGap = 2 * time.Minute
)

// Source follows slurmctld.log through its rotations. It is a model.Source and a model.Checker.
type Source struct {
	Cluster, Path string
	Zone          *time.Location
	// Attempts says that there is no accounting, so that the log must give them.
	Attempts bool
	// OpenEvents says that no other source reports the nodes that are out of service now.
	OpenEvents bool

	log      follow.Log
	reader   *reader // nil until stored is loaded
	stored   []byte  // the cursor that the rest belongs to
	cursor   cursor
	caughtUp time.Time
}

type cursor struct {
	Position follow.Position `json:"position"`
	// Watching says that the history from before the first poll has been read.
	Watching bool  `json:"watching,omitempty"`
	State    state `json:"state"`
}

// Name implements model.Source.
func (*Source) Name() string { return "slurm-log" }

// Poll implements model.Source.
func (s *Source) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	r := s.load(poll.Cursor)
	s.reader = nil // after a failure it has read lines that will come again
	r.clock.Now, r.clock.Written, r.clock.Watched = poll.Now, poll.Now, time.Time{}
	if poll.Now.Sub(s.caughtUp) <= maxWatchGap {
		r.clock.Watched = s.caughtUp
	}
	result, err := s.log.Read(ctx, s.cursor.Position, poll.Since, func(record follow.Record) { r.read(&record) })
	if err != nil {
		return model.Progress{}, err
	}
	if !result.Behind {
		r.sweep(poll.Now, killPatience)
		s.caughtUp = poll.Now
	}
	news, facts := r.held() > 0, r.flush()
	dropBefore(&facts, poll.Since)
	facts.Skipped, facts.Backfill = append(facts.Skipped, result.Skipped...), !s.cursor.Watching
	s.cursor = cursor{Position: result.Position, Watching: s.cursor.Watching || !result.Behind, State: r.state}
	if news || result.Moved || len(facts.Skipped) > 0 {
		if facts.Cursor, err = json.Marshal(s.cursor); err == nil {
			err = poll.Emit(facts)
		}
		if err != nil {
			return model.Progress{}, err
		}
		s.stored = facts.Cursor
	}
	s.reader = r
	progress := model.Progress{Behind: result.Behind, Backfilled: 1}
	if !s.cursor.Watching {
		progress.Backfilled = result.Share
	}
	if result.Missing {
		progress.Blind = s.Path + " does not exist"
	}
	return progress, nil
}

// load starts afresh unless the stored cursor is the one that was last emitted.
func (s *Source) load(stored []byte) *reader {
	if s.reader != nil && bytes.Equal(stored, s.stored) {
		return s.reader
	}
	s.stored, s.log, s.cursor = stored, follow.Log{Path: s.Path, Split: logline.Split}, cursor{State: newState()}
	if json.Unmarshal(stored, &s.cursor) != nil { // that only costs reading the log again
		s.cursor = cursor{State: newState()}
	}
	r := newReader(s.Cluster, s.cursor.State)
	r.attempts, r.openEvents, r.clock.Zone = s.Attempts, s.OpenEvents, s.Zone
	return r
}

// dropBefore leaves out what was over before the wanted history.
func dropBefore(facts *model.Facts, since time.Time) {
	facts.Attempts = slices.DeleteFunc(facts.Attempts, func(a model.Attempt) bool { return a.End.Before(since) })
	facts.JobEvents = slices.DeleteFunc(facts.JobEvents, func(e model.JobEvent) bool { return e.Time.Before(since) })
	facts.NodeEvents = slices.DeleteFunc(facts.NodeEvents, func(e model.NodeEvent) bool { return !e.End.IsZero() && e.End.Before(since) })
}

// Check implements model.Checker.
func (s *Source) Check(context.Context) []model.CheckResult {
	result := model.CheckResult{Name: "slurm controller log", Status: model.CheckFailed}
	text, written, err := logline.ReadEnd(s.Path)
	if os.IsPermission(err) {
		result.Detail = err.Error()
		result.Fix = "slurmctld creates its log with mode 0600: let inquest's user read it and its archives, with `create 0640 slurm inquest` in logrotate and chgrp and chmod once"
		return []model.CheckResult{result}
	} else if err != nil {
		result.Detail, result.Fix = err.Error(), "set slurm.controller_log to the SlurmctldLogFile of `scontrol show config`"
		return []model.CheckResult{result}
	}
	var parser logline.Parser
	var last []byte
	lines := 0
	for line := range logline.Head(&model.Export{Head: text}) {
		if entry, ok := parser.Parse(line); ok && fromController(&entry) {
			lines, last = lines+1, bytes.Clone(entry.Stamp)
		}
	}
	switch skew, wrong := logline.Skew(last, s.Zone, written); {
	case lines == 0 && len(text) > 0:
		result.Detail, result.Fix = s.Path+": none of its last lines is slurmctld's", "set slurm.controller_log to the SlurmctldLogFile of `scontrol show config`"
	case wrong:
		result.Status, result.Detail = model.CheckWarning, fmt.Sprintf("%s: the last line's time is %v from when it was written", s.Path, skew)
		result.Fix = "set slurm.log_timezone to the controller's zone"
	default:
		result.Status, result.Detail = model.CheckOK, s.Path+" can be read"
	}
	return []model.CheckResult{result}
}
