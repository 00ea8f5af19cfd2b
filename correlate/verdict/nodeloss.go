package verdict

import (
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// noticeDelay is how long a scheduler may take to notice a dead node. The
// node's peers often notice first, and the job has failed by then.
const noticeDelay = 7 * time.Minute

func (a *analysis) eventsWhere(keep func(*model.NodeEvent) bool) []model.NodeEvent {
	var events []model.NodeEvent
	for i := range a.Events {
		if keep(&a.Events[i]) {
			events = append(events, a.Events[i])
		}
	}
	return events
}

func nodesOf(events []model.NodeEvent) []string {
	nodes := hostlist.NewSet()
	for i := range events {
		nodes.Add(events[i].Node)
	}
	return nodes.Sorted()
}

func died(e *model.NodeEvent) bool {
	return e.Class == model.ReasonNotResponding || e.Class == model.ReasonRebooted
}

func lastsUntil(e *model.NodeEvent, t time.Time) bool { return e.End.IsZero() || !e.End.Before(t) }

// downAtEnd returns the events of nodes that were lost as the attempt ended.
func (a *analysis) downAtEnd() []model.NodeEvent {
	return a.eventsWhere(func(e *model.NodeEvent) bool {
		down := died(e) || e.Availability == model.NodeDown && e.Class != model.ReasonPowerSaving
		return down && within(e.Start, a.attempt.Start, a.attempt.End.Add(slack)) && lastsUntil(e, a.attempt.End.Add(-slack))
	})
}

// nodeLoss explains an attempt that the scheduler ended for a lost node.
func (a *analysis) nodeLoss() *diagnosis {
	down := a.downAtEnd()
	d := diagnose(model.CauseNodeFailure, model.ConfidenceHigh, "one of its nodes was lost, but the records do not say which")
	d.suspects = a.lostNodes(down)
	if len(d.suspects) > 0 {
		d.summary = describeNodes(d.suspects) + " " + howLost(down)
	}
	return d
}

// lostNodes never counts the node that announces the failure: that one lives.
func (a *analysis) lostNodes(down []model.NodeEvent) []string {
	lost := hostlist.NewSet(nodesOf(down)...)
	for _, part := range a.parts() {
		lost.Add(listOf(part.FailedNode)...)
	}
	if a.reading.Cause == model.CauseNodeFailure || len(lost) == 0 {
		lost.Add(a.ownNodes(a.reading.Suspects)...)
	}
	if len(lost) > 0 {
		return lost.Sorted()
	}
	if only := a.onlyNode(); only != "" {
		return listOf(only)
	}
	// A drained node that goes down is still recorded as drained.
	return nodesOf(a.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class != model.ReasonCleanup && e.Class != model.ReasonPowerSaving && a.nearEnd(e.Start, 0, time.Second)
	}))
}

func howLost(events []model.NodeEvent) string {
	has := func(class model.ReasonClass) bool {
		return slices.ContainsFunc(events, func(e model.NodeEvent) bool { return e.Class == class })
	}
	switch {
	case has(model.ReasonRebooted):
		return "rebooted under the job"
	case has(model.ReasonNotResponding):
		return "stopped responding"
	case len(events) > 0:
		return "went down under the job"
	default:
		return "was lost under the job"
	}
}

// weighDeadPeer sees whether a failure followed from a node's death that the
// scheduler noticed only later. The node that reported the script's exit was alive.
func (a *analysis) weighDeadPeer(d *diagnosis) *diagnosis {
	if d.cause != model.CauseNodeFailure && !d.canFollow(model.CauseNodeFailure) {
		return d
	}
	// Where the job shows no trouble with its peers, only their timing links the two.
	coincidence := d.cause == model.CauseUnknown || d.cause == model.CauseAppError
	if coincidence && (a.attempt.RunTime() < slack || a.reading.Cause != model.CauseNone) {
		return d
	}
	alive := a.scriptNode()
	dead := a.eventsWhere(func(e *model.NodeEvent) bool {
		if e.Start.After(a.attempt.End) {
			return died(e) && e.Node != alive && a.nearEnd(e.Start, 0, noticeDelay)
		}
		return died(e) && e.Start.After(a.attempt.Start) && lastsUntil(e, a.attempt.End.Add(-slack))
	})
	if len(dead) == 0 {
		return d
	}
	loss := deadNodes(dead)
	loss.reporter, loss.rule, loss.onset = d.reporter, d.rule, earliest(d.onset, loss.onset)
	if slices.ContainsFunc(d.suspects, func(node string) bool { return slices.Contains(loss.suspects, node) }) {
		loss.confidence = model.ConfidenceHigh
	}
	if coincidence {
		loss.confidence, loss.weak = model.ConfidenceLow, true
		loss.summary += " at about the time that the job failed"
	}
	if d.cause == model.CauseFabric {
		loss.summary += ", and the network errors followed from that"
	}
	return loss
}

// stuckOnDeadNode explains a job that was stopped while a node of it had long been dead, or is nil.
func (a *analysis) stuckOnDeadNode() *diagnosis {
	dead := a.eventsWhere(func(e *model.NodeEvent) bool {
		return died(e) && e.Start.After(a.attempt.Start) && e.Start.Before(a.attempt.End) && lastsUntil(e, a.attempt.End)
	})
	if len(dead) > 0 {
		return deadNodes(dead)
	}
	return nil
}

func deadNodes(events []model.NodeEvent) *diagnosis {
	nodes := nodesOf(events)
	d := diagnose(model.CauseNodeFailure, model.ConfidenceMedium, describeNodes(nodes)+" "+howLost(events))
	d.suspects = nodes
	for i := range events {
		d.onset = earliest(d.onset, events[i].Start)
	}
	return d
}

// earliest returns the earlier of two times, of which either may be unknown.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
