package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

// accountingGrace is how long a followed job that has ended is looked for in accounting.
const accountingGrace = 24 * time.Hour

// changed reports whether a tail found the output other than it was.
func (l *tail) changed() bool {
	return !slices.Equal(l.earlier.Unchecked, l.output.Unchecked) ||
		!slices.EqualFunc(l.earlier.Files, l.output.Files, func(a, b model.OutputFile) bool {
			return a.Bookmark == b.Bookmark && a.Modified.Equal(b.Modified)
		})
}

func (p *Pipeline) storeTails(ctx context.Context, tails []tail) error {
	if i := slices.IndexFunc(tails, func(t tail) bool { return t.err != nil }); i >= 0 {
		return tails[i].err
	}
	if tails = slices.DeleteFunc(slices.Clone(tails), func(l tail) bool { return !l.changed() && !l.rhythmChanged() }); len(tails) == 0 {
		return nil
	}
	ids := make([]model.AttemptID, len(tails))
	for i := range tails {
		ids[i] = tails[i].attempt.ID
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error {
		ended, err := tx.Entries(ctx, ids)
		if err != nil {
			return err
		}
		var troubled []*model.Attempt
		var stored []tail
		for _, l := range tails {
			if slices.ContainsFunc(ended, func(e store.Entry) bool { return e.Attempt.ID == l.attempt.ID }) {
				continue // its whole output is read now
			}
			if err := tx.PutOutput(ctx, l.attempt.ID, &l.output); err != nil {
				return err
			}
			if stored = append(stored, l); l.changed() && l.attempt.NodeCount > 1 && p.mentionsFabric(&l.output) {
				troubled = append(troubled, l.attempt)
			}
		}
		if err := p.putRunningErrors(ctx, tx, troubled); err != nil {
			return err
		}
		return p.listStopped(ctx, tx, stored)
	})
}

// mentionsFabric spares healthy jobs the cost of a judgement.
func (p *Pipeline) mentionsFabric(output *model.Output) bool {
	for _, file := range output.Files {
		for _, finding := range file.Findings {
			if rule, ok := p.Examiner.Rules.Rule(finding.Rule); ok && rule.Cause == model.CauseFabric {
				return true
			}
		}
	}
	return false
}

// putRunningErrors hands detection the jobs whose fabric error is neither the
// aftermath of something else, nor one that they got over.
func (p *Pipeline) putRunningErrors(ctx context.Context, tx *store.Tx, attempts []*model.Attempt) error {
	cases, err := p.Examiner.Cases(ctx, &tx.View, attempts)
	if err != nil {
		return err
	}
	for i, a := range attempts {
		_, symptom, err := p.Examiner.Verdict(ctx, &tx.View, &cases[i])
		if err != nil {
			return err
		}
		if symptom.Cause != model.CauseFabric {
			continue
		}
		if err := tx.PutRunningError(ctx, &model.Observation{
			ID: a.ID, Job: a.Job, User: a.User.Name, Account: a.Account, Name: a.Name, Partition: a.Partition, Nodes: a.Nodes,
			Start: a.Start, At: tx.Now(), Running: true, Symptom: symptom,
		}); err != nil {
			return err
		}
	}
	return nil
}

// forgetEnded drops what was found in the output of followed jobs that went on
// to succeed, since those are stored compactly.
func (p *Pipeline) forgetEnded(ctx context.Context, running []model.Attempt) error {
	gone := maps.Clone(p.running.tailedAt)
	for i := range running {
		delete(gone, running[i].ID)
	}
	ended, err := p.cluster.Entries(ctx, slices.Collect(maps.Keys(gone)))
	if err != nil {
		return err
	}
	var clean []model.AttemptID
	for i := range ended {
		a := &ended[i].Attempt
		if delete(p.running.tailedAt, a.ID); a.Clean() {
			clean = append(clean, a.ID)
		}
	}
	maps.DeleteFunc(p.running.tailedAt, func(_ model.AttemptID, at time.Time) bool { return p.Now().Sub(at) > accountingGrace })
	if len(clean) == 0 {
		return nil
	}
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return tx.DropOutputs(ctx, clean) })
}
