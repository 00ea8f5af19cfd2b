package verdict

import (
	"fmt"
	"time"

	"inquest/internal/exitcode"
	"inquest/internal/human"
	"inquest/internal/model"
)

// comparableRuns returns the earlier runs that ended so, on as many nodes.
func (a *analysis) comparableRuns(ending model.Ending) []*model.Attempt {
	var runs []*model.Attempt
	for i := range a.Earlier {
		run := &a.Earlier[i]
		if run.Ending == ending && run.NodeCount == a.attempt.NodeCount && run.ID != a.attempt.ID {
			runs = append(runs, run)
		}
	}
	return runs
}

func (d *diagnosis) citeEarlier(runs int, what string) {
	d.evidence = append(d.evidence, model.Evidence{Source: model.SourceEarlierRuns, Text: human.Count(runs, "earlier run") + " " + what})
}

// adviseMemory says what to ask for. The peak of a job that was killed is only
// a lower bound of its need; a successful run shows the need itself.
func (a *analysis) adviseMemory(d *diagnosis, use memoryUse) {
	limit, peak := use.limit/use.nodes, use.peak/use.nodes
	reached := max(limit, peak)
	runs, earlierPeak, enough := a.earlierMemory(reached)
	if runs > 0 {
		d.citeEarlier(runs, "completed, with a peak of "+human.Bytes(earlierPeak)+a.perNode(memoryUse{nodes: 1}))
	}

	ask, why := 2*limit, "twice the request, since its true need is not known"
	switch {
	case reached == 0:
		d.advise("Ask for more memory: try twice as much.", "")
		return
	case earlierPeak > reached:
		ask, why = earlierPeak+earlierPeak/4, "a quarter above the peak of its earlier runs"
	case enough > 0:
		ask, why = enough, "an earlier run completed with that"
	case peak > limit:
		ask, why = peak+peak/2, "half above the peak that it had reached when it was killed"
	}
	ask = roundMemory(ask)
	amount := human.Bytes(ask) + a.perNode(memoryUse{nodes: 1})
	if a.attempt.Memory.LimitScope == model.LimitPerJob {
		amount = human.Bytes(ask*use.nodes) + a.perNode(use)
	}
	d.advise(fmt.Sprintf("Ask for %s: %s.", amount, why),
		a.command(func(dialect model.Dialect) string { return dialect.AskMemory(a.attempt, ask) }))
	if runs > 0 && 2*earlierPeak < limit {
		d.advise("Earlier runs needed far less: check what changed in its input or code.", "")
	}
}

// earlierMemory returns how many successful runs have a known peak, the highest
// of those peaks, and the least request above reached that sufficed; all for one node.
func (a *analysis) earlierMemory(reached int64) (runs int, peak, enough int64) {
	for _, run := range a.comparableRuns(model.EndingCompleted) {
		use := memoryOf(run)
		if !run.Clean() {
			continue
		}
		if use.peak > 0 {
			runs, peak = runs+1, max(peak, use.peak/use.nodes)
		}
		if limit := use.limit / use.nodes; limit > reached && (enough == 0 || limit < enough) {
			enough = limit
		}
	}
	return runs, peak, enough
}

// roundMemory rounds up to a figure that a person would type.
func roundMemory(bytes int64) int64 {
	unit := int64(1 << 30)
	if bytes < 2<<30 {
		unit = 32 << 20
	}
	return (bytes + unit - 1) / unit * unit
}

func (a *analysis) timeLimit() *diagnosis {
	limit, ran := a.attempt.TimeLimit, a.attempt.RunTime()
	d := diagnose(model.CauseTimeLimit, model.ConfidenceHigh, "it ran out of time")
	if a.reading.Cause == model.CauseTimeLimit {
		d.rule = a.reading.Rule
	}
	switch {
	case limit == 0 && a.attempt.Remark != "":
		d.summary = a.withRemark(d.summary)
		return d.advise("Raise the limit that it met, or split the work.", "")
	case ran > 0 && ran < limit-limit/10-slack:
		d.summary = fmt.Sprintf("it was stopped after %s of its %s, by a deadline or another limit on time", human.Duration(ran), human.Duration(limit))
		return d.advise("Look for a deadline, a limit on CPU time or a reservation that ended: a longer run time alone will not help.", "")
	case limit > 0:
		d.summary = "it reached its time limit of " + human.Duration(limit)
	}
	a.adviseTime(d)
	return d
}

// warnedOfTimeLimit explains a job that died of the signal that announces its time limit, or is nil.
func (a *analysis) warnedOfTimeLimit(seen string, exit model.Exit) *diagnosis {
	limit, signal := a.attempt.TimeLimit, exitcode.PossibleSignal(exit)
	left := limit - a.attempt.RunTime()
	if signal != exitcode.User1 && signal != exitcode.User2 && signal != exitcode.Terminate || limit == 0 || left > min(LogsBefore, limit/10) {
		return nil
	}
	d := guess(model.CauseTimeLimit, model.ConfidenceMedium, seen+" just before its time limit of "+human.Duration(limit))
	a.adviseTime(d)
	return d
}

func (a *analysis) adviseTime(d *diagnosis) {
	tried := a.attempt.TimeLimit
	if tried == 0 {
		tried = a.attempt.RunTime().Truncate(time.Minute)
	}
	if tried == 0 {
		d.advise("Ask for more time: try twice as much.", "")
		return
	}
	var longest time.Duration
	completed := a.comparableRuns(model.EndingCompleted)
	for _, run := range completed {
		longest = max(longest, run.RunTime())
	}
	if longest > 0 {
		d.citeEarlier(len(completed), "completed, in at most "+human.Duration(longest))
	}
	if timedOut := a.comparableRuns(model.EndingTimeLimit); len(timedOut) > 0 {
		d.citeEarlier(len(timedOut), "ran out of time too")
	}

	ask, why := 2*tried, "about twice the limit, since its true need is not known"
	switch {
	case longest > tried:
		ask, why = longest+longest/4, "a quarter above its longest earlier run"
	case 2*longest > tried:
		ask, why = tried+tried/2, "earlier runs came close to this limit"
	case longest > 0:
		d.advise("Earlier runs took far less. Unless this one had more to do, check whether it hung.", "")
	}
	ask = roundTime(ask)
	d.advise(fmt.Sprintf("Ask for %s: %s.", human.Duration(ask), why), a.command(func(dialect model.Dialect) string { return dialect.AskTime(ask) }))
	if ask > 24*time.Hour {
		d.advise("If its queue allows no more, have it save its state, and continue in a second job.", "")
	}
}

func roundTime(d time.Duration) time.Duration {
	unit := time.Minute
	switch {
	case d > 6*time.Hour:
		unit = time.Hour
	case d > 30*time.Minute:
		unit = 15 * time.Minute
	}
	return (d + unit - 1).Truncate(unit)
}
