package alerts

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

type ruleBook map[model.RuleID]*model.Rule

func (b ruleBook) Rule(id model.RuleID) (*model.Rule, bool) { return b[id], b[id] != nil }

func mustNotHold(t *testing.T, private string, message any) {
	t.Helper()
	if text, _ := json.Marshal(message); strings.Contains(strings.ToLower(string(text)), private) {
		t.Errorf("%q is in %s", private, text)
	}
}

func TestAVerdictLosesTheTextOfItsJobAndKeepsTheRest(t *testing.T) {
	const explanation, line = "a file is missing", "open: No such file: /data/merger's-plan/x.csv"
	fixed, ours := model.Advice{Text: "Check the file's plan."}, model.Advice{Text: "Resubmit as it is.", Command: "--exclude=n2"}
	match := model.Match{Line: model.Line{Text: line}, Detail: "/data/merger's-plan/x.csv", Node: "mergerhost", Peer: "n2"}
	id := model.NewAttemptID("lab", 7, time.Unix(1e9, 0))
	store := newMemory()
	store.outputs = map[model.AttemptID]*model.Output{id: {Files: []model.OutputFile{{
		Findings: []model.Finding{{Rule: "missing", First: match}}, Notable: []model.Line{{Text: "FATAL merger of A and B is off"}},
	}}}}
	redactor := Redactor{Store: store, Rules: ruleBook{"missing": {Explanation: explanation, Advice: []model.Advice{fixed}}}}
	const generic = "the cause is app-error; `inquest why 7` has the details"
	for summary, want := range map[string]string{
		explanation + ": " + match.Detail + "; n2 is faulty": explanation,
		explanation + "; n2 is faulty":                       explanation + "; n2 is faulty",
		"it ran out of time":                                 "it ran out of time",
		"it could not read Merger…":                          generic,
		`it ended with "FATAL merger of A and B…"`:           generic,
	} {
		verdict := model.Verdict{ID: id, Job: "7", Nodes: "n[1-2]", Judgement: model.Judgement{
			Cause: model.CauseAppError, Summary: summary,
			Evidence: []model.Evidence{{Source: model.SourceOutput, Rule: "missing", Line: 3, Node: match.Node, Text: line}},
			Advice:   []model.Advice{{Text: "Look.", Command: `ls '/data/merger'\''s-plan'`}, fixed, ours},
		}}
		if err := redactor.Redact(t.Context(), []*model.Verdict{&verdict}); err != nil {
			t.Fatal(err)
		}
		mustNotHold(t, "merger", verdict)
		if diff := cmp.Diff([]model.Advice{fixed, ours}, verdict.Advice); diff != "" || verdict.Summary != want {
			t.Errorf("%q became %q; advice: %s", summary, verdict.Summary, diff)
		}
	}
}

func TestAnIncidentNamedAfterAnErrorLineIsSentWithoutIt(t *testing.T) {
	const signature = "cannot reach mergerdb at port N"
	detect := func(section string) *site {
		s := newSite(t, section)
		s.wait(0)
		s.detect(1, model.IncidentService, signature, "")
		s.amend(1, func(i *model.Incident) {
			i.Signature, i.Evidence = signature, []model.Evidence{{Source: model.SourceAccounting, Text: "9 jobs printed " + signature}}
		})
		s.digest.Incidents = []model.Incident{s.incidents[1]}
		s.wait(2 * time.Hour)
		s.end(1)
		s.wait(0)
		return s
	}
	if s := detect("quote_output: true"); !strings.Contains(s.last().Title, signature) {
		t.Errorf("on request, the title is %q", s.last().Title)
	}
	s := detect("digest: '@hourly'")
	if len(s.dispatches) != 4 {
		t.Errorf("%d messages, want the alert, two digests and the resolution", len(s.dispatches))
	}
	mustNotHold(t, "merger", s.dispatches)

	victim := model.Verdict{Incident: new(model.IncidentID(1)), Judgement: model.Judgement{
		Summary: signature + " failed under it", Evidence: []model.Evidence{{Source: model.SourceIncidents, Text: "incident 1: " + signature}},
	}}
	if err := (Redactor{Store: s.memory, Rules: ruleBook{}}).Redact(t.Context(), []*model.Verdict{&victim}); err != nil {
		t.Fatal(err)
	}
	mustNotHold(t, "merger", victim)
}
