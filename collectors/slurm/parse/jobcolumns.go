package parse

import (
	"cmp"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

type jobColumn = column[JobRow]

// jobColumns lists the fields of sacct that we use, and those that can hold a delimiter.
func jobColumns() []jobColumn {
	return []jobColumn{
		{name: "JobID", content: Word, essential: true, set: (*JobRow).setID},
		{name: "JobIDRaw", essential: true, set: (*JobRow).setRaw},
		{name: "State", essential: true, set: func(r *JobRow, text string) (err error) {
			r.Job.State, r.Job.CancelledBy, err = State(text)
			return err
		}},
		{name: "ExitCode", set: into(func(r *JobRow) *model.Exit { return &r.Job.Exit }, exitStatus)},
		{name: "DerivedExitCode", set: into(func(r *JobRow) *model.Exit { return &r.Job.Derived }, exitStatus)},
		{name: "Submit", essential: true, set: timeInto(func(r *JobRow) *localTime { return &r.submit })},
		{name: "Start", essential: true, set: timeInto(func(r *JobRow) *localTime { return &r.start })},
		{name: "End", essential: true, set: timeInto(func(r *JobRow) *localTime { return &r.end })},
		{name: "Elapsed", set: into(func(r *JobRow) *time.Duration { return &r.elapsed }, duration)},
		{name: "ElapsedRaw", set: into(func(r *JobRow) *time.Duration { return &r.elapsed }, inUnits(time.Second))},
		{name: "Timelimit", set: into(func(r *JobRow) *time.Duration { return &r.Job.TimeLimit }, duration)},
		{name: "TimelimitRaw", set: into(func(r *JobRow) *time.Duration { return &r.Job.TimeLimit }, inUnits(time.Minute))},

		{name: "Cluster", set: into(func(r *JobRow) *string { return &r.Job.Cluster }, cluster)},
		{name: "User", set: into(func(r *JobRow) *string { return &r.Job.User.Name }, word)},
		{name: "UID", set: (*JobRow).setUID},
		{name: "Account", set: into(func(r *JobRow) *string { return &r.Job.Account }, word)},
		{name: "Partition", content: List, set: into(func(r *JobRow) *string { return &r.Job.Partition }, word)},
		{name: "JobName", content: FreeText, set: into(func(r *JobRow) *string { return &r.Job.Name }, verbatim)},

		{name: "NodeList", content: List, essential: true, set: into(func(r *JobRow) *string { return &r.Job.Nodes }, nodeList)},
		{name: "FailedNode", set: into(func(r *JobRow) *string { return &r.Job.FailedNode }, oneNode)},
		{name: "NNodes", set: into(func(r *JobRow) *int { return &r.nodes }, count)},
		{name: "AllocNodes", set: into(func(r *JobRow) *int { return &r.nodes }, count)},
		{name: "NCPUS", set: into(func(r *JobRow) *int { return &r.cpus }, count)},
		{name: "AllocCPUS", set: into(func(r *JobRow) *int { return &r.cpus }, count)},
		{name: "ReqCPUS", set: into(func(r *JobRow) *int { return &r.requestedCPUs }, count)},
		{name: "AllocTRES", content: List, set: into(func(r *JobRow) *record.TRES { return &r.Job.Allocated }, resources)},
		{name: "ReqTRES", content: List, set: into(func(r *JobRow) *record.TRES { return &r.Job.Requested }, resources)},
		{name: "ReqMem", set: into(func(r *JobRow) *record.MemoryRequest { return &r.Job.ReqMem }, memoryRequest)},
		{name: "MaxRSS", set: into(func(r *JobRow) *int64 { return &r.maxRSS }, byteSize)},
		{name: "MaxRSSNode", set: into(func(r *JobRow) *string { return &r.maxRSSNode }, oneNode)},

		{name: "WorkDir", content: Path, set: into(func(r *JobRow) *string { return &r.Job.Launch.WorkDir }, directory)},
		{name: "StdOut", content: Path, set: into(func(r *JobRow) *string { return &r.Job.Launch.StdOut }, word)},
		{name: "StdErr", content: Path, set: into(func(r *JobRow) *string { return &r.Job.Launch.StdErr }, word)},
		{name: "SubmitLine", content: FreeText, set: into(func(r *JobRow) *string { return &r.Job.Launch.SubmitLine }, verbatim)},
		{name: "Restarts", set: into(func(r *JobRow) *int { return &r.Job.Launch.Restarts }, count)},
		{name: "SLUID", set: into(func(r *JobRow) *string { return &r.Job.Launch.SLUID }, uncut)},
		{name: "SystemComment", content: FreeText, set: into(func(r *JobRow) *string { return &r.Job.SystemComment }, verbatim)},
		{name: "AdminComment", content: FreeText, set: into(func(r *JobRow) *string { return &r.Job.AdminComment }, word)},
		{name: "Comment", content: FreeText, set: into(func(r *JobRow) *string { return &r.Job.Comment }, word)},

		// squeue's, which we read as if they were sacct's.
		{name: "BatchHost", set: into(func(r *JobRow) *string { return &r.Job.Launch.BatchHost }, oneNode)},
		{name: "BatchFlag", set: func(r *JobRow, text string) error {
			r.Job.Launch.Interactive = text == "0"
			return nil
		}},
		{name: "WaitStatus", set: into(func(r *JobRow) *model.Exit { return &r.Job.Exit }, waitStatus)},

		{name: "Extra", content: FreeText},
		{name: "Constraints", content: Path}, {name: "Container", content: Path}, {name: "StdIn", content: Path},
		{name: "Flags", content: List}, {name: "Licenses", content: List},
	}
}

// into makes a column's setter from a field and a parser. Some fields have two
// columns, and an empty one must not undo the other.
func into[Row any, T comparable](field func(*Row) *T, parse func(string) (T, error)) func(*Row, string) error {
	return func(row *Row, text string) error {
		value, err := parse(text)
		if err == nil {
			*field(row) = cmp.Or(value, *field(row))
		}
		return err
	}
}

func timeInto(field func(*JobRow) *localTime) func(*JobRow, string) error {
	return func(row *JobRow, text string) (err error) {
		*field(row), err = row.clock.localTime(text)
		return err
	}
}

func inUnits(unit time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) { return rawDuration(text, unit) }
}

func byteSize(text string) (int64, error) { return scaled(text, 1) }

func verbatim(text string) (string, error) { return text, nil }

func word(text string) (string, error) {
	if text == "(null)" || text == "N/A" {
		return "", nil
	}
	return text, nil
}

func uncut(text string) (string, error) {
	if strings.HasSuffix(text, "+") {
		return "", invalid(text, "")
	}
	return word(text)
}

func cluster(text string) (string, error) {
	name, err := uncut(text)
	return strings.ToLower(name), err
}

// ClusterName returns a cluster's name as slurmdbd spells it, or "" if it was cut short.
func ClusterName(text string) string {
	name, _ := cluster(strings.TrimSpace(text))
	return name
}

func directory(text string) (string, error) {
	if absent(strings.TrimSpace(text)) {
		return "", nil
	}
	if text[0] != '/' {
		return "", invalid(text, "an absolute path")
	}
	return text, nil
}

func oneNode(text string) (string, error) {
	if absent(text) {
		return "", nil
	}
	if n, err := hostlist.Count(text); err != nil || n != 1 || strings.ContainsAny(text, "[, ") {
		return "", invalid(text, "a node's name")
	}
	return text, nil
}

// waitStatus reads squeue's exit code, which older releases print undecoded.
func waitStatus(text string) (model.Exit, error) {
	if absent(text) || strings.Contains(text, ":") {
		return exitStatus(text)
	}
	stored, err := number(text)
	return record.WaitStatus(stored), err
}
