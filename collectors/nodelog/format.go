package nodelog

import (
	"context"
	"errors"
	"io"
	"time"

	"inquest/internal/follow"
	"inquest/internal/logline"
	"inquest/internal/model"
	"inquest/internal/scan"
)

const (
	// sampleLines is how many lines of a file show whether it is a log.
	sampleLines = 200
	// batchSize is how many records an import emits at once.
	batchSize = 5000
)

// Format reads node logs for `inquest import`.
type Format struct {
	Rules *scan.Catalogue
	Now   time.Time
}

var _ model.Format = Format{}

// Name implements model.Format.
func (Format) Name() string { return "node log" }

// Recognize implements model.Format: most lines must have a time, and a host and
// a program too, unless the file is one that a node's daemon writes itself.
func (Format) Recognize(export *model.Export) (cluster string, recognized bool) {
	var parser logline.Parser
	lines, entries, certain := 0, 0, false
	for record := range logline.Head(export) {
		if e, ok := parser.Parse(record); ok && (len(e.Program) > 0 || len(e.Host) == 0) {
			entries, certain = entries+1, certain || fromNode(&e)
		}
		if lines++; lines == sampleLines {
			break
		}
	}
	return "", certain && 2*entries >= lines
}

// Read implements model.Format.
func (f Format) Read(ctx context.Context, export *model.Export) (model.ExportReport, error) {
	r := newReader(f.Rules)
	from := &origin{Clock: logline.ImportClock(export, f.Now), hosts: hostsInPath(export.Path)}
	if named := stepOnNode.FindSubmatch(export.Head); named != nil {
		from.named = string(named[1])
	}
	lines := follow.NewScanner(export.Text, export.Path, logline.Split)
	var facts model.Facts
	var failure error
	for failure == nil {
		record, err := lines.Next()
		if overlong, ok := errors.AsType[follow.OverlongError](err); ok {
			facts.Skipped = append(facts.Skipped, model.Skipped{File: export.Path, Line: overlong.Line, Reason: err.Error()})
			continue
		} else if err != nil {
			record, _ = lines.Rest()
			failure = err
		}
		r.read(&record, from)
		if len(r.repeats.changed) >= batchSize {
			if err := errors.Join(ctx.Err(), export.Emit(export.Cluster(""), model.Facts{NodeLogs: r.repeats.flush()})); err != nil {
				return model.ExportReport{}, err
			}
		}
	}
	facts.NodeLogs, facts.Skipped = r.repeats.flush(), append(facts.Skipped, r.lineCounts.skipped()...)
	if errors.Is(failure, io.EOF) {
		failure = nil
	}
	return model.ExportReport{Notes: from.Notes()}, errors.Join(failure, export.Emit(export.Cluster(""), facts))
}
