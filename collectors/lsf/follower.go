package lsf

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"inquest/internal/follow"
	"inquest/internal/model"
)

// maxSkipped is how many damaged records one batch names. The rest are counted.
const maxSkipped = 1000

// skipList collects the records that could not be read.
type skipList struct {
	skipped []model.Skipped
	unnamed int
}

// read hands a record's fields to use, unless it is blank or a file's heading.
func (d *skipList) read(record follow.Record, use func(*fields, header)) {
	text := bytes.TrimSpace(record.Text)
	if len(text) == 0 || text[0] == '#' {
		return
	}
	f := fields{rest: text}
	if head := f.header(); f.err == nil {
		use(&f, head)
	}
	if f.err != nil {
		d.add(record.File, record.Line, f.err)
	}
}

func (d *skipList) add(file string, line int64, cause error) {
	if len(d.skipped) == maxSkipped {
		d.unnamed++
		return
	}
	d.skipped = append(d.skipped, model.Skipped{File: file, Line: line, Reason: cause.Error()})
}

func (d *skipList) take() []model.Skipped {
	skipped := d.skipped
	if d.unnamed > 0 {
		reason := fmt.Sprintf("%d more records could not be read", d.unnamed)
		skipped = append(skipped, model.Skipped{File: skipped[len(skipped)-1].File, Reason: reason})
	}
	*d = skipList{}
	return skipped
}

// logCursor is the part of a cursor that both logs have.
type logCursor struct {
	follow.Position
	// Began is when inquest first looked, in Unix seconds. What is older is backfill.
	Began int64 `json:"began"`
	// CaughtUp says that the log's end has been reached once.
	CaughtUp   bool       `json:"caught_up,omitempty"`
	Boundaries boundaries `json:"boundaries,omitzero"`
}

// logFollower follows one of mbatchd's logs.
type logFollower struct {
	collector *Collector
	file      string
	log       *follow.Log
}

// resume decodes a cursor. One that does not reach back as far as is now wanted
// is dropped, since records that were too old then have been skipped.
func resume[C any, P interface {
	*C
	at() *logCursor
}](poll model.Poll) C {
	var cursor C
	if err := json.Unmarshal(poll.Cursor, &cursor); err != nil || max(poll.Since.Unix(), 1) < P(&cursor).at().Since {
		cursor = *new(C)
		P(&cursor).at().Began = poll.Now.Unix()
	}
	return cursor
}

func (p *logCursor) at() *logCursor { return p }

// wantedSince stays where the first poll put it, so that a long stop leaves no gap.
func (p *logCursor) wantedSince(poll model.Poll) time.Time {
	if p.Since == 0 {
		return poll.Since
	}
	return model.FromSeconds(p.Since)
}

// readResult is the outcome of one bounded read.
type readResult struct {
	moved    bool
	skipped  []model.Skipped
	progress model.Progress
}

// read hands the records after a cursor to use, and advances the cursor.
func (j *logFollower) read(ctx context.Context, from *logCursor, poll model.Poll, use func(*fields, header)) (readResult, error) {
	if j.log == nil {
		log, err := j.collector.openLog(ctx, j.file)
		if err != nil {
			return readResult{}, err
		}
		j.log = log
	}
	var damaged skipList
	firstOfFile := false
	result, err := j.log.Read(ctx, from.Position, poll.Since, func(record follow.Record) {
		firstOfFile = firstOfFile || record.Line == 1
		damaged.read(record, func(f *fields, head header) {
			from.Boundaries.note(head.time, firstOfFile)
			firstOfFile = false
			use(f, head)
		})
	})
	if err != nil {
		return readResult{}, err
	}
	outcome := readResult{
		moved: result.Moved || !from.CaughtUp, skipped: append(damaged.take(), result.Skipped...),
		progress: model.Progress{Behind: result.Behind, Backfilled: 1},
	}
	// mbatchd rewrites lsb.events when it archives it, so there every file seems lost.
	if result.Lost && j.file == accountingFile {
		outcome.skipped = append(outcome.skipped, from.Boundaries.gap(j.log.Path, poll.Now))
	}
	if !result.Behind && !result.Missing {
		from.Boundaries = boundaries{Newest: from.Boundaries.Newest}
	}
	from.Position, from.CaughtUp = result.Position, from.CaughtUp || !result.Behind
	if !from.CaughtUp {
		outcome.progress.Backfilled = result.Share
	}
	if result.Missing && !result.Moved {
		outcome.progress.Blind = j.log.Path + " does not exist"
	}
	return outcome, nil
}
