package nodelog

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"inquest/config"
	"inquest/internal/follow"
	"inquest/internal/hostnames"
	"inquest/internal/model"
	"inquest/internal/scan"
)

const (
	// PollBudget is the number of bytes after which a poll opens no further file.
	PollBudget = 16 << 20
	// MaxWatchGap is the longest pause between polls after which the time of a
	// line's arrival can still stand in for a wrong stamp.
	MaxWatchGap = 2 * time.Minute
	// nodesLifetime is how long the list of the cluster's nodes is reused.
	nodesLifetime = time.Minute
	// foldMemory is how long the folds and caps of a node are remembered.
	foldMemory = 3 * time.Hour
)

// Source is a model.Source, a model.Checker and a prometheus.Collector.
type Source struct {
	Cluster string
	Config  config.NodeLogs
	Rules   *scan.Catalogue
	// CheckNodes are those that Check expects lines from. Poll is given its own.
	CheckNodes []model.Node

	stored  []byte // the cursor that the rest belongs to
	cursor  cursor
	reader  *reader // nil until stored is loaded
	files   map[string]*file
	next    string // the path at which the last poll ran out of budget
	nodesAt time.Time
	zone    *time.Location
	lines   [outcomeCount]atomic.Int64
}

var (
	_ model.Source  = (*Source)(nil)
	_ model.Checker = (*Source)(nil)
)

// Name implements model.Source.
func (*Source) Name() string { return "node-logs" }

// pollState is what one poll has read so far.
type pollState struct {
	model.Poll
	folders  follow.Folders
	facts    model.Facts
	bytes    int
	moved    bool
	behind   bool
	share    float64 // summed over the files
	existing int
	failures []error
}

// Poll implements model.Source. A file that cannot be read holds up no other.
func (s *Source) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	r := &pollState{Poll: poll}
	s.load(r)
	s.refresh(poll)
	paths := expand(s.Config.Files)
	first, _ := slices.BinarySearch(paths, s.next)
	for _, path := range slices.Concat(paths[first:], paths[:first]) {
		if r.bytes >= PollBudget {
			s.next, r.behind = path, true
			break
		}
		if err := s.readFile(ctx, path, r); ctx.Err() != nil {
			s.reader = nil
			return model.Progress{}, ctx.Err()
		} else if err != nil {
			r.failures = append(r.failures, err)
		}
	}
	s.dropVanished(poll.Now)
	if err := s.emit(r); err != nil {
		s.reader = nil // it has counted lines that will come again
		return model.Progress{}, err
	}
	return s.progress(r, len(paths))
}

// load starts afresh unless the stored cursor is the one that was last emitted.
func (s *Source) load(r *pollState) {
	if s.reader != nil && bytes.Equal(r.Cursor, s.stored) {
		return
	}
	s.stored, s.reader, s.files, s.nodesAt = r.Cursor, newReader(s.Rules), map[string]*file{}, time.Time{}
	s.zone = s.Config.Zone()
	var err error
	if s.cursor, err = decodeCursor(r.Cursor); err != nil {
		r.facts.Skipped = append(r.facts.Skipped, model.Skipped{File: s.Name(), Reason: err.Error()})
	}
}

func (s *Source) refresh(poll model.Poll) {
	s.reader.since = poll.Since
	if len(s.reader.nodes) > 0 && poll.Now.Sub(s.nodesAt) < nodesLifetime {
		return
	}
	s.reader.nodes, s.nodesAt = hostnames.NewIndex(poll.Nodes), poll.Now
	if s.cursor.Watching {
		s.reader.repeats.forget(poll.Now.Add(-foldMemory))
	}
}

func (s *Source) emit(r *pollState) (err error) {
	counted := s.reader.lineCounts
	s.reader.lineCounts = lineCounts{}
	r.facts.NodeLogs, r.facts.Backfill = s.reader.repeats.flush(), !s.cursor.Watching
	r.facts.Skipped = append(r.facts.Skipped, counted.skipped()...)
	s.cursor.Watching = s.cursor.Watching || !r.behind
	if !r.moved && len(r.facts.NodeLogs)+len(r.facts.Skipped) == 0 {
		return nil
	}
	if r.facts.Cursor, err = s.cursor.encode(); err != nil {
		return err
	}
	if err := r.Emit(r.facts); err != nil {
		return err
	}
	s.stored = r.facts.Cursor
	for o, count := range counted.counts {
		s.lines[o].Add(count)
	}
	return nil
}

func (s *Source) progress(r *pollState, files int) (model.Progress, error) {
	progress := model.Progress{Behind: r.behind, Backfilled: 1}
	if !s.cursor.Watching {
		progress.Backfilled = r.share / float64(files)
	}
	switch {
	case len(r.failures) > 0 && len(r.failures) == files:
		return progress, r.failures[0]
	case len(r.failures) > 0:
		progress.Blind = fmt.Sprintf("%d of %d files cannot be read: %v", len(r.failures), files, r.failures[0])
	case r.existing == 0 && !r.behind:
		progress.Blind = "no file matches " + strings.Join(s.Config.Files, ", ")
	}
	return progress, nil
}
