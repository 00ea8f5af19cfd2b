package pipeline

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"inquest/config"
	"inquest/correlate/verdict"
	"inquest/internal/model"
	"inquest/internal/store"
)

// byConfig marks the windows that the config declares, and so may withdraw.
const byConfig = "the config"

// DeclareMaintenance applies the site's settings: its reasons to the facts that
// come from now on, and its windows to the past as well.
func (p *Pipeline) DeclareMaintenance(ctx context.Context, site config.Maintenance) error {
	p.maintenanceReasons.Store(&site.Reasons)
	declared := model.Facts{Backfill: true}
	for _, w := range site.Windows {
		declared.Maintenance = append(declared.Maintenance, model.Maintenance{Name: w.Name, Nodes: w.Nodes, Start: w.Start, End: w.End, By: byConfig})
	}
	if _, err := p.Ingest(ctx, "config", declared); err != nil || !p.Live {
		return err // an import without the daemon's config must not withdraw its windows
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		stored, err := tx.Maintenance(ctx, time.Time{}, time.Time{})
		if err != nil {
			return err
		}
		for _, old := range stored {
			kept := func(w model.Maintenance) bool { return w.Name == old.Name && w.Start.Equal(old.Start) }
			if old.By != byConfig || slices.ContainsFunc(declared.Maintenance, kept) {
				continue
			}
			if err := tx.DeleteMaintenance(ctx, old); err != nil {
				return err
			}
			if err := rejudgeWindow(ctx, tx, old, true); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *batch) putMaintenance(ctx context.Context) error {
	for _, window := range b.facts.Maintenance {
		changed, err := b.tx.PutMaintenance(ctx, window)
		if err == nil && changed {
			err = rejudgeWindow(ctx, b.tx, window, b.facts.Backfill)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func rejudgeWindow(ctx context.Context, tx *store.Tx, w model.Maintenance, backfill bool) error {
	hours, hoursErr := tx.HoursWithAttempts(ctx, w.Start, w.End)
	events, eventsErr := tx.NodeEvents(ctx, w.Start, w.End)
	if err := errors.Join(hoursErr, eventsErr); err != nil {
		return err
	}
	for _, event := range events {
		hours = append(hours, event.Start)
	}
	for _, at := range hours {
		tx.MarkDirty(slices.MaxFunc([]time.Time{at, w.Start}, time.Time.Compare))
	}
	return queueRejudge(ctx, tx, []lateEvidence{{from: w.Start.Add(-verdict.EventsAfter), until: w.End.Add(eventLookback), over: w.End}}, backfill)
}

// markMaintenance reclasses the reasons that match the site's patterns.
func (p *Pipeline) markMaintenance(f *model.Facts) {
	patterns := p.maintenanceReasons.Load()
	if patterns == nil {
		return
	}
	mark := func(class *model.ReasonClass, reason string) {
		if *class == model.ReasonNotResponding || *class == model.ReasonResumeTimeout {
			// A node that did not come back from planned work is a fault. The scheduler appends that to the plan's reason.
			reason = reason[strings.LastIndex(reason, ":")+1:]
		}
		if reason = strings.TrimSpace(reason); reason != "" && !class.Planned() && slices.ContainsFunc(*patterns, func(r *regexp.Regexp) bool { return r.MatchString(reason) }) {
			*class = model.ReasonMaintenance
		}
	}
	for i := range f.NodeEvents {
		mark(&f.NodeEvents[i].Class, f.NodeEvents[i].Reason)
	}
	for i := 0; f.Nodes != nil && i < len(f.Nodes.Nodes); i++ {
		mark(&f.Nodes.Nodes[i].Class, f.Nodes.Nodes[i].Reason)
	}
}
