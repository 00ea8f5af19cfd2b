package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Most scripts exit 0 after their program has crashed. The output of every completed job
// is too much to read, so only that of the suspicious ones is, and it is kept only if it shows a failure.

const (
	// cleanPathsKept is how long the paths of a completed job wait for an incident, or for its owner to ask.
	cleanPathsKept = 6 * time.Hour
	// A job is far shorter than usual if it took less than 1/shortBy of that, and shortByAtLeast less.
	shortBy        = 4
	shortByAtLeast = 5 * time.Second
)

// queueCompleted keeps the paths of clean attempts, and has the output of the suspicious ones read.
// An import reads every file that it was given.
func (b *batch) queueCompleted(ctx context.Context, puts []store.Put) error {
	index, byName := b.Reader.(model.FileIndex)
	var kept []*model.Attempt
	for _, put := range puts {
		a := put.Attempt
		if put.Clean && (byName && index.Has(a) || put.Outcome != store.Unchanged && b.keepsPaths(a)) {
			kept = append(kept, a)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	if err := b.tx.PutCleanPaths(ctx, kept); err != nil || b.Reader == nil || !b.Live && !byName {
		return err
	}
	isSuspicious, err := b.suspicions(ctx)
	var wanted []model.AttemptID
	for i := 0; i < len(kept) && err == nil; i++ {
		read := byName
		if !byName {
			read, err = isSuspicious(kept[i])
		}
		if read {
			wanted = append(wanted, kept[i].ID)
		}
	}
	return cmp.Or(err, queueClean(ctx, b.tx, wanted, b.facts.Backfill))
}

// keepsPaths is true of a daemon's recent jobs, and of the one that a lone `why` asks about.
func (b *batch) keepsPaths(a *model.Attempt) bool {
	recent := !b.Live || b.tx.Now().Sub(a.End) < cleanPathsKept
	return !b.facts.Backfill && recent && (len(a.Output.Files)+len(a.Logs.Files) > 0 || a.Logs.Script != "")
}

// suspicions returns a test of whether an attempt ran during an incident, or was far shorter than its like.
func (b *batch) suspicions(ctx context.Context) (func(*model.Attempt) (bool, error), error) {
	type series struct{ user, name string }
	earlier := map[series][]model.Attempt{}
	exposed, err := loadExposure(ctx, &b.tx.View, b.tx.Now())
	return func(a *model.Attempt) (suspicious bool, err error) {
		if exposed.reaches(&store.Placement{Position: store.PositionOf(a), Start: a.Start, Nodes: a.Nodes}) {
			return true, nil
		}
		key := series{a.User.Name, a.Name}
		runs, known := earlier[key]
		if !known {
			runs, err = b.tx.EarlierRuns(ctx, &model.Attempt{User: a.User, Name: a.Name, End: a.Start}, earlierRuns)
			earlier[key] = runs
		}
		return farShorter(a, runs), err
	}, err
}

func farShorter(a *model.Attempt, earlier []model.Attempt) bool {
	var times []time.Duration
	for i := range earlier {
		if run := &earlier[i]; run.NodeCount == a.NodeCount && run.ID != a.ID {
			times = append(times, run.RunTime())
		}
	}
	if len(times) == 0 {
		return false
	}
	slices.Sort(times)
	usual := times[len(times)/2]
	return a.RunTime() < usual/shortBy && usual-a.RunTime() >= shortByAtLeast
}

func queueClean(ctx context.Context, tx *store.Tx, ids []model.AttemptID, backfill bool) error {
	work := make([]store.Work, len(ids))
	for i, id := range ids {
		work[i] = store.Work{ID: id, Due: tx.Now(), Urgency: hostlist.MaxHosts, Backfill: backfill}
	}
	return cmp.Or(tx.Enqueue(ctx, store.TaskRead, work...), tx.MarkCleanQueued(ctx, ids))
}

// storeCompleted gives a clean attempt a verdict of its own, if its output shows that it failed.
func (p *Pipeline) storeCompleted(ctx context.Context, tx *store.Tx, entry *store.Entry, read *finishedRead) error {
	a := &entry.Attempt
	_, symptom := verdict.Judge{Rules: p.Examiner.Rules}.Verdict(&verdict.Case{Attempt: *a, Output: &read.output})
	if symptom.Cause == model.CauseNone {
		return nil
	}
	read.output.Ambiguous = nil
	if err := tx.PutOutput(ctx, a.ID, &read.output); err != nil {
		return err
	}
	cases, err := p.Examiner.Cases(ctx, &tx.View, []*model.Attempt{a})
	if err != nil {
		return err
	}
	judged := store.Judged{Entry: entry, Backfill: read.work.Backfill}
	if judged.Verdict, judged.Symptom, err = p.Examiner.Verdict(ctx, &tx.View, &cases[0]); err != nil {
		return err
	}
	return tx.PutVerdicts(ctx, []store.Judged{judged})
}
