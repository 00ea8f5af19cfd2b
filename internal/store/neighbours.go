package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

// Neighbours returns the hostlists of other users' attempts that ran at some time between
// since and the end of a. If more than limit attempts ended after since, it is not complete.
func (v *View) Neighbours(ctx context.Context, a *model.Attempt, since time.Time, limit int) (nodes []string, complete bool, err error) {
	const later = " FROM attempts WHERE cluster = ? AND ended >= ?"
	more, err := optional(first(ctx, v.session, scanOne[bool], "SELECT 1"+later+" ORDER BY ended LIMIT 1 OFFSET ?", v.key, model.Seconds(since), limit))
	if more || err != nil {
		return nil, false, err
	}
	nodes, err = collect(ctx, v.session, scanOne[string], "SELECT nodes"+later+" AND started <= ? AND user_name <> ?",
		v.key, model.Seconds(since), model.Seconds(a.End), clip(a.User.Name))
	return nodes, true, err
}

// gpuSample is how many of the newest attempts show whether accounting records GPUs.
const gpuSample = 5000

// TracksGPUs reports whether any recent attempt is recorded to have had a GPU.
func (v *View) TracksGPUs(ctx context.Context) (bool, error) {
	return optional(first(ctx, v.session, scanOne[bool],
		"SELECT 1 FROM (SELECT gpus FROM attempts WHERE cluster = ? ORDER BY ended DESC LIMIT ?) recent WHERE gpus > 0 LIMIT 1", v.key, gpuSample))
}
