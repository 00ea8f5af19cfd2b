package store

import (
	"cmp"
	"context"
	"slices"

	"inquest/internal/model"
)

// Outcome is what storing an attempt did.
type Outcome int

// The outcomes.
const (
	Unchanged Outcome = iota
	Added
	Changed
	// PastRetention is an attempt that is in the totals already, and that retention has removed.
	PastRetention
)

// Put is an attempt as it is stored now, and how that came about.
type Put struct {
	Attempt *model.Attempt
	Clean   bool
	Outcome Outcome
	// Before is nil if the attempt was added.
	Before *Entry
	// MayRepeat is false if no attempt of the job was stored before.
	MayRepeat bool
}

// PutAttempts stores finished attempts, each completed in place from what was
// known of it before. It keeps the totals and dirty hours of clean ones; the others get
// theirs with their verdicts.
func (tx *Tx) PutAttempts(ctx context.Context, attempts []model.Attempt) ([]Put, error) {
	puts := mergeRepeats(attempts)
	stored, err := tx.storedVersions(ctx, puts)
	if err != nil {
		return nil, err
	}
	expired, err := tx.expiredAround(ctx, attempts)
	if err != nil {
		return nil, err
	}
	writes := attemptWrites{attempts: make([][]any, 0, len(puts))}
	for i := range puts {
		put := &puts[i]
		if put.Before = stored[put.Attempt.ID]; put.Before == nil && expired.holds(put.Attempt.End) {
			put.Outcome = PastRetention
			continue
		}
		tx.compare(put)
		if put.Outcome == Unchanged {
			continue
		}
		if put.Before != nil {
			tx.removeFromTotals(put.Before)
		}
		if put.Clean {
			tx.addToTotals(put.Attempt, model.CauseNone, model.BlameNone, 1)
			tx.MarkDirty(put.Attempt.End)
		} else if put.Before != nil && put.Before.Verdict != nil {
			tx.addToTotals(put.Attempt, put.Before.Verdict.Cause, put.Before.Verdict.Blame, 1)
			tx.MarkDirty(put.Attempt.End)
		}
		writes.add(tx, put.Attempt, put.Clean)
	}
	return puts, writes.flush(ctx, tx)
}

// mergeRepeats gives each attempt of a batch one Put. A later record wins.
func mergeRepeats(attempts []model.Attempt) []Put {
	puts := make([]Put, 0, len(attempts))
	places := make(map[model.AttemptID]int, len(attempts))
	for n := range attempts {
		attempt := &attempts[n]
		if i, repeated := places[attempt.ID]; repeated {
			attempt.Inherit(puts[i].Attempt)
			puts[i].Attempt = attempt
		} else {
			places[attempt.ID] = len(puts)
			puts = append(puts, Put{Attempt: attempt})
		}
	}
	return puts
}

func (tx *Tx) storedVersions(ctx context.Context, puts []Put) (map[model.AttemptID]*Entry, error) {
	jobs, all, err := tx.storedJobsAmong(ctx, puts)
	if err != nil {
		return nil, err
	}
	var ids []model.AttemptID
	for i := range puts {
		id := puts[i].Attempt.ID
		if puts[i].MayRepeat = !all || jobs[id.Raw]; puts[i].MayRepeat {
			ids = append(ids, id)
		}
	}
	entries, err := tx.Entries(ctx, ids)
	stored := make(map[model.AttemptID]*Entry, len(entries))
	for i := range entries {
		stored[entries[i].Attempt.ID] = &entries[i]
	}
	return stored, err
}

// storedJobsAmong returns the stored raw ids from the lowest of a batch to its
// highest, and whether that is all of them. In an import and in a backfill there
// are few, so most attempts need no look-up of their own.
func (tx *Tx) storedJobsAmong(ctx context.Context, puts []Put) (jobs map[int64]bool, all bool, err error) {
	if len(puts) == 0 {
		return nil, true, nil
	}
	byRaw := func(a, b Put) int { return cmp.Compare(a.Attempt.ID.Raw, b.Attempt.ID.Raw) }
	lowest, highest := slices.MinFunc(puts, byRaw).Attempt.ID.Raw, slices.MaxFunc(puts, byRaw).Attempt.ID.Raw
	// Past this many, reading them costs more than the look-ups that it spares.
	most := 4 * len(puts)
	ids, err := collect(ctx, tx.session, tx.scanID, "SELECT attempt FROM attempts WHERE cluster = ? AND attempt > ? AND attempt < ? LIMIT ?",
		tx.key, rawPrefix(lowest), pastPrefix(rawPrefix(highest)), most)
	jobs = make(map[int64]bool, len(ids))
	for _, id := range ids {
		jobs[id.Raw] = true
	}
	return jobs, len(ids) < most, err
}

// compare completes a Put from the stored attempt, and finds its outcome.
func (*Tx) compare(put *Put) {
	if put.Before == nil {
		put.Clean, put.Outcome = put.Attempt.Clean(), Added
		return
	}
	before := &put.Before.Attempt
	put.Attempt.Inherit(before)
	// An attempt that has had a verdict keeps one, so that its revisions go on.
	put.Clean = put.Before.Clean && put.Attempt.Clean()
	same := put.Clean == put.Before.Clean && rowOf(put.Attempt, put.Clean) == rowOf(before, put.Clean)
	if !same || !put.Clean && bodyOf(put.Attempt) != bodyOf(before) {
		put.Outcome = Changed
	}
}

// removeFromTotals takes a stored attempt out of the totals.
func (tx *Tx) removeFromTotals(entry *Entry) {
	if entry.Clean {
		tx.addToTotals(&entry.Attempt, model.CauseNone, model.BlameNone, -1)
	} else if entry.Verdict != nil {
		tx.addToTotals(&entry.Attempt, entry.Verdict.Cause, entry.Verdict.Blame, -1)
	}
}

// attemptWrites gathers rows, so that MySQL gets them in few statements.
type attemptWrites struct{ attempts, records [][]any }

func (w *attemptWrites) add(tx *Tx, a *model.Attempt, clean bool) {
	key, row := keyOf(a.ID), rowOf(a, clean)
	tx.indexForSearch(&row)
	w.attempts = append(w.attempts, row.values(int64(tx.key), key, tx.now.Unix()))
	if !clean {
		w.records = append(w.records, []any{tx.key, key, bodyOf(a)})
	}
}

func (w *attemptWrites) flush(ctx context.Context, tx *Tx) error {
	if err := tx.replace(ctx, "attempts (cluster, attempt, stored_at, "+attemptColumns+")", w.attempts...); err != nil {
		return err
	}
	return tx.replace(ctx, "records (cluster, attempt, body)", w.records...)
}
