package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"inquest/correlate/verdict/reading"
	"inquest/internal/human"
	"inquest/internal/model"
)

// The most that a verdict quotes of its nodes' records.
const (
	MaxEventReasons = 3
	MaxLogLines     = 4
)

// evidence lists the theory's own evidence and what is on record, in time order.
func (q *inquiry) evidence(t *theory) []model.Evidence {
	list := append(make([]model.Evidence, 0, 1), t.evidence...)
	if t.cause != model.CauseNone || q.outputShowsCause() {
		list = append(list, q.outputEvidence(t)...)
	}
	if t.cause != model.CauseNone || !q.attempt.Finished() {
		list = append(list, q.logEvidence()...)
		list = append(list, q.eventEvidence(t)...)
	}
	if !q.attempt.Finished() && !q.LastOutput.IsZero() {
		list = append(list, model.Evidence{Time: q.LastOutput, Source: model.SourceOutput, Text: "its output last grew"})
	}
	if q.step != nil {
		list = append(list, q.stepEvidence())
	}
	if q.attempt.Finished() {
		list = append(list, q.endingEvidence())
	}
	return inTimeOrder(list, cmp.Or(q.attempt.End, q.LastOutput))
}

// inTimeOrder sorts by time. A line of output that has none stays ahead of the
// next line that has one, or of the end. Other evidence without a time comes first.
func inTimeOrder(list []model.Evidence, end time.Time) []model.Evidence {
	if len(list) < 2 {
		return list
	}
	type placed struct {
		model.Evidence
		at time.Time
	}
	order := make([]placed, len(list))
	next := end
	for i, e := range slices.Backward(list) {
		order[i] = placed{e, e.Time}
		if e.Source == model.SourceOutput {
			next = cmp.Or(e.Time, next)
			order[i].at = next
		}
	}
	slices.SortStableFunc(order, func(a, b placed) int { return a.at.Compare(b.at) })
	for i := range order {
		list[i] = order[i].Evidence
	}
	return list
}

// outputEvidence leaves out the aftermath, where there is a firm cause.
func (q *inquiry) outputEvidence(t *theory) []model.Evidence {
	list := slices.DeleteFunc(slices.Clone(q.reading.Evidence), func(e model.Evidence) bool {
		rule, known := q.Rules.Rule(e.Rule)
		return known && !t.weak && rule.Role == model.RoleAftermath && rule.Cause != t.cause && e.Rule != t.rule
	})
	for i := range list {
		list[i].Time = q.plausible(list[i].Time)
	}
	// A line has no number if it follows a part that was skipped.
	place := func(e model.Evidence) int64 { return cmp.Or(e.Line, math.MaxInt64) }
	slices.SortStableFunc(list, func(a, b model.Evidence) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(place(a), place(b)))
	})
	return list
}

func (q *inquiry) endingEvidence() model.Evidence {
	a := q.attempt
	text := "the scheduler recorded " + cmp.Or(a.State, string(a.Ending))
	switch {
	case a.Remark != "":
		text += ": " + a.Remark
	case a.FailedNode != "":
		text += ", and names " + a.FailedNode
	case a.Ending == model.EndingFailed && a.Exit.Failed():
		text += ": the job " + describeExit(a.Exit)
	}
	return model.Evidence{Time: a.End, Source: model.SourceAccounting, Node: a.FailedNode, Text: text}
}

func (q *inquiry) stepEvidence() model.Evidence {
	step := q.step
	text := stepTitle(step)
	switch {
	case step.Ending == model.EndingMemoryLimit || step.Ending == model.EndingTimeLimit:
		text += " ended as " + cmp.Or(step.State, string(step.Ending))
	case step.CancelledBy != model.Actor{}:
		text += " " + describeExit(step.Exit) + " from " + describeActor(step.CancelledBy)
	default:
		text += " " + describeExit(step.Exit)
	}
	if step.PeakMemory > 0 && (step.Ending == model.EndingMemoryLimit || step.Exit.Signal == sigKill) {
		text += ", at a sampled peak of " + human.Bytes(step.PeakMemory)
	}
	return model.Evidence{Time: cmp.Or(step.End, q.attempt.End), Source: model.SourceAccounting, Node: step.Nodes, Text: text}
}

func (q *inquiry) logEvidence() []model.Evidence {
	var list []model.Evidence
	for _, line := range q.logs[:min(len(q.logs), MaxLogLines)] {
		text := line.Text
		if line.Count > 1 {
			text += fmt.Sprintf(" (%d times)", line.Count)
		}
		list = append(list, model.Evidence{
			Time: line.Time, Source: model.SourceNodeLogs, Node: line.Node, File: line.File, Line: line.Line, Rule: line.Rule, Text: text,
		})
	}
	return list
}

func (q *inquiry) unchecked() []model.Unchecked {
	list := append([]model.Unchecked{}, q.Unchecked...)
	if q.Output == nil {
		return list
	}
	for _, missing := range reading.Unchecked(*q.Output) {
		if !slices.Contains(list, missing) {
			list = append(list, missing)
		}
	}
	return list
}
