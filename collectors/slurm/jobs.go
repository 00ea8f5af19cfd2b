package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"inquest/internal/model"
)

const (
	// settleTime is how long a stretch of accounting is read again after a later job has shown up.
	settleTime = time.Minute
	// rereadInterval is the pause between two windows of the periodic reread of the lookback.
	rereadInterval = 30 * time.Second
	// probeInterval is how long sacct is trusted not to have been upgraded.
	probeInterval = 10 * time.Minute
	// presentInterval keeps a backfill, which polls without a pause, from asking about the present each time.
	presentInterval = 4 * time.Second
)

// jobCursor is how far accounting has been read, by the ends of jobs.
type jobCursor struct {
	Began  time.Time `json:"began"`  // of the first poll ever
	Oldest time.Time `json:"oldest"` // history is complete from here on
	Read   time.Time `json:"read"`   // and up to here, but for records that are late
	// Open is where those are expected. The controller queues records while slurmdbd is
	// away, and sends them in order, so Open follows the records and not the clock.
	Open time.Time `json:"open"`
}

// jobSource polls sacct. Each poll reads the present, and then one window of
// history or of the periodic reread of the lookback, which finds whatever else came late.
type jobSource struct {
	collector *Collector
	cluster   string

	windowSize windowSize
	seen       *seenRows
	waiting    map[model.AttemptID]*awaitedSteps
	visibility visibility
	ahead      *window // of history, fetched but not yet delivered

	// newest is the latest end that has been seen. It was settling when settle began.
	newest, settling time.Time
	settle           timer
	rereadTo         time.Time

	present, reread, probed timer
	polledBefore            bool
}

func (*jobSource) Name() string { return "slurm-jobs" }

func (s *jobSource) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	now := poll.Now.UTC().Truncate(time.Second)
	if s.seen == nil {
		s.seen, s.waiting = newSeenRows(), map[model.AttemptID]*awaitedSteps{}
	}
	if s.probed.due(now) {
		s.collector.forgetFeatures()
		s.probed.wait(now, probeInterval)
	}
	p := &jobPoll{jobSource: s, now: now, since: poll.Since.UTC().Truncate(time.Second), emit: poll.Emit}
	// A cursor that cannot be read only costs a second backfill.
	if json.Unmarshal(poll.Cursor, &p.cursor) != nil || p.cursor.Began.IsZero() {
		p.cursor = jobCursor{Began: now, Oldest: now, Read: now, Open: now}
	}
	var err error
	if p.backend, err = s.collector.backend(ctx); err != nil {
		return model.Progress{}, err
	}
	// What was hidden must be fetched once it shows.
	wasHidden := s.visibility.reason != ""
	progress := model.Progress{Blind: s.visibility.update(ctx, now, p.backend.hidden)}
	if wasHidden && progress.Blind == "" {
		p.cursor.Oldest = now
	}

	err = p.read(ctx, poll.Now)
	s.polledBefore = true
	progress.Behind, progress.Backfilled = p.behind(), p.backfilled()
	switch {
	case err == nil:
		return progress, nil
	case tooWide(err) && s.windowSize.refuse(p.asked):
		progress.Behind = true
		return progress, nil
	case errors.Is(err, context.DeadlineExceeded):
		s.windowSize.narrow()
	}
	s.settling, s.settle = time.Time{}, timer{} // time spent failing settles nothing
	return progress, err
}

// jobPoll is one poll of a jobSource.
type jobPoll struct {
	*jobSource
	now, since time.Time
	cursor     jobCursor
	backend    backend
	emit       func(model.Facts) error
	asked      time.Duration // the length of the last window
	catchingUp bool
}

func (p *jobPoll) read(ctx context.Context, exactly time.Time) error {
	if !p.behind() || p.present.due(exactly) {
		if err := p.readPresent(ctx); err != nil || p.catchingUp {
			return err
		}
		p.present.wait(exactly, presentInterval)
	}
	if p.behind() {
		return p.readHistory(ctx)
	}
	return p.readAgain(ctx)
}

func (p *jobPoll) behind() bool { return p.catchingUp || p.cursor.Oldest.After(p.since) }

func (p *jobPoll) backfilled() float64 {
	if !p.cursor.Oldest.After(p.since) {
		return 1
	}
	return max(0, float64(p.now.Sub(p.cursor.Oldest))/float64(max(p.now.Sub(p.since), time.Second)))
}

func (p *jobPoll) readPresent(ctx context.Context) error {
	read := earlier(p.cursor.Read, p.now)
	to := earlier(read.Add(p.windowSize.width()), p.now)
	from := earlier(later(p.cursor.Open, to.Add(-p.windowSize.longest())), read)
	p.catchingUp = to.Before(p.now)
	batch, err := p.fetch(ctx, from, to)
	if err != nil {
		return err
	}
	p.newest = earlier(later(p.newest, batch.newest), to)
	switch {
	case p.catchingUp:
		p.windowSize.learn(to.Sub(read), batch.rows)
		p.cursor.Open = later(p.cursor.Open, p.newest)
	case p.settle.due(p.now):
		if !p.settling.IsZero() {
			p.cursor.Open = later(p.cursor.Open, p.settling.Add(time.Second))
		}
		p.settling = p.newest
		p.settle.wait(p.now, settleTime)
	}
	p.cursor.Read, p.cursor.Open = to, earlier(p.cursor.Open, to)
	return p.deliver(ctx, batch)
}

func (p *jobPoll) readHistory(ctx context.Context) error {
	to := earlier(p.cursor.Oldest, p.now)
	batch := p.ahead
	if p.ahead = nil; batch == nil || !batch.to.Equal(to) || batch.skipped.command != p.backend.name {
		var err error
		if batch, err = p.fetch(ctx, p.windowBefore(to), to); err != nil {
			return err
		}
	}
	p.windowSize.learn(to.Sub(batch.from), batch.rows)
	p.cursor.Oldest = batch.from
	p.reread.wait(p.now, rereadInterval)

	// Before the lookback no row has been seen or awaited, so the next window can be fetched meanwhile.
	var fetching sync.WaitGroup
	defer fetching.Wait()
	if from := p.windowBefore(batch.from); batch.from.Before(p.lookbackStart()) && from.Before(batch.from) {
		fetching.Go(func() { p.ahead, _ = p.load(ctx, from, batch.from, false) }) // a failure shows when it is asked again
	}
	return p.deliver(ctx, batch)
}

func (p *jobPoll) windowBefore(to time.Time) time.Time {
	return later(to.Add(-p.windowSize.width()), earlier(p.since, to))
}

// readAgain goes through the lookback over and over, newest first.
func (p *jobPoll) readAgain(ctx context.Context) error {
	if !p.reread.due(p.now) {
		return nil
	}
	floor := earlier(later(p.lookbackStart(), p.cursor.Oldest), p.now)
	to := p.rereadTo
	if !to.After(floor) || to.After(p.now) {
		to = p.now
	}
	from := later(to.Add(-p.windowSize.width()), floor)
	batch, err := p.fetch(ctx, from, to)
	if err != nil {
		return err
	}
	if from.After(floor) {
		p.windowSize.learn(to.Sub(from), batch.rows)
	}
	if err := p.deliver(ctx, batch); err != nil {
		return err
	}
	p.rereadTo = from
	if !from.After(floor) {
		p.rereadTo = time.Time{}
	}
	p.reread.wait(p.now, rereadInterval)
	p.seen.forgetBefore(p.lookbackStart())
	return nil
}

// lookbackStart is the oldest end that is read more than once.
func (p *jobPoll) lookbackStart() time.Time { return p.now.Add(-p.collector.settings.Lookback.Std()) }

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
