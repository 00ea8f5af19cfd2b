package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"inquest/internal/model"
	"inquest/internal/store"
)

func (p *Pipeline) storeReads(ctx context.Context, tx *store.Tx, finished []finishedRead) error {
	ids := make([]model.AttemptID, len(finished))
	byID := make(map[model.AttemptID]*finishedRead, len(finished))
	for i := range finished {
		if finished[i].err != nil {
			return finished[i].err
		}
		ids[i], byID[finished[i].work.ID] = finished[i].work.ID, &finished[i]
	}
	entries, err := tx.Entries(ctx, ids)
	if err != nil {
		return err
	}
	earlier, err := tx.Outputs(ctx, ids)
	if err := cmp.Or(err, tx.AddCleanPaths(ctx, entries)); err != nil {
		return err
	}
	var again, judgements []store.Work
	for i := range entries {
		a := &entries[i].Attempt
		read := byID[a.ID]
		if read.attempt == nil || !samePaths(a, read.attempt) { // a better path came meanwhile
			again = append(again, read.work)
			continue
		}
		if due, wanted := p.nextRead(read, tx.Now()); wanted {
			again = append(again, store.Work{ID: a.ID, Due: due, Urgency: readUrgency(a, true), Tries: read.work.Tries + 1, Backfill: read.work.Backfill})
		}
		if entries[i].Clean {
			if err := p.storeCompleted(ctx, tx, &entries[i], read); err != nil {
				return err
			}
			continue
		}
		judgements = append(judgements, judgeWork(a.ID, a.End, tx.Now(), read.work.Backfill))
		if err := replaceOutput(ctx, tx, &entries[i], earlier[a.ID], &read.output); err != nil {
			return err
		}
	}
	if err := errors.Join(tx.Dequeue(ctx, store.TaskRead, ids), tx.ClearSetAside(ctx, model.StageRead, ids)); err != nil {
		return err
	}
	if !p.Live {
		if err := tx.DeleteCleanPaths(ctx, ids); err != nil {
			return err
		}
	}
	if err := tx.Enqueue(ctx, store.TaskRead, again...); err != nil {
		return err
	}
	return tx.Enqueue(ctx, store.TaskJudge, judgements...)
}

func replaceOutput(ctx context.Context, tx *store.Tx, entry *store.Entry, earlier, now *model.Output) error {
	if entry.Verdict != nil && keepsEarlier(earlier, now) {
		return nil
	}
	now.Ambiguous = nil // another job's paths have no place in this one's record
	if earlier != nil {
		now.Rhythm = earlier.Rhythm
	}
	return tx.PutOutput(ctx, entry.Attempt.ID, now)
}

// keepsEarlier reports whether what was read before is to stand, since the files are gone or
// overwritten now. It does not stand if one of them has turned out to be perhaps another job's.
func keepsEarlier(earlier, now *model.Output) bool {
	disputed := func(file model.OutputFile) bool { return slices.Contains(now.Ambiguous, file.Path) }
	return earlier != nil && len(earlier.Files) > 0 && len(now.Files) == 0 && !slices.ContainsFunc(earlier.Files, disputed)
}
