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

// lateEvidence is a new fact that may change the verdicts of the attempts that ran on a node and ended
// from one time until another.
type lateEvidence struct {
	node        string // empty for every node
	from, until time.Time
	// over is when it was over, if it is: an attempt that began later is spared.
	over time.Time
}

func (d lateEvidence) affects(p *store.Placement) bool {
	return !p.End.Before(d.from) && !p.End.After(d.until) && (d.over.IsZero() || !p.Start.After(d.over.Add(verdict.EventsBefore)))
}

// queueRejudge has the verdicts that late evidence may change judged again.
func (b *batch) queueRejudge(ctx context.Context, evidence []lateEvidence) error {
	return queueRejudge(ctx, b.tx, evidence, b.facts.Backfill)
}

func queueRejudge(ctx context.Context, tx *store.Tx, evidence []lateEvidence, backfill bool) error {
	if len(evidence) == 0 {
		return nil
	}
	byNode := map[string][]lateEvidence{}
	for _, d := range evidence {
		byNode[d.node] = append(byNode[d.node], d)
	}
	slices.SortFunc(evidence, func(a, b lateEvidence) int { return a.from.Compare(b.from) })
	last := slices.MaxFunc(evidence, func(a, b lateEvidence) int { return a.until.Compare(b.until) })
	hours, err := tx.HoursWithAttempts(ctx, evidence[0].from, last.until)
	for i := 0; i < len(hours) && err == nil; i++ {
		for len(evidence) > 1 && evidence[0].until.Before(hours[i]) {
			evidence = evidence[1:]
		}
		end := hours[i].Add(time.Hour - time.Second)
		if evidence[0].from.After(end) {
			continue
		}
		var judged []store.Placement
		if judged, err = tx.JudgedPlacements(ctx, hours[i], end); err == nil {
			err = tx.Enqueue(ctx, store.TaskJudge, affectedWork(judged, byNode, tx.Now(), backfill)...)
		}
	}
	return err
}

func affectedWork(judged []store.Placement, byNode map[string][]lateEvidence, now time.Time, backfill bool) []store.Work {
	var work []store.Work
	for i := range judged {
		attempt := &judged[i]
		affected := func(node string) bool {
			return slices.ContainsFunc(byNode[node], func(d lateEvidence) bool { return d.affects(attempt) })
		}
		if affected("") || slices.ContainsFunc(hostlist.Names(attempt.Nodes), affected) {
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

// rejudgeSuspects has the advice revised that depends on whether those nodes are in service.
func (b *batch) rejudgeSuspects(ctx context.Context, moved []model.Node) error {
	if len(moved) == 0 {
		return nil
	}
	names := hostlist.NewSet()
	for _, node := range moved {
		names.Add(node.Name)
	}
	suspectJobs, err := b.tx.SuspectJobs(ctx, b.tx.Now().Add(-adviceLasts), adviceFor)
	if err != nil {
		return err
	}
	var work []store.Work
	for _, s := range suspectJobs {
		if names.Overlaps(s.Suspects) {
			work = append(work, judgeWork(s.ID, s.End, b.tx.Now(), b.facts.Backfill))
		}
	}
	return b.tx.Enqueue(ctx, store.TaskJudge, work...)
}
