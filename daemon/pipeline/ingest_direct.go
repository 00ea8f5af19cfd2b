package pipeline

import (
	"context"
	"slices"
	"time"

	"inquest/correlate/incident/direct"
	"inquest/correlate/verdict"
)

func (b *batch) putNodeLogs(ctx context.Context) error {
	var evidence []lateEvidence
	for i := range b.facts.NodeLogs {
		line := &b.facts.NodeLogs[i]
		changed, err := b.tx.PutNodeLog(ctx, line)
		if err != nil {
			return err
		}
		if !changed {
			continue
		}
		last := slices.MaxFunc([]time.Time{line.Time, line.Last}, time.Time.Compare)
		d := lateEvidence{node: line.Node, from: line.Time.Add(-verdict.LogsAfter), until: last.Add(verdict.LogsBefore), over: last}
		if line.RawJob != 0 {
			d.until = last.Add(eventLookback) // the job that it names may have hung on
		}
		evidence = append(evidence, d)
	}
	return b.queueRejudge(ctx, evidence)
}

func (b *batch) putSignals(ctx context.Context) error {
	for _, signal := range slices.Concat(b.facts.Signals, direct.FromNodeLogs(b.facts.NodeLogs, b.Examiner.Rules)) {
		if err := b.tx.PutSignal(ctx, &signal); err != nil {
			return err
		}
	}
	return nil
}
