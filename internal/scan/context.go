package scan

import (
	"bytes"
	"cmp"
	"slices"

	"inquest/internal/model"
)

// How many lines are quoted with a message.
const (
	maxAbove      = 4
	maxAboveError = 2
	maxBelow      = 4
	maxBoxed      = 24
	// A traceback's last frame is followed by its source, and by marks under that.
	maxFrameDistance = 4
)

func (r *rule) quotesContext() bool {
	return !r.Late && r.Role != model.RoleHarmless && r.Role != model.RoleRecovery && r.Role != model.RoleEnding
}

// context returns the lines that an expert would read with a saved one, in their order.
func (q *quoter) context(saved *savedLine) []neighbour {
	r := saved.claim.rule
	above, below := q.neighbours(saved)
	var lines []neighbour
	isHelp := func(n neighbour) bool { return n.kind == helpRuler }
	switch {
	case r.Context == model.ContextBox:
		lines = box(above, below, func(n neighbour) bool { return n.isBorder() })
	case r.Context == model.ContextAbove, r.Context == "" && r.Role == model.RoleAftermath:
		lines = reasonAbove(above)
	case r.Context == model.ContextAround:
		lines = reasonAbove(above)
		lines = lines[:min(len(lines), maxAboveError)]
	case !r.General:
		lines = box(above, below, isHelp)
	}
	if len(lines) == 0 && r.Role != model.RoleAftermath {
		lines = lastFrame(above)
	}
	isHeading := bytes.HasSuffix(saved.text, []byte(":")) && r.Role != model.RoleAftermath ||
		r.Context.Heads() && (saved.claim.found[captureDetail].empty() || !r.General)
	if !slices.ContainsFunc(lines, func(n neighbour) bool { return n.distance > 0 }) {
		lines = append(lines, textBelow(below, isHeading, r.Context.Heads())...)
	}
	slices.SortFunc(lines, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	return lines
}

// box returns the text between the borders around a line. The lower one may be cut off.
func box(above, below []neighbour, isBorder func(neighbour) bool) []neighbour {
	top := slices.IndexFunc(above, isBorder)
	bottom := slices.IndexFunc(below, func(n neighbour) bool { return isBorder(n) || n.marked })
	if bottom < 0 && top == 0 {
		bottom = len(below)
	}
	if top < 0 || bottom < 0 || top+bottom > 2*maxHelpLength {
		return nil
	}
	lines := slices.DeleteFunc(slices.Concat(above[:top], below[:bottom]), func(n neighbour) bool { return !n.isText() })
	return lines[:min(len(lines), maxBoxed)]
}

// reasonAbove returns what the program printed last before it gave up. If that
// is another rule's line, that rule's finding tells it.
func reasonAbove(above []neighbour) (lines []neighbour) {
	for i, n := range above {
		switch {
		case n.has(model.RoleAftermath, model.RoleEnding):
			return nil
		case n.marked, n.has(model.RoleCause, model.RoleWitness), len(lines) == maxAbove:
			return lines
		case n.kind == helpRuler && slices.ContainsFunc(above[:i], func(n neighbour) bool { return n.kind == helpRuler }):
			return lines
		case !n.isText() || n.kind == frameLine || n.has(model.RoleHarmless) && !n.rule.General:
		case n.kind == stepLine:
			return append(lines, n)
		default:
			lines = append(lines, n)
		}
	}
	return lines
}

// lastFrame returns the place in the source that Python names above an exception.
func lastFrame(above []neighbour) (lines []neighbour) {
	for _, n := range above[:min(len(above), maxFrameDistance)] {
		switch {
		case bytes.HasPrefix(n.message, []byte(`File "`)):
			return append(lines, n)
		case !n.indented:
			return nil
		case n.isText():
			lines = []neighbour{n}
		}
	}
	return nil
}

// textBelow returns the text under a heading, or the indented lines that
// continue a message, and the frame of a stack trace that says most.
func textBelow(below []neighbour, isHeading, continues bool) (lines []neighbour) {
	for i, n := range below {
		switch {
		case isMPIFrame(n.message):
			if i+1 == len(below) || !isMPIFrame(below[i+1].message) {
				return append(lines, n)
			}
		case n.indented && bytes.HasPrefix(n.message, []byte("at ")):
			return append(lines, n)
		case !isHeading && (!continues || !n.indented), len(lines) == maxBelow, len(lines) == 0 && i > maxBelow:
			return lines
		case n.marked, n.has(model.RoleAftermath, model.RoleEnding, model.RoleRecovery), n.kind == helpRuler:
			return lines
		case !n.isText() && len(lines) > 0:
			return lines
		case n.isText():
			lines = append(lines, n)
		}
	}
	return lines
}
