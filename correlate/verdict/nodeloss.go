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

func (q *inquiry) eventsWhere(keep func(*model.NodeEvent) bool) []model.NodeEvent {
	var events []model.NodeEvent
	for i := range q.Events {
		if keep(&q.Events[i]) {
			events = append(events, q.Events[i])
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
func (q *inquiry) downAtEnd() []model.NodeEvent {
	return q.eventsWhere(func(e *model.NodeEvent) bool {
		down := died(e) || e.Availability == model.NodeDown && e.Class != model.ReasonPowerSaving
		return down && within(e.Start, q.attempt.Start, q.attempt.End.Add(slack)) && lastsUntil(e, q.attempt.End.Add(-slack))
	})
}

// nodeLoss explains an attempt that the scheduler ended for a lost node.
func (q *inquiry) nodeLoss() *theory {
	down := q.downAtEnd()
	t := newTheory(model.CauseNodeFailure, model.ConfidenceHigh, "one of its nodes was lost, but the records do not say which")
	t.suspects = q.lostNodes(down)
	if len(t.suspects) > 0 {
		t.summary = describeNodes(t.suspects) + " " + howLost(down)
	}
	return t
}

// lostNodes never counts the node that announces the failure: that one lives.
func (q *inquiry) lostNodes(down []model.NodeEvent) []string {
	lost := hostlist.NewSet(nodesOf(down)...)
	for _, part := range q.parts() {
		lost.Add(listOf(part.FailedNode)...)
	}
	if q.reading.Cause == model.CauseNodeFailure || len(lost) == 0 {
		lost.Add(q.ownNodes(q.reading.Suspects)...)
	}
	if len(lost) > 0 {
		return lost.Sorted()
	}
	if only := q.onlyNode(); only != "" {
		return listOf(only)
	}
	// A drained node that goes down is still recorded as drained.
	return nodesOf(q.eventsWhere(func(e *model.NodeEvent) bool {
		return e.Class != model.ReasonCleanup && e.Class != model.ReasonPowerSaving && q.nearEnd(e.Start, 0, time.Second)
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
func (q *inquiry) weighDeadPeer(t *theory) *theory {
	if t.cause != model.CauseNodeFailure && !t.canFollow(model.CauseNodeFailure) {
		return t
	}
	// Where the job shows no trouble with its peers, only their timing links the two.
	coincidence := t.cause == model.CauseUnknown || t.cause == model.CauseAppError
	if coincidence && (q.attempt.RunTime() < slack || q.reading.Cause != model.CauseNone) {
		return t
	}
	alive := q.scriptNode()
	dead := q.eventsWhere(func(e *model.NodeEvent) bool {
		if e.Start.After(q.attempt.End) {
			return died(e) && e.Node != alive && q.nearEnd(e.Start, 0, noticeDelay)
		}
		return died(e) && e.Start.After(q.attempt.Start) && lastsUntil(e, q.attempt.End.Add(-slack))
	})
	if len(dead) == 0 {
		return t
	}
	loss := deadNodes(dead)
	loss.reporter, loss.rule, loss.onset = t.reporter, t.rule, earliest(t.onset, loss.onset)
	if slices.ContainsFunc(t.suspects, func(node string) bool { return slices.Contains(loss.suspects, node) }) {
		loss.confidence = model.ConfidenceHigh
	}
	if coincidence {
		loss.confidence, loss.weak = model.ConfidenceLow, true
		loss.summary += " at about the time that the job failed"
	}
	if t.cause == model.CauseFabric {
		loss.summary += ", and the network errors followed from that"
	}
	return loss
}

// stuckOnDeadNode explains a job that was stopped while a node of it had long been dead, or is nil.
func (q *inquiry) stuckOnDeadNode() *theory {
	dead := q.eventsWhere(func(e *model.NodeEvent) bool {
		return died(e) && e.Start.After(q.attempt.Start) && e.Start.Before(q.attempt.End) && lastsUntil(e, q.attempt.End)
	})
	if len(dead) > 0 {
		return deadNodes(dead)
	}
	return nil
}

func deadNodes(events []model.NodeEvent) *theory {
	nodes := nodesOf(events)
	t := newTheory(model.CauseNodeFailure, model.ConfidenceMedium, describeNodes(nodes)+" "+howLost(events))
	t.suspects = nodes
	for i := range events {
		t.onset = earliest(t.onset, events[i].Start)
	}
	return t
}

// earliest returns the earlier of two times, of which either may be unknown.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
