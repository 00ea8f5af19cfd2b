package ctldlog

import (
	"strconv"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
)

// kill is a request to signal a job. The controller logs it for any signal and
// before it checks rights, and logs nothing more if the job is cancelled. So it
// counts as the job's end unless a later line gives another.
type kill struct {
	At      time.Time `json:"at"`
	UID     uint32    `json:"uid"`
	Emitted bool      `json:"emitted,omitempty"`
}

// repeatedKill is how long after a request another one is the same, typed again.
const repeatedKill = 5 * time.Minute

func (r *reader) killRequested(fields []string) {
	uid, _ := strconv.ParseUint(fields[1], 10, 32)
	for _, j := range r.jobsNamed(fields[0]) {
		if j.Kill == nil || r.at.Sub(j.Kill.At) > repeatedKill && !j.Start.IsZero() {
			j.Kill, j.Seen = &kill{At: r.at, UID: uint32(uid)}, r.at
		}
	}
}

func (r *reader) killRefused(fields []string) {
	for _, j := range r.jobsNamed(fields[0]) {
		if j.Kill != nil && r.at.Sub(j.Kill.At) <= time.Second && !strings.Contains(string(r.text), "already complet") {
			j.Kill = nil
		}
	}
}

// jobsNamed returns the jobs that scancel's "7", "7_2" or "7_[1-5]" stands for.
func (r *reader) jobsNamed(text string) (jobs []*job) {
	id, err := record.ParseJobID(strings.TrimSuffix(text, "_*"))
	if err != nil {
		return nil
	}
	f := r.Families[id.Family]
	if f == nil {
		if j := r.Jobs[id.Family]; j != nil && id.Kind == record.Plain {
			return []*job{j}
		}
		return nil
	}
	tasks := hostlist.NewSet()
	if id.Kind == record.Unsplit {
		tasks = hostlist.SetOf("t[" + id.Tasks + "]")
	}
	for raw := range f.Members {
		if j := r.Jobs[raw]; j != nil && (id.Kind == record.Plain || id == j.ID || tasks.Has("t"+strconv.FormatInt(j.ID.Index, 10))) {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (r *reader) emitCancelled(j *job) {
	if j.Kill != nil && !j.Kill.Emitted {
		r.emit(j, record.Cancelled, j.Kill.At)
		j.Kill.Emitted = true
	}
}

// abandon forgets a job whose end will not be logged.
func (r *reader) abandon(j *job) {
	r.emitCancelled(j)
	r.forget(j)
}
