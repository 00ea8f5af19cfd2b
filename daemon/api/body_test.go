package api_test

import (
	"encoding/json"
	"net/http"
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
