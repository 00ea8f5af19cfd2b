package verdict

import (
	"cmp"
	"fmt"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// reviseByIncident moves the blame for a victim to the system.
func (q *inquiry) reviseByIncident(t *theory) {
	incident := q.Incident
	if incident == nil || incident.Status == model.IncidentDismissed || t.cause == model.CauseNone && q.attempt.Finished() {
		return
	}
	t.incident = incident
	t.evidence = append(t.evidence, model.Evidence{
		Time: incident.FirstSeen, Source: model.SourceIncidents, Node: incident.Nodes,
		Text: fmt.Sprintf("incident %d: %s", incident.ID, cmp.Or(incident.Summary, brokenPart(incident))),
	})
	if !q.attempt.Finished() && !explains(incident, t) {
		q.threatened(t)
		return
	}

	suspects := q.withinJob(incident)
	confidence := cmp.Or(incident.Confidence, model.ConfidenceMedium)
	switch {
	case t.blame == model.BlameSystem && !t.weak:
		confidence = surer(confidence, t.confidence)
	case t.vague() || incident.Kind != model.IncidentNode && t.cause != incident.Cause && !t.canFollow(incident.Cause):
		confidence = atMostMedium(confidence) // all that ties it to the incident is its time and place
	}
	t.cause, t.summary = q.asVictim(t, incident)
	if t.blame != model.BlameSystem {
		t.advice = nil
	}
	t.blame, t.confidence, t.maintenance = model.BlameSystem, confidence, false
	if len(suspects) > 0 {
		t.suspects = suspects
	}
}

// explains reports whether an incident can account for what a running job shows.
func explains(incident *model.Incident, t *theory) bool {
	return t.cause != model.CauseNone && (t.cause == incident.Cause || t.canFollow(incident.Cause))
}

// threatened warns of an incident that a running job shows no sign of.
func (q *inquiry) threatened(t *theory) {
	if t.cause != model.CauseNone {
		return
	}
	t.confidence = model.ConfidenceLow
	t.summary = "it has not ended, but depends on " + brokenPart(t.incident) + ", which is failing"
	if !q.LastOutput.IsZero() && q.LastOutput.Before(t.incident.FirstSeen.Add(slack)) {
		t.summary += "; it has printed nothing since that began"
	}
}

// asVictim returns the cause and summary of a victim. A bad node breaks jobs in
// many ways, so there the verdict keeps to what was seen.
func (q *inquiry) asVictim(t *theory, incident *model.Incident) (model.Cause, string) {
	part := brokenPart(incident)
	cause := incident.Cause
	if cause == "" || cause == model.CauseNone || cause == model.CauseUnknown {
		cause = usualCause(incident.Kind)
	}
	switch {
	case incident.Kind == model.IncidentNode && !t.vague():
		return t.cause, t.summary + "; " + part + " is faulty"
	case incident.Kind == model.IncidentNode:
		return cause, "it failed on " + part + ", which is faulty"
	case t.cause == model.CauseNodeFailure && !t.weak:
		return t.cause, t.summary + ", in a failure of " + part
	}
	summary := part + " failed under it"
	if cause == model.CauseFabric && incident.Kind != model.IncidentOutage {
		summary = part + " stopped delivering messages"
	}
	switch q.attempt.Ending {
	case model.EndingTimeLimit:
		summary += "; the job then hung until its time ran out"
	case model.EndingCancelled:
		summary += "; the job then hung until " + q.whoCancelled()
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
	case incident.Kind == model.IncidentService:
		return "a shared service (" + incident.Name + ")"
	case incident.Kind == model.IncidentSwitch && incident.Name == incident.Nodes:
		return "the switch of " + describeNodes(hostlist.Names(incident.Nodes))
	default:
		return string(incident.Kind) + " " + incident.Name
	}
}

// withinJob returns the incident's nodes that the attempt ran on. A service has no bad nodes.
func (q *inquiry) withinJob(incident *model.Incident) []string {
	if incident.Kind == model.IncidentService {
		return nil
	}
	return q.ownNodes(hostlist.Names(incident.Nodes))
}

// reviseByAdmin puts an admin's word above all evidence, and keeps on record what that had said.
func (q *inquiry) reviseByAdmin(t *theory) {
	word := q.Overruling
	if word == nil {
		return
	}
	cause := cmp.Or(word.Cause, t.cause)
	blame := cmp.Or(word.Blame, cause.Blame())
	t.evidence = append(t.evidence, model.Evidence{
		Time: word.At, Source: model.SourceAdmin,
		Text: fmt.Sprintf("%s overruled the verdict, which was %s (blame: %s)", cmp.Or(word.By, "an admin"), t.cause, t.blame),
	})
	if cause != t.cause || blame != t.blame {
		t.advice = nil
	}
	if blame != model.BlameSystem {
		t.suspects, t.incident = nil, nil
	}
	t.cause, t.blame, t.confidence, t.weak, t.maintenance = cause, blame, model.ConfidenceHigh, false, false
	t.summary = cmp.Or(word.Note, "an admin has ruled so")
}
