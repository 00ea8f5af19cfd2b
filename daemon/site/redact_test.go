package site

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"inquest/alerts"
	"inquest/collectors/slurm"
	"inquest/correlate/verdict"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store/storetest"
)

type oneOutput struct{ output *model.Output }

func (o oneOutput) Outputs(_ context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.Output, error) {
	return map[model.AttemptID]*model.Output{ids[0]: o.output}, nil
}

func (oneOutput) Incident(context.Context, model.IncidentID) (model.Incident, error) {
	return model.Incident{}, nil
}

// A word of a message is inquest's own if a rule has it, or if it is also sent about a job that did not print it.
func TestNoWordOfAnyRulesExamplesReachesADestination(t *testing.T) {
	catalogue, err := scan.Load("")
	storetest.Must(t, err)
	pattern := regexp.MustCompile(`[a-z][a-z0-9]+`)
	words := func(parts ...any) []string { return pattern.FindAllString(strings.ToLower(fmt.Sprintln(parts...)), -1) }
	own, suspect := map[string]bool{}, map[string]string{}
	for _, rule := range catalogue.Rules() {
		for _, word := range words(rule.Explanation, rule.Advice, rule.Doubt) {
			own[word] = true
		}
		for _, line := range rule.Examples.Match {
			file, err := catalogue.Scan(strings.NewReader(line+"\n"), scan.Options{})
			storetest.Must(t, err)
			output := &model.Output{Files: []model.OutputFile{file}}
			attempt := storetest.Failed("lab", 7, storetest.Noon)
			v, _ := verdict.Judge{Rules: catalogue, Dialect: slurm.Dialect{}}.Verdict(&verdict.Case{Attempt: attempt, Output: output})
			storetest.Must(t, alerts.Redactor{Store: oneOutput{output}, Rules: catalogue}.Redact(t.Context(), []*model.Verdict{&v}))
			sent, printed := fmt.Sprint(v.Summary, v.Advice, v.Suspects, v.Unchecked), words(line)
			for _, e := range v.Evidence {
				sent += " " + e.Node + " " + e.Text
			}
			for _, word := range words(sent) {
				if own[word] = own[word] || !slices.Contains(printed, word); !own[word] {
					suspect[word] = sent
				}
			}
		}
	}
	for word, sent := range suspect {
		if !own[word] {
			t.Errorf("%q is in: %s", word, sent)
		}
	}
}
