// Package pending says why a job in Slurm's queue waits: it puts squeue's reason into
// the model's words, and finds the limit, reservation or nodes that the reason is about.
package pending

import (
	"math"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
)

// Row is what squeue prints of a job that waits.
type Row struct {
	ID, Raw, State, Submit, Start, TimeLimit, User, UID, Account, Partition, TRES, Name string

	Reason, Dependency, QOS, RequiredNodes, Reservation, Tasks, MinMemory, MinCPUs string
}

// States selects the jobs that wait. squeue shows some holds as states of their own.
const States = "PD,RH,RD,SE"

// Waits reports whether squeue's state is one of States.
func Waits(state string) bool {
	return state == "PENDING" || state == "REQUEUE_HOLD" || state == "RESV_DEL_HOLD" || state == "SPECIAL_EXIT"
}

// Family returns the number that the job's id begins with.
func (r *Row) Family() int64 { return leadingNumber(r.ID) }

// Size returns the job with only what counting it needs.
func (r *Row) Size(wait model.Wait) model.DelayedJob {
	job := model.DelayedJob{Wait: wait, Tasks: 1}
	job.Attempt.NodeCount, job.Attempt.GPUs = int(r.amount(model.ResourceNodes)), int(r.amount(model.ResourceGPUs))
	if strings.Contains(r.ID, "[") {
		job.Tasks = countTasks(r.Tasks)
	}
	return job
}

// farOff is less than the year ahead at which Slurm puts a start that it cannot foresee.
const farOff = 300 * 24 * time.Hour

// Job returns the job. It shares no memory with the row, which is part of a long line.
func (r *Row) Job(cluster string, wait model.Wait, now time.Time) model.DelayedJob {
	job := r.Size(wait)
	a := &job.Attempt
	job.Text, job.Since = text(r.Reason), seconds(r.Submit)
	a.ID, a.Cluster, a.Scheduler = model.NewAttemptID(cluster, leadingNumber(r.Raw), job.Since), cluster, model.Slurm
	a.Job, a.Family, a.Component = text(r.ID), r.Family(), strings.Contains(r.ID, "+")
	if strings.Contains(r.ID, "[") && !strings.HasSuffix(r.ID, "]") {
		a.Job = strings.TrimSuffix(a.Job, "...") + "...]" // squeue cuts a long list of tasks
	}
	a.Name, a.Account, a.Partition = text(r.Name), text(r.Account), text(r.Partition)
	a.User = model.Actor{Name: text(r.User), UID: uint32(leadingNumber(r.UID)), HasUID: r.UID != ""}
	a.State, a.Ending, a.Submit = text(r.State), model.EndingUnfinished, job.Since
	a.TimeLimit, a.CPUs = time.Duration(minutes(r.TimeLimit))*time.Minute, int(r.amount(model.ResourceCPUs))
	// A held job keeps the estimate that it had.
	if start := seconds(r.Start); start.After(now) && start.Sub(now) < farOff && !wait.Reason.Blocks() && wait.Reason != model.DelayUserHold {
		job.ExpectedStart = start
	}
	return job
}

// amount returns the job's total of one trackable resource, with memory in MiB.
func (r *Row) amount(resource string) (total int64) {
	for item := range strings.SplitSeq(r.TRES, ",") {
		switch name, value, _ := strings.Cut(item, "="); {
		case name == resource:
			return scaled(value, resource == model.ResourceMemory)
		case len(name) > len(resource) && name[len(resource)] == ':' && strings.HasPrefix(name, resource): // of one type
			total += scaled(value, false)
		}
	}
	return total
}

// countTasks reads "1-9:2,15%4".
func countTasks(list string) (count int) {
	list, _, _ = strings.Cut(list, "%")
	for item := range strings.SplitSeq(list, ",") {
		span, stride, _ := strings.Cut(item, ":")
		low, high, _ := strings.Cut(span, "-")
		count += int(max(leadingNumber(high)-leadingNumber(low), 0)/max(leadingNumber(stride), 1)) + 1
	}
	return count
}

func leadingNumber(text string) (n int64) {
	for i := 0; i < len(text) && i < 15 && text[i] >= '0' && text[i] <= '9'; i++ {
		n = n*10 + int64(text[i]-'0')
	}
	return n
}

// scaled reads a number that may end in a power of 1024.
func scaled(text string, inMebibytes bool) int64 {
	if text == "" {
		return 0
	}
	power := strings.IndexByte("KMGTP", text[len(text)-1]) + 1
	if power == 0 {
		return leadingNumber(text)
	}
	value, _ := strconv.ParseFloat(text[:len(text)-1], 64) // 0 if it is no number
	if inMebibytes {
		power -= 2
	}
	return int64(max(0, min(math.Ldexp(value, 10*power), 1<<50)))
}

// minutes reads [D-][HH:]MM:SS, rounded up. No limit is 0.
func minutes(text string) int64 {
	days, clock, hasDays := strings.Cut(text, "-")
	if !hasDays {
		days, clock = "", text
	}
	var total int64
	for part := range strings.SplitSeq(clock, ":") {
		total = min(total*60+leadingNumber(part), math.MaxInt32)
	}
	return min(leadingNumber(days), 36500)*24*60 + (total+59)/60
}

func seconds(text string) time.Time {
	return model.FromSeconds(min(leadingNumber(text), math.MaxUint32))
}

// maxText bounds what is kept of a field that a user chose.
const maxText = 256

func text(value string) string {
	if !given(value) {
		return ""
	}
	return strings.Clone(strings.ToValidUTF8(value[:min(len(value), maxText)], "\uFFFD"))
}

func given(value string) bool { return value != "" && value != "(null)" && value != "N/A" }
