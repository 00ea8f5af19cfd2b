package alerts

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/robfig/cron/v3"

	"inquest/internal/model"
)

const (
	// passInterval is the longest time between two passes. Waits run out and
	// silences expire without an entry in the change log.
	passInterval = 5 * time.Second
	// changesPerRead bounds the memory that reading the change log takes.
	changesPerRead = 2000
)

// cursor is what the planner carries from one pass to the next, and over restarts.
type cursor struct {
	Change   int64 `json:"change"`
	Dispatch int64 `json:"dispatch"`
	// PlannedAt makes each pass a real write, which proves that the store takes them.
	PlannedAt  time.Time `json:"planned_at"`
	BackfillAt time.Time `json:"backfill_at,omitzero"` // when history last arrived
	NodesAt    time.Time `json:"nodes_at,omitzero"`    // since when lost nodes have been waiting
	DigestAt   time.Time `json:"digest_at,omitzero"`   // where the next digest begins
}

// planner turns the change log into alerts. The log only says when and where to
// look: alerts are drawn from the present state, so a pass can be repeated.
type planner struct {
	Service
	schedule cron.Schedule
	health   *health
	flush    bool // wait for nothing

	cursor   *cursor
	touched  map[model.IncidentID]bool // changed since the last pass; true if not by backfill
	failed   map[part]error            // in the last pass
	nextPass time.Time
}

func newPlanner(service Service) (*planner, error) {
	schedule, err := service.Config.DigestSchedule()
	if err != nil {
		return nil, err
	}
	return &planner{
		Service:  service,
		schedule: schedule,
		health:   &health{cluster: service.Cluster, wait: service.Config.SourceWait.Std()},
		touched:  map[model.IncidentID]bool{},
	}, nil
}

func (p *planner) run(ctx context.Context) {
	for wait := time.Duration(0); sleep(ctx, wait); {
		wait = tick
		if err := p.step(ctx); err != nil && ctx.Err() == nil {
			if p.health.fail(p.Now(), err) {
				p.Log.Error("cannot plan alerts; will keep trying", "error", err)
			}
			wait = 4 * tick
		}
	}
}

// step reads the change log, and makes a pass if there is cause for one.
func (p *planner) step(ctx context.Context) error {
	now := p.Now().UTC().Truncate(time.Second)
	if err := p.loadCursor(ctx); err != nil {
		return err
	}
	if err := p.readChanges(ctx, now); err != nil {
		return err
	}
	// The second test catches a clock that was set back.
	if now.Before(p.nextPass) && p.nextPass.Sub(now) <= passInterval {
		return nil
	}
	if err := p.plan(ctx, now); err != nil {
		p.cursor = nil // a commit that reports failure may yet have happened
		return err
	}
	p.nextPass = now.Add(passInterval)
	p.health.succeed(now)
	return nil
}

func (p *planner) loadCursor(ctx context.Context) error {
	if p.cursor != nil {
		return nil
	}
	stored, err := p.Store.Cursor(ctx)
	if err != nil {
		return err
	}
	var loaded cursor
	if stored != nil {
		if err := json.Unmarshal(stored, &loaded); err != nil {
			return fmt.Errorf("read the alerts' position: %w", err)
		}
	}
	p.cursor = &loaded
	return nil
}

func (p *planner) readChanges(ctx context.Context, now time.Time) error {
	for {
		changes, err := p.Store.Changes(ctx, p.cursor.Change, changesPerRead)
		if err != nil {
			return err
		}
		for _, change := range changes {
			p.observe(change, now)
		}
		if len(changes) < changesPerRead {
			return nil
		}
	}
}

func (p *planner) observe(change model.Change, now time.Time) {
	p.cursor.Change = change.Number
	if change.Backfill {
		p.cursor.BackfillAt = now
	}
	if change.Kind == model.ChangeVerdict {
		return
	}
	p.nextPass = time.Time{}
	if number, err := strconv.ParseInt(change.Subject, 10, 64); err == nil && change.Kind == model.ChangeIncident {
		id := model.IncidentID(number)
		p.touched[id] = p.touched[id] || !change.Backfill
	}
}
