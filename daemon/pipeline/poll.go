package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Source is a collector as the pipeline polls it.
type Source struct {
	model.Source
	// Gives is the evidence that verdicts lack while it fails, if any.
	Gives model.EvidenceSource
}

// Polled is the outcome of one poll.
type Polled struct {
	model.Progress
	Records int // attempts, events and log lines that were read
	Skipped int
	// lastSkip describes the last of the skipped.
	lastSkip string
	// gap says that one of them stands for an unknown number of records.
	gap bool
}

// loggedSkips is how many of one poll's skipped rows are logged; all are counted.
const loggedSkips = 10

// Poll asks a source for what is new, back to since the first time, and records its health.
func (p *Pipeline) Poll(ctx context.Context, source Source, since time.Time) (Polled, error) {
	cursor, err := p.cluster.State(ctx, cursorName(source.Name()))
	if err != nil {
		return Polled{}, err
	}
	poll := model.Poll{Cursor: cursor, Since: since}
	if source.Gives == model.SourceNodeLogs || source.Gives == model.SourceFabric {
		if poll.Nodes, poll.Topologies, err = p.inventory.get(ctx, p.cluster); err != nil {
			return Polled{}, err
		}
	}
	var polled Polled
	poll.Now, poll.Emit = p.Now(), func(facts model.Facts) error {
		polled.Records += len(facts.Attempts) + len(facts.JobEvents) + len(facts.NodeEvents) + len(facts.NodeLogs)
		ingested, err := p.Ingest(ctx, source.Name(), facts)
		for _, skipped := range ingested.Skipped {
			if polled.Skipped++; polled.Skipped <= loggedSkips {
				p.Log.Warn("skipped a record", "source", source.Name(), "file", skipped.File, "line", skipped.Line, "cause", skipped.Reason)
			}
			if skipped.Gap {
				polled.gap, polled.lastSkip = true, skipped.File+": "+skipped.Reason
			} else if !polled.gap {
				polled.lastSkip = fmt.Sprintf("%s:%d: %s", skipped.File, skipped.Line, skipped.Reason)
			}
		}
		return err
	}
	err = isolate.Catch(func() (err error) {
		polled.Progress, err = source.Poll(ctx, poll)
		return err
	})
	if _, storeFailed := errors.AsType[*store.Error](err); storeFailed || errors.Is(err, store.ErrNotHolder) || ctx.Err() != nil {
		return polled, err // not the source's fault
	}
	return polled, errors.Join(err, p.cluster.Update(ctx, func(tx *store.Tx) error { return recordHealth(ctx, tx, source, polled, err) }))
}

// A surge is a gap, or at least surgeRows rows of one poll, and one in surgeShare of them.
const (
	surgeRows  = 10
	surgeShare = 20
	surgeLasts = 10 * time.Minute
)

func recordHealth(ctx context.Context, tx *store.Tx, source Source, polled Polled, pollErr error) error {
	sources, err := tx.Sources(ctx)
	if err != nil {
		return err
	}
	var old model.SourceHealth
	if i := slices.IndexFunc(sources, func(s model.SourceHealth) bool { return s.Name == source.Name() }); i >= 0 {
		old = sources[i]
	}
	health := nextHealth(old, polled, pollErr, tx.Now())
	health.Cluster, health.Name, health.Gives = tx.Name(), source.Name(), source.Gives
	if !health.FailingSince.Equal(old.FailingSince) || !health.SurgeSince.Equal(old.SurgeSince) {
		tx.LogChange(model.Change{Kind: model.ChangeSource, Subject: health.Name})
	}
	if recovered := health.FailingSince.IsZero() && !old.FailingSince.IsZero(); recovered && source.Gives != "" {
		if err := queueRejudge(ctx, tx, []lateEvidence{{from: old.LastSuccess, until: tx.Now()}}, false); err != nil {
			return err
		}
	}
	return tx.PutSource(ctx, health)
}

func nextHealth(health model.SourceHealth, polled Polled, pollErr error, now time.Time) model.SourceHealth {
	if health.Problem = polled.Blind; pollErr != nil {
		health.Problem = pollErr.Error()
	} else if health.Backfilled = 1; polled.Behind {
		health.Backfilled = polled.Backfilled
	}
	if health.Problem == "" {
		health.LastSuccess, health.FailingSince = now, time.Time{}
	} else if health.FailingSince.IsZero() {
		health.FailingSince = now
	}

	if polled.Skipped > 0 {
		health.LastSkip = polled.lastSkip
	}
	switch surge := polled.gap || polled.Skipped >= surgeRows && polled.Skipped*surgeShare >= polled.Records; {
	case surge && health.SurgeSince.IsZero():
		health.SurgeSince = now
	case polled.Skipped == 0 && polled.Records > 0 && now.Sub(health.SurgeSince) > surgeLasts:
		health.SurgeSince = time.Time{}
	}
	return health
}

// KeepSources forgets the health and the topology of every source but these.
func (p *Pipeline) KeepSources(ctx context.Context, sources []Source) error {
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		stored, err := tx.Sources(ctx)
		for i := 0; i < len(stored) && err == nil; i++ {
			if name := stored[i].Name; !slices.ContainsFunc(sources, func(s Source) bool { return s.Name() == name }) {
				tx.LogChange(model.Change{Kind: model.ChangeSource, Subject: name})
				err = errors.Join(tx.DeleteSource(ctx, name), tx.DeleteTopology(ctx, name))
			}
		}
		return err
	})
}
