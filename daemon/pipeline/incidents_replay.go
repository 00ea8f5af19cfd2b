package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	// warmUpJobs shortens that on the busiest sites, where the detector remembers far less.
	warmUpJobs = 2_000_000
	// reach is how long after a changed fact an incident may be detected and still owe it something.
	reach = 7 * 24 * time.Hour
	// usualDelay is how late the facts of an ordinary poll are.
	usualDelay = 5 * time.Minute
	// clockSkew is how far ahead of ours a source's clock may be.
	clockSkew = 24 * time.Hour
)

// findings are the incidents of one replay, and which stored ones they replace.
type findings struct {
	incidents []model.Incident
	// A stored incident that they lack is withdrawn if it was detected from
	// trusted up to horizon, and had not ended before from.
	trusted, from, horizon time.Time
}

// replay runs the detector over the changed facts: from the last checkpoint
// before them or from scratch, and until their effects have died down.
func (p *Pipeline) replay(ctx context.Context, wiring wiring, changed stretch) (findings, error) {
	stage, began := &p.incidents, p.Now()
	oldest, newest, err := p.cluster.Extent(ctx)
	if err != nil {
		return findings{}, err
	}
	kept := slices.DeleteFunc(slices.Clone(stage.checkpoints), func(d *incident.Detector) bool { return d.Reached().After(changed.From) })
	found := findings{trusted: stage.trusted, from: changed.From, horizon: changed.Until.Add(reach)}
	feed := feeder{view: &p.cluster.View, horizon: found.horizon}
	if len(kept) > 0 {
		feed.detector = kept[len(kept)-1].Clone()
	} else {
		var taught time.Time
		if feed.detector, taught, err = p.newDetector(ctx, wiring, changed.From); err != nil {
			return findings{}, err
		}
		found.trusted = earlier(changed.From, later(taught, oldest))
		defer func() { stage.nextCold = p.Now().Add(coldPause * p.Now().Sub(began)) }()
	}

	moments := p.checkpointMoments(began)
	for _, moment := range moments {
		if moment.After(feed.detector.Reached()) && err == nil {
			if err = feed.upTo(ctx, moment); err == nil && !moment.Before(found.trusted) {
				kept = affordable(append(kept, feed.detector.Clone()), began)
			}
		}
	}
	if err == nil {
		err = feed.upTo(ctx, later(began, later(newest, changed.Until)).Add(clockSkew))
	}
	switch {
	case err == nil:
		found.horizon = feed.detector.Reached()
		stage.checkpoints, stage.trusted = thin(kept, moments), found.trusted
	case !errors.Is(err, errSettled):
		return findings{}, err
	}
	found.incidents = slices.DeleteFunc(feed.detector.Incidents(), func(i model.Incident) bool {
		return !i.DetectedAt.Before(found.horizon) || i.ResolvedAt != nil && i.ResolvedAt.Before(found.trusted)
	})
	return found, nil
}

// newDetector starts one from scratch well before a moment, with the incidents
// that were open then. It also returns when that one will have learnt what is usual.
func (p *Pipeline) newDetector(ctx context.Context, wiring wiring, before time.Time) (*incident.Detector, time.Time, error) {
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
	detector := incident.New(start, wiring.topologies, names)
	lasting, err := p.cluster.Incidents(ctx, taught, start)
	for _, incident := range lasting {
		if incident.DetectedAt.Before(start) {
			detector.Adopt(incident)
		}
	}
	return detector, taught, err
}

// checkpointMoments returns when checkpoints are wanted, oldest first: the last
// two of each of a few grains, so that the later a fact is, the more it costs.
func (p *Pipeline) checkpointMoments(now time.Time) []time.Time {
	if !p.Live {
		return nil
	}
	var moments []time.Time
	for _, grain := range []time.Duration{12 * time.Hour, time.Hour, usualDelay} {
		last := now.Add(-usualDelay).Truncate(grain)
		moments = append(moments, last.Add(-grain), last)
	}
	slices.SortFunc(moments, time.Time.Compare)
	return slices.CompactFunc(moments, time.Time.Equal)
}

// affordable drops the oldest checkpoints of a site where each takes tens of megabytes.
func affordable(checkpoints []*incident.Detector, now time.Time) []*incident.Detector {
	newest := checkpoints[len(checkpoints)-1]
	for len(checkpoints) > 1 && newest.Large() && now.Sub(checkpoints[0].Reached()) > 2*time.Hour+usualDelay {
		checkpoints = slices.Delete(checkpoints, 0, 1)
	}
	return checkpoints
}

// thin keeps, for each moment, the last checkpoint that is not after it.
func thin(checkpoints []*incident.Detector, moments []time.Time) (kept []*incident.Detector) {
	for i, checkpoint := range checkpoints {
		serves := func(moment time.Time) bool {
			return !checkpoint.Reached().After(moment) && (i+1 == len(checkpoints) || checkpoints[i+1].Reached().After(moment))
		}
		if slices.ContainsFunc(moments, serves) {
			kept = append(kept, checkpoint)
		}
	}
	return kept
}

// errSettled ends a replay that has gone past all that its facts could change.
var errSettled = errors.New("the incidents have settled")

// feeder brings a detector up to date from the store, a page at a time.
type feeder struct {
	view     *store.View
	detector *incident.Detector
	horizon  time.Time
}

// upTo reads each page while the detector takes in the one before.
func (f *feeder) upTo(ctx context.Context, until time.Time) error {
	waiting, next, err := f.view.Observations(ctx, store.Position{End: f.detector.Reached()}, until)
	for err == nil && !next.ID.IsZero() {
		var page []model.Observation
		var reading errgroup.Group
		// The page's last second may go on in the next page.
		last := next.End
		reading.Go(func() (err error) {
			page, next, err = f.view.Observations(ctx, next, until)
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
	var facts incident.Facts
	var errs [5]error
	var closed []model.Incident
	facts.Observations, errs[0] = f.view.RunningErrors(ctx, since, until)
	facts.Events, errs[1] = f.view.NodeEvents(ctx, since, until)
	facts.Maintenance, errs[2] = f.view.Maintenance(ctx, since, until)
	facts.Signals, errs[3] = f.view.Signals(ctx, since, until)
	closed, errs[4] = f.view.ClosedIncidents(ctx, since, until)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	facts.Observations = append(facts.Observations, observations...)
	for _, i := range closed {
		facts.Closures = append(facts.Closures, incident.Closure{At: i.ClosedAt(), Kind: i.Kind, Name: i.Name, Nodes: i.Nodes})
	}
	f.detector.Advance(until, facts)
	return nil
}
