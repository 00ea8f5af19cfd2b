package ctldlog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"time"

	"inquest/collectors/slurm/parse"
	"inquest/internal/follow"
	"inquest/internal/logline"
	"inquest/internal/model"
)

// batchSize bounds the facts that are held, and stored in one transaction.
const batchSize = 5000

// Format reads slurmctld.log for one run of `inquest import`. A job may start
// in one of its files and end in the next.
type Format struct {
	Now time.Time

	readers map[string]*reader // by cluster
	noted   bool               // what the log lacks
}

var _ model.RotatedFormat = (*Format)(nil)

// Name implements model.Format.
func (*Format) Name() string { return "slurmctld.log" }

var (
	startedLine = regexp.MustCompile(startedPattern)
	// controllerLine matches lines that yield no fact, but that only the controller writes.
	controllerLine = regexp.MustCompile(`_slurm_rpc_|^(?:sched|backfill)[:/]|^Running as primary controller|^(?:error: )?Nodes? \S+ no[tw] responding`)
)

// Recognize implements model.Format. In syslog's form, most lines must be the
// controller's: a host's whole syslog is a node log.
func (*Format) Recognize(export *model.Export) (cluster string, recognized bool) {
	var parser logline.Parser
	own, others := 0, 0
	for line := range logline.Head(export) {
		entry, ok := parser.Parse(line)
		if !ok || !fromController(&entry) {
			others++
			continue
		}
		if own++; !recognized {
			message, _ := match(entry.Message)
			// slurmdbd too logs its "Terminate signal".
			recognized = message != nil && !bytes.HasPrefix(entry.Message, []byte("Terminate")) || controllerLine.Match(entry.Message)
		}
	}
	if !recognized || own < others/2 {
		return "", false
	}
	if found := startedLine.FindSubmatch(export.Head); found != nil {
		cluster = parse.ClusterName(string(found[2]))
	}
	return cluster, true
}

// Begins implements model.RotatedFormat.
func (f *Format) Begins(export *model.Export) time.Time {
	var parser logline.Parser
	clock := logline.ImportClock(export, f.Now)
	for line := range logline.Head(export) {
		if entry, ok := parser.Parse(line); ok {
			if at, placed := clock.Place(entry.Stamp); placed {
				return at
			}
		}
	}
	return time.Time{}
}

var errNoTimes = errors.New("its lines have no time of day, as with LogTimeFormat=clock: " +
	"set LogTimeFormat=iso8601_ms in slurm.conf, or export the history with `journalctl -u slurmctld -o short-iso` or with sacct")

// Read implements model.Format.
func (f *Format) Read(ctx context.Context, export *model.Export) (model.ExportReport, error) {
	begins := f.Begins(export)
	if begins.IsZero() {
		return model.ExportReport{}, errNoTimes
	}
	r := f.reader(export.Cluster(""), begins)
	r.parser, r.clock = logline.Parser{}, logline.ImportClock(export, f.Now)
	carried := r.unfinished()
	lines := follow.NewScanner(export.Text, export.Path, logline.Split)
	var failure error
	for failure == nil {
		record, err := lines.Next()
		if overlong, ok := errors.AsType[follow.OverlongError](err); ok {
			r.facts.Skipped = append(r.facts.Skipped, model.Skipped{File: export.Path, Line: overlong.Line, Reason: err.Error()})
			continue
		} else if failure = err; errors.Is(err, io.EOF) {
			record, _ = lines.Rest()
		}
		if r.read(&record); r.held() >= batchSize {
			if err := errors.Join(ctx.Err(), export.Emit(r.cluster, r.flush())); err != nil {
				return model.ExportReport{}, err
			}
		}
	}
	if errors.Is(failure, io.EOF) {
		failure = nil
	}
	r.sweep(r.Latest, 0)
	r.emitOpenEvents()
	report := model.ExportReport{Unfinished: max(0, r.unfinished()-carried), Notes: r.clock.Notes()}
	if !f.noted {
		report.Notes, f.noted = append(report.Notes, "it has no users, accounts, job names, steps or memory use: import sacct's output beside it for those"), true
	}
	return report, errors.Join(failure, export.Emit(r.cluster, r.flush()))
}

// reader goes on from the cluster's last file, unless this one begins before that one ended.
func (f *Format) reader(cluster string, begins time.Time) *reader {
	if f.readers == nil {
		f.readers = map[string]*reader{}
	}
	if r := f.readers[cluster]; r == nil || begins.Before(r.Latest.Add(-time.Hour)) {
		f.readers[cluster] = newReader(cluster, newState())
		f.readers[cluster].attempts = true
	}
	return f.readers[cluster]
}

func (r *reader) unfinished() (count int) {
	for raw, j := range r.Jobs {
		// The record of an array's waiting tasks has the array's number.
		if f := r.Families[raw]; j.Kill == nil && (f == nil || f.Members[raw]) {
			count++
		}
	}
	return count
}
