package verdict

import (
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// excuseMaintenance lifts the blame from the system for what planned work did.
func (q *inquiry) excuseMaintenance(t *theory) {
	if t.blame != model.BlameSystem || !q.attempt.Finished() {
		return
	}
	window := q.maintenanceOver(t)
	if window == nil && !q.plannedOutage(t) {
		return
	}
	t.summary += ", during maintenance"
	t.blame, t.maintenance, t.suspects, t.advice = model.BlameNone, true, nil, nil
	if window != nil {
		t.evidence = append(t.evidence, model.Evidence{
			Time: window.Start, Source: model.SourceNodeEvents, Node: window.Nodes,
			Text: "maintenance " + quote(window.Name) + " began",
		})
	}
}

// maintenanceOver returns the window that covers the failure's time and its
// suspects or, if it has none, any of its nodes.
func (q *inquiry) maintenanceOver(t *theory) *model.Maintenance {
	at := earliest(t.onset, q.attempt.End)
	for i := range q.Maintenance {
		window := &q.Maintenance[i]
		if at.Before(window.Start) || !window.End.IsZero() && at.After(window.End) {
			continue
		}
		nodes := q.ownNodes(hostlist.Names(window.Nodes))
		if window.Nodes == "" || len(nodes) > 0 && hasAll(nodes, t.suspects) {
			return window
		}
	}
	return nil
}

// plannedOutage reports whether every lost node was marked for maintenance
// first. A mark made afterwards is for the repair.
func (q *inquiry) plannedOutage(t *theory) bool {
	if t.cause != model.CauseNodeFailure || len(t.suspects) == 0 {
		return false
	}
	planned := q.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class == model.ReasonMaintenance && !e.Start.After(q.attempt.End.Add(time.Second)) && lastsUntil(e, q.attempt.End.Add(-slack))
	})
	return hasAll(nodesOf(planned), t.suspects)
}
