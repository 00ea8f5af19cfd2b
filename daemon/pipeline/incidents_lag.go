package pipeline

import (
	"context"
	"time"

	"inquest/internal/store"
)

// UndetectedSince returns the time of the oldest fact that has yet to be
// searched for incidents, or the zero time if there is none.
func UndetectedSince(ctx context.Context, view *store.View) (time.Time, error) {
	// DirtyHours come first: a pass moves them into the pending state.
	touches, err := view.DirtyHours(ctx)
	if err != nil {
		return time.Time{}, err
	}
	taken, err := pendingStretch(ctx, view)
	if len(touches) > 0 && (taken.From.IsZero() || touches[0].Before(taken.From)) {
		return touches[0], err
	}
	return taken.From, err
}
