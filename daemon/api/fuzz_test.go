package api_test

import (
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// FuzzRequests gives every route arbitrary ids, parameters and bodies. None may
// fail as the server's own fault, and none may show alice a job of bob's.
func FuzzRequests(f *testing.F) {
	rules, err := scan.LoadOnly(f.TempDir())
	storetest.Must(f, err)
	examiner, s := &pipeline.Examiner{Rules: rules}, storetest.Open(f, store.Memory, nil)
	alices, bobs := storetest.Failed("lab", 1, storetest.Noon), storetest.Failed("lab", 2, storetest.Noon)
	bobs.User, bobs.Name = model.Actor{Name: "bob"}, "private"
	p := pipeline.New(storetest.Cluster(f, s, "lab"), pipeline.Options{Examiner: examiner})
	_, err = p.Ingest(f.Context(), "test", model.Facts{Attempts: []model.Attempt{alices, bobs}})
	storetest.Must(f, err)
	storetest.Must(f, p.Drain(f.Context()))
	handler := (&api.API{Service: &query.Service{Store: s, Examiner: examiner, Now: time.Now}, Log: slog.New(slog.DiscardHandler)}).Handler()

	routes := []string{"POST " + api.InternalPrefix + "/verdicts/{id}/output"}
	for _, route := range slices.Sorted(maps.Keys(operations)) {
		routes = append(routes, strings.Replace(route, " ", " "+api.Prefix, 1))
	}
	for route := range uint8(len(routes)) {
		f.Add(route, true, alices.ID.String(), "all=true&since=2026-09-01&node=n[01-02]&limit=1",
			`{"expires_at":"9999-12-31T23:30:00-08:00","everything":true}`)
		f.Add(route, false, bobs.ID.String(), "since=400d&until=9999-12-31T23:30:00-08:00&after=1."+bobs.ID.String(),
			`{"files":[{"modified":"9999-12-31T23:30:00-08:00"}]}`)
	}
	wildcard := regexp.MustCompile(`\{\w+\}`)
	f.Fuzz(func(t *testing.T, route uint8, admin bool, id, params, body string) {
		method, path, _ := strings.Cut(routes[int(route)%len(routes)], " ")
		caller := access.Caller{Name: "alice", Role: access.User}
		if admin {
			caller.Role = access.Admin
		}
		request := httptest.NewRequestWithContext(access.WithCaller(t.Context(), caller), method, wildcard.ReplaceAllLiteralString(path, url.PathEscape(id)), strings.NewReader(body))
		request.URL.RawQuery = params
		request.Header.Set("Content-Type", "application/json")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if response.Code == http.StatusInternalServerError || !admin && strings.Contains(response.Body.String(), `"name":"private"`) {
			t.Errorf("%s %s: %d %.300s", method, request.URL, response.Code, response.Body)
		}
	})
}
