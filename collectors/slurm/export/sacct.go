package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"inquest/collectors/slurm/parse"
	"inquest/collectors/slurm/record"
	"inquest/internal/capacity"
	"inquest/internal/model"
)

type sacctFormat struct{ cpus capacity.CPUs }

func sacctKind(clock parse.Clock) tableKind {
	return tableKind{
		layoutOf: func(columns []string) layout { return parse.NewJobTable(columns, clock) },
		identifies: func(l layout) bool {
			return l.Has("JobID", "JobIDRaw") && l.Has("State", "ExitCode", "Start", "End", "Elapsed", "JobName", "MaxRSS") ||
				l.Has("State") && l.Has("ExitCode", "JobName", "NodeList")
		},
		defaults: []string{"JobID", "JobName", "Partition", "Account", "AllocCPUS", "State", "ExitCode"},
	}
}

// jobLine matches a line that has a number, and a job's state as a field of its own.
var jobLine = regexp.MustCompile(`^\W*\d.*[^\w=](COMPLETED|FAILED|CANCELLED|TIMEOUT|RUNNING|PENDING)\b|\d.*[|\t](COMPLETED|FAILED|CANCELLED|TIMEOUT)\b`)

func (sacctFormat) Name() string { return "sacct" }

func (sacctFormat) Recognize(export *model.Export) (string, bool) {
	kind := sacctKind(parse.Clock{})
	if found := kind.find(export); found != nil {
		return kind.namedCluster(export, found), true
	}
	const sample = 50
	lines := slices.DeleteFunc(headLines(export.Head), isFiller)
	lines = lines[:min(len(lines), sample)]
	all := len(lines)
	return "", 2*len(slices.DeleteFunc(lines, jobLine.MatchString)) < all // Read says what is wrong with it
}

func (f sacctFormat) Read(ctx context.Context, export *model.Export) (model.ExportReport, error) {
	clock := clockOf(export)
	kind := sacctKind(clock)
	found := kind.find(export)
	if err := unusable(kind, found, export.Columns); err != nil {
		return model.ExportReport{}, err
	}
	r := sacctReader{jobOutput: jobOutput{output: newOutput(export), cpus: f.cpus}, clock: clock}
	r.assembler.Emit = r.add
	err := kind.read(ctx, r.output, found, r.begin, func() error { return cmp.Or(r.emitErr, r.flushIfFull()) })
	// After a wrong guess at dates nothing can be trusted, but the rows before a cut in the file can.
	if r.emitErr == nil && !errors.Is(err, parse.ErrDateOrder) {
		err = cmp.Or(err, r.assembler.Close(), r.flush())
	}
	r.report.OrphanSteps, r.report.Notes = r.assembler.Orphans, r.notes()
	r.report.Missing = missingColumns(kind.layoutOf(found.columns).Has)
	if r.report.Steps == 0 && r.assembler.Jobs > 0 {
		r.report.Notes = append(r.report.Notes, "it has no steps, which show crashes and the memory used: export without -X")
	}
	if r.assembler.Jobs == 0 && err == nil {
		r.report.Missing = nil
		r.report.Notes = append(r.report.Notes, "it has no job's own row; without -a and -S, sacct lists only your own jobs since midnight. This exports all: "+jobsCommand)
	}
	return r.report, err
}

func unusable(kind tableKind, found *shape, given []string) error {
	switch {
	case found == nil && len(given) == 0:
		return errors.New("it looks like sacct's output without a header: name its columns with --columns, as they were given to --format")
	case found == nil && !kind.accepts(given):
		return errors.New("it has no header, and --columns must name at least JobID and State")
	case found == nil:
		return fmt.Errorf("it has no header, and none of its first rows fits the %d names of --columns: check their number and order", len(given))
	case !kind.layoutOf(found.columns).Has("JobID", "JobIDRaw"):
		return errors.New("it has no JobID column")
	case !kind.layoutOf(found.columns).Has("State"):
		return errors.New("it has no State column, so it does not say which jobs failed")
	default:
		return nil
	}
}

type sacctReader struct {
	jobOutput
	clock     parse.Clock
	assembler parse.Assembler
	row       parse.JobRow
	emitErr   error
}

func (r *sacctReader) begin(columns []string) (layout, rowHandler) {
	table := parse.NewJobTable(columns, r.clock)
	// Nothing in a file tells 25.11, which stopped folding exit codes, from 24.11.
	table.Folded, table.Dropped = true, r.drop
	return table, func(fields []string) error {
		if err := table.Read(&r.row, fields); err != nil {
			return err
		}
		if r.row.Job.State == "" {
			return errors.New("the table has no State column")
		}
		if r.row.Step == "" && isStepZero(&r.row.Job, r.assembler.Last()) {
			r.row.Step = "0"
		}
		if r.row.Step != "" {
			r.report.Steps++
		}
		r.emitErr = r.assembler.Add(&r.row)
		return nil
	}
}

// isStepZero reports whether a job's row is really step 0 of the job above it.
// A spreadsheet takes "123.0" for a number, but only a job has a user or a partition.
func isStepZero(row, above *record.Job) bool {
	return above != nil && above.ID == row.ID &&
		row.User.Name == "" && row.Partition == "" && (above.User.Name != "" || above.Partition != "")
}
