package slurm

import (
	"fmt"
	"strings"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

var _ model.QueueDialect = Dialect{}

// target names a job for scontrol, which takes an array's number for all of its tasks that wait.
func target(job string) string {
	family, _, _ := strings.Cut(job, "_[")
	return safetext.ShellWord(family)
}

// Release implements model.QueueDialect.
func (Dialect) Release(jobs ...string) string {
	targets := make([]string, len(jobs))
	for i, job := range jobs {
		targets[i] = target(job)
	}
	return "scontrol release " + strings.Join(targets, ",")
}

// Cancel implements model.QueueDialect.
func (Dialect) Cancel(job string) string {
	if strings.Contains(job, "_[") {
		return "scancel --state=PENDING " + target(job)
	}
	return "scancel " + target(job)
}

// Remedies implements model.QueueDialect.
func (d Dialect) Remedies(job *model.DelayedJob) []model.Advice {
	a := &job.Attempt
	update := "scontrol update JobId=" + target(a.Job) + " "
	resubmit := model.Advice{Text: "Or cancel it, and submit it again with another request.", Command: d.Cancel(a.Job)}
	switch job.Reason {
	case model.DelayDependencyFailed:
		return []model.Advice{
			{Text: "If it can run without that job's results, remove its dependencies.", Command: update + "Dependency="},
			{Text: "Otherwise cancel it, and submit both jobs again.", Command: d.Cancel(a.Job)},
		}
	case model.DelayUserHold:
		return []model.Advice{{Text: "Release it when it should run.", Command: d.Release(a.Job)}}
	case model.DelayAdminHold:
		return []model.Advice{{Text: "Ask the admins why it is held. Only they can release it.", Command: d.Release(a.Job)}}
	case model.DelayLaunchFailed:
		return []model.Advice{{Text: "Release it once the node is out of service or repaired. Before that, it may be held again.", Command: d.Release(a.Job)}}
	case model.DelayBeginTime:
		return []model.Advice{{Text: "It can be made eligible at once.", Command: update + "StartTime=now"}}
	case model.DelayOverLimit, model.DelayTooLarge:
		if setting := settingWithin(job.Limit); setting != "" {
			return []model.Advice{{Text: "If it can run within that, change its request. It keeps its place in the queue.", Command: update + setting}, resubmit}
		}
		return []model.Advice{{Text: "Cancel it, and submit it again with a request that fits, or to another partition or QOS.", Command: resubmit.Command}}
	case model.DelayNotAllowed:
		return []model.Advice{
			{Text: "See which accounts and QOS you may use.", Command: "sacctmgr show associations user=" + safetext.ShellWord(a.User.Name) + " format=Account,Partition,QOS%60"},
			resubmit,
		}
	case model.DelayAllocationSpent:
		return []model.Advice{{Text: "Ask for a larger allocation, or wait if the site resets or decays usage. A shorter or smaller job may still fit.", Command: "sshare --long --accounts=" + safetext.ShellWord(a.Account)}}
	case model.DelayPartitionClosed:
		return []model.Advice{
			{Text: "See which partitions are up. `" + update + "Partition=NAME` moves the job.", Command: "sinfo --summarize"},
			{Text: "An admin can open the partition.", Command: "scontrol update PartitionName=" + safetext.ShellWord(strings.Split(a.Partition, ",")[0]) + " State=UP"},
		}
	case model.DelayLimit:
		return []model.Advice{{Text: "Nothing needs doing. See the jobs of yours that are running.", Command: "squeue --states=RUNNING --user=" + safetext.ShellWord(a.User.Name)}}
	case model.DelayTurn:
		return []model.Advice{{Text: "Nothing needs doing. A shorter time limit can let it start sooner, in a gap between larger jobs.", Command: "squeue --start --jobs=" + target(a.Job)}}
	case model.DelayReservation:
		return beforeReservation(job, update)
	case model.DelayNodesDown, model.DelayMaintenance:
		var advice []model.Advice
		if job.Named {
			advice = append(advice, model.Advice{Text: "If it can run on other nodes, drop its list of nodes.", Command: update + "ReqNodeList="})
		}
		return append(advice, model.Advice{Text: "See why the nodes are out of service. It can start once an admin resumes them.", Command: "sinfo --list-reasons --nodes=" + safetext.ShellWord(job.Down)})
	default:
		return []model.Advice{{Text: "See all that Slurm knows of it.", Command: "scontrol show job " + target(a.Job)}}
	}
}

// settingWithin returns what brings a job within a limit, if scontrol can do that.
func settingWithin(limit *model.Limit) string {
	switch {
	case limit == nil || limit.Minutes || limit.Minimum || limit.Value == 0:
		return ""
	case limit.Resource == model.ResourceTime:
		return fmt.Sprintf("TimeLimit=%d", limit.Value)
	case limit.Resource == model.ResourceNodes:
		return fmt.Sprintf("NumNodes=%d-%[1]d", limit.Value)
	case limit.Resource == model.ResourceCPUs && !limit.PerNode:
		return fmt.Sprintf("NumCPUs=%d NumTasks=%[1]d CPUsPerTask=1", limit.Value)
	case limit.Resource == model.ResourceMemory && limit.PerNode:
		return fmt.Sprintf("MinMemoryNode=%d", limit.Value)
	default:
		return ""
	}
}

func beforeReservation(job *model.DelayedJob, update string) []model.Advice {
	const margin = 5 * time.Minute // for the job to be changed and started
	show := model.Advice{Text: "See the reservations.", Command: "scontrol show reservation"}
	if job.Reservation == nil || job.Named {
		return []model.Advice{show}
	}
	if room := time.Until(job.Reservation.Start) - margin; room >= time.Minute {
		return []model.Advice{{
			Text:    "If it can finish before the reservation begins, shorten its time limit. It then needs only free nodes.",
			Command: update + fmt.Sprintf("TimeLimit=%d", room/time.Minute),
		}, show}
	}
	return []model.Advice{show}
}
