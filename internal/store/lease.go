package store

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"time"

	"inquest/internal/model"
)

var (
	// ErrNotHolder says that another daemon holds the cluster's lease.
	ErrNotHolder = errors.New("another daemon is active on this cluster")
	// ErrInUse says that another process works on the SQLite file.
	ErrInUse = errors.New("another `inquest serve` or `inquest import` is using this file; stop it or choose another --db (a standby needs MySQL)")
)

// claim is one holder's claim to one cluster.
type claim struct {
	cluster model.ClusterKey
	holder  string
}

// leases keeps two processes from running one cluster's pipeline at once.
type leases interface {
	reserve() error
	acquire(ctx context.Context, c claim, period time.Duration) error
	// renew fails with ErrNotHolder once another has acquired the lease.
	renew(ctx context.Context, c claim, period time.Duration) error
	// fenced reports whether a lease can be lost, so that each write must check it.
	fenced() bool
}

// Reserve fails with ErrInUse if this process could never acquire a lease, so
// that a second daemon on a SQLite file is refused before it does anything.
func (s *Store) Reserve() error { return s.failure(s.engine.reserve()) }

// Acquire takes the cluster's lease, and returns a Cluster whose every Update
// fails with ErrNotHolder once the lease has passed to another.
func (c *Cluster) Acquire(ctx context.Context, period time.Duration) (*Cluster, error) {
	host, _ := os.Hostname() // only a courtesy to whoever reads the table
	leased := *c
	leased.holder = clip(rand.Text() + " " + host)
	if err := c.store.engine.acquire(ctx, leased.claim(), period); err != nil {
		return nil, c.store.failure(err)
	}
	return &leased, nil
}

// Renew extends the lease to period from now. A period of 0 gives it up.
func (c *Cluster) Renew(ctx context.Context, period time.Duration) error {
	return c.store.failure(c.store.engine.renew(ctx, c.claim(), period))
}

func (c *Cluster) claim() claim { return claim{cluster: c.key, holder: c.holder} }

// Hold runs work while renewing the lease, and then gives the lease up. If the
// lease is lost, or cannot be renewed for a whole period, work's context ends
// and Hold returns why.
func (c *Cluster) Hold(ctx context.Context, period time.Duration, work func(context.Context) error) error {
	held, stop := context.WithCancelCause(ctx)
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		stop(c.keepRenewing(held, period))
	}()
	err := work(held)
	if lost := context.Cause(held); lost != nil && ctx.Err() == nil {
		err = lost
	}
	stop(nil)
	<-renewing

	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = c.Renew(releasing, 0) // if this fails, the lease runs out by itself
	return err
}

const renewalsPerPeriod = 4

func (c *Cluster) keepRenewing(ctx context.Context, period time.Duration) error {
	ticker := time.NewTicker(period / renewalsPerPeriod)
	defer ticker.Stop()
	for renewed := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		began := time.Now()
		attempt, cancel := context.WithTimeout(ctx, period)
		err := c.Renew(attempt, period)
		cancel()
		if err == nil {
			renewed = began
		} else if errors.Is(err, ErrNotHolder) || time.Since(renewed) > period {
			return err
		}
	}
}
