package pipeline

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/correlate/incident"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// warmUp is how far before a changed fact a replay from scratch begins. The
	// first half only teaches the detector what is usual.
	warmUp = 14 * 24 * time.Hour
	// warmUpJobs shortens that on the busiest sites, which seldom start from scratch.
	warmUpJobs = 2_000_000
	// reach is how long after a changed fact an incident may be detected and still owe it something.
	reach = 7 * 24 * time.Hour
	// clockSkew is how far ahead of ours a source's clock may be.
	clockSkew = 24 * time.Hour
)

// replay runs the detector over the changed facts: from the last checkpoint before
// them, the stored snapshot or scratch, and until their effects have died down.
func (p *Pipeline) replay(ctx context.Context, wiring topologies, changed period) (incident.Replay, error) {
	stage, began := &p.incidents, p.Now()
	found := incident.Replay{Trusted: stage.trusted, From: changed.From, Horizon: changed.Until.Add(reach)}
	oldest, newest, err := p.cluster.Extent(ctx)
	if err != nil {
		return found, err
	}
	kept, feed := stage.checkpoints.Before(changed.From), feeder{cluster: p.cluster, horizon: found.Horizon}
	if len(kept) > 0 {
		feed.detector = kept[len(kept)-1].Clone()
	} else if feed.detector, found.Trusted, err = p.loadSnapshot(ctx, wiring.digest, changed.From); feed.detector == nil && err == nil {
		var taught time.Time
		feed.detector, taught, err = p.newDetector(ctx, wiring, changed.From)
		found.Trusted = earlier(changed.From, later(taught, oldest))
		defer func() { stage.nextCold = p.Now().Add(coldPause * p.Now().Sub(began)) }()
	}

	moments := incident.Moments(began)
	if !p.Live {
		moments = []time.Time{earlier(newest, began).Add(-time.Hour)} // for the snapshot that a daemon will start from
	}
	for _, moment := range moments {
		if err == nil && moment.After(feed.detector.Reached()) {
			if err = feed.upTo(ctx, moment); err == nil && !moment.Before(found.Trusted) {
				kept = kept.With(feed.detector, moments)
			}
		}
	}
	if err == nil {
		err = feed.upTo(ctx, later(began, later(newest, changed.Until)).Add(clockSkew))
	}
	switch {
	case err == nil:
		found.Horizon = feed.detector.Reached()
		stage.checkpoints, stage.trusted = kept, found.Trusted
	case !errors.Is(err, errSettled):
		return found, err
	}
	found.Incidents = slices.DeleteFunc(feed.detector.Incidents(), func(i model.Incident) bool {
		return !i.DetectedAt.Before(found.Horizon) || incident.EndsBefore(&i, found.Trusted)
	})
	return found, nil
}

// newDetector starts one from scratch well before a moment, with the incidents
// that were open then. It also returns when that one will have learnt what is usual.
func (p *Pipeline) newDetector(ctx context.Context, wiring topologies, before time.Time) (*incident.Detector, time.Time, error) {
	start, err := p.cluster.EndOfNthBefore(ctx, warmUpJobs, before.Add(-warmUp), before)
	if err != nil {
		return nil, start, err
	}
	taught := start.Add(before.Sub(start) / 2)
	nodes, err := p.cluster.Nodes(ctx)
	if err != nil {
		return nil, taught, err
	}
	names := make([]string, len(nodes))
	for i := range nodes {
		names[i] = nodes[i].Name
	}
	detector := incident.New(start, wiring.all, names)
	lasting, err := p.cluster.Incidents(ctx, taught, start)
	for _, incident := range lasting {
		if incident.DetectedAt.Before(start) && !incident.Declared {
			detector.Adopt(incident)
		}
	}
	return detector, taught, err
}

// collectSooner is for a large site, whose detector is most of the heap. At Go's default that would be needed twice.
var collectSooner = sync.OnceFunc(func() { debug.SetGCPercent(25) })

// errSettled ends a replay that has gone past all that its facts could change.
var errSettled = errors.New("the incidents have settled")

// feeder brings a detector up to date from the store, a page at a time.
type feeder struct {
	cluster  *store.Cluster
	detector *incident.Detector
	horizon  time.Time
}

// upTo reads each page while the detector takes in the one before.
func (f *feeder) upTo(ctx context.Context, until time.Time) error {
	waiting, next, err := f.cluster.Observations(ctx, store.Position{End: f.detector.Reached()}, until)
	for err == nil && !next.ID.IsZero() {
		var page []model.Observation
		var reading errgroup.Group
		// The page's last second may go on in the next page.
		last := next.End
		reading.Go(func() (err error) {
			page, next, err = f.cluster.Observations(ctx, next, until)
			return err
		})
		if err = cmp.Or(f.advance(ctx, last, waiting), reading.Wait()); err == nil && f.detector.Settled(f.horizon) {
			err = errSettled
		}
		waiting = append(slices.DeleteFunc(waiting, func(o model.Observation) bool { return o.At.Before(last) }), page...)
	}
	if err != nil {
		return err
	}
	return f.advance(ctx, until, waiting)
}

func (f *feeder) advance(ctx context.Context, until time.Time, observations []model.Observation) error {
	since := f.detector.Reached()
	if !until.After(since) {
		return nil
	}
	if f.detector.Large() && os.Getenv("GOGC") == "" {
		collectSooner()
	}
	var facts incident.Facts
	var errs [5]error
	var closed []model.Incident
	facts.Observations, errs[0] = f.cluster.RunningErrors(ctx, since, until)
	facts.Events, errs[1] = f.cluster.NodeEvents(ctx, since, until)
	facts.Maintenance, errs[2] = f.cluster.Maintenance(ctx, since, until)
	facts.Signals, errs[3] = f.cluster.Signals(ctx, since, until)
	closed, errs[4] = f.cluster.ClosedIncidents(ctx, since, until)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	facts.Observations = append(facts.Observations, observations...)
	for _, i := range closed {
		facts.Closures = append(facts.Closures, incident.Closure{At: i.ClosedAt(), Kind: i.Kind, Name: i.Name, Nodes: i.Nodes})
	}
	for _, skipped := range f.detector.Advance(until, facts) {
		item := model.SetAside{Stage: model.StageDetect, Item: "a fact of " + skipped.At.Format(time.RFC3339), Hours: []time.Time{skipped.At}}
		if skipped.Job != nil {
			item.Item, item.Attempt = "job "+skipped.Job.Job, skipped.Job.ID
		}
		if err := f.cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutSetAside(ctx, item, skipped.Cause) }); err != nil {
			return err
		}
	}
	return nil
}
