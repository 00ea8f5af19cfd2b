package incident

import (
	"fmt"
	"slices"
	"strings"

	"inquest/internal/human"
	"inquest/internal/model"
)

// describe writes a fault up as an incident. The store adds what its victims lost.
func (d *Detector) describe(f *fault) model.Incident {
	incident := model.Incident{
		Kind: f.kind, Name: d.title(f), Nodes: d.cluster.hostlist(f.suspected()),
		Status: model.IncidentOpen, Cause: f.cause(), Confidence: f.confidence(),
		FirstSeen: model.FromSeconds(f.began()), DetectedAt: model.FromSeconds(f.openedAt),
		JobCount: len(f.victims), UserCount: f.users(),
	}
	if f.kind == model.IncidentService && f.name == "" {
		incident.Name = serviceName(incident.Cause)
	}
	incident.Summary = summary(f, &incident)
	incident.Evidence = d.evidence(f, &incident)
	if old := f.adopted; old != nil {
		incident.Name, incident.Nodes, incident.Cause, incident.Confidence = old.Name, old.Nodes, old.Cause, old.Confidence
		incident.FirstSeen, incident.Summary, incident.Evidence = old.FirstSeen, old.Summary, old.Evidence
	}
	if f.resolvedAt != 0 {
		incident.Status, incident.ResolvedAt = model.IncidentResolved, model.OptionalTime(model.FromSeconds(f.resolvedAt))
	}
	for _, v := range f.victims {
		incident.Jobs, incident.VerdictIDs = append(incident.Jobs, v.job), append(incident.VerdictIDs, v.id)
	}
	return incident
}

// began is the time of a fault's first sign.
func (f *fault) began() int64 {
	began := f.openedAt
	if f.firstSign != 0 {
		began = min(began, f.firstSign)
	}
	if len(f.lost) > 0 {
		began = min(began, f.lost[0].at)
	}
	early := f.victims[:min(len(f.victims), reviewed)]
	anyLikely := slices.ContainsFunc(early, func(v victim) bool { return v.likely })
	for _, v := range early {
		if v.likely || !anyLikely {
			began = min(began, v.broke)
		}
	}
	return began
}

// twin returns the one other part that no job has yet told apart from the fault's, or nil.
func (f *fault) twin() *suspect {
	if len(f.rivals) != 1 || f.rivals[0].kind != f.kind || f.name == "" || f.rivals[0].name == "" || !f.placed() {
		return nil
	}
	return &f.rivals[0]
}

// suspected returns the nodes that may be at fault.
func (f *fault) suspected() []nodeID {
	if twin := f.twin(); twin != nil {
		return sorted(slices.Concat(f.nodes, twin.nodes))
	}
	return f.nodes
}

func (d *Detector) title(f *fault) string {
	if twin := f.twin(); twin != nil {
		return min(f.name, twin.name) + " or " + max(f.name, twin.name)
	}
	if len(f.rivals) > 1 && f.placed() && f.name != "" {
		return f.name + " or another part"
	}
	return d.nameOf(&f.suspect)
}

func (d *Detector) nameOf(s *suspect) string {
	if s.name != "" {
		return s.name
	}
	if len(s.nodes) == 0 {
		return serviceName(model.CauseUnknown)
	}
	list := d.cluster.hostlist(s.nodes)
	if !strings.Contains(list, ",") {
		return list
	}
	first, last, parity := d.outline(s.nodes)
	if parity != "" {
		return fmt.Sprintf("%s nodes of %s", parity, joinEnds(first, last))
	}
	return fmt.Sprintf("%d nodes of %s", len(s.nodes), joinEnds(first, last))
}

func serviceName(cause model.Cause) string {
	switch cause {
	case model.CauseFilesystem:
		return "filesystem"
	case model.CauseFabric:
		return "fabric"
	default:
		return "shared service"
	}
}

// cause is what the fault's victims die of.
func (f *fault) cause() model.Cause {
	var seen []model.Cause
	for _, v := range f.victims {
		if v.cause.Blame() == model.BlameSystem {
			seen = append(seen, v.cause)
		}
	}
	commonCause, times := commonest(seen)
	switch {
	case len(f.signals) > 0 && f.signals[0].Cause != "":
		return f.signals[0].Cause
	case f.kind == model.IncidentOutage:
		return model.CauseNodeFailure
	case f.kind == model.IncidentSwitch || f.kind == model.IncidentLink || f.profile.network:
		return model.CauseFabric
	case f.kind == model.IncidentService && times < 2:
		return model.CauseUnknown
	case f.kind == model.IncidentService || 2*times > len(f.victims):
		return commonCause
	case f.swallows() || f.profile.looks == misconfigured:
		return model.CauseLaunch
	default:
		return model.CauseHardware
	}
}

// swallows reports whether the fault is a black hole, which kills jobs as they start.
func (f *fault) swallows() bool { return f.profile.looks == turnedAway || f.profile.looks == swallowed }

func (f *fault) confidence() model.Confidence {
	switch {
	case len(f.signals) > 0 && f.latestSignal().Confidence != "" && f.score < opens:
		return f.latestSignal().Confidence
	case len(f.signals) > 0 || f.swept():
		return model.ConfidenceHigh
	case len(f.rivals) > 0:
		return model.ConfidenceLow
	case f.inferred() || f.cause() == model.CauseUnknown:
		return model.ConfidenceMedium
	case f.score >= opens+witnessLimit || f.kind == model.IncidentService && f.users() > 4:
		return model.ConfidenceHigh
	default:
		return model.ConfidenceMedium
	}
}

func summary(f *fault, incident *model.Incident) string {
	if len(f.signals) > 0 && f.latestSignal().Summary != "" {
		return f.latestSignal().Summary
	}
	switch f.kind {
	case model.IncidentSwitch:
		return switchSummary(f, incident.Name)
	case model.IncidentLink:
		return "link " + incident.Name + " is failing"
	case model.IncidentOutage:
		return human.Count(len(f.nodes), "node") + " were lost together"
	case model.IncidentService:
		if incident.Cause == model.CauseUnknown {
			return "jobs failed together all over the cluster, and their output does not say why"
		}
		return "the " + incident.Name + " failed jobs all over the cluster"
	default:
		return nodeSummary(f, incident.Name)
	}
}

// latestSignal returns the last one that spoke of trouble.
func (f *fault) latestSignal() *model.Signal {
	i := len(f.signals) - 1
	for i > 0 && f.signals[i].Healed {
		i--
	}
	return &f.signals[i]
}

func switchSummary(f *fault, name string) string {
	subject := "switch " + name
	if f.inferred() {
		subject = "the switch of " + name
		if strings.HasPrefix(name, "even ") || strings.HasPrefix(name, "odd ") {
			subject = "the switch of the " + name
		}
	}
	switch {
	case f.profile == blackout:
		return "the nodes on " + subject + " went down together"
	case f.swept() || f.kills() >= deadly:
		return subject + " stopped delivering messages"
	default:
		return subject + " drops messages now and then"
	}
}

func nodeSummary(f *fault, name string) string {
	switch {
	case f.swallows():
		return "node " + name + " kills its jobs as they start (a black hole)"
	case f.profile.network:
		return "node " + name + " loses its connection to other nodes"
	case f.kills() >= deadly:
		return "node " + name + " fails nearly all of its jobs"
	default:
		return "node " + name + " kills some of its jobs (a lemon)"
	}
}

func (d *Detector) evidence(f *fault, incident *model.Incident) []model.Evidence {
	var evidence []model.Evidence
	note := func(at int64, source model.EvidenceSource, nodes, text string) {
		evidence = append(evidence, model.Evidence{Time: model.FromSeconds(at), Source: source, Node: nodes, Text: text})
	}
	if len(f.victims) > 0 {
		note(f.victims[0].broke, model.SourceAccounting, "", outcomeEvidence(f, incident))
		note(f.victims[0].broke, model.SourceAccounting, "", symptomEvidence(f))
	}
	if len(f.lost) > 0 {
		nodes, text := d.lossEvidence(f)
		note(f.lost[0].at, model.SourceNodeEvents, nodes, text)
	}
	for _, signal := range slices.Concat(f.signals, f.details) {
		if signal.Evidence.Text != "" {
			evidence = append(evidence, signal.Evidence)
		}
	}
	if f.inferred() {
		note(f.openedAt, model.SourceIncidents, "", "no topology names this switch: its nodes are inferred from their names")
	}
	if len(f.rivals) > 0 && f.placed() {
		names := []string{d.nameOf(&f.suspect)}
		for _, rival := range f.rivals {
			names = append(names, d.nameOf(&rival))
		}
		note(f.openedAt, model.SourceIncidents, "", "the same jobs ran on each of "+strings.Join(names, ", ")+", so any of them may be at fault")
	}
	if f.ending != "" {
		note(f.resolvedAt, model.SourceIncidents, "", "resolved: "+f.ending)
	}
	slices.SortStableFunc(evidence, func(a, b model.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}
