package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// exposureEvery is how often completed jobs are compared with the incidents that were found after they ended.
const exposureEvery = 15 * time.Second

// exposure is where and when the recent incidents were.
type exposure []exposedNodes

type exposedNodes struct {
	nodes       hostlist.Set // empty for a service, which every node depends on
	from, until time.Time
	// key changes only when the incident reaches jobs that it did not before.
	key string
}

func loadExposure(ctx context.Context, v *store.View, now time.Time) (e exposure, err error) {
	incidents, err := v.Incidents(ctx, now.Add(-2*cleanPathsKept), time.Time{})
	for i := range incidents {
		incident := &incidents[i]
		if incident.Void() {
			continue
		}
		exposed := exposedNodes{nodes: hostlist.SetOf(incident.Nodes), from: incident.FirstSeen, until: now}
		if exposed.key = fmt.Sprint(incident.FirstSeen.Unix(), incident.Nodes); incident.ResolvedAt != nil {
			exposed.until = *incident.ResolvedAt
		}
		e = append(e, exposed)
	}
	return e, err
}

func (e exposure) reaches(p *store.Placement) bool {
	return slices.ContainsFunc(e, func(x exposedNodes) bool {
		return !p.End.Before(x.from) && !p.Start.After(x.until) && (len(x.nodes) == 0 || x.nodes.Overlaps(p.Nodes))
	})
}

// exposureCheck is the state of queueExposed.
type exposureCheck struct {
	last time.Time
	seen map[string]bool // by exposedNodes.key
}

// queueExposed has the output read of the completed jobs that a new or wider incident reaches.
func (p *Pipeline) queueExposed(ctx context.Context) error {
	now, check := p.Now(), &p.reads.exposure
	if !p.Live || now.Sub(check.last).Abs() < exposureEvery {
		return nil
	}
	if err := p.cluster.PruneCleanPaths(ctx, now.Add(-cleanPathsKept)); err != nil {
		return err
	}
	all, err := loadExposure(ctx, &p.cluster.View, now)
	if err != nil {
		return err
	}
	var fresh exposure
	seen, since := map[string]bool{}, now
	for _, x := range all {
		if seen[x.key] = true; !check.seen[x.key] {
			fresh, since = append(fresh, x), slices.MinFunc([]time.Time{since, x.from}, time.Time.Compare)
		}
	}
	if len(fresh) > 0 {
		if err := p.queueReached(ctx, fresh, since); err != nil {
			return err
		}
	}
	*check = exposureCheck{now, seen}
	return nil
}

func (p *Pipeline) queueReached(ctx context.Context, e exposure, since time.Time) error {
	unread, err := p.cluster.UnreadClean(ctx, since)
	var ids []model.AttemptID
	for i := range unread {
		if e.reaches(&unread[i]) {
			ids = append(ids, unread[i].ID)
		}
	}
	if err != nil || len(ids) == 0 {
		return err
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return queueClean(ctx, tx, ids, false) })
}
