package ctldlog

import (
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

// maxQuoted is how many bytes of a line are kept as evidence.
const maxQuoted = 300

// jobEvent emits the line as an event of that job.
func (r *reader) jobEvent(text string, event model.JobEvent) {
	id, raw := parseJob(text)
	if raw == 0 {
		return
	}
	event.Job, event.Family, event.Time = id.String(), id.Family, r.at
	event.Text, event.File, event.Line = safetext.Printable(string(r.text[:min(len(r.text), maxQuoted)])), r.record.File, r.record.Line
	r.facts.JobEvents = append(r.facts.JobEvents, event)
}

func (r *reader) lostNode(text, name string) *job {
	r.jobEvent(text, model.JobEvent{Kind: model.JobLostNode, Node: name})
	r.node(name).KilledJob = r.at
	r.endDowntime(r.at.Add(-time.Second))
	return r.job(text)
}

func (r *reader) killedByNode(fields []string) {
	j := r.lostNode(fields[0], fields[1])
	j.FailedNode = fields[1]
	r.end(j, record.NodeFail)
}

// missingFromNode is for a node that came back without its job. The job's end follows.
func (r *reader) missingFromNode(fields []string) {
	r.lostNode(fields[0], fields[1]).FailedNode = fields[1]
}

// shrunk is for a job with --no-kill, which goes on without the node.
func (r *reader) shrunk(fields []string) { r.lostNode(fields[1], fields[0]) }

func (r *reader) preempted(fields []string) {
	event := model.JobEvent{Kind: model.JobPreempted}
	if by, raw := parseJob(fields[1]); raw != 0 {
		event.By = by.String()
	}
	r.jobEvent(fields[0], event)
	// "Requeuing" may have come first, and ended the attempt.
	if j := r.job(fields[0]); !j.Start.IsZero() || j.Submit.IsZero() {
		r.end(j, record.Preempted)
	}
}

func (r *reader) prologFailed(fields []string) {
	r.jobEvent(fields[0], model.JobEvent{Kind: model.JobLaunchFailed})
}

func (r *reader) epilogFailed(fields []string) {
	r.jobEvent(fields[0], model.JobEvent{Kind: model.JobCleanupFailed, Node: fields[1]})
	r.expectDrain(fields[1], "Epilog error")
}

// slurmdError is for a batch script that slurmd reports as failed by its own fault.
func (r *reader) slurmdError(fields []string) {
	text, name, cause := fields[0], fields[1], strings.TrimSpace(fields[2])
	switch {
	case cause == "Kill task failed":
		r.jobEvent(text, model.JobEvent{Kind: model.JobCleanupFailed, Node: name})
		r.expectDrain(name, cause)
		return
	case cause == "Job prolog failed", strings.HasPrefix(cause, "Slurmd could not") && !strings.HasSuffix(cause, "IO"):
		r.jobEvent(text, model.JobEvent{Kind: model.JobLaunchFailed, Node: name})
	}
	r.expectDrain(name, "batch job complete failure")
}
