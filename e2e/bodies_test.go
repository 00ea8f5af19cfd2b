//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"inquest/daemon/api"
	"inquest/e2e/rig"
	"inquest/internal/model"
)

// The kernel ends the daemon if it passes either limit. Decoding one of these bodies unchecked takes 600 MB.
func TestHostileBodiesAreRefusedWithinLimitsOnMemoryAndTime(t *testing.T) {
	t.Parallel()
	host := rig.Host(t)
	address := host.FreeAddress()
	daemon := host.Spawn("prlimit", fmt.Sprint("--data=", 512<<20), "--cpu=60", rig.Binary(t), "demo", "--config", os.DevNull, "--listen", address)
	t.Cleanup(func() { daemon.End(os.Interrupt) })
	var victims struct{ Items []model.Verdict }
	rig.Eventually(t, "a verdict", func() error {
		response, err := host.Client().Get("http://" + address + api.Prefix + "/verdicts?limit=1&cause=fabric")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(&victims); err != nil || len(victims.Items) == 0 {
			return fmt.Errorf("none yet: %w", err)
		}
		return nil
	})
	id := victims.Items[0].ID.String()
	send := func(method, path, body string, stranger bool) int {
		r, _ := http.NewRequestWithContext(context.Background(), method, "http://"+address+path, strings.NewReader(body))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if stranger {
			r.Header.Set("X-Forwarded-For", "192.0.2.9")
		}
		response, err := host.Client().Do(r)
		if err != nil {
			t.Errorf("%s %s: %v", method, path, err)
			return 0
		}
		defer response.Body.Close()
		return response.StatusCode
	}

	routes := []api.Route{{Method: http.MethodPost, Path: "/signin"}, {Method: http.MethodPost, Path: "/incidents/simulated/1"}}
	for _, route := range new(api.API).Routes() {
		if route.Method == http.MethodPost || route.Method == http.MethodPut {
			route.Path = regexp.MustCompile(`{.*}`).ReplaceAllString(strings.Replace(route.Path, "verdicts/{id}", "verdicts/"+id, 1), "1")
			routes = append(routes, route)
		}
	}
	var group sync.WaitGroup
	for _, body := range []string{`{"files":[` + strings.Repeat("{},", 1_300_000) + "{}]}", strings.Repeat("[", 4_000_000), strings.Repeat("x", 9<<20)} {
		for _, route := range routes {
			group.Go(func() {
				if status := send(route.Method, route.Path, body, true); status != http.StatusUnauthorized {
					t.Errorf("%s gave a stranger %d", route.Path, status)
				}
				if status := send(route.Method, route.Path, body, false); status/100 != 4 {
					t.Errorf("%s gave an admin %d", route.Path, status)
				}
			})
		}
	}
	group.Wait()

	// The most that is accepted, with names that would each expand to a million nodes.
	finding := `{"rule":"` + string(cmp.Or(ruleOf(&victims.Items[0]), "none")) + `","count":1,"first":{"text":"x","node":"n[1-999999]","peer":"m[1-999999]"},"nodes":[{"name":"n[1-999999]","count":1}]}`
	largest := `{"files":[{"path":"out","findings":[` + strings.Repeat(finding+",", 4990) + finding + "]}]}"
	if status := send(http.MethodPost, api.InternalPrefix+"/verdicts/"+id+"/output", largest, false); status != http.StatusOK {
		t.Errorf("the largest body that is allowed gave %d", status)
	}
}

func ruleOf(v *model.Verdict) (rule model.RuleID) {
	for _, evidence := range v.Evidence {
		rule = cmp.Or(rule, evidence.Rule)
	}
	return rule
}
