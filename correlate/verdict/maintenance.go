package verdict

import (
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// excuseMaintenance lifts the blame from the system for what planned work did.
func (a *analysis) excuseMaintenance(d *diagnosis) {
	if d.blame != model.BlameSystem || !a.attempt.Finished() {
		return
	}
	window := a.maintenanceOver(d)
	if window == nil && !a.plannedOutage(d) {
		return
	}
	d.summary += ", during maintenance"
	d.blame, d.maintenance, d.suspects, d.advice = model.BlameNone, true, nil, nil
	if window != nil {
		d.evidence = append(d.evidence, model.Evidence{
			Time: window.Start, Source: model.SourceNodeEvents, Node: window.Nodes,
			Text: "maintenance " + quote(window.Name) + " began",
		})
	}
}

// maintenanceOver returns the window that covers the failure's time and its
// suspects or, if it has none, any of its nodes.
func (a *analysis) maintenanceOver(d *diagnosis) *model.Maintenance {
	at := earliest(d.onset, a.attempt.End)
	for i := range a.Maintenance {
		window := &a.Maintenance[i]
		if at.Before(window.Start) || !window.End.IsZero() && at.After(window.End) {
			continue
		}
		nodes := a.ownNodes(hostlist.Names(window.Nodes))
		if window.Nodes == "" || len(nodes) > 0 && hasAll(nodes, d.suspects) {
			return window
		}
	}
	return nil
}

// plannedOutage reports whether every lost node was marked for maintenance
// first. A mark made afterwards is for the repair.
func (a *analysis) plannedOutage(d *diagnosis) bool {
	if d.cause != model.CauseNodeFailure || len(d.suspects) == 0 {
		return false
	}
	planned := a.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class == model.ReasonMaintenance && !e.Start.After(a.attempt.End.Add(time.Second)) && lastsUntil(e, a.attempt.End.Add(-slack))
	})
	return hasAll(nodesOf(planned), d.suspects)
}
