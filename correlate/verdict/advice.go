package verdict

import (
	"slices"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// advice puts first whether a plain resubmit will help, where it will; and last where it will not.
func (q *inquiry) advice(t *theory) []model.Advice {
	advice := []model.Advice{}
	switch {
	case !q.attempt.Finished():
		if t.cause != model.CauseNone || t.incident != nil {
			advice = append(advice, model.Advice{Text: "Check whether it still makes progress. If not, cancel it: it is using up its allocation."})
		}
		return append(advice, t.advice...)
	case t.blame == model.BlameSystem || t.maintenance || t.cause == model.CausePreempted:
		advice = append(advice, q.resubmission(t))
		return slices.Concat(advice, beyondResubmitting(t.advice), q.forAdmins(t))
	case q.Next != nil && q.Next.Clean():
		if t.cause != model.CauseNone {
			advice = append(advice, q.resubmission(t))
		}
		return advice
	}
	advice = append(advice, t.advice...)
	if q.attempt.Ending == model.EndingCompleted && t.cause != model.CauseNone {
		advice = append(advice, model.Advice{Text: "Check its results, and make the script stop when a step fails.", Command: "set -e"})
	}
	if warning := noUseResubmitting(t); warning != "" {
		advice = append(advice, model.Advice{Text: warning})
	}
	return advice
}

// beyondResubmitting drops a rule's general word on resubmitting, which yields to the one for this very case.
func beyondResubmitting(advice []model.Advice) []model.Advice {
	var rest []model.Advice
	for _, item := range advice {
		if strings.HasPrefix(item.Text, "Resubmit") {
			_, item.Text, _ = strings.Cut(item.Text, ". ")
		}
		if item.Text != "" {
			rest = append(rest, item)
		}
	}
	return rest
}

func noUseResubmitting(t *theory) string {
	switch {
	case t.blame != model.BlameUser || t.confidence == model.ConfidenceLow:
		return ""
	case slices.ContainsFunc(t.advice, func(a model.Advice) bool { return strings.Contains(strings.ToLower(a.Text), "resubmit") }):
		return ""
	default:
		return "A plain resubmit will probably fail the same way."
	}
}

func (q *inquiry) resubmission(t *theory) model.Advice {
	switch {
	case q.Next != nil && q.Next.Clean():
		return model.Advice{Text: "Nothing: the job ran again, and completed."}
	case q.Next != nil && q.Next.Finished():
		return model.Advice{Text: "The job ran again: see its next attempt."}
	case q.Next != nil && !q.Next.Start.IsZero():
		return model.Advice{Text: "Nothing: the job is running again."}
	case q.Next != nil || q.attempt.Ending == model.EndingRequeued:
		return model.Advice{Text: "The job is back in the queue. If it is held there, release it or ask an admin to."}
	case t.maintenance:
		return model.Advice{Text: "Resubmit as it is, once the maintenance is over."}
	case t.cause == model.CausePreempted:
		return model.Advice{Text: "Resubmit as it is. To lose less next time, save its state as it runs, or use a queue that is not preempted."}
	case t.incident != nil && t.incident.Status == model.IncidentResolved:
		return model.Advice{Text: "Resubmit as it is. The fault is over."}
	case t.cause == model.CauseFilesystem || t.incident != nil && t.incident.Kind == model.IncidentService:
		return model.Advice{Text: "Resubmit as it is, once the service works again. Check any file that the job was writing."}
	}
	broken := t.suspects
	if t.incident != nil && t.incident.Nodes != "" {
		broken = hostlist.Names(t.incident.Nodes) // the job may get any of them next time
	}
	return q.avoiding(broken)
}

// avoiding advises to exclude only those of the broken nodes that still take jobs.
func (q *inquiry) avoiding(broken []string) model.Advice {
	inService := slices.DeleteFunc(slices.Clone(broken), q.OutOfService.Has)
	switch {
	case len(broken) == 0:
		return model.Advice{Text: "Resubmit as it is."}
	case len(inService) > 0:
		text := "Resubmit, and avoid " + describeNodes(inService) + ", which the scheduler still gives to jobs."
		if q.returned(inService) {
			text = "Resubmit. The scheduler has taken " + describeNodes(inService) + " back into service; to be safe, add this option."
		}
		return model.Advice{Text: text, Command: q.spell(func(d model.Dialect) string { return d.Exclude(hostlist.Compress(inService)) })}
	case len(broken) == 1:
		return model.Advice{Text: "Resubmit as it is. " + broken[0] + " is out of service, so there is no need to avoid it."}
	default:
		return model.Advice{Text: "Resubmit as it is. The broken nodes are out of service, so there is no need to avoid them."}
	}
}

// returned reports whether all of the nodes have come back from an outage since the attempt, and so may be mended.
func (q *inquiry) returned(nodes []string) bool {
	back := q.eventsWhere(func(e *model.NodeEvent) bool { return e.End.After(q.attempt.End) })
	return hasAll(nodesOf(back), nodes)
}

// forAdmins points to suspects that nobody seems to know of: no incident has them, and they never left service.
func (q *inquiry) forAdmins(t *theory) []model.Advice {
	if t.incident != nil || len(t.suspects) == 0 {
		return nil
	}
	noticed := hostlist.NewSet(nodesOf(q.Events)...)
	unnoticed := slices.DeleteFunc(slices.Clone(t.suspects), func(node string) bool { return noticed.Has(node) || q.OutOfService.Has(node) })
	if len(unnoticed) == 0 {
		return nil
	}
	return []model.Advice{{
		Text:    "Tell the admins about " + describeNodes(unnoticed) + ".",
		Command: q.spell(func(d model.Dialect) string { return d.ShowNodes(hostlist.Compress(unnoticed)) }),
	}}
}

// spell returns a command in the scheduler's words, if they are known.
func (q *inquiry) spell(command func(model.Dialect) string) string {
	if q.Dialect == nil {
		return ""
	}
	return command(q.Dialect)
}
