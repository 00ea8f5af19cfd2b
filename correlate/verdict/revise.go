package verdict

import (
	"cmp"
	"fmt"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// reviseByIncident moves the blame for a victim to the system.
func (a *analysis) reviseByIncident(d *diagnosis) {
	incident := a.Incident
	if incident == nil || incident.Status == model.IncidentDismissed || d.cause == model.CauseNone && a.attempt.Finished() {
		return
	}
	if incident.Signature != "" && incident.Signature != a.signature() {
		// Its name is a line that other people's jobs printed.
		incident = new(*incident)
		incident.Name, incident.Summary = "", "jobs of several accounts failed in the same way"
	}
	d.incident = incident
	d.evidence = append(d.evidence, model.Evidence{
		Time: incident.FirstSeen, Source: model.SourceIncidents, Node: incident.Nodes,
		Text: fmt.Sprintf("incident %d: %s", incident.ID, cmp.Or(incident.Summary, brokenPart(incident))),
	})
	if !a.attempt.Finished() && !explains(incident, d) {
		a.threatened(d)
		return
	}

	suspects := a.withinJob(incident)
	confidence := cmp.Or(incident.Confidence, model.ConfidenceMedium)
	switch {
	case d.blame == model.BlameSystem && !d.weak:
		confidence = surer(confidence, d.confidence)
	case d.vague() || incident.Kind != model.IncidentNode && d.cause != incident.Cause && !d.canFollow(incident.Cause):
		confidence = atMostMedium(confidence) // all that ties it to the incident is its time and place
	}
	d.selfReported = !corroborates(incident) && (d.selfReported || d.blame != model.BlameSystem)
	if d.selfReported {
		confidence = atMostMedium(confidence)
	}
	d.cause, d.summary = a.asVictim(d, incident)
	if d.blame != model.BlameSystem {
		d.advice = nil
	}
	d.blame, d.confidence, d.maintenance = model.BlameSystem, confidence, false
	if len(suspects) > 0 {
		d.suspects = suspects
	}
}

// explains reports whether an incident can account for what a running job shows.
func explains(incident *model.Incident, d *diagnosis) bool {
	return d.cause != model.CauseNone && (d.cause == incident.Cause || d.canFollow(incident.Cause))
}

// threatened warns of an incident that a running job shows no sign of.
func (a *analysis) threatened(d *diagnosis) {
	if d.cause != model.CauseNone {
		return
	}
	d.confidence = model.ConfidenceLow
	d.summary = "it has not ended, but depends on " + brokenPart(d.incident) + ", which is failing"
	if !a.LastOutput.IsZero() && a.LastOutput.Before(d.incident.FirstSeen.Add(slack)) {
		d.summary += "; it has printed nothing since that began"
	}
}

// asVictim returns the cause and summary of a victim. A bad node breaks jobs in
// many ways, so there the verdict keeps to what was seen.
func (a *analysis) asVictim(d *diagnosis, incident *model.Incident) (model.Cause, string) {
	part := brokenPart(incident)
	cause := incident.Cause
	if cause == "" || cause == model.CauseNone || cause == model.CauseUnknown {
		cause = usualCause(incident.Kind)
	}
	switch {
	case incident.Kind == model.IncidentNode && !d.vague():
		return d.cause, d.summary + "; " + part + " is faulty"
	case incident.Signature != "" && incident.Name != "":
		return d.cause, d.summary + "; other accounts' jobs failed with the same error at that time, so the fault is the site's"
	case incident.Kind == model.IncidentNode:
		return cause, "it failed on " + part + ", which is faulty"
	case d.cause == model.CauseNodeFailure && !d.weak:
		return d.cause, d.summary + ", in a failure of " + part
	}
	summary := part + " failed under it"
	if cause == model.CauseFabric && incident.Kind != model.IncidentOutage {
		summary = part + " stopped delivering messages"
	}
	switch a.attempt.Ending {
	case model.EndingTimeLimit:
		summary += "; the job then hung until its time ran out"
	case model.EndingCancelled:
		summary += "; the job then hung until " + a.whoCancelled()
	case model.EndingUnfinished:
		summary += "; the job has not ended, and may be stuck"
	}
	return cause, summary
}

func usualCause(kind model.IncidentKind) model.Cause {
	switch kind {
	case model.IncidentSwitch, model.IncidentLink:
		return model.CauseFabric
	case model.IncidentService:
		return model.CauseUnknown
	default:
		return model.CauseNodeFailure
	}
}

func brokenPart(incident *model.Incident) string {
	switch {
	case incident.Kind == model.IncidentOutage:
		return "a group of nodes"
	case incident.Kind == model.IncidentService && incident.Signature != "":
		return "something that all nodes share"
	case incident.Kind == model.IncidentService:
		return "a shared service (" + incident.Name + ")"
	case incident.Kind == model.IncidentSwitch && incident.Name == incident.Nodes:
		return "the switch of " + describeNodes(hostlist.Names(incident.Nodes))
	default:
		return string(incident.Kind) + " " + incident.Name
	}
}

// withinJob returns the incident's nodes that the attempt ran on. A service has no bad nodes.
func (a *analysis) withinJob(incident *model.Incident) []string {
	if incident.Kind == model.IncidentService {
		return nil
	}
	return a.ownNodes(hostlist.Names(incident.Nodes))
}

// reviseByAdmin applies an admin's overruling, and records the verdict that it replaced.
func (a *analysis) reviseByAdmin(d *diagnosis) {
	overruling := a.Overruling
	if overruling == nil {
		return
	}
	cause := cmp.Or(overruling.Cause, d.cause)
	blame := cmp.Or(overruling.Blame, cause.Blame())
	d.evidence = append(d.evidence, model.Evidence{
		Time: overruling.At, Source: model.SourceAdmin,
		Text: fmt.Sprintf("%s overruled the verdict, which was %s (blame: %s)", cmp.Or(overruling.By, "an admin"), d.cause, d.blame),
	})
	if cause != d.cause || blame != d.blame {
		d.advice = nil
	}
	if blame != model.BlameSystem {
		d.suspects, d.incident = nil, nil
	}
	d.cause, d.blame, d.confidence, d.weak, d.maintenance = cause, blame, model.ConfidenceHigh, false, false
	d.selfReported = false
	d.summary = cmp.Or(overruling.Note, "an admin set this verdict")
}
