package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/cenkalti/backoff/v5"

	"inquest/internal/model"
)

// Tx changes one cluster's data, all or nothing.
type Tx struct {
	View
	now        time.Time
	lastChange int64

	// These are gathered, and written when the transaction ends.
	changes []model.Change
	dirty   map[int64]int64
	minutes map[hourValue]int64
	totals  map[totalKey]amount
}

// Now is the time that stamps the transaction's changes.
func (tx *Tx) Now() time.Time { return tx.now }

// Update runs change in a transaction. After a deadlock or a dropped connection
// it runs change again, even where the commit may have gone through: change
// must work from what it reads in tx, and alter nothing outside it for good.
func (c *Cluster) Update(ctx context.Context, change func(tx *Tx) error) error {
	return c.store.transact(ctx, func(s *session) error {
		tx := &Tx{View: c.View, now: c.store.now().UTC().Truncate(time.Second), dirty: map[int64]int64{}, minutes: map[hourValue]int64{}, totals: map[totalKey]amount{}}
		tx.session = s
		if err := tx.lockCluster(ctx, c.holder); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		for _, flush := range []func(context.Context) error{tx.flushChanges, tx.flushDirty, tx.flushSearchIndex, tx.flushTotals} {
			if err := flush(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// lockCluster makes the cluster's writers take turns, which keeps its change log
// in the order of commits. A lease cannot change hands while the row is locked.
func (tx *Tx) lockCluster(ctx context.Context, holder string) error {
	present, err := first(ctx, tx.session, func(rows *sql.Rows) (present string, err error) {
		err = rows.Scan(&tx.lastChange, &present)
		return present, err
	}, "SELECT last_change, holder FROM clusters WHERE cluster = ?"+tx.store.engine.dialect().forUpdate, tx.key)
	if err == nil && holder != "" && present != holder && tx.store.engine.fenced() {
		return ErrNotHolder
	}
	return err
}

const retryFor = 20 * time.Second

func (s *Store) transact(ctx context.Context, change func(*session) error) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 20*time.Millisecond, time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := s.transactOnce(ctx, change)
		if err != nil && !s.engine.transient(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(retryFor))
	return err
}

func (s *Store) transactOnce(ctx context.Context, change func(*session) error) error {
	if s.readOnly {
		return ErrReadOnly
	}
	tx, err := s.engine.writers().BeginTx(ctx, nil)
	if err != nil {
		return s.failure(err)
	}
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing
	if err := change(&session{store: s, tx: tx, statements: map[string]*sql.Stmt{}}); err != nil {
		return err
	}
	return s.failure(tx.Commit())
}
