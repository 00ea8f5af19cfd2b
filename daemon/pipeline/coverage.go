package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/model"
	"inquest/internal/store"
)

// coverage says, for each kind of evidence, why a cluster's store lacks it; the
// empty string says that it has it. It is stored, so that a verdict's "unchecked"
// depends neither on who judges nor on the order in which files were imported.
type coverage map[model.EvidenceSource]string

const coverageState = "coverage"

func loadCoverage(ctx context.Context, v *store.View) (coverage, error) {
	c := coverage{
		model.SourceOutput:     "none was given; `inquest import --logs DIR` reads it",
		model.SourceNodeEvents: "none are known for this cluster",
		model.SourceNodeLogs:   "none are configured",
	}
	state, err := v.State(ctx, coverageState)
	if err == nil && state != nil {
		err = json.Unmarshal(state, &c)
	}
	return c, err
}

// Cover records that the cluster has a source for some evidence, even if it has
// yielded nothing so far.
func (p *Pipeline) Cover(ctx context.Context, source model.EvidenceSource) error {
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return p.setCoverage(ctx, tx, coverage{source: ""}) })
}

// Uncover records why the cluster lacks some evidence.
func (p *Pipeline) Uncover(ctx context.Context, gap model.Unchecked) error {
	return p.cluster.Update(ctx, func(tx *store.Tx) error { return p.setCoverage(ctx, tx, coverage{gap.Source: gap.Reason}) })
}

func (b *batch) cover(ctx context.Context) error {
	covered := coverage{}
	if b.Reader != nil {
		covered[model.SourceOutput] = ""
	}
	if len(b.facts.NodeEvents) > 0 || b.Live && b.facts.Nodes != nil {
		covered[model.SourceNodeEvents] = ""
	}
	if len(b.facts.NodeLogs) > 0 {
		covered[model.SourceNodeLogs] = ""
	}
	return b.setCoverage(ctx, b.tx, covered)
}

// setCoverage has every verdict revised after an import, whose files may come in any order.
// A daemon revises only those that its sources' facts bear on; the rest say what was checked at the time.
func (p *Pipeline) setCoverage(ctx context.Context, tx *store.Tx, update coverage) error {
	before, err := loadCoverage(ctx, &tx.View)
	if err != nil {
		return err
	}
	after := maps.Clone(before)
	if maps.Copy(after, update); maps.Equal(before, after) {
		return nil
	}
	state, err := json.Marshal(after)
	if err != nil {
		return err
	}
	if err := tx.PutState(ctx, coverageState, state); err != nil || p.Live {
		return err
	}
	return queueRejudge(ctx, tx, []lateEvidence{{until: tx.Now().Add(eventLookback)}}, true)
}

// gaps is what a verdict on an attempt that ended at end cannot have taken into
// account, its own output apart.
func (c coverage) gaps(sources []model.SourceHealth, end, lastNodeLog time.Time) []model.Unchecked {
	var gaps []model.Unchecked
	for _, source := range []model.EvidenceSource{model.SourceNodeEvents, model.SourceNodeLogs} {
		// Logs that were imported, or read before their source was removed, still cover their time.
		logged := source == model.SourceNodeLogs && !end.IsZero() && !end.After(lastNodeLog.Add(verdict.LogsBefore))
		if c[source] != "" && !logged {
			gaps = append(gaps, model.Unchecked{Source: source, Reason: c[source]})
		}
	}
	for _, s := range sources {
		if s.Gives != "" && !s.FailingSince.IsZero() && c[s.Gives] == "" && (end.IsZero() || !end.Before(s.LastSuccess)) {
			gaps = append(gaps, model.Unchecked{Source: s.Gives, Reason: fmt.Sprintf("the source %s is failing", s.Name)})
		}
	}
	return gaps
}
