package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"inquest/correlate/verdict/reading"
	"inquest/internal/exitcode"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

// The most that a verdict quotes of its nodes' records.
const (
	MaxEventReasons = 3
	MaxLogLines     = 4
)

// evidence lists the diagnosis's own evidence and what is on record, in time order.
func (a *analysis) evidence(d *diagnosis) []model.Evidence {
	list := append(make([]model.Evidence, 0, 1), d.evidence...)
	if d.cause != model.CauseNone || a.outputShowsCause() {
		list = append(list, a.outputEvidence(d)...)
	}
	if d.cause != model.CauseNone || !a.attempt.Finished() {
		list = append(list, a.jobEventEvidence()...)
		list = append(list, a.logEvidence()...)
		list = append(list, a.eventEvidence(d)...)
	}
	if !a.attempt.Finished() && !a.LastOutput.IsZero() {
		list = append(list, model.Evidence{Time: a.LastOutput, Source: model.SourceOutput, Text: "its output last grew"})
	}
	if !a.attempt.Finished() || a.stoppedUntilEnd() {
		list = append(list, a.progressEvidence()...)
	}
	if a.step != nil {
		list = append(list, a.stepEvidence())
	}
	if a.attempt.Finished() {
		list = append(list, a.endingEvidence())
		list = append(list, a.commentEvidence()...)
	}
	return inTimeOrder(list, cmp.Or(a.attempt.End, a.LastOutput))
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
func (a *analysis) outputEvidence(d *diagnosis) []model.Evidence {
	list := slices.DeleteFunc(slices.Clone(a.reading.Evidence), func(e model.Evidence) bool {
		rule, known := a.Rules.Rule(e.Rule)
		return known && !d.weak && rule.Role == model.RoleAftermath && rule.Cause != d.cause && e.Rule != d.rule
	})
	for i := range list {
		list[i].Time = a.plausible(list[i].Time)
	}
	// A line has no number if it follows a part that was skipped.
	place := func(e model.Evidence) int64 { return cmp.Or(e.Line, math.MaxInt64) }
	slices.SortStableFunc(list, func(a, b model.Evidence) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(place(a), place(b)))
	})
	return list
}

func (a *analysis) endingEvidence() model.Evidence {
	job := a.attempt
	text := "the scheduler recorded " + cmp.Or(job.State, string(job.Ending))
	switch {
	case job.Remark != "":
		text += ": " + job.Remark
	case job.FailedNode != "" && len(a.JobEvents) == 0:
		text += ", and names " + job.FailedNode
	case job.Ending == model.EndingFailed && job.Exit.Failed():
		text += ": the job " + describeExit(job.Exit)
	}
	source := model.SourceAccounting
	if job.FromLog {
		source = model.SourceSchedulerLog
	}
	return model.Evidence{Time: job.End, Source: source, Node: job.FailedNode, Text: text}
}

// maxComment is the most characters that are quoted of a comment. Some sites fill it with statistics.
const maxComment = 300

func (a *analysis) commentEvidence() (list []model.Evidence) {
	add := func(source model.EvidenceSource, label, comment string) {
		if comment != "" {
			text := fmt.Sprintf("%s: %.*q", label, maxComment, safetext.Redact(safetext.Printable(comment)))
			list = append(list, model.Evidence{Time: a.attempt.End, Source: source, Text: text})
		}
	}
	add(model.SourceAccounting, "the admins' comment on the job", a.attempt.AdminComment)
	add(model.SourceComment, "the job's comment", a.attempt.Comment)
	return list
}

func (a *analysis) stepEvidence() model.Evidence {
	step := a.step
	text := stepTitle(step)
	switch {
	case step.Ending == model.EndingMemoryLimit || step.Ending == model.EndingTimeLimit:
		text += " ended as " + cmp.Or(step.State, string(step.Ending))
	case step.CancelledBy != model.Actor{} && !sameActor(step.CancelledBy, a.attempt.User):
		// A launcher kills its own step in its user's name, so that name shows no person's act.
		text += " " + describeExit(step.Exit) + " from " + describeActor(step.CancelledBy)
	default:
		text += " " + describeExit(step.Exit)
	}
	if step.PeakMemory > 0 && (step.Ending == model.EndingMemoryLimit || step.Exit.Signal == exitcode.Kill) {
		text += ", at a sampled peak of " + human.Bytes(step.PeakMemory)
	}
	return model.Evidence{Time: cmp.Or(step.End, a.attempt.End), Source: model.SourceAccounting, Node: step.Nodes, Text: text}
}

func (a *analysis) logEvidence() []model.Evidence {
	var list []model.Evidence
	for _, line := range a.logs[:min(len(a.logs), MaxLogLines)] {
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

func (a *analysis) unchecked() []model.Unchecked {
	list := append([]model.Unchecked{}, a.Unchecked...)
	if a.attempt.FromLog {
		list = append(list, onlyLogged)
	}
	if a.Output == nil {
		return list
	}
	if why := a.rhythm().NoSample; why != "" && !a.attempt.Finished() {
		list = append(list, model.Unchecked{Source: model.SourceUsage, Reason: why})
	}
	for _, missing := range reading.Unchecked(*a.Output) {
		if !slices.Contains(list, missing) {
			list = append(list, missing)
		}
	}
	return list
}
