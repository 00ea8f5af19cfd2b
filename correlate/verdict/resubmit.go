package verdict

import (
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

func (a *analysis) resubmission(d *diagnosis) model.Advice {
	switch {
	case a.Next != nil && a.Next.Clean():
		return model.Advice{Text: "Nothing: the job ran again, and completed."}
	case a.Next != nil && a.Next.Finished():
		return model.Advice{Text: "The job ran again: see its next attempt."}
	case a.Next != nil && !a.Next.Start.IsZero():
		return model.Advice{Text: "Nothing: the job is running again."}
	case a.requeued():
		return model.Advice{Text: "The job is back in the queue. If it is held there, release it or ask an admin to."}
	case d.maintenance:
		return model.Advice{Text: "Resubmit as it is, once the maintenance is over."}
	case d.cause == model.CausePreempted:
		return model.Advice{Text: "Resubmit as it is. To lose less next time, save its state as it runs, or use a queue that is not preempted."}
	case d.incident != nil && d.incident.Status == model.IncidentResolved:
		return model.Advice{Text: "Resubmit as it is. The fault is over."}
	case d.cause == model.CauseFilesystem || d.incident != nil && d.incident.Kind == model.IncidentService:
		return model.Advice{Text: "Resubmit as it is, once the service works again. Check any file that the job was writing."}
	}
	broken := d.suspects
	if d.incident != nil && d.incident.Nodes != "" {
		broken = hostlist.Names(d.incident.Nodes) // the job may get any of them next time
	}
	return a.avoiding(broken)
}

// avoiding advises to exclude only those of the broken nodes that still take jobs.
func (a *analysis) avoiding(broken []string) model.Advice {
	inService := slices.DeleteFunc(slices.Clone(broken), a.OutOfService.Has)
	switch {
	case len(broken) == 0:
		return model.Advice{Text: "Resubmit as it is."}
	case len(inService) > 0:
		text := "Resubmit, and avoid " + describeNodes(inService) + ", which the scheduler still gives to jobs."
		if a.returned(inService) {
			text = "Resubmit. The scheduler has taken " + describeNodes(inService) + " back into service; to be safe, add this option."
		}
		return model.Advice{Text: text, Command: a.command(func(dialect model.Dialect) string { return dialect.Exclude(hostlist.Compress(inService)) })}
	case len(broken) == 1:
		return model.Advice{Text: "Resubmit as it is. " + broken[0] + " is out of service, so there is no need to avoid it."}
	default:
		return model.Advice{Text: "Resubmit as it is. The broken nodes are out of service, so there is no need to avoid them."}
	}
}

// returned reports whether all of the nodes have come back from an outage since the attempt, and so may be mended.
func (a *analysis) returned(nodes []string) bool {
	back := a.eventsWhere(func(e *model.NodeEvent) bool { return e.End.After(a.attempt.End) })
	return hasAll(nodesOf(back), nodes)
}

// forAdmins points to suspects that nobody seems to know of: no incident has them, and they never left service.
func (a *analysis) forAdmins(d *diagnosis) []model.Advice {
	if d.incident != nil || len(d.suspects) == 0 {
		return nil
	}
	noticed := hostlist.NewSet(nodesOf(a.Events)...)
	unnoticed := slices.DeleteFunc(slices.Clone(d.suspects), func(node string) bool { return noticed.Has(node) || a.OutOfService.Has(node) })
	if len(unnoticed) == 0 {
		return nil
	}
	return []model.Advice{{
		Text:    "Tell the admins about " + describeNodes(unnoticed) + ".",
		Command: a.command(func(dialect model.Dialect) string { return dialect.ShowNodes(hostlist.Compress(unnoticed)) }),
	}}
}
