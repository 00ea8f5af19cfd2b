// Package fabric watches an InfiniBand fabric through ibnetdiscover and
// ibqueryerrors. It emits what they print as surveys and counter readings.
// It never changes anything on the fabric.
package fabric

import (
	"context"
	"sync/atomic"
	"time"

	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/hostnames"
	"inquest/internal/model"
)

// RestFactor is how many times as long as a sweep took the fabric is left alone
// after it, so that a large fabric is not queried without pause.
const RestFactor = 2

// Source is a model.Source.
type Source struct {
	Config config.Fabric
	Runner command.Runner
	Clock  func() time.Time

	slowest atomic.Int64 // of the sweeps that succeeded

	// The outcome of a sweep stands until the next is due.
	due   time.Time
	blind string
	err   error
}

// Name implements model.Source.
func (*Source) Name() string { return "fabric" }

// Poll implements model.Source.
func (s *Source) Poll(ctx context.Context, poll model.Poll) (model.Progress, error) {
	if !poll.Now.Before(s.due) {
		began := s.Clock()
		s.blind, s.err = s.sweep(ctx, poll)
		s.due = poll.Now.Add(s.Config.Interval.Std())
		if took := s.Clock().Sub(began); s.err == nil {
			s.due = poll.Now.Add(max(s.Config.Interval.Std(), (1+RestFactor)*took))
			s.slowest.Store(max(s.slowest.Load(), int64(took)))
		}
	}
	return model.Progress{Backfilled: 1, Blind: s.blind}, s.err
}

// Patience is how long a poll may take before it is thought to hang: twice as
// long as the slowest sweep so far. It may be called at any time.
func (s *Source) Patience() time.Duration { return 2 * time.Duration(s.slowest.Load()) }

// sweep emits the state of the links before it reads the counters, which takes
// longer and can fail by itself.
func (s *Source) sweep(ctx context.Context, poll model.Poll) (blind string, err error) {
	fabric, err := s.discover(ctx)
	if err != nil {
		return "", err
	}
	hosts := hostnames.NewIndex(poll.Nodes)
	facts := model.Facts{Survey: fabric.survey(hosts)}
	facts.Survey.At, facts.Survey.Addresses = poll.Now.UTC().Truncate(time.Second), map[string]string{}
	facts.Skipped = addAddresses(facts.Survey.Addresses, s.Config.HostsFile, hosts)
	if err := poll.Emit(facts); err != nil || len(fabric.links) == 0 || !s.Config.Counters {
		return "", err
	}
	reading, blind, err := s.readCounters(ctx, fabric)
	if reading == nil {
		return blind, err
	}
	return "", poll.Emit(model.Facts{Counters: reading})
}
