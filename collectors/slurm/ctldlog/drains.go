package ctldlog

import (
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/safetext"
)

func (r *reader) expectDrain(name, reason string) {
	n := r.node(name)
	n.Coming, n.ComingAt = reason, r.at
}

func (r *reader) prologFailedOnNode(fields []string) { r.expectDrain(fields[0], "Prolog error") }

func (r *reader) badRegistration(fields []string) { r.expectDrain(fields[0], reasonOf(fields[1])) }

func reasonOf(text string) string {
	return safetext.Printable(strings.TrimSpace(text[:min(len(text), maxQuoted)]))
}

// drainedByController takes the reason from the line before, since its own has none.
func (r *reader) drainedByController(fields []string) {
	n := r.node(fields[0])
	if n.Drained && !r.recent(n.Began) { // the line is only for nodes that were not, so its return was not logged
		n.Drained = false
		r.update(fields[0], n)
	}
	if r.recent(n.ComingAt) && (n.Reason == "" || n.Reason == notResponding) {
		n.Reason = n.Coming
	}
	n.Drained = true
	r.update(fields[0], n)
}

// reasonSet is for `scontrol update`. A line about the state follows, if that changes too.
func (r *reader) reasonSet(fields []string) {
	r.expectDrain(fields[0], reasonOf(fields[1]))
	if n := r.node(fields[0]); n.Open != nil {
		n.Reason = n.Coming
		r.update(fields[0], n)
	}
}

func (r *reader) stateSet(fields []string) {
	n, state := r.node(fields[0]), record.ParseNodeState(fields[1])
	switch {
	case state.Drain || state.Fail:
		n.Drained = true
	case state.Down:
		n.Down = true
	default:
		n.Down, n.Drained, n.Reboot = false, false, time.Time{}
	}
	if r.recent(n.ComingAt) {
		n.Reason = n.Coming
	}
	r.update(fields[0], n)
}
