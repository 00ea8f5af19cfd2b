package store

import (
	"context"
	"time"

	"inquest/internal/model"
)

// cleanPaths is what the row of a clean attempt lacks to find its output.
type cleanPaths struct {
	Output  model.OutputPaths `json:"output,omitzero"`
	Logs    model.LogPaths    `json:"logs,omitzero"`
	WorkDir string            `json:"work_dir,omitempty"`
}

// PutCleanPaths keeps the output paths of clean attempts, until they are deleted.
func (tx *Tx) PutCleanPaths(ctx context.Context, attempts []*model.Attempt) error {
	rows := make([][]any, len(attempts))
	for i, a := range attempts {
		rows[i] = []any{tx.key, keyOf(a.ID), model.Seconds(a.End), false, bodyOf(&cleanPaths{a.Output, a.Logs, a.WorkDir})}
	}
	return tx.upsert(ctx, "clean_paths (cluster, attempt, ended, queued, body)", "body = {body}", rows...)
}

// AddCleanPaths gives the clean ones among the entries the paths that are kept for them.
func (v *View) AddCleanPaths(ctx context.Context, entries []Entry) error {
	var ids []model.AttemptID
	for i := range entries {
		if entries[i].Clean {
			ids = append(ids, entries[i].Attempt.ID)
		}
	}
	kept, err := bodiesByID[cleanPaths](ctx, v, "clean_paths", ids)
	for i := range entries {
		if a := &entries[i].Attempt; kept[a.ID] != nil {
			a.Output, a.Logs, a.WorkDir = kept[a.ID].Output, kept[a.ID].Logs, kept[a.ID].WorkDir
		}
	}
	return err
}

// UnreadClean returns the clean attempts with kept paths that ended since then, and have not been queued.
func (v *View) UnreadClean(ctx context.Context, since time.Time) ([]Placement, error) {
	return collect(ctx, v.session, v.scanPlacement, "SELECT a.attempt, a.started, a.ended, a.nodes FROM clean_paths p"+
		" CROSS JOIN attempts a ON a.cluster = p.cluster AND a.attempt = p.attempt WHERE p.cluster = ? AND p.ended >= ? AND p.queued = 0",
		v.key, model.Seconds(since))
}

// MarkCleanQueued takes attempts out of UnreadClean.
func (tx *Tx) MarkCleanQueued(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "UPDATE clean_paths SET queued = 1 WHERE cluster = ? AND attempt IN ({keys})", ids)
}

// DeleteCleanPaths forgets the paths of those attempts.
func (tx *Tx) DeleteCleanPaths(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "DELETE FROM clean_paths WHERE cluster = ? AND attempt IN ({keys})", ids)
}

// PruneCleanPaths forgets the paths of the attempts that ended before the cutoff.
func (c *Cluster) PruneCleanPaths(ctx context.Context, cutoff time.Time) error {
	return c.pruneTable(ctx, "clean_paths", "ended", "ended < ? AND ended < ?", cutoff)
}
