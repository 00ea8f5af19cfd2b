package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// PutSetAside records, with the present time, that a stage has gone on without an item.
func (tx *Tx) PutSetAside(ctx context.Context, item model.SetAside, cause error) error {
	item.At, item.Item, item.Cause = tx.now, clip(safetext.Printable(item.Item)), DescribeFault(cause)
	return tx.replace(ctx, "set_aside (cluster, attempt, stage, item, at, body)",
		[]any{tx.key, keyOf(item.Attempt), item.Stage, item.Item, tx.now.Unix(), bodyOf(&item)})
}

// DescribeFault words an error for a job's owner, who need not learn where the store is.
func DescribeFault(err error) string {
	if failure := asError(err); failure != nil {
		err = failure.Err
	}
	return fmt.Sprintf("%.300s", safetext.Printable(err.Error()))
}

// SetAside returns up to limit of the items that are set aside, newest first.
func (v *View) SetAside(ctx context.Context, limit int) ([]model.SetAside, error) {
	return collect(ctx, v.session, scanBody[model.SetAside],
		"SELECT body FROM set_aside WHERE cluster = ? ORDER BY at DESC LIMIT ?", v.key, limit)
}

// SetAsideOf returns what has been set aside of those attempts.
func (v *View) SetAsideOf(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID][]model.SetAside, error) {
	if some, err := v.hasSetAside(ctx); err != nil || !some {
		return nil, err
	}
	items, err := collectByID(ctx, v, scanBody[model.SetAside], "SELECT body FROM set_aside WHERE cluster = ? AND attempt IN ({keys}) ORDER BY stage", ids)
	byID := map[model.AttemptID][]model.SetAside{}
	for _, item := range items {
		byID[item.Attempt] = append(byID[item.Attempt], item)
	}
	return byID, err
}

func (v *View) hasSetAside(ctx context.Context) (bool, error) {
	return optional(first(ctx, v.session, scanOne[bool], "SELECT 1 FROM set_aside WHERE cluster = ? LIMIT 1", v.key))
}

// CountSetAside counts the items by stage.
func (v *View) CountSetAside(ctx context.Context) (map[model.Stage]int, error) {
	counts := map[model.Stage]int{}
	_, err := collect(ctx, v.session, func(rows *sql.Rows) (stage model.Stage, err error) {
		var count int
		err = rows.Scan(&stage, &count)
		counts[stage] = count
		return stage, err
	}, "SELECT stage, COUNT(*) FROM set_aside WHERE cluster = ? GROUP BY stage", v.key)
	return counts, err
}

// DeleteSetAside forgets one item.
func (tx *Tx) DeleteSetAside(ctx context.Context, item *model.SetAside) error {
	return tx.exec(ctx, "DELETE FROM set_aside WHERE cluster = ? AND attempt = ? AND stage = ? AND item = ?", tx.key, keyOf(item.Attempt), item.Stage, item.Item)
}

// ClearSetAside notes that a stage has now succeeded with those attempts.
func (tx *Tx) ClearSetAside(ctx context.Context, stage model.Stage, ids []model.AttemptID) error {
	if some, err := tx.hasSetAside(ctx); err != nil || !some {
		return err
	}
	return tx.execByID(ctx, "DELETE FROM set_aside WHERE cluster = ? AND stage = '"+string(stage)+"' AND attempt IN ({keys})", ids)
}

// HasSetAsideTable reports whether a store that keeps its format can list such items.
func (s *Store) HasSetAsideTable(ctx context.Context) (bool, error) {
	tables, err := s.tables(ctx)
	return slices.Contains(tables, "set_aside"), err
}
