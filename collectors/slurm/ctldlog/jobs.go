package ctldlog

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// job is an attempt that has not been seen to end.
type job struct {
	ID        record.JobID `json:"id"`
	Raw       int64        `json:"raw"`
	Submit    time.Time    `json:"submit,omitzero"`
	Start     time.Time    `json:"start,omitzero"`
	Nodes     string       `json:"nodes,omitempty"`
	Partition string       `json:"partition,omitempty"`
	CPUs      int          `json:"cpus,omitempty"`
	// State, Exit and FailedNode come in the lines before "done".
	State      record.State `json:"state,omitempty"`
	Exit       model.Exit   `json:"exit,omitzero"`
	FailedNode string       `json:"failed_node,omitempty"`
	Kill       *kill        `json:"kill,omitempty"`
	Seen       time.Time    `json:"seen"`
}

// family is an array or a heterogeneous job, whose members share a submit time.
type family struct {
	Submit  time.Time      `json:"submit,omitzero"`
	Members map[int64]bool `json:"members"` // the raw ids of those in Jobs
	Seen    time.Time      `json:"seen"`
}

// parseJob reads "7", "7_2(9)" or "7+1(8)". The raw id is 0 if the text is none of them.
func parseJob(text string) (id record.JobID, raw int64) {
	typed, own, member := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	id, err := record.ParseJobID(typed)
	if raw = id.Family; member && err == nil {
		raw, _ = strconv.ParseInt(own, 10, 64)
	}
	return id, raw
}

// job returns the record of a job, which is new if no earlier line named it.
func (r *reader) job(text string) *job {
	id, raw := parseJob(text)
	j := r.Jobs[raw]
	if j == nil {
		j = &job{ID: id, Raw: raw}
	}
	if !r.attempts || raw == 0 {
		return j
	}
	if r.Jobs[raw], j.Seen = j, r.at; id.Kind != record.Plain {
		f := r.Families[id.Family]
		if f == nil {
			f = &family{Members: map[int64]bool{}}
			if first := r.Jobs[id.Family]; first != nil {
				f.Submit = first.Submit
			}
			r.Families[id.Family] = f
		}
		j.ID, j.Submit = id, cmp.Or(j.Submit, f.Submit)
		f.Members[raw], f.Seen = true, r.at
	}
	return j
}

func (r *reader) submitted(fields []string) {
	_, raw := parseJob(fields[0])
	if old := r.Jobs[raw]; old != nil { // the ids have wrapped, or were reset
		r.abandon(old)
	}
	delete(r.Families, raw)
	r.job(fields[0]).Submit = r.at
}

// allocationRequested is for srun and salloc, which may get their nodes at once.
func (r *reader) allocationRequested(fields []string) {
	if r.submitted(fields); fields[1] != "(null)" {
		r.start(fields[0], fields[1], "")
	}
}

func (r *reader) allocated(fields []string) {
	r.start(fields[0], fields[1], fields[3]).CPUs, _ = strconv.Atoi(fields[2])
}

func (r *reader) backfilled(fields []string) { r.start(fields[0], fields[2], fields[1]) }

func (r *reader) start(text, nodes, partition string) *job {
	if _, err := hostlist.Count(nodes); err != nil {
		r.skip(err)
		nodes = ""
	}
	j := r.job(text)
	if !j.Start.IsZero() { // the end of its last attempt is missing from the log
		r.abandon(j)
		j = r.job(text)
		j.Submit = time.Time{}
	}
	j.Start, j.Nodes, j.Partition, j.Kill = r.at, nodes, partition, nil
	r.inService(nodes, partition)
	r.endDowntime(r.at)
	delete(r.ClosedPartitions, partition) // reading slurm.conf again opens it without a line
	r.Controller.LastJob = r.at
	return j
}

func (r *reader) exited(fields []string) {
	j := r.job(fields[0])
	code, _ := strconv.Atoi(fields[1])
	if j.State, j.Exit = record.Completed, (model.Exit{Known: true, Code: code & 0xff}); code != 0 {
		j.State = record.Failed
	}
	const folded = 128 // before 25.11, sacct takes this much off an exit code
	if code >= folded {
		r.jobEvent(fields[0], model.JobEvent{Kind: model.JobExited, Code: code & 0xff})
	}
}

func (r *reader) signalled(fields []string) {
	j := r.job(fields[0])
	signal, _ := strconv.ParseInt(fields[1], 10, 8)
	j.State, j.Exit = record.Failed, record.WaitStatus(signal)
}

// endsAs handles the lines that give a job's state, with "done" still to come.
func endsAs(state record.State) func(*reader, []string) {
	return func(r *reader, fields []string) {
		j := r.job(fields[0])
		if j.State = state; state != record.Requeued {
			j.Exit = model.Exit{} // the signal before it stood for "no value"
		}
	}
}

func (r *reader) done(fields []string) {
	j := r.job(fields[0])
	r.end(j, cmp.Or(j.State, record.Cancelled))
}

// endedAs handles the lines after which no other is logged.
func endedAs(state record.State) func(*reader, []string) {
	return func(r *reader, fields []string) { r.end(r.job(fields[0]), state) }
}

// requeued begins a job's next attempt. It is also the only sign of a requeue by hand or by a failed prolog.
func (r *reader) requeued(fields []string) {
	if j := r.job(fields[0]); !j.Start.IsZero() {
		r.end(j, record.Requeued)
	}
	r.job(fields[0]).Submit = r.at
}
