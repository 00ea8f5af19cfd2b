package api_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store/storetest"
)

// twoClusters serves east and west, which hold the same jobs: alice's 1, which
// completed, and 2, which lost n01; and bob's 3, which failed.
func twoClusters(t testing.TB) func(access.Caller) *client.Client {
	t.Helper()
	rules, err := scan.LoadOnly(t.TempDir())
	storetest.Must(t, err)
	examiner := &pipeline.Examiner{Rules: rules}
	s := storetest.Open(t, storetest.Location(t), nil)
	for _, name := range []string{"east", "west"} {
		lost, bobs := storetest.Failed(name, 2, storetest.Noon), storetest.Failed(name, 3, storetest.Noon)
		lost.Ending, bobs.User = model.EndingNodeLost, model.Actor{Name: "bob"}
		facts := model.Facts{Attempts: []model.Attempt{storetest.Completed(name, 1, storetest.Noon), lost, bobs}}
		if name == "east" {
			facts.NodeEvents = []model.NodeEvent{{Node: "n01", Start: storetest.Noon, Availability: model.NodeDown, Class: model.ReasonNotResponding}}
		}
		p := pipeline.New(storetest.Cluster(t, s, name), pipeline.Options{Examiner: examiner})
		_, err := p.Ingest(t.Context(), "test", facts)
		storetest.Must(t, err)
		storetest.Must(t, p.Drain(t.Context()))
	}
	routes := api.API{Service: &query.Service{Store: s, Examiner: examiner, Now: time.Now}, Log: slog.New(slog.DiscardHandler)}
	return func(caller access.Caller) *client.Client { return client.InProcess(routes.Handler(), caller) }
}

func TestPagesMergeTheClustersWithoutLossOrRepeat(t *testing.T) {
	helpdesk := twoClusters(t)(access.Caller{Role: access.Helpdesk})
	var got []string
	for params := (url.Values{"all": {"true"}, "limit": {"1"}}); ; {
		page, err := client.Get[query.Page[model.Verdict]](t.Context(), helpdesk, api.Prefix+"/verdicts", params)
		storetest.Must(t, err)
		for _, v := range page.Items {
			got = append(got, v.Cluster+"/"+v.Job)
		}
		if params.Set("after", page.Next); page.Next == "" {
			break
		}
	}
	if slices.Sort(got); !slices.Equal(got, []string{"east/1", "east/2", "east/3", "west/1", "west/2", "west/3"}) {
		t.Errorf("got %v", got)
	}
}

func TestAJobInTwoClustersListsBothAndTheirNodesStayApart(t *testing.T) {
	alice := twoClusters(t)(access.Caller{Name: "alice", Role: access.User})
	if verdicts, err := client.All[model.Verdict](t.Context(), alice, api.Prefix+"/jobs/1", nil); err != nil || len(verdicts) != 2 ||
		verdicts[0].Cause != model.CauseNone || verdicts[0].Revision != 1 || verdicts[0].ID == verdicts[1].ID {
		t.Errorf("got %+v, %v", verdicts, err)
	}
	if nodes, err := client.All[query.NodeReport](t.Context(), alice, api.Prefix+"/nodes", nil); err != nil || len(nodes) != 1 ||
		nodes[0].Cluster != "east" || !slices.Equal(nodes[0].Jobs, []string{"2"}) {
		t.Errorf("got %+v, %v", nodes, err)
	}
}

func TestAUserSeesOnlyTheirOwnJobs(t *testing.T) {
	as := twoClusters(t)
	bob, alices := as(access.Caller{Name: "bob", Role: access.User}), storetest.Failed("east", 2, storetest.Noon).ID.String()
	for _, path := range []string{api.Prefix + "/jobs/2", api.Prefix + "/verdicts/" + alices, api.InternalPrefix + "/verdicts/" + alices + "/output"} {
		if _, err := client.Get[struct{}](t.Context(), bob, path, nil); !client.HasStatus(err, http.StatusForbidden) {
			t.Errorf("%s gave bob %v", path, err)
		}
		if _, err := client.Get[struct{}](t.Context(), as(access.Caller{}), path, nil); !client.HasStatus(err, http.StatusUnauthorized) {
			t.Errorf("%s gave a stranger %v", path, err)
		}
	}
	verdicts, err := client.All[model.Verdict](t.Context(), bob, api.Prefix+"/verdicts", url.Values{"all": {"true"}, "cluster": {"east"}})
	if err != nil || len(verdicts) != 1 || verdicts[0].User != "bob" {
		t.Errorf("bob's list is %+v, %v", verdicts, err)
	}
	if nodes, err := client.All[query.NodeReport](t.Context(), bob, api.Prefix+"/nodes", nil); err != nil || nodes[0].JobCount == 0 || slices.Contains(nodes[0].Jobs, "2") {
		t.Errorf("bob's nodes are %+v, %v", nodes, err)
	}
}

func TestMistakesInAQueryAreNamed(t *testing.T) {
	admin := twoClusters(t)(access.Caller{Role: access.Admin})
	for name, value := range map[string]string{"since": "lunch", "cause": "gremlins", "limit": "-1", "after": "x", "node": "n[1-"} {
		if _, err := client.Get[struct{}](t.Context(), admin, api.Prefix+"/verdicts", url.Values{name: {value}}); !client.HasStatus(err, http.StatusBadRequest) {
			t.Errorf("%s=%s gave %v", name, value, err)
		}
	}
}
