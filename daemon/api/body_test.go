package api_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/internal/store/storetest"
)

func TestWhatABodyDecodesToIsBounded(t *testing.T) {
	as := twoClusters(t)
	path := api.InternalPrefix + "/verdicts/" + storetest.Failed("east", 2, storetest.Noon).ID.String() + "/output"
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	for _, c := range []struct {
		user, body string
		want       int
	}{
		{"alice", `{"files":` + list("{}", 10_000) + "}", http.StatusOK},
		{"alice", `{"files":` + list("null", 10_001) + "}", http.StatusRequestEntityTooLarge},
		{"alice", `{"files":` + list(`{"findings":`+list("{}", 100)+"}", 100) + "}", http.StatusRequestEntityTooLarge},
		{"alice", `{"x":` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "}", http.StatusRequestEntityTooLarge},
		{"alice", "{" + strings.Repeat(`"x":1,`, 100_000) + `"x":1}`, http.StatusRequestEntityTooLarge},
		{"alice", `"` + strings.Repeat("x", access.MaxBody) + `"`, http.StatusRequestEntityTooLarge},
		{"alice", `{"files": 7}`, http.StatusBadRequest},
		{"bob", `{"files":` + list("null", 10_001) + "}", http.StatusForbidden},
	} {
		_, err := client.Send[struct{}](t.Context(), as(access.Caller{Name: c.user, Role: access.User}), http.MethodPost, path, nil, json.RawMessage(c.body))
		if (err != nil || c.want != http.StatusOK) && !client.HasStatus(err, c.want) {
			t.Errorf("%s sent %.40s and got %v, want %d", c.user, c.body, err, c.want)
		}
	}
}

func TestEveryRouteRefusesAnUnknownCallerBeforeAnythingElse(t *testing.T) {
	stranger := twoClusters(t)(access.Caller{})
	for _, route := range new(api.API).Routes() {
		if _, err := client.Send[struct{}](t.Context(), stranger, route.Method, route.Path, nil, "nonsense"); !client.HasStatus(err, http.StatusUnauthorized) {
			t.Errorf("%s %s gave %v", route.Method, route.Path, err)
		}
	}
}

// Whatever an admin sends to whichever route, the answer is JSON, and never the store's failure.
func FuzzBodies(f *testing.F) {
	var routes []api.Route
	for _, route := range new(api.API).Routes() {
		if route.Method == http.MethodPost || route.Method == http.MethodPut {
			routes = append(routes, route)
		}
	}
	for i := range routes {
		f.Add(uint8(i), `{"user":"a","blame":"user","cause":"fabric","nodes":"n[1-2]","since":"2026-09-03T11:00:00Z","expires_at":"9999-12-31T23:59:59-23:00"}`)
		f.Add(uint8(i), `{"files":[{"modified":"9999-12-31T23:59:59-23:00","findings":[{"count":-1,"first":{"time":"0000-01-01T00:00:00+23:00"}}],"notable":[{"text":"x"}]}]}`)
	}
	admin := twoClusters(f)(access.Caller{Name: "root", Role: access.Admin})
	filled := strings.NewReplacer("verdicts/{id}", "verdicts/"+storetest.Failed("east", 2, storetest.Noon).ID.String(), "{id}", "1")
	f.Fuzz(func(t *testing.T, choice uint8, body string) {
		route := routes[int(choice)%len(routes)]
		if !json.Valid([]byte(body)) {
			return
		}
		_, err := client.Send[struct{}](t.Context(), admin, route.Method, filled.Replace(route.Path), url.Values{"cluster": {"east"}}, json.RawMessage(body))
		if refusal, refused := errors.AsType[*client.Error](err); err != nil && (!refused || refusal.Status >= http.StatusInternalServerError) {
			t.Errorf("%s: %v", route.Path, err)
		}
	})
}
