package incident

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"inquest/internal/human"
	"inquest/internal/model"
)

// evidence says in numbers that an admin can check why this part, and not its rivals. It names no job and no user.
func (d *Detector) evidence(f *fault, incident *model.Incident) []model.Evidence {
	var evidence []model.Evidence
	note := func(at int64, source model.EvidenceSource, nodes, text string) {
		evidence = append(evidence, model.Evidence{Time: model.FromSeconds(at), Source: source, Node: nodes, Text: text})
	}
	if len(f.Victims) > 0 {
		first := f.Victims[0].Broke
		note(first, model.SourceAccounting, "", f.outcomeEvidence(incident))
		note(first, model.SourceAccounting, "", f.symptomEvidence())
		if named := count(f.Victims, func(x *failure) bool { return x.Named != noNode && has(f.Nodes, x.Named) }); named > 0 && f.movable() {
			note(first, model.SourceAccounting, "", fmt.Sprintf("%s on several nodes named %s in their output", human.Count(named, "victim"), pronoun(f)))
		}
	}
	if len(f.Losses) > 0 {
		note(f.Losses[0].At, model.SourceNodeEvents, d.hostlist(lostNodes(f.Losses)), f.lossEvidence())
	}
	for _, signal := range slices.Concat(f.Signals, f.Details) {
		if signal.Evidence.Text != "" {
			evidence = append(evidence, signal.Evidence)
		}
	}
	if f.Kind == model.IncidentSwitch && f.Name == "" {
		note(f.OpenedAt, model.SourceIncidents, "", "no topology names this switch: its nodes are inferred from their names")
	}
	if f.Tied {
		note(f.OpenedAt, model.SourceIncidents, "", "the same jobs ran on more than one part, and none has yet told them apart")
	}
	if f.Ending != "" {
		note(f.ResolvedAt, model.SourceIncidents, "", "resolved: "+f.Ending)
	}
	slices.SortStableFunc(evidence, func(a, b model.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}

func pronoun(f *fault) string {
	if len(f.Nodes) == 1 {
		return "this node"
	}
	return "one of its nodes"
}

func (f *fault) outcomeEvidence(incident *model.Incident) string {
	noun, where, verb := "job", " on "+incident.Name, "failed"
	if modes[f.Mode].reach > anyJob {
		noun = "multi-node job"
	}
	if f.Kind == service {
		where = ""
	}
	if f.slows() {
		verb = "ran far longer than usual"
	}
	text := fmt.Sprintf("%d of %s%s %s since %s, from %s", len(f.Victims), human.Count(len(f.Victims)+f.Spared, noun), where, verb,
		model.FromSeconds(f.Victims[0].Broke).Format("2006-01-02 15:04 MST"), human.Count(incident.AccountCount, "account"))
	if f.Others.Jobs == 0 {
		return text
	}
	return fmt.Sprintf("%s; the same programs failed %d of their %s", text, f.Others.Failed, human.Count(int(f.Others.Jobs), "other run"))
}

// symptomEvidence says how the victims looked, each by itself.
func (f *fault) symptomEvidence() string {
	counts := map[string]int{}
	for _, x := range f.Victims {
		if x.Family == slow {
			counts["slow"]++
		} else {
			counts[string(x.Cause)]++
		}
	}
	causes := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(causes, func(a, b string) int { return counts[b] - counts[a] })
	return "on their own evidence its victims looked like: " +
		strings.Join(mapped(causes, func(cause string) string { return fmt.Sprint(counts[cause], " ", cause) }), ", ")
}

func (f *fault) lossEvidence() string {
	text := "it left service"
	if lost := len(lostNodes(f.Losses)); len(f.Nodes) > 1 {
		text = fmt.Sprintf("%d of its %d nodes left service", lost, max(len(f.Nodes), lost))
	} else if len(f.Losses) > 1 {
		text += " " + human.Count(len(f.Losses), "time")
	}
	reasons := slices.DeleteFunc(mapped(f.Losses, func(l loss) string { return l.Reason }), func(r string) bool { return r == "" })
	if reason, _ := commonest(reasons); reason != "" {
		text += fmt.Sprintf(": %q", reason)
	}
	return text
}
