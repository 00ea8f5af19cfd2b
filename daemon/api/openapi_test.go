package api_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/internal/store/storetest"
)

func TestAnswersAndParametersAreAsTheOpenAPIFileSays(t *testing.T) {
	site := sim.Typical(1, storetest.Noon)
	site.Start, site.Length, site.Nodes, site.Faults = storetest.Noon.Add(-12*time.Hour), 12*time.Hour, 128, nil
	site.Staged = []sim.Staged{{Style: sim.DrainedSwitch, From: -2 * time.Hour, Span: 4 * time.Hour}}
	w := simtest.New(t, site)
	w.RunUntil(site.End())
	rules, _ := simtest.Rules()
	routes := api.API{Service: &query.Service{Store: w.Store, Examiner: &pipeline.Examiner{Rules: rules}, Now: w.Now}, Log: slog.New(slog.DiscardHandler)}
	ask := func(method, target, body string) *httptest.ResponseRecorder {
		answer, ctx := httptest.NewRecorder(), access.WithCaller(t.Context(), access.Caller{Name: "root", Role: access.Admin})
		routes.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(ctx, method, api.Prefix+target, strings.NewReader(body)))
		return answer
	}
	file, err := openapi3.NewLoader().LoadFromData(ask(http.MethodGet, "/openapi.yaml", "").Body.Bytes())
	storetest.Must(t, err)
	storetest.Must(t, file.Validate(t.Context()))

	incident := w.Incidents()[0]
	node, _, _ := strings.Cut(strings.Replace(incident.Nodes, "[", "", 1), ",")
	filled := strings.NewReplacer("verdicts/{id}", "verdicts/"+incident.VerdictIDs[0].String(), "{id}", "1", "{job}", incident.Jobs[0], "{name}", node)
	const body = `{"blame": "user", "user": "alice", "kind": "nodes", "expires_at": "2026-09-04T00:00:00Z"}`
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodDelete} {
		for path, item := range file.Paths.Map() {
			if op := item.GetOperation(method); op != nil {
				target := filled.Replace(path)
				checkAnswer(t, op, ask(method, target, body))
				for _, p := range op.Parameters {
					if parameters[p.Value.Name].checked && p.Value.In == "query" && ask(method, target+"?"+p.Value.Name+"=n[1-", body).Code == http.StatusOK {
						t.Errorf("%s ignores its parameter %s", op.OperationID, p.Value.Name)
					}
				}
			}
		}
	}
}

func checkAnswer(t *testing.T, op *openapi3.Operation, answer *httptest.ResponseRecorder) {
	t.Helper()
	described := op.Responses.Status(answer.Code)
	if described == nil {
		described = op.Responses.Default()
		if strings.HasPrefix(op.OperationID, "list") || answer.Code >= http.StatusInternalServerError {
			t.Errorf("%s: %d %s", op.OperationID, answer.Code, answer.Body)
		}
	}
	var value map[string]any
	storetest.Must(t, json.Unmarshal(answer.Body.Bytes(), &value))
	if err := described.Value.Content.Get("application/json").Schema.Value.VisitJSON(value); err != nil {
		t.Errorf("%s: %.400v", op.OperationID, err)
	}
}
