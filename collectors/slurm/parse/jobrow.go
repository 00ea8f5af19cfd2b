package parse

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

// JobTable reads rows of sacct, of jobs and of steps.
type JobTable struct {
	layout[JobRow]
	// Folded says that this sacct subtracts 128 from exit codes of 128 and above.
	Folded bool
}

// NewJobTable returns a reader of rows with these columns. Those that it does not know are ignored.
func NewJobTable(columns []string, clock Clock) *JobTable {
	return &JobTable{layout: newLayout(jobColumns(), columns, JobRow{clock: clock})}
}

// JobRow is one row of sacct. A step's row fills in Job too, with the step's own values.
type JobRow struct {
	Job  record.Job
	Step string // empty in a job's row

	clock              Clock
	submit, start, end localTime
	elapsed            time.Duration
	nodes, cpus        int
	requestedCPUs      int
	maxRSS             int64
	maxRSSNode         string
}

// ErrTwoInstants marks a time in the hour that is repeated when clocks go back.
var ErrTwoInstants = errors.New("falls in the hour that summer time repeats, and was read as the first")

// Read fills row from as many fields as the table has columns.
func (t *JobTable) Read(row *JobRow, fields []string) error {
	if err := t.fill(row, fields); err != nil {
		return err
	}
	job := &row.Job
	if job.ID.Family == 0 {
		job.ID.Family = job.Raw
	}
	if job.ID.Family == 0 {
		return errors.New("the job id is empty")
	}
	if job.ID.Kind == record.Plain {
		job.Raw = job.ID.Family
	}
	job.Exit.Folded = t.Folded && job.Exit.Known
	job.Allocated.Nodes = cmp.Or(job.Allocated.Nodes, row.nodes)
	job.Allocated.CPUs = cmp.Or(job.Allocated.CPUs, row.cpus)
	job.Requested.CPUs = cmp.Or(job.Requested.CPUs, row.requestedCPUs)
	if !row.settleTimes() && t.Dropped != nil {
		t.Dropped("a time", ErrTwoInstants)
	}
	return nil
}

// Accepts reports whether fields are a row, given the order of its dates.
func (t *JobTable) Accepts(fields []string) bool {
	err := t.Read(new(JobRow), fields)
	return err == nil || errors.Is(err, ErrDateOrder)
}

// settleTimes fills in the job's times, and reports whether they are certain.
func (r *JobRow) settleTimes() (certain bool) {
	job := &r.Job
	job.Submit, job.Start, job.End = r.submit.at, r.start.at, r.end.at
	certain = true
	if !r.submit.later.IsZero() || !r.start.later.IsZero() || !r.end.later.IsZero() {
		certain = r.chooseInstants() == 1
	}
	switch {
	case !job.State.Finished() || r.elapsed == 0:
	case job.End.IsZero() && !job.Start.IsZero():
		job.End = job.Start.Add(r.elapsed)
	case job.Start.IsZero() && !job.End.IsZero():
		job.Start = job.End.Add(-r.elapsed)
	}
	return certain
}

// chooseInstants takes the earliest reading of the times that puts them in
// order and agrees with Elapsed, and returns how many readings do.
func (r *JobRow) chooseInstants() (readings int) {
	for _, end := range r.end.instants() {
		for _, start := range r.start.instants() {
			for _, submit := range r.submit.instants() {
				ran := !start.IsZero() && !end.IsZero()
				if submit.After(cmp.Or(start, end, submit)) || ran && (end.Before(start) || r.elapsed != 0 && end.Sub(start) != r.elapsed) {
					continue
				}
				if readings++; readings == 1 {
					r.Job.Submit, r.Job.Start, r.Job.End = submit, start, end
				}
			}
		}
	}
	return readings
}

func (m localTime) instants() []time.Time {
	if m.later.IsZero() {
		return []time.Time{m.at}
	}
	return []time.Time{m.at, m.later}
}

// AsStep returns a step's row as a record.
func (r *JobRow) AsStep() record.Step {
	job := &r.Job
	step := record.Step{
		ID: r.Step, Name: job.Name, State: job.State, Exit: job.Exit, CancelledBy: job.CancelledBy,
		Start: job.Start, End: job.End, Nodes: job.Nodes, MaxRSS: r.maxRSS, MaxRSSNode: r.maxRSSNode, Launch: job.Launch,
	}
	if step.Nodes == record.NoNodes {
		step.Nodes = ""
	}
	if step.ID == unknownStep && (step.Name == record.BatchStep || step.Name == record.ExternStep) {
		step.ID = step.Name
	}
	return step
}

func (r *JobRow) setID(text string) (err error) {
	job, step, err := cutStep(text)
	if err != nil {
		return err
	}
	if r.Job.ID, err = record.ParseJobID(job); err != nil {
		return invalid(text, "a job id")
	}
	r.Step = step
	return nil
}

func (r *JobRow) setRaw(text string) error {
	job, step, err := cutStep(text)
	if err != nil {
		return err
	}
	if r.Job.Raw, err = number(job); err != nil {
		return invalid(text, "a raw job id")
	}
	r.Step = cmp.Or(r.Step, step)
	return nil
}

func (r *JobRow) setUID(text string) error {
	uid, err := number(text)
	if err == nil && !absent(text) {
		r.Job.User = model.Actor{Name: r.Job.User.Name, UID: uint32(uid), HasUID: true}
	}
	return err
}

// unknownStep stands for a step's id that was cut short.
const unknownStep = "?"

// cutStep takes "123_4.batch" apart. Dots inside brackets stand for tasks that were left out.
func cutStep(text string) (job, step string, err error) {
	dot := strings.LastIndexByte(text, '.')
	if dot < 0 || strings.IndexByte(text, '[') >= 0 {
		return text, "", nil
	}
	job, step = text[:dot], text[dot+1:]
	if step != "" && step[0] != '+' && !strings.HasSuffix(step, "+") && strings.Trim(step, "0123456789+") == "" {
		return job, step, nil
	}
	begun, cut := strings.CutSuffix(strings.ToLower(step), "+")
	for _, name := range [...]string{record.BatchStep, record.ExternStep, record.InteractiveStep} {
		if begun == name || cut && begun != "" && strings.HasPrefix(name, begun) {
			return job, name, nil
		}
	}
	if cut {
		return job, unknownStep, nil
	}
	return "", "", invalid(text, "a step's id")
}
