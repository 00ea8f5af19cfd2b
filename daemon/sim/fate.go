package sim

import (
	"fmt"
	"strconv"
	"time"

	"inquest/internal/model"
)

// fate is how a job ends.
type fate uint8

const (
	succeeds fate = iota
	raises
	segfaults
	busError
	missingCommand
	diesSilently
	cutOff
	collectiveTimesOut
	staleHandle
	lostStorage
	fillsQuota
	outgrowsGPU
	outgrowsMemory
	timesOut
	isCancelled
	losesNode
	brokenImport
	missingLibrary
	noLicence
	fillsTmp
	missingInput
	gpuError
	mpiCannotStart
	unknownError
	isPreempted
	isTerminated
	fates
)

func (f fate) atLaunch() bool {
	return f == missingCommand || f == brokenImport || f == missingLibrary || f == noLicence || f == mpiCannotStart
}

// odds gives some fates a probability each.
type odds [fates]float64

func (c *Cluster) pick(o odds) (picked fate) {
	draw := c.random.Float64()
	for f, chance := range o {
		if chance > 0 && draw >= 0 {
			picked, draw = fate(f), draw-chance
		}
	}
	return picked
}

// record is how the two schedulers account for an ending.
type record struct {
	ending           model.Ending
	slurm, lsfRemark string
	exit             model.Exit
}

func recordOf(j *job) record {
	failed := func(code int) record {
		return record{ending: model.EndingFailed, slurm: "FAILED", exit: model.Exit{Code: code}}
	}
	switch {
	case j.hangs || j.fate == timesOut:
		return record{model.EndingTimeLimit, "TIMEOUT", "TERM_RUNLIMIT", model.Exit{}}
	case j.fate == succeeds:
		return record{ending: model.EndingCompleted, slurm: "COMPLETED"}
	case j.fate == isCancelled:
		return record{model.EndingCancelled, "CANCELLED", "TERM_OWNER", model.Exit{}}
	case j.fate == outgrowsMemory:
		return record{model.EndingMemoryLimit, "OUT_OF_MEMORY", "TERM_MEMLIMIT", model.Exit{}}
	case j.fate == losesNode:
		return record{model.EndingNodeLost, "NODE_FAIL", "TERM_ZOMBIE", model.Exit{Code: 1}}
	case j.fate == isPreempted:
		return record{model.EndingPreempted, "PREEMPTED", "TERM_PREEMPT", model.Exit{}}
	case j.fate == isTerminated:
		return failed(143)
	case j.fate == segfaults:
		return failed(139)
	case j.fate == busError:
		return failed(135)
	case j.fate == missingCommand || j.fate == missingLibrary:
		return failed(127)
	default:
		return failed(1)
	}
}

const (
	cpusPerNode   = 128
	gpusPerNode   = 4
	memoryPerNode = 224 << 30
)

// attempt is the scheduler's record of a job.
func (c *Cluster) attempt(j *job, finished bool) model.Attempt {
	a := model.Attempt{
		ID: j.id, Cluster: c.site.Name, Scheduler: c.site.Scheduler, Job: c.jobName(j), Family: j.family, Name: j.name,
		User: model.Actor{Name: j.user.name, UID: j.user.uid, HasUID: true}, Account: j.user.account, Partition: "standard",
		State: "RUNNING", Ending: model.EndingUnfinished,
		Submit: stamp(j.submit), Start: stamp(j.start), TimeLimit: time.Duration(j.limit) * time.Second,
		Nodes: c.hostlist(j.nodes), NodeCount: j.size, CPUs: j.size * cpusPerNode * j.slots / slots,
		Memory: model.Memory{Request: int64(j.size) * memoryPerNode},
		Output: model.OutputPaths{Files: []string{c.outputPath(j)}},
	}
	if j.user.gpus {
		a.Partition, a.GPUs = "gpu", j.size*gpusPerNode
	}
	if j.pool != nil {
		a.Partition = j.pool.partition
	}
	if finished {
		r := recordOf(j)
		a.State, a.Ending, a.Exit, a.End = r.slurm, r.ending, r.exit, stamp(j.end)
		a.Exit.Known = true
		a.Memory.Peak = memoryPerNode / 100 * (10 + j.raw%60)
		if r.ending == model.EndingMemoryLimit {
			a.Memory.Peak = memoryPerNode
		}
		if r.ending == model.EndingCancelled {
			a.CancelledBy = a.User
		}
	}
	if c.site.Scheduler == model.LSF {
		asLSF(&a, recordOf(j))
	}
	return a
}

func asLSF(a *model.Attempt, r record) {
	switch a.Ending {
	case model.EndingUnfinished:
		a.State = "RUN"
	case model.EndingCompleted:
		a.State = "DONE"
	default:
		a.State, a.Remark = "EXIT", r.lsfRemark
		if !a.Exit.Failed() {
			a.Exit.Code = 130 // LSF interrupts first
		}
	}
}

func (c *Cluster) jobName(j *job) string {
	switch {
	case j.index == 0:
		return strconv.FormatInt(j.family, 10)
	case c.site.Scheduler == model.LSF:
		return fmt.Sprintf("%d[%d]", j.family, j.index)
	default:
		return fmt.Sprintf("%d_%d", j.family, j.index)
	}
}

func (c *Cluster) nodeState(availability model.Availability) string {
	words := map[model.Availability][2]string{
		model.NodeInService: {"IDLE", "ok"}, model.NodeDrained: {"DRAIN", "closed_Adm"}, model.NodeDown: {"DOWN*", "unavail"},
	}[availability]
	if c.site.Scheduler == model.LSF {
		return words[1]
	}
	return words[0]
}
