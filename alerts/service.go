package alerts

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"inquest/config"
	"inquest/internal/model"
)

// tick is how often the change log and each destination's queue are read.
const tick = 500 * time.Millisecond

// Service plans and delivers one cluster's alerts. It must run only while this
// daemon is the cluster's active one.
type Service struct {
	Cluster string
	Config  config.Alerts // valid
	// ExternalURL begins every link. Without it, alerts have none.
	ExternalURL string
	Store       Store
	Rules       model.RuleBook
	Dialect     model.Dialect // nil leaves commands out
	Metrics     *Metrics
	Log         *slog.Logger
	Now         func() time.Time
}

// Run works until ctx ends, and survives every failure of the store or of a destination.
func (s Service) Run(ctx context.Context) error {
	planner, err := newPlanner(s)
	if err != nil {
		return err
	}
	var group sync.WaitGroup
	for _, dispatcher := range s.dispatchers(planner.health) {
		group.Go(func() { dispatcher.run(ctx) })
	}
	planner.run(ctx)
	group.Wait()
	return nil
}

// CatchUp plans all alerts without waiting to group them, and delivers them.
// What a destination does not accept stays for the next run.
func (s Service) CatchUp(ctx context.Context) error {
	planner, err := newPlanner(s)
	if err != nil {
		return err
	}
	planner.flush = true
	if err := planner.step(ctx); err != nil {
		return fmt.Errorf("plan alerts: %w", err)
	}
	dispatchers := s.dispatchers(planner.health)
	failures := make([]error, len(dispatchers))
	var group sync.WaitGroup
	for i, dispatcher := range dispatchers {
		group.Go(func() { failures[i] = dispatcher.catchUp(ctx) })
	}
	group.Wait()
	return errors.Join(failures...)
}

func (s Service) dispatchers(health *health) []*dispatcher {
	var dispatchers []*dispatcher
	for _, destination := range s.Config.Destinations {
		dispatchers = append(dispatchers, newAlertDispatcher(s, destination, health))
		if destination.WantsVerdicts() {
			dispatchers = append(dispatchers, newVerdictDispatcher(s, destination))
		}
	}
	return dispatchers
}

// sleep waits, and reports whether ctx outlasted the wait.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
