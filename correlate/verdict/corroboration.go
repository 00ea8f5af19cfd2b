package verdict

import (
	"cmp"
	"slices"
	"strings"

	"inquest/internal/model"
)

// limitSelfReported keeps a verdict from being sure of the system's fault on the job's output alone.
func (a *analysis) limitSelfReported(d *diagnosis) {
	if d.blame != model.BlameSystem || !d.selfReported {
		return
	}
	d.confidence = atMostMedium(d.confidence)
	if a.fromOtherScheduler(d.rule) {
		d.blame, d.confidence, d.suspects, d.advice, d.weak = model.BlameUnknown, model.ConfidenceLow, nil, nil, true
		d.summary += ", says a message of a scheduler that did not run this job"
		d.advise("Find out what printed that line: the job may have shown an old log, or started work on another cluster.", "")
	}
}

// fromOtherScheduler goes by the rule's id, which begins with the name of the program that prints the message.
func (a *analysis) fromOtherScheduler(rule model.RuleID) bool {
	program, _, _ := strings.Cut(string(rule), ".")
	printer := model.Scheduler(program)
	return (printer == model.Slurm || printer == model.LSF) && printer != cmp.Or(a.attempt.Scheduler, printer)
}

// corroborates reports whether an incident rests on more than the jobs of one account.
func corroborates(incident *model.Incident) bool {
	independent := []model.EvidenceSource{model.SourceNodeEvents, model.SourceNodeLogs, model.SourceFabric, model.SourceAdmin}
	// Where the records name no accounts, each user counts as one.
	return cmp.Or(incident.AccountCount, incident.UserCount) > 1 ||
		slices.ContainsFunc(incident.Evidence, func(e model.Evidence) bool { return slices.Contains(independent, e.Source) })
}

// missingCorroboration tells the reader of a self-reported fault what would confirm it.
func missingCorroboration(d *diagnosis) []model.Advice {
	if d.blame != model.BlameSystem || !d.selfReported {
		return nil
	}
	return []model.Advice{{Text: "No record of the system confirms this fault so far. An admin can settle it from the nodes' logs at the time of the failure."}}
}
