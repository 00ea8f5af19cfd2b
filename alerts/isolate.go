package alerts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
)

// part is what a pass can leave out: one incident's alert, or all alerts of another kind.
type part struct {
	kind     model.AlertKind
	incident model.IncidentID
}

// plan makes a pass. If some data makes that panic or fail, it finds the parts
// that are at fault and goes on without them. The next pass tries them again.
func (p *planner) plan(ctx context.Context, now time.Time) error {
	err := isolate.Catch(func() error { return p.runPass(ctx, now, nil) })
	failed := map[part]error{}
	if errors.Is(err, isolate.ErrItem) {
		var parts, good []part
		if parts, err = p.parts(ctx, now); err != nil {
			return err
		}
		err = isolate.Run(parts, func(more []part) error {
			// The good parts stay in, so that an incident keeps the nodes that it explains.
			err := p.runPass(ctx, now, slices.Concat(good, more))
			if err == nil {
				good = append(good, more...)
			}
			return err
		}, func(bad part, cause error) error {
			failed[bad] = cause
			return nil
		})
	}
	if err != nil {
		return err
	}
	maps.DeleteFunc(p.touched, func(id model.IncidentID, _ bool) bool { return failed[part{model.AlertIncident, id}] == nil })
	return p.recordFailures(ctx, failed)
}

// runPass plans only the given parts or, with nil, all.
func (p *planner) runPass(ctx context.Context, now time.Time, only []part) error {
	pass := &pass{planner: p, now: now, next: *p.cursor, only: only}
	if err := pass.run(ctx); err != nil {
		return err
	}
	p.cursor = &pass.next
	return nil
}

func (p *pass) includes(kind model.AlertKind, incident model.IncidentID) bool {
	return p.only == nil || slices.Contains(p.only, part{kind, incident})
}

func (p *planner) parts(ctx context.Context, now time.Time) (parts []part, err error) {
	open, openErr := p.Store.OpenIncidents(ctx)
	records, err := p.Store.Alerts(ctx, now)
	ids := maps.Clone(p.touched)
	for _, incident := range open {
		ids[incident.ID] = true
	}
	for _, record := range records {
		if id := record.Alert.Incident; id != nil {
			ids[*id] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		parts = append(parts, part{model.AlertIncident, id})
	}
	parts = append(parts, part{kind: model.AlertNodes}, part{kind: model.AlertActions}, part{kind: model.AlertDigest}, part{kind: model.AlertSource})
	return parts, errors.Join(openErr, err)
}

// recordFailures brings the store's list of what is set aside up to date.
func (p *planner) recordFailures(ctx context.Context, failed map[part]error) error {
	for _, changed := range slices.AppendSeq(slices.Collect(maps.Keys(p.failed)), maps.Keys(failed)) {
		if (p.failed[changed] == nil) == (failed[changed] == nil) {
			continue
		}
		item := model.SetAside{Stage: model.StageAlert, Item: fmt.Sprint("alerts of kind ", changed.kind)}
		if changed.incident != 0 {
			subject := strconv.FormatInt(int64(changed.incident), 10)
			item.Item, item.Change = "the alert of incident "+subject, &model.Change{Kind: model.ChangeIncident, Subject: subject}
		}
		if err := p.setAside(ctx, item, failed[changed]); err != nil {
			return err
		}
	}
	p.failed = failed
	return nil
}

// setAside records an item that failed or, without a cause, that it works again.
func (s Service) setAside(ctx context.Context, item model.SetAside, cause error) error {
	if cause != nil {
		s.Log.Error("set an item aside", "stage", item.Stage, "item", item.Item, "error", cause)
	}
	return s.Store.SaveSetAside(ctx, item, cause)
}
