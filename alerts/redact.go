package alerts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	notQuoted       = "(job output is not quoted)"
	signatureName   = "an error common to several accounts' jobs"
	signatureDetail = "jobs of several accounts fail with the same error, which is not quoted here"
)

// RedactIncident returns a copy of an incident without the text that jobs printed.
func RedactIncident(incident model.Incident) model.Incident {
	var private jobText
	if private.addValue(incident.Signature); incident.Signature != "" {
		incident.Name, incident.Summary = signatureName, signatureDetail
	}
	incident.Evidence = slices.Clone(incident.Evidence)
	for i := range incident.Evidence {
		e := &incident.Evidence[i]
		if quotesLine(e) || incident.Signature != "" && (e.Source == model.SourceOutput || private.occursIn(e.Text)) {
			e.Text = notQuoted
		}
	}
	incident.Signature = ""
	return incident
}

// quotesLine tells a line of output from a remark about the output.
func quotesLine(e *model.Evidence) bool {
	return e.Source == model.SourceOutput && (e.File != "" || e.Line != 0 || e.Rule != "")
}

// Redactor removes from verdicts the text that their jobs printed. It compares
// them with the stored output, so it need not know how they were worded.
type Redactor struct {
	Store interface {
		Outputs(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Output, error)
		Incident(ctx context.Context, id model.IncidentID) (model.Incident, error)
	}
	Rules model.RuleBook
}

// Redact changes the verdicts in place, but not the lists that they shared with others.
func (r Redactor) Redact(ctx context.Context, verdicts []*model.Verdict) error {
	ids := make([]model.AttemptID, len(verdicts))
	for i, verdict := range verdicts {
		ids[i] = verdict.ID
	}
	outputs, err := r.Store.Outputs(ctx, ids)
	if err != nil {
		return err
	}
	incidents := map[model.IncidentID]model.Incident{}
	for _, verdict := range verdicts {
		var incident model.Incident
		if id := verdict.Incident; id != nil {
			if incident = incidents[*id]; incident.ID == 0 {
				if incident, err = r.Store.Incident(ctx, *id); err != nil {
					return err
				}
				incidents[*id] = incident
			}
		}
		r.redact(verdict, outputs[verdict.ID], &incident)
	}
	return nil
}

func (r Redactor) redact(v *model.Verdict, output *model.Output, incident *model.Incident) {
	var private jobText
	matched := r.rulesOf(v, output)
	nodes := hostlist.SetOf(v.Nodes)
	private.addOutput(output, nodes)
	private.addValue(incident.Signature)
	v.Evidence = slices.Clone(v.Evidence)
	for i := range v.Evidence {
		switch e := &v.Evidence[i]; {
		case quotesLine(e):
			private.addLine(e.Text)
			if e.Text = notQuoted; !nodes.Has(e.Node) {
				e.Node = "" // it was read from the line
			}
		case e.Source == model.SourceIncidents && incident.Signature != "":
			e.Text = fmt.Sprintf("incident %d: %s", incident.ID, signatureDetail)
		case e.Source == model.SourceComment, e.Source == model.SourceOutput && private.occursIn(e.Text):
			e.Text = notQuoted
		}
	}
	v.Summary = private.summary(v, matched)
	advice := []model.Advice{}
	for _, item := range v.Advice {
		if blank, fromRule := withoutValues(item, matched); fromRule {
			advice = append(advice, blank)
		} else if !private.occursIn(item.Text + " " + item.Command) {
			advice = append(advice, item)
		}
	}
	v.Advice = advice
}

// rulesOf returns the rules that matched a job's output.
func (r Redactor) rulesOf(v *model.Verdict, output *model.Output) (rules []*model.Rule) {
	add := func(id model.RuleID) {
		if id == "" {
			return
		}
		if rule, known := r.Rules.Rule(id); known && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	for _, e := range v.Evidence {
		add(e.Rule)
	}
	for i := 0; output != nil && i < len(output.Files); i++ {
		for _, finding := range output.Files[i].Findings {
			add(finding.Rule)
		}
	}
	return rules
}

// summary returns a verdict's own if that is free of the job's text, or else the
// explanation of the rule that it draws on, or else only its cause.
func (t jobText) summary(v *model.Verdict, matched []*model.Rule) string {
	for _, rule := range matched {
		if before, after, found := strings.Cut(v.Summary, rule.Explanation); found && !t.occursIn(before) {
			// A colon begins what the rule captured, even if the output has since been deleted.
			if strings.HasPrefix(after, ":") || t.occursIn(after) {
				return before + rule.Explanation
			}
			return v.Summary
		}
	}
	if t.occursIn(v.Summary) {
		return fmt.Sprintf("the cause is %s; `inquest why %s` has the details", v.Cause, v.Job)
	}
	return v.Summary
}
