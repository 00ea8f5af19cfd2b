package verdict

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

var waitSummaries = map[model.DelayReason]string{
	model.DelayTurn:             "it waits its turn: other jobs come first, or use the nodes that it needs",
	model.DelayBeginTime:        "it waits for the start time that was set for it",
	model.DelayDependency:       "it waits for a job that it depends on",
	model.DelayUserHold:         "its owner holds it",
	model.DelayLimit:            "it waits for running jobs to end, which use up a limit",
	model.DelayReservation:      "it waits because of a reservation",
	model.DelayMaintenance:      "nodes that it needs are out of service for maintenance",
	model.DelayLicense:          "it waits for licenses",
	model.DelaySuspended:        "the scheduler has suspended it",
	model.DelayOther:            "it waits",
	model.DelayDependencyFailed: "its dependency can never be met",
	model.DelayLaunchFailed:     "it is held because it could not be launched",
	model.DelayAdminHold:        "an admin holds it",
	model.DelayOverLimit:        "it asks for more than a limit allows",
	model.DelayTooLarge:         "no nodes of its partition can meet its request",
	model.DelayNotAllowed:       "it may not use the account, QOS, partition or reservation that it names",
	model.DelayAllocationSpent:  "its allocation is spent",
	model.DelayPartitionClosed:  "its partition is closed",
	model.DelayNodesDown:        "nodes that it needs are out of service",
}

// summary names what stands in the job's way, as far as that is known.
func (c *WaitCase) summary() string {
	job := &c.Job
	plain := waitSummaries[job.Reason]
	switch other := c.failedDependency(); {
	case job.Reason == model.DelayOther && job.Down != "":
		return fmt.Sprintf("it waits for nodes; %s of its partition %s out of service, and others may be busy", c.down(), isOrAre(job.Down))
	case job.Reason == model.DelayOther, job.Reason == model.DelaySuspended:
		return strings.TrimSuffix(plain+": "+job.Text, ": ")
	case job.Limit != nil:
		return describeLimit(job.Reason, job.Limit)
	case other != nil && other.Cause == model.CauseNone:
		return fmt.Sprintf("%s: job %s is %s, and it needs another ending", plain, other.Job, other.State)
	case other != nil:
		return fmt.Sprintf("%s: job %s is %s (%s: %s)", plain, other.Job, other.State, other.Cause, other.Summary)
	case len(job.Dependencies) > 0:
		return plain + ": " + job.Dependencies[0].Condition
	case job.Reservation != nil && job.Named:
		return "it waits for room in its reservation, " + job.Reservation.Name
	case job.Reservation != nil && job.Attempt.TimeLimit > 0:
		return fmt.Sprintf("reservation %s takes nodes that it needs within its time limit of %s", job.Reservation.Name, human.Duration(job.Attempt.TimeLimit))
	case job.Reservation != nil:
		return fmt.Sprintf("reservation %s takes nodes that it needs, and it has no time limit", job.Reservation.Name)
	case job.Named:
		return fmt.Sprintf("it asks for %s, which %s out of service%s", c.down(), isOrAre(job.Down), forMaintenance(job))
	case job.Down != "":
		return fmt.Sprintf("it needs %s, and too few are left: %s %s out of service%s",
			human.Count(max(job.Attempt.NodeCount, 1), "node"), c.down(), isOrAre(job.Down), forMaintenance(job))
	case job.FailedOn != "":
		return plain + " on " + describeNodes(hostlist.Names(job.FailedOn))
	case job.Reason == model.DelayPartitionClosed:
		return fmt.Sprintf("its partition, %s, is closed", job.Attempt.Partition)
	case job.Reason == model.DelayLimit, job.Reason == model.DelayOverLimit, job.Reason == model.DelayAllocationSpent, job.Reason == model.DelayNotAllowed:
		return fmt.Sprintf("%s (%s)", plain, job.Text)
	default:
		return plain
	}
}

func (c *WaitCase) down() string { return describeNodes(hostlist.Names(c.Job.Down)) }

func isOrAre(nodes string) string {
	if strings.ContainsAny(nodes, "[,") {
		return "are"
	}
	return "is"
}

func forMaintenance(job *model.DelayedJob) string {
	if job.Reason == model.DelayMaintenance {
		return " for maintenance"
	}
	return ""
}

func describeLimit(reason model.DelayReason, l *model.Limit) string {
	limit := fmt.Sprintf("%s of %s is %s", l.Name, l.Owner, amountOf(l, l.Value))
	if l.Name == "" && l.PerNode {
		limit = fmt.Sprintf("%s has at most %s", l.Owner, amountOf(l, l.Value))
	} else if l.Name == "" {
		limit = fmt.Sprintf("%s has only %s", l.Owner, amountOf(l, l.Value))
	}
	asks := "it asks for " + amountOf(l, l.Request)
	if l.Request == 0 && !l.Minimum {
		asks = "it sets no bound of its own"
	}
	switch reason {
	case model.DelayLimit:
		text := "it waits for running jobs to end: " + limit
		if l.Used > 0 {
			text += ", with " + amountOf(l, l.Used) + " in use"
		}
		if l.Resource != model.ResourceJobs {
			text += ", and " + asks
		}
		return text
	case model.DelayAllocationSpent:
		return fmt.Sprintf("too little of its allocation is left: %s, with %s used, and %s", limit, amountOf(l, l.Used), asks)
	default:
		return asks + ", but " + limit
	}
}

func amountOf(l *model.Limit, n int64) string {
	unit := cmp.Or(map[string]string{
		model.ResourceJobs: "job", model.ResourceCPUs: "CPU", model.ResourceNodes: "node", model.ResourceGPUs: "GPU", model.ResourceMemory: "MiB",
	}[l.Resource], l.Resource)
	var text string
	switch {
	case l.Minutes:
		text = humanize.Comma(n) + " " + unit + "-minutes"
	case l.Resource == model.ResourceTime:
		text = human.Duration(time.Duration(n) * time.Minute)
	case l.Resource == model.ResourceMemory:
		text = human.Bytes(n<<20) + " of memory"
	case unit == l.Resource && unit != model.ResourceNodes:
		text = humanize.Comma(n) + " of " + unit
	default:
		if text = humanize.Comma(n) + " " + unit; n != 1 {
			text += "s"
		}
	}
	if l.PerNode {
		text += " on a node"
	}
	return text
}
