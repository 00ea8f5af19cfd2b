package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"inquest/internal/human"
	"inquest/internal/model"
)

// DelayTitle heads a group of blocked or stopped jobs.
func DelayTitle(reason model.DelayReason) string {
	return cmp.Or(map[model.DelayReason]string{
		model.DelayLaunchFailed:     "Held after a failed launch",
		model.DelayNodesDown:        "Needs nodes that are out of service",
		model.DelayPartitionClosed:  "In a closed partition",
		model.DelayAdminHold:        "Held by an admin",
		model.DelayDependencyFailed: "Dependency can never be met",
		model.DelayOverLimit:        "Request is over a limit",
		model.DelayTooLarge:         "Request is too large for the nodes",
		model.DelayNotAllowed:       "Account, QOS or reservation is not allowed",
		model.DelayAllocationSpent:  "Allocation is spent",
		model.DelayAfterError:       "Stopped after an error",
		model.DelayOutputStopped:    "Output has stopped",
	}[reason], string(reason))
}

// Holding says what jobs ask for or, if they have stopped, what they hold and have used since.
func Holding(h model.Holding, stopped bool) string {
	var sizes []string
	if h.Nodes > 0 {
		sizes = append(sizes, human.Count(h.Nodes, "node"))
	}
	if h.GPUs > 0 {
		sizes = append(sizes, humanize.Comma(int64(h.GPUs))+" "+english.PluralWord(h.GPUs, "GPU", "GPUs"))
	}
	switch size := strings.Join(sizes, " and "); {
	case size == "":
		return ""
	case !stopped:
		return "asking for " + size
	case h.GPUs > 0:
		return fmt.Sprintf("holding %s; %s node-hours and %s GPU-hours used since", size, human.Hours(h.NodeHours), human.Hours(h.GPUHours))
	default:
		return fmt.Sprintf("holding %s; %s node-hours used since", size, human.Hours(h.NodeHours))
	}
}

// Outlook says since when a job waits or has stopped, and what will become of it.
func Outlook(d *model.Delay, zone *time.Location) string {
	text := "since " + Time(d.Since, zone)
	switch {
	case d.Reason.Stopped():
		return text + ", " + Holding(d.Holding, true)
	case d.ClearsByItself == nil:
		text += "; it is not known whether this clears by itself"
	case *d.ClearsByItself:
		text += "; this clears by itself"
	default:
		text += "; it will not start unless someone acts"
	}
	if d.ExpectedStart != nil {
		text += "; the scheduler expects it to start at " + Time(*d.ExpectedStart, zone)
	}
	return text
}

func (p *page) delay(d *model.Delay) {
	switch {
	case d == nil:
	case d.Reason.Stopped():
		p.line("Stopped %s", Outlook(d, p.zone))
	default:
		p.line("Waiting %s", Outlook(d, p.zone))
	}
}
