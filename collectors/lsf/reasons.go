package lsf

import (
	"fmt"
	"strings"
	"time"

	"inquest/internal/model"
)

// initiator is who ended a job on purpose.
type initiator int

const (
	nobody initiator = iota
	owner
	admin
)

// reason is one of LSF's termination reasons.
type reason struct {
	name    string
	ending  model.Ending
	by      initiator
	meaning string
}

// The values of exitInfo that need more than the table says.
const (
	termRunLimit    = 5
	termDeadline    = 6
	termCPULimit    = 12
	termMemLimit    = 16
	termRemoveHung  = 26
	termPreExecFail = 28
)

// reasons is indexed by exitInfo.
var reasons = [...]reason{
	0:  {"", model.EndingFailed, nobody, ""},
	1:  {"TERM_PREEMPT", model.EndingPreempted, nobody, "killed to make room for a job of higher priority"},
	2:  {"TERM_WINDOW", model.EndingPreempted, nobody, "killed when its queue's run window closed"},
	3:  {"TERM_LOAD", model.EndingPreempted, nobody, "killed when the host's load passed a threshold"},
	4:  {"TERM_OTHER", model.EndingRequeued, nobody, "a waiting member of a chunk job, killed and requeued when it was switched to another queue"},
	5:  {"TERM_RUNLIMIT", model.EndingTimeLimit, nobody, "killed at its run time limit"},
	6:  {"TERM_DEADLINE", model.EndingTimeLimit, nobody, "killed at its deadline (bsub -t)"},
	7:  {"TERM_PROCESSLIMIT", model.EndingResourceLimit, nobody, "killed at its limit of processes (bsub -p)"},
	8:  {"TERM_FORCE_OWNER", model.EndingCancelled, owner, "removed by its owner, with no time to clean up"},
	9:  {"TERM_FORCE_ADMIN", model.EndingCancelled, admin, "removed by an administrator, with no time to clean up"},
	10: {"TERM_REQUEUE_OWNER", model.EndingRequeued, owner, "killed and requeued by its owner"},
	11: {"TERM_REQUEUE_ADMIN", model.EndingRequeued, admin, "killed and requeued by an administrator"},
	12: {"TERM_CPULIMIT", model.EndingTimeLimit, nobody, "killed at its CPU time limit (bsub -c)"},
	13: {"TERM_CHKPNT", model.EndingCancelled, nobody, "killed after it was checkpointed"},
	14: {"TERM_OWNER", model.EndingCancelled, owner, "killed by its owner"},
	15: {"TERM_ADMIN", model.EndingCancelled, admin, "killed by an administrator"},
	16: {"TERM_MEMLIMIT", model.EndingMemoryLimit, nobody, "killed at its memory limit"},
	17: {"TERM_EXTERNAL_SIGNAL", model.EndingFailed, nobody, "killed by a signal that LSF did not send"},
	18: {"TERM_RMS", model.EndingFailed, nobody, "ended by an error of the RMS resource manager"},
	19: {"TERM_ZOMBIE", model.EndingNodeLost, nobody, "ended while LSF could not reach its host"},
	20: {"TERM_SWAP", model.EndingMemoryLimit, nobody, "killed at its swap limit (bsub -v)"},
	21: {"TERM_THREADLIMIT", model.EndingResourceLimit, nobody, "killed at its limit of threads (bsub -T)"},
	22: {"TERM_SLURM", model.EndingNodeLost, nobody, "ended by a node failure in the Slurm beneath LSF"},
	23: {"TERM_BUCKET_KILL", model.EndingCancelled, nobody, "killed with bkill -b"},
	24: {"TERM_CTRL_PID", model.EndingFailed, nobody, "ended when its controlling process died"},
	25: {"TERM_CWD_NOTEXIST", model.EndingSetupFailed, nobody, "its working directory is missing or closed to it on the execution host"},
	26: {"TERM_REMOVE_HUNG_JOB", model.EndingNodeLost, nobody, "removed as hung: its host stayed unavailable, or it outlived its run time limit"},
	27: {"TERM_ORPHAN_SYSTEM", model.EndingCancelled, nobody, "removed because its dependency can never be met"},
	28: {"TERM_PRE_EXEC_FAIL", model.EndingLaunchFailed, nobody, "its pre-execution command failed too often"},
	29: {"TERM_DATA", model.EndingFailed, nobody, "staging its data failed"},
	30: {"TERM_MC_RECALL", model.EndingRequeued, nobody, "recalled from the cluster that it was forwarded to"},
	31: {"TERM_REQUEUE_RC", model.EndingPreempted, nobody, "killed and requeued when the cloud reclaimed its host"},
	32: {"TERM_CSM_ALLOC", model.EndingLaunchFailed, nobody, "CSM could not allocate its hosts"},
	33: {"TERM_KUBE", model.EndingFailed, nobody, "ended through Kubernetes"},
	34: {"TERM_RC", model.EndingPreempted, nobody, "killed when the cloud reclaimed its host"},
}

// reasonNumber returns the exitInfo of a text such as "TERM_OWNER: job killed by owner", or 0.
func reasonNumber(text string) int64 {
	name, _, _ := strings.Cut(text, ":")
	for number, r := range reasons {
		if r.name == name {
			return int64(number)
		}
	}
	return 0
}

// describeEnding sets how an attempt ended, given its hosts, times and limit.
func (r *finishRecord) describeEnding(attempt *model.Attempt) {
	why := reason{ending: model.EndingFailed, name: fmt.Sprintf("exitInfo %d", r.reason), meaning: "a reason that inquest does not know"}
	if r.reason >= 0 && r.reason < int64(len(reasons)) {
		why = reasons[r.reason]
	}
	if why.name != "" {
		attempt.Remark = why.name + ": " + why.meaning
	}
	// The status decides: SUCCESS_EXIT_VALUES can make any exit code a success.
	if r.status&statusExit == 0 {
		attempt.State, attempt.Ending = "DONE", model.EndingCompleted
		if r.status&statusPostFailed != 0 && why.name == "" {
			attempt.Remark = "its post-execution command failed"
		}
		return
	}
	attempt.State, attempt.Ending = "EXIT", why.ending
	attempt.Requeued = strings.HasPrefix(why.name, "TERM_REQUEUE_")
	switch why.by {
	case owner:
		attempt.CancelledBy = attempt.User
	case admin:
		attempt.CancelledBy = model.Actor{Admin: true}
	case nobody:
	}
	switch {
	case r.reason == termRunLimit && attempt.TimeLimit == 0: // the queue's limit, which is not logged
		attempt.TimeLimit = attempt.RunTime().Truncate(time.Minute)
	case r.reason == termDeadline, r.reason == termCPULimit:
		attempt.TimeLimit = 0 // the run time limit is not the one that it met
	case r.reason == termRemoveHung && attempt.TimeLimit > 0 && attempt.RunTime() >= attempt.TimeLimit:
		attempt.Ending = model.EndingTimeLimit
	case r.reason == termPreExecFail && r.ownPreExec:
		attempt.Ending = model.EndingFailed // the command may be the user's, from bsub -E
	}
	if attempt.Ending == model.EndingNodeLost && attempt.NodeCount == 1 {
		attempt.FailedNode = attempt.Nodes
	}
}
