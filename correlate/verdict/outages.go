package verdict

import (
	"cmp"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// An outage is the events that share a reason. One outage is often on record
// twice, as observed and in the history, and on many nodes.
type outage struct {
	first     model.NodeEvent
	nodes     hostlist.Set
	down      bool
	onSuspect bool // it is on a suspect
}

func (a *analysis) eventEvidence(d *diagnosis) []model.Evidence {
	var list []model.Evidence
	for _, o := range a.outages(d) {
		nodes := o.nodes.Sorted()
		list = append(list, model.Evidence{
			Time: o.first.Start, Source: model.SourceNodeEvents, Node: hostlist.Compress(nodes),
			Text: describeNodes(nodes) + " " + o.describe() + o.caveat(d),
		})
	}
	return list
}

// outages returns those that a reader should know of, the suspects' first.
func (a *analysis) outages(d *diagnosis) []*outage {
	if len(a.Events) == 0 {
		return nil
	}
	suspects := hostlist.NewSet(d.suspects...)
	events := a.eventsWhere(func(e *model.NodeEvent) bool {
		overBefore := e.Start.Before(a.attempt.Start) && !e.End.IsZero() && !e.End.After(a.attempt.Start)
		later := a.attempt.Finished() && e.Start.After(a.attempt.End.Add(time.Second)) && e.Class != model.ReasonCleanup
		return !overBefore && e.Class != model.ReasonPowerSaving && (!later || suspects.Has(e.Node) || d.blame == model.BlameUnknown)
	})
	slices.SortFunc(events, func(a, b model.NodeEvent) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Node, b.Node), cmp.Compare(a.Reason, b.Reason))
	})
	var outages []*outage
	byReason := map[string]*outage{}
	for _, e := range events {
		o := byReason[e.Reason]
		if o == nil {
			o = &outage{first: e, nodes: hostlist.NewSet()}
			byReason[e.Reason], outages = o, append(outages, o)
		}
		o.nodes.Add(e.Node)
		o.down = o.down || e.Availability == model.NodeDown
		o.onSuspect = o.onSuspect || suspects.Has(e.Node)
	}
	onSuspect := slices.DeleteFunc(slices.Clone(outages), func(o *outage) bool { return !o.onSuspect })
	outages = slices.Concat(onSuspect, slices.DeleteFunc(outages, func(o *outage) bool { return o.onSuspect }))
	return outages[:min(len(outages), MaxEventReasons)]
}

func (o *outage) describe() string {
	text := "drained"
	if o.down {
		text = "down"
	}
	// The history credits a drain to the scheduler, whoever asked for it.
	byHand := o.first.Class == model.ReasonOther || o.first.Class == model.ReasonMaintenance
	if o.first.By != "" && byHand && (o.first.Observed || o.down) {
		text += " by " + o.first.By
		if o.down {
			text = "set " + text
		}
	}
	if o.first.Reason != "" {
		text += ": " + quote(o.first.Reason)
	}
	return text
}

// caveat keeps a reader from taking an overlap for the cause.
func (o *outage) caveat(d *diagnosis) string {
	switch {
	case o.onSuspect || d.maintenance:
		return ""
	case o.first.Class == model.ReasonCleanup:
		return " (an effect of a job's end, not its cause)"
	case o.down:
		return " (nothing ties this to the job)"
	default:
		return " (a drain lets running jobs finish)"
	}
}

func quote(text string) string { return `"` + text + `"` }
