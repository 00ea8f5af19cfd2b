package lsf

import (
	"strings"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

var _ model.QueueDialect = Dialect{}

// Release implements model.QueueDialect.
func (Dialect) Release(jobs ...string) string {
	words := []string{"bresume"}
	for _, job := range jobs {
		words = append(words, safetext.ShellWord(job))
	}
	return strings.Join(words, " ")
}

// Cancel implements model.QueueDialect.
func (Dialect) Cancel(job string) string { return "bkill " + safetext.ShellWord(job) }

// Remedies implements model.QueueDialect.
func (d Dialect) Remedies(job *model.DelayedJob) []model.Advice {
	a := &job.Attempt
	id, queue := safetext.ShellWord(a.Job), safetext.ShellWord(a.Partition)
	switch job.Reason {
	case model.DelayDependencyFailed:
		return []model.Advice{
			{Text: "If it can run without that job's results, remove its dependency.", Command: "bmod -wn " + id},
			{Text: "Otherwise kill it, and submit both jobs again.", Command: d.Cancel(a.Job)},
		}
	case model.DelayUserHold:
		return []model.Advice{{Text: "Resume it when it should run.", Command: d.Release(a.Job)}}
	case model.DelayAdminHold:
		return []model.Advice{{Text: "Ask the admins why it is suspended, and to resume it.", Command: d.Release(a.Job)}}
	case model.DelayBeginTime:
		return []model.Advice{{Text: "It can be made eligible at once.", Command: "bmod -bn " + id}}
	case model.DelayPartitionClosed:
		return []model.Advice{
			{Text: "See which queues are active. `bswitch QUEUE " + id + "` moves the job.", Command: "bqueues"},
			{Text: "An admin can activate the queue.", Command: "badmin qact " + queue},
		}
	case model.DelayOverLimit:
		return []model.Advice{{Text: "See the queue's limits, and then change the job with bmod.", Command: "bqueues -l " + queue}}
	case model.DelayLimit:
		return []model.Advice{{Text: "See the limits that apply to you, and what is in use.", Command: "blimits -u " + safetext.ShellWord(a.User.Name)}}
	case model.DelaySuspended:
		return []model.Advice{{Text: "LSF resumes it when the reason has passed. See its thresholds.", Command: "bjobs -l -s " + id}}
	default:
		return []model.Advice{{Text: "See the reasons for each host.", Command: "bjobs -l -p " + id}}
	}
}
