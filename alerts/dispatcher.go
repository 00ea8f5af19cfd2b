package alerts

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"inquest/internal/model"
)

const (
	// The wait after a failure doubles from minBackoff to maxBackoff.
	minBackoff = time.Second
	maxBackoff = 30 * time.Second
	// catchUpTries is how often CatchUp tries a destination.
	catchUpTries = 3
	// saveGrace lets a position be saved while the daemon stops.
	saveGrace = 3 * time.Second
)

// item is a message and its place in a feed. With no message, it only moves the position.
type item struct {
	number  int64
	message *message
}

// dispatcher delivers one feed to one destination, in order.
type dispatcher struct {
	Service
	client *client
	// fetch returns the next items after a position, or none.
	fetch func(ctx context.Context, after int64) ([]item, error)

	// Only the feed of alerts has these: see heartbeat.go.
	health                   *health
	heartbeatAt, refreshedAt time.Time
	sentStoreAlert           string // its key

	delivery model.Delivery
	refusals []model.Refusal // not yet saved
	loaded   bool
	unsaved  bool
	backoff  *backoff.ExponentialBackOff
}

func newDispatcher(service Service, client *client, feed model.Feed) *dispatcher {
	service.Log = service.Log.With("destination", client.Label(), "feed", feed)
	c := &dispatcher{
		Service:  service,
		client:   client,
		delivery: model.Delivery{Cluster: service.Cluster, Destination: client.Label(), Feed: feed},
		backoff:  &backoff.ExponentialBackOff{InitialInterval: minBackoff, MaxInterval: maxBackoff, Multiplier: 2, RandomizationFactor: 0.2},
	}
	for _, how := range []outcome{outcomeDelivered, outcomeFailed, outcomeRefused} {
		c.Metrics.sent(&c.delivery, how) // so that the first of each shows as an increase
	}
	return c
}

func (c *dispatcher) run(ctx context.Context) {
	defer c.client.sender.close()
	for wait := time.Duration(0); sleep(ctx, wait); {
		wait = c.waitAfter(c.sendPending(ctx))
	}
}

func (c *dispatcher) catchUp(ctx context.Context) error {
	defer c.client.sender.close()
	err := c.sendPending(ctx)
	for try := 1; err != nil && try < catchUpTries; try++ {
		if wait := c.waitAfter(err); wait > maxBackoff || !sleep(ctx, wait) {
			break
		}
		err = c.sendPending(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s for %s wait for the next run: %w", c.delivery.Feed, c.delivery.Destination, err)
	}
	return nil
}

func (c *dispatcher) waitAfter(err error) time.Duration {
	if err == nil {
		return tick
	}
	wait := c.backoff.NextBackOff()
	if later, ok := errors.AsType[*retryAfterError](err); ok {
		wait = max(wait, later.wait)
	}
	return wait
}

// sendPending sends all that is due, and stops at the first message that fails.
func (c *dispatcher) sendPending(ctx context.Context) error {
	if err := c.load(ctx); err != nil {
		return err
	}
	defer c.save(ctx)
	if err := c.sendStoreAlert(ctx); err != nil {
		return err
	}
	for {
		items, err := c.fetch(ctx, c.delivery.Position)
		if err != nil {
			return err
		}
		if len(items) == 0 {
			return c.sendPeriodic(ctx)
		}
		if err := c.deliver(ctx, items); err != nil {
			return err
		}
		c.save(ctx)
	}
}

func (c *dispatcher) deliver(ctx context.Context, items []item) error {
	// A daemon that was paused must not repeat what its successor has sent.
	if err := c.Store.CheckActive(ctx); err != nil {
		return err
	}
	for _, item := range items {
		if item.message != nil {
			err := c.record(ctx, c.client.send(ctx, *item.message))
			if _, refused := errors.AsType[*refusedError](err); refused {
				c.addRefusal(item, err)
			} else if err != nil {
				return err
			}
		}
		c.delivery.Position, c.unsaved = item.number, true
	}
	return nil
}

// record notes how an attempt to send ended, and returns its error.
func (c *dispatcher) record(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // the destination is not to blame
	}
	now := c.Now().UTC().Truncate(time.Second)
	_, refused := errors.AsType[*refusedError](err)
	if err != nil && !refused {
		c.Metrics.sent(&c.delivery, outcomeFailed).Inc()
		if c.delivery.Problem != err.Error() {
			c.Log.Warn("cannot send; will keep trying", "error", err)
			c.delivery.Problem, c.unsaved = err.Error(), true
		}
		if c.delivery.FailingSince.IsZero() {
			c.delivery.FailingSince = now
		}
		return err
	}
	if refused {
		c.Metrics.sent(&c.delivery, outcomeRefused).Inc()
		c.Log.Error("a message was permanently refused", "error", err)
	} else {
		c.Metrics.sent(&c.delivery, outcomeDelivered).Inc()
		c.delivery.DeliveredAt = now
	}
	if !c.delivery.FailingSince.IsZero() {
		c.Log.Info("the destination has recovered")
	}
	c.delivery.FailingSince, c.delivery.Problem, c.unsaved = time.Time{}, "", true
	c.backoff.Reset()
	return err
}

func (c *dispatcher) addRefusal(refused item, cause error) {
	body, _ := refused.message.json() // if it has none, cause says why
	c.refusals = append(c.refusals, model.Refusal{
		Cluster: c.Cluster, Destination: c.delivery.Destination, Feed: c.delivery.Feed, Number: refused.number,
		At: c.Now().UTC().Truncate(time.Second), MessageID: refused.message.id(), Reason: cause.Error(), Message: body,
	})
}

func (c *dispatcher) load(ctx context.Context) error {
	if c.loaded {
		return nil
	}
	deliveries, err := c.Store.Deliveries(ctx)
	if err != nil {
		return err
	}
	c.loaded, c.unsaved = true, true
	for _, stored := range deliveries {
		if stored.Destination == c.delivery.Destination && stored.Feed == c.delivery.Feed {
			c.delivery, c.unsaved = stored, false
		}
	}
	return nil
}

// save stores the position. If the store fails, which the planner reports, the
// dispatcher goes on from memory: a full disk must not hold back what is queued.
func (c *dispatcher) save(ctx context.Context) {
	if !c.unsaved {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveGrace)
	defer cancel()
	if err := c.Store.SaveDelivery(ctx, c.delivery, c.refusals); err != nil {
		c.Log.Debug("cannot save the destination's position", "error", err)
		return
	}
	c.unsaved, c.refusals = false, nil
}
