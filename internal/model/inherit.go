package model

import "time"

// Inherit completes a with what another record of the same attempt knows and a
// does not. Sources differ in what they give, and give it at different times.
func (a *Attempt) Inherit(other *Attempt) {
	fill(&a.Name, other.Name)
	fill(&a.User.Name, other.User.Name)
	if !a.User.HasUID {
		a.User.UID, a.User.HasUID = other.User.UID, other.User.HasUID
	}
	fill(&a.Account, other.Account)
	fill(&a.Partition, other.Partition)
	fill(&a.Remark, other.Remark)
	fill(&a.HeldAfterLaunch, other.HeldAfterLaunch)
	fill(&a.Exit, other.Exit)
	fill(&a.WorstStep, other.WorstStep)
	fill(&a.CancelledBy, other.CancelledBy)
	fill(&a.FailedNode, other.FailedNode)
	fill(&a.Requeued, other.Requeued)
	fill(&a.Comment, other.Comment)
	fill(&a.AdminComment, other.AdminComment)
	fill(&a.Logs.Script, other.Logs.Script)
	if len(a.Logs.Files) == 0 {
		a.Logs.Files = other.Logs.Files
	}
	fillTime(&a.Submit, other.Submit)
	fillTime(&a.Start, other.Start)
	fill(&a.TimeLimit, other.TimeLimit)
	fill(&a.Nodes, other.Nodes)
	fill(&a.NodeCount, other.NodeCount)
	fill(&a.Share, other.Share)
	fill(&a.CPUs, other.CPUs)
	fill(&a.GPUs, other.GPUs)
	fill(&a.Billing, other.Billing)
	fill(&a.WorkDir, other.WorkDir)
	fill(&a.Submission, other.Submission)
	fill(&a.SubmitLine, other.SubmitLine)
	if a.Memory.Request == 0 {
		a.Memory.Request, a.Memory.LimitScope = other.Memory.Request, other.Memory.LimitScope
	}
	if a.Memory.Peak == 0 && other.Memory.Peak != 0 {
		a.Memory.Peak, a.Memory.PeakIsTotal = other.Memory.Peak, other.Memory.PeakIsTotal
	}
	if len(a.Steps) == 0 {
		a.Steps = other.Steps
	}
	if other.Output.certainty() > a.Output.certainty() {
		a.Output = other.Output
	}
}

func (p OutputPaths) certainty() int {
	switch {
	case len(p.Files) == 0 && p.None == "":
		return 0
	case len(p.Files) == 0:
		return 1 // it may only mean that this source knows no path
	case p.Guessed:
		return 2
	default:
		return 3
	}
}

func fill[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}

func fillTime(field *time.Time, value time.Time) {
	if field.IsZero() {
		*field = value
	}
}
