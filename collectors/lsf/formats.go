package lsf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"inquest/config"
	"inquest/internal/follow"
	"inquest/internal/model"
)

const (
	importBatch = 2000
	// preambleLines is how many lines, such as a shell's prompt, may come before the first record.
	preambleLines = 50
)

// emptyEvents matches an lsb.events that has only its heading.
var emptyEvents = regexp.MustCompile(`^#\d+ +\r?\n$`)

// Formats returns the readers for one run of `inquest import`. The files may come
// from anywhere, so this host's lsf.conf is not consulted.
func Formats(section config.LSF) []model.Format {
	var policy limitPolicy
	if section.UnitForLimits != "" {
		policy = policyFor(section.UnitForLimits)
	}
	logs := &logImport{policy: policy, controls: map[string][]control{}, emitted: map[clusterEvent]bool{}}
	return []model.Format{hostsFormat{&logs.sizes}, logFormat{logs, eventsFile}, logFormat{logs, accountingFile}}
}

// logImport reads any of mbatchd's logs. lsb.stream has the records of both.
type logImport struct {
	policy limitPolicy
	sizes  hostSizes
	// controls is kept from file to file, by cluster: a host that is closed in one
	// is opened in another, and they come in any order.
	controls map[string][]control
	emitted  map[clusterEvent]bool
}

type clusterEvent struct {
	cluster string
	event   model.NodeEvent
}

type logFormat struct {
	*logImport
	name string
}

func (l logFormat) Name() string { return l.name }

func (l logFormat) Recognize(export *model.Export) (cluster string, recognized bool) {
	hasRecords, lines := emptyEvents.Match(export.Head), 0
	for line := range bytes.Lines(export.Head) {
		if lines++; hasRecords || lines > preambleLines {
			break
		}
		hasRecords = recordStart.Match(bytes.TrimLeft(line, " \t"))
	}
	if directory := filepath.Dir(export.Path); filepath.Base(directory) == "logdir" && filepath.Dir(directory) != "." {
		cluster = filepath.Base(filepath.Dir(directory))
	}
	return cluster, hasRecords && bytes.Contains(export.Head, []byte(`"JOB_FINISH"`)) == (l.name == accountingFile)
}

func (l logFormat) Read(ctx context.Context, export *model.Export) (model.ExportReport, error) {
	named, _ := l.Recognize(export)
	run := fileImport{logImport: l.logImport, export: export, cluster: export.Cluster(named)}
	scanner := follow.NewScanner(export.Text, export.Path, splitRecord)
	var err error
	for err == nil {
		if err = cmp.Or(ctx.Err(), run.step(scanner)); err == nil && len(run.attempts) >= importBatch {
			err = run.flush(nil)
		}
	}
	if record, ok := scanner.Rest(); ok {
		run.skipList.read(record, run.use)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return run.report(), cmp.Or(err, run.flush(run.events()))
}

// fileImport is the reading of one file.
type fileImport struct {
	*logImport
	export  *model.Export
	cluster string

	attempts    []model.Attempt
	history     hostHistory
	skipList    skipList
	unknownUnit int // jobs whose request for memory has none
}

func (r *fileImport) step(scanner *follow.Scanner) error {
	record, err := scanner.Next()
	var overlong follow.OverlongError
	switch {
	case err == nil:
		r.skipList.read(record, r.use)
	case errors.As(err, &overlong):
		r.skipList.add(r.export.Path, overlong.Line, overlong)
	default:
		return err
	}
	return nil
}

func (r *fileImport) use(f *fields, head header) {
	switch head.kind {
	case "JOB_FINISH":
		if record := readFinish(f, head); f.err == nil {
			r.attempts = append(r.attempts, record.attempt(r.cluster, r.policy))
			if asked := record.reserved("mem"); asked.number > 0 && asked.unit == 0 && r.policy.reservationUnit == 0 {
				r.unknownUnit++
			}
		}
	case "HOST_CTRL":
		if c := readControl(f, head); f.err == nil {
			r.controls[r.cluster] = append(r.controls[r.cluster], c)
		}
	default:
		r.history.read(f, head)
	}
}

// events returns the file's own events, and those of other files that it changes.
func (r *fileImport) events() []model.NodeEvent {
	all := r.controls[r.cluster]
	slices.SortStableFunc(all, func(a, b control) int { return cmp.Compare(a.Start, b.Start) })
	for _, c := range all {
		r.history.apply(c)
	}
	return slices.DeleteFunc(r.history.take(time.Time{}), func(event model.NodeEvent) bool {
		key := clusterEvent{r.cluster, event}
		repeated := r.emitted[key]
		r.emitted[key] = true
		return repeated
	})
}

func (r *fileImport) flush(events []model.NodeEvent) error {
	r.sizes.setShares(r.attempts)
	facts := model.Facts{Attempts: r.attempts, NodeEvents: events, Skipped: r.skipList.take()}
	r.attempts = nil
	return r.export.Emit(r.cluster, facts)
}

func (r *fileImport) report() model.ExportReport {
	if r.unknownUnit == 0 {
		return model.ExportReport{}
	}
	return model.ExportReport{Notes: []string{fmt.Sprintf(
		"%d jobs reserve memory without a unit: %d and more was taken for megabytes, and less was left out. "+
			"Set lsf.unit_for_limits in the config to the site's LSF_UNIT_FOR_LIMITS.", r.unknownUnit, leastMegabytes)}}
}
