package pipeline

import (
	"context"
	"slices"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// disturbance is news that bears on the attempts that ran on a node and ended
// from one time until another.
type disturbance struct {
	node        string // empty for every node
	from, until time.Time
	// over is when it was over, if it is: an attempt that began later is spared.
	over time.Time
}

func (d disturbance) reaches(p *store.Placement) bool {
	return !p.End.Before(d.from) && !p.End.After(d.until) && (d.over.IsZero() || !p.Start.After(d.over.Add(verdict.EventsBefore)))
}

// revisitSlice bounds how many attempts are in memory at once.
const revisitSlice = 6 * time.Hour

// revisit has the verdicts that some news bears on judged again.
func (b *batch) revisit(ctx context.Context, news []disturbance) error {
	return revisit(ctx, b.tx, news, b.facts.Backfill)
}

func revisit(ctx context.Context, tx *store.Tx, news []disturbance, backfill bool) error {
	if len(news) == 0 {
		return nil
	}
	oldest, newest, err := tx.Extent(ctx)
	if err != nil {
		return err
	}
	byNode := map[string][]disturbance{}
	for _, d := range news {
		byNode[d.node] = append(byNode[d.node], d)
	}
	slices.SortFunc(news, func(a, b disturbance) int { return a.from.Compare(b.from) })
	next := oldest
	for _, d := range news {
		if d.from.After(next) {
			next = d.from
		}
		for ; !next.After(d.until) && !next.After(newest); next = next.Add(revisitSlice) {
			judged, err := tx.JudgedPlacements(ctx, next, next.Add(revisitSlice-time.Second))
			if err != nil {
				return err
			}
			if err := tx.Enqueue(ctx, store.TaskJudge, reached(judged, byNode, tx.Now(), backfill)...); err != nil {
				return err
			}
		}
	}
	return nil
}

func reached(judged []store.Placement, byNode map[string][]disturbance, now time.Time, backfill bool) []store.Work {
	var work []store.Work
	for i := range judged {
		attempt := &judged[i]
		disturbed := func(node string) bool {
			return slices.ContainsFunc(byNode[node], func(d disturbance) bool { return d.reaches(attempt) })
		}
		if disturbed("") || slices.ContainsFunc(hostlist.Names(attempt.Nodes), disturbed) {
			work = append(work, judgeWork(attempt.ID, attempt.End, now, backfill))
		}
	}
	return work
}

// Advice to avoid a node is kept up to date for the newest adviceFor verdicts within adviceLasts.
const (
	adviceLasts = 48 * time.Hour
	adviceFor   = 5000
)

// revisitSuspects has the advice revised that depends on whether those nodes are in service.
func (b *batch) revisitSuspects(ctx context.Context, moved []model.Node) error {
	if len(moved) == 0 {
		return nil
	}
	names := hostlist.NewSet()
	for _, node := range moved {
		names.Add(node.Name)
	}
	suspicions, err := b.tx.Suspicions(ctx, b.tx.Now().Add(-adviceLasts), adviceFor)
	if err != nil {
		return err
	}
	var work []store.Work
	for _, s := range suspicions {
		if names.Overlaps(s.Suspects) {
			work = append(work, judgeWork(s.ID, s.End, b.tx.Now(), b.facts.Backfill))
		}
	}
	return b.tx.Enqueue(ctx, store.TaskJudge, work...)
}
