package query_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/store"
)

func TestEachQuestionTakesItsRole(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	bobs, none, ruling := failed(2, "bob", "n02", noon).ID, query.Paging{}, query.Ruling{Blame: model.BlameUser}
	byBob, job := store.Filter{User: "bob"}, query.JobID{Number: 2}
	silence := query.SilenceRequest{Everything: true, Silence: model.Silence{ExpiresAt: noon.Add(time.Hour)}}
	roles := []string{"", "alice", "hank", "root"}
	for least, questions := range map[string][]func(context.Context) error{
		"alice": {
			func(ctx context.Context) error { return errOf(s.Status(ctx, "")) },
			func(ctx context.Context) error { return errOf(s.Present(ctx, "")) },
			func(ctx context.Context) error {
				return errOf(s.Overview(ctx, "", noon.Add(-time.Hour), noon.Add(time.Hour)))
			},
			func(ctx context.Context) error { return errOf(s.Maps(ctx, "")) },
			func(ctx context.Context) error { return errOf(s.Incidents(ctx, "", query.IncidentFilter{}, none)) },
			func(ctx context.Context) error { return errOf(s.Activity(ctx, "", 1)) },
		},
		"hank": {
			func(ctx context.Context) error { return errOf(s.Verdict(ctx, bobs)) },
			func(ctx context.Context) error { return errOf(s.PostMortem(ctx, bobs)) },
			func(ctx context.Context) error { return errOf(s.OutputRequest(ctx, bobs)) },
			func(ctx context.Context) error { return errOf(s.Job(ctx, "", job, none)) },
			func(ctx context.Context) error { return errOf(s.WholeJob(ctx, "", job)) },
			func(ctx context.Context) error { return errOf(s.Verdicts(ctx, "", byBob, none)) },
			func(ctx context.Context) error { return errOf(s.Totals(ctx, "", byBob)) },
			func(ctx context.Context) error { return errOf(s.Alerts(ctx, "", true, none)) },
			func(ctx context.Context) error { return errOf(s.IncidentAlert(ctx, "", 1)) },
			func(ctx context.Context) error { return errOf(s.Silences(ctx, "", true, none)) },
			func(ctx context.Context) error { return errOf(s.Deliveries(ctx, "", none)) },
		},
		"root": {
			func(ctx context.Context) error { return errOf(s.Act(ctx, "", 1, model.ActionAcknowledge, "")) },
			func(ctx context.Context) error { return errOf(s.Overrule(ctx, bobs, &ruling)) },
			func(ctx context.Context) error { return errOf(s.Overrule(ctx, bobs, nil)) },
			func(ctx context.Context) error { return errOf(s.OverruleMany(ctx, "", byBob, ruling, true)) },
			func(ctx context.Context) error { return errOf(s.UndoOverrulings(ctx, "", byBob, "", true)) },
			func(ctx context.Context) error { return errOf(s.AddSilence(ctx, "", silence)) },
			func(ctx context.Context) error { return errOf(s.EndSilence(ctx, "", 1)) },
			func(ctx context.Context) error { return errOf(s.IssueToken(ctx, query.TokenRequest{User: "bob"})) },
			func(ctx context.Context) error { return errOf(s.Tokens(ctx, none)) },
		},
	} {
		for n, ask := range questions {
			for rank, name := range roles {
				want := query.Forbidden
				if name == "" {
					want = query.Unauthenticated
				}
				if err := ask(s.as(name)); rank >= slices.Index(roles, least) && err != nil || rank < slices.Index(roles, least) && refusedFor(err) != want {
					t.Errorf("question %d of those for %s gave %q: %v", n, least, name, err)
				}
			}
		}
	}
}

func TestAnIncidentShowsAUserOnlyTheirOwnJobsAndLines(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	must(t, errOf(s.Act(s.as("root"), "", 1, model.ActionAcknowledge, "ask bob about his secret")))
	for name, want := range map[string]int{"alice": 1, "dave": 0, "hank": 3} {
		incident, err := s.Incident(s.as(name), "", 1)
		must(t, err)
		if len(incident.Jobs) != want || len(incident.ErrorLines) != want || incident.JobCount != 3 || len(incident.Advice) == 0 {
			t.Errorf("%s got %+v", name, incident)
		}
		activity, err := s.Activity(s.as(name), "", 1)
		must(t, err)
		text, err := json.Marshal([]any{incident, activity})
		must(t, err)
		if strings.Contains(string(text), "bob") != (name == "hank") {
			t.Errorf("%s got %s", name, text)
		}
	}
}

func TestAUserIsNotShownTheLineThatAnIncidentIsNamedAfter(t *testing.T) {
	const line = "cannot open /home/bob/secret"
	s, incident := newSite(t), model.Incident{Name: line, Signature: line, Summary: "jobs print " + line, Evidence: []model.Evidence{
		{Source: model.SourceOutput, Text: line}, {Source: model.SourceNodeLogs, Text: "killed bob's process"},
	}}
	for name, shown := range map[string]bool{"alice": false, "hank": true} {
		text, err := json.Marshal(query.VisibleIncident(s.as(name), incident))
		if must(t, err); strings.Contains(string(text), "bob") != shown {
			t.Errorf("%s got %s", name, text)
		}
	}
}

func TestADismissedIncidentSaysSoAndAdvisesNothing(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	incident, err := s.Act(s.as("root"), "", 1, model.ActionDismiss, "")
	if must(t, err); !strings.HasPrefix(incident.Headline(), "no fault") || len(incident.Advice) > 0 || incident.JobCount > 0 {
		t.Errorf("got %+v", incident)
	}
	if err := errOf(s.Act(s.as("root"), "", 1, model.ActionResolve, "")); refusedFor(err) != query.Invalid {
		t.Errorf("resolving it gave %v", err)
	}
}
